/* What kiln does not compile, and the way forward for each. */
#include "dialects/upgrade/forms.h"

#define FIXED_VECTORS "scalable vectors are out of scope, so use vectors of a fixed size"
#define QUANTIZED                                                                                  \
    "convert quantized types first, with `stablehlo-opt --stablehlo-legalize-quant-to-math`"
#define NO_BLOCK_SCALES "kiln has no block-scaled formats, so export the model without them"
#define NO_EXCEPTIONS "kiln has no exceptions, so use llvm.call and return a status"
#define BEFORE(what) "give kiln the module as it was before " what
#define BEFORE_TARGET BEFORE("it was lowered for one target")

const Foreign foreign_dialects[] = {
    {"transform", .kind = FOREIGN_SCRIPT},
    {"pdl", .kind = FOREIGN_SCRIPT},
    {"sparse_tensor",
     "use dense tensors, or lower it first with `mlir-opt --sparsification-and-bufferization`",
     FOREIGN_ATTRIBUTES},
    {"tosa.custom", .advice = "call a host function with func.call in its place"},
    {"tosa.cast_from_block_scaled", .advice = NO_BLOCK_SCALES},
    {"tosa.cast_to_block_scaled", .advice = NO_BLOCK_SCALES},
    {"tosa.matmul_t_block_scaled", .advice = NO_BLOCK_SCALES},
    {"vhlo", .advice = "it reads VHLO as bytecode, so give it the artifact and not its text"},
    {"mhlo", .advice = "it reads only the ops that StableHLO has too, so convert the rest with "
                       "`mlir-hlo-opt --hlo-legalize-to-stablehlo`"},
    {"torch", .advice = "export it from torch-mlir with the output type linalg-on-tensors"},
    {"torch_c", .advice = "export it from torch-mlir with the output type linalg-on-tensors"},
    {"onnx", .advice = "import it with torch-mlir, with the output type linalg-on-tensors"},
    {"shape", .advice = "lower it first with `mlir-opt --shape-to-shape-lowering "
                        "--convert-shape-to-std --convert-shape-constraints`"},
    {"quant",
     .advice = "lower it first with `mlir-opt --lower-quant-ops --strip-func-quant-types`"},
    {"gpu", .advice = "it runs on the CPU, so " BEFORE("its loops were mapped to a GPU")},
    {"omp", .advice = "use scf.parallel or scf.forall, which kiln runs on its own threads"},
    {"async", .advice = "use scf.parallel or scf.forall, which kiln runs on its own threads"},
    {"acc", .advice = BEFORE_TARGET},
    {"amdgpu", .advice = BEFORE_TARGET},
    {"amx", .advice = BEFORE_TARGET},
    {"arm_neon", .advice = BEFORE_TARGET},
    {"arm_sme", .advice = BEFORE_TARGET},
    {"arm_sve", .advice = BEFORE_TARGET},
    {"emitc", .advice = BEFORE_TARGET},
    {"nvgpu", .advice = BEFORE_TARGET},
    {"nvvm", .advice = BEFORE_TARGET},
    {"rocdl", .advice = BEFORE_TARGET},
    {"spirv", .advice = BEFORE_TARGET},
    {"x86vector", .advice = BEFORE_TARGET},
    {"xegpu", .advice = BEFORE_TARGET},
    {"flow", .advice = BEFORE("IREE compiled it")},
    {"hal", .advice = BEFORE("IREE compiled it")},
    {"stream", .advice = BEFORE("IREE compiled it")},
    {"util", .advice = "use func.func for a function, and ml_program.global for a global"},
    {"stablehlo.uniform_quantize", .advice = QUANTIZED},
    {"stablehlo.uniform_dequantize", .advice = QUANTIZED},
    {"llvm.inline_asm", .advice = "kiln takes no inline assembly, so call a host function"},
    {"llvm.call_intrinsic", .advice = "use the intrinsic's own op, or call a host function"},
    {"llvm.invoke", .advice = NO_EXCEPTIONS},
    {"llvm.landingpad", .advice = NO_EXCEPTIONS},
    {"llvm.resume", .advice = NO_EXCEPTIONS},
    {"llvm.intr.vscale", .advice = FIXED_VECTORS},
    {"vector.vscale", .advice = FIXED_VECTORS},
    {"vector.scalable.extract", .advice = FIXED_VECTORS},
    {"vector.scalable.insert", .advice = FIXED_VECTORS},
    {"affine.dma_start", .advice = "use memref.copy"},
    {"affine.dma_wait", .advice = "use memref.copy"},
    {"arith.scaling_extf", .advice = "convert, and apply the scale with arith.mulf or divf"},
    {"arith.scaling_truncf", .advice = "convert, and apply the scale with arith.mulf or divf"},
    {"linalg.winograd_filter_transform", .advice = "use the convolution itself"},
    {"linalg.winograd_input_transform", .advice = "use the convolution itself"},
    {"linalg.winograd_output_transform", .advice = "use the convolution itself"},
    {"linalg.tiled_loop", .advice = BEFORE("it was tiled")},
    {0},
};
