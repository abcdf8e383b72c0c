/* The llvm and ptr dialects, whose rows leave out the properties that kiln has no use for. */
#include "dialects/encodings/encodings.h"

static const PropertyList llvm_layouts[] = {
    {"add sub mul shl trunc", .properties = ":i32"},
    {"alloca", .properties = "alignment? elem_type inalloca?"},
    {"atomicrmw", .properties = "access_groups? alias_scopes? alignment? bin_op noalias_scopes? "
                                "ordering syncscope? tbaa? volatile_?"},
    {"br", .properties = "loop_annotation?"},
    {"call", .properties =
                 "CConv? TailCallKind? access_groups? alias_scopes? always_inline? arg_attrs? "
                 "callee? convergent? fastmathFlags? inline_hint? memory_effects? no_inline? "
                 "no_unwind? noalias_scopes? op_bundle_sizes op_bundle_tags? operandSegmentSizes "
                 "res_attrs? tbaa? var_callee_type? will_return?"},
    {"cmpxchg", .properties = "access_groups? alias_scopes? alignment? failure_ordering "
                              "noalias_scopes? success_ordering syncscope? tbaa? volatile_? weak?"},
    {"cond_br", .properties = "branch_weights? loop_annotation? operandSegmentSizes"},
    {"func",
     .properties =
         "CConv? alignment? always_inline? arg_attrs? arm_in_za? arm_inout_za? "
         "arm_locally_streaming? arm_new_za? arm_out_za? arm_preserves_za? arm_streaming? "
         "arm_streaming_compatible? comdat? convergent? denormal_fp_math? denormal_fp_math_f32? "
         "dso_local? fp_contract? frame_pointer? function_entry_count? function_type "
         "garbageCollector? inline_hint? instrument_function_entry? instrument_function_exit? "
         "intel_reqd_sub_group_size? linkage? memory_effects? no_infs_fp_math? no_inline? "
         "no_nans_fp_math? no_signed_zeros_fp_math? no_unwind? optimize_none? passthrough? "
         "personality? prefer_vector_width? reciprocal_estimates? reqd_work_group_size? res_attrs? "
         "section? sym_name sym_visibility? target_cpu? target_features? tune_cpu? unnamed_addr? "
         "uwtable_kind? vec_type_hint? visibility_? vscale_range? will_return? "
         "work_group_size_hint?"},
    {"getelementptr", .properties = "elem_type rawConstantIndices noWrapFlags:i32"},
    {"intr.assume", .properties = "op_bundle_sizes op_bundle_tags?"},
    {"intr.masked.expandload intr.masked.compressstore", .properties = "arg_attrs? res_attrs?"},
    {"intr.masked.gather", .properties = "alignment"},
    {"intr.memcpy intr.memmove intr.memset",
     .properties =
         "access_groups? alias_scopes? arg_attrs? isVolatile noalias_scopes? res_attrs? tbaa?"},
    {"inttoptr", .properties = "dereferenceable?"},
    {"load",
     .properties =
         "access_groups? alias_scopes? alignment? dereferenceable? invariant? invariantGroup? "
         "noalias_scopes? nontemporal? ordering? syncscope? tbaa? volatile_?"},
    {"lshr ashr sdiv udiv", .properties = "isExact?"},
    {"mlir.global", .properties =
                        "addr_space? alignment? comdat? constant? dbg_exprs? dso_local? "
                        "externally_initialized? global_type linkage section? sym_name "
                        "target_specific_attrs? thread_local_? unnamed_addr? value? visibility_?"},
    {"or", .properties = "isDisjoint?"},
    {"store", .properties = "access_groups? alias_scopes? alignment? invariantGroup? "
                            "noalias_scopes? nontemporal? ordering? syncscope? tbaa? volatile_?"},
    {"switch",
     .properties = "branch_weights? case_operand_segments case_values? operandSegmentSizes"},
    {"zext uitofp", .properties = "nonNeg?"},
    {0},
};

/* Debug information, and hints for LLVM's loop passes. */
#define IGNORED {.read_attr = read_ignored_attr}
static const StoredForm llvm_attributes[] = {
    IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED,
    IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED};

const Encoding llvm_encoding = {"llvm", .attributes = FORMS(llvm_attributes),
                                .layouts = llvm_layouts};

static const PropertyList ptr_layouts[] = {
    {"load", .properties = "syncscope? alignment:list volatile_:flag nontemporal:flag "
                           "invariant:flag invariantGroup:flag ordering:i32"},
    {"gather masked_load masked_store scatter", .properties = "alignment:list"},
    {"ptr_add", .properties = "flags:i32"},
    {"ptr_diff", .properties = "flags:i8"},
    {"store", .properties = "syncscope? alignment:list volatile_:flag nontemporal:flag "
                            "invariantGroup:flag ordering:i32"},
    {0},
};

const Encoding ptr_encoding = {"ptr", .layouts = ptr_layouts};
