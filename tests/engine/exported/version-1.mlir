// The source of the files beside it, which are kept for good and never made again. Each came from
//   kiln export version-1.mlir -o version-1-ARCH.kiln [--cpu armv8-a,neoverse-n1] -e product --fix 2
memref.global "private" @count : memref<i32> = dense<40>
func.func private @from_host(i32) -> i32
func.func private @cbrt(f64) -> f64
func.func private @printI64(i64)

func.func @next() -> i32 {
  %count = memref.get_global @count : memref<i32>
  %old = memref.load %count[] : memref<i32>
  %new = func.call @from_host(%old) : (i32) -> i32
  memref.store %new, %count[] : memref<i32>
  return %new : i32
}

func.func @pick(%x: tensor<?xf32>, %i: index) -> f32 {
  %y = tensor.extract %x[%i] : tensor<?xf32>
  return %y : f32
}

func.func @product(%w: tensor<32x32xf32>, %x: tensor<?x32xf32>) -> tensor<?x32xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x32xf32>
  %squares = arith.mulf %w, %w : tensor<32x32xf32>
  %zeros = tensor.splat %zero[%rows] : tensor<?x32xf32>
  %y = linalg.matmul ins(%x, %squares : tensor<?x32xf32>, tensor<32x32xf32>)
      outs(%zeros : tensor<?x32xf32>) -> tensor<?x32xf32>
  return %y : tensor<?x32xf32>
}

func.func @root(%x: f64, %z: complex<f64>) -> f64 {
  %a = func.call @cbrt(%x) : (f64) -> f64
  %s = complex.sqrt %z : complex<f64>
  %b = complex.im %s : complex<f64>
  %sum = arith.addf %a, %b : f64
  return %sum : f64
}

func.func @show(%n: i64) {
  func.call @printI64(%n) : (i64) -> ()
  vector.print %n : i64
  return
}

llvm.func @apply(!llvm.ptr) -> i32

llvm.func @square(%x: i32) -> i32 {
  %y = llvm.mul %x, %x : i32
  llvm.return %y : i32
}

llvm.func @call_back() -> i32 {
  %square = llvm.mlir.addressof @square : !llvm.ptr
  %y = llvm.call @apply(%square) : (!llvm.ptr) -> i32
  llvm.return %y : i32
}

llvm.mlir.global @ring() : !llvm.ptr {
  %ring = llvm.mlir.addressof @ring : !llvm.ptr
  llvm.return %ring : !llvm.ptr
}

llvm.func @start_of_ring() -> !llvm.ptr {
  %ring = llvm.mlir.addressof @ring : !llvm.ptr
  llvm.return %ring : !llvm.ptr
}
