#include "dialects/registry.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/builtin/builtin.h"
#include "dialects/cf/cf.h"
#include "dialects/chlo/chlo.h"
#include "dialects/complex/complex.h"
#include "dialects/func/func.h"
#include "dialects/index/index.h"
#include "dialects/kiln/kiln.h"
#include "dialects/linalg/linalg.h"
#include "dialects/llvm/llvm.h"
#include "dialects/math/math.h"
#include "dialects/memref/memref.h"
#include "dialects/ml_program/ml_program.h"
#include "dialects/ptr/ptr.h"
#include "dialects/scf/scf.h"
#include "dialects/sdy/sdy.h"
#include "dialects/stablehlo/stablehlo.h"
#include "dialects/tensor/tensor.h"
#include "dialects/tosa/tosa.h"
#include "dialects/ub/ub.h"
#include "dialects/vector/vector.h"

static const Dialect *const dialects[BUILT_IN_DIALECT_COUNT] = {
    [DIALECT_AFFINE] = &affine_dialect,
    [DIALECT_ARITH] = &arith_dialect,
    [DIALECT_BUFFERIZATION] = &bufferization_dialect,
    [DIALECT_BUILTIN] = &builtin_dialect,
    [DIALECT_CF] = &cf_dialect,
    [DIALECT_CHLO] = &chlo_dialect,
    [DIALECT_COMPLEX] = &complex_dialect,
    [DIALECT_FUNC] = &func_dialect,
    [DIALECT_INDEX] = &index_dialect,
    [DIALECT_LINALG] = &linalg_dialect,
    [DIALECT_LLVM] = &llvm_dialect,
    [DIALECT_MATH] = &math_dialect,
    [DIALECT_MEMREF] = &memref_dialect,
    [DIALECT_ML_PROGRAM] = &ml_program_dialect,
    [DIALECT_PTR] = &ptr_dialect,
    [DIALECT_SCF] = &scf_dialect,
    [DIALECT_SDY] = &sdy_dialect,
    [DIALECT_STABLEHLO] = &stablehlo_dialect,
    [DIALECT_TENSOR] = &tensor_dialect,
    [DIALECT_TOSA] = &tosa_dialect,
    [DIALECT_UB] = &ub_dialect,
    [DIALECT_VECTOR] = &vector_dialect,
    [DIALECT_KILN] = &runtime_dialect,
};

Registry built_in_registry(void) { return (Registry){dialects, COUNT_OF(dialects)}; }
