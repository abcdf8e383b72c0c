/* Every pass. pipeline.c puts them in order. */
#pragma once

#include "passes/pass.h"

/* generic/ */
extern const PassDef canonicalize_pass, cse_pass, dce_pass, inline_pass, symbol_dce_pass;
/* legalize/ */
extern const PassDef legalize_llvm_pass, legalize_frontends_pass;
/* scalar/ */
extern const PassDef erase_signs_pass, flatten_modules_pass, lower_scalars_pass,
    simplify_casts_pass, reconcile_casts_pass;
/* linalg/ */
extern const PassDef generalize_pass, keep_writes_pass, raise_pass, decompose_pass,
    normalize_sums_pass, fuse_pass, linalg_to_loops_pass;
/* load/ */
extern const PassDef fix_arguments_pass, refine_shapes_pass, precompute_pass;
/* loops/ */
extern const PassDef lower_affine_pass, mark_kernels_pass, privatize_pass, parallelize_pass,
    hoist_pass, widen_loops_pass;
/* checks/ */
extern const PassDef check_shapes_pass, check_bounds_pass, check_buffers_pass, hold_buffers_pass,
    zero_unwritten_pass;
/* bufferize/ */
extern const PassDef bufferize_pass, place_buffers_pass, free_buffers_pass,
    results_to_out_params_pass;
/* schedule/ */
extern const PassDef schedule_pass;
/* vector/ */
extern const PassDef lower_masks_pass, lower_vectors_pass;
