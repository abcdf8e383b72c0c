// RUN: kiln opt %s --explain-copies %O -o /dev/null 2>&1 | FileCheck %s --implicit-check-not="copy of"

!t = tensor<8xf32>

func.func @read_later(%t: !t {bufferization.writable = true}, %x: f32, %i: index, %j: index) -> (!t, f32) {
  // CHECK: explain.mlir:[[#@LINE+1]]:8: copy of %t: 'tensor.insert' at line [[#@LINE+1]] writes to it, but 'tensor.extract' at line [[#@LINE+3]] reads %t later
  %u = tensor.insert %x into %t[%i] : !t
  vector.print %x : f32
  %old = tensor.extract %t[%j] : !t
  return %u, %old : !t, f32
}

func.func @read_before(%t: !t {bufferization.writable = true}, %x: f32, %i: index, %j: index) -> (!t, f32) {
  %old = tensor.extract %t[%j] : !t
  %u = tensor.insert %x into %t[%i] : !t
  return %u, %old : !t, f32
}

func.func @argument(%t: !t, %x: f32, %i: index) -> !t {
  // CHECK: :[[#@LINE+1]]:8: copy of %t: 'tensor.insert' at line [[#@LINE+1]] writes to it, but it is an argument that is not writable
  %r = tensor.insert %x into %t[%i] : !t
  return %r : !t
}

func.func @constant(%x: i32, %i: index) -> tensor<2xi32> {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  // CHECK: copy of %t: 'tensor.insert' at line [[#@LINE+1]] writes to it, but it is a constant
  %u = tensor.insert %x into %t[%i] : tensor<2xi32>
  return %u : tensor<2xi32>
}

func.func @in_a_loop(%t: !t {bufferization.writable = true}, %x: f32, %one: index, %n: index) {
  scf.for %i = %one to %n step %one {
    // CHECK: copy of %t: 'tensor.insert' at line [[#@LINE+1]] writes to it, but it comes from outside the loop
    %u = tensor.insert %x into %t[%i] : !t
    %seen = tensor.extract %u[%one] : !t
    vector.print %seen : f32
  }
  return
}

func.func @buffer_changes(%m: memref<8xf32>, %x: f32, %i: index) -> f32 {
  // CHECK: :[[#@LINE+1]]:8: copy of %m: 'memref.store' at line [[#@LINE+2]] may write to it while %t is still read
  %t = bufferization.to_tensor %m : memref<8xf32> to !t
  memref.store %x, %m[%i] : memref<8xf32>
  %old = tensor.extract %t[%i] : !t
  return %old : f32
}

func.func @padded(%t: !t, %x: f32) -> tensor<10xf32> {
  // CHECK: copy of %t: 'tensor.pad' at line [[#@LINE+1]] inserts it, and it was made elsewhere
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : !t to tensor<10xf32>
  return %r : tensor<10xf32>
}

func.func @returns_an_argument(%t: !t) -> !t {
  // CHECK: copy of %t: 'func.return' at line [[#@LINE+1]] must return a buffer of its own, but it is an argument that is not writable
  return %t : !t
}

func.func @returns_one_tensor_twice(%t: !t) -> (!t, !t) {
  %u = math.exp %t : !t
  // CHECK: copy of %u: 'func.return' at line [[#@LINE+1]] must return a buffer of its own, but another result has it
  return %u, %u : !t, !t
}

func.func @outlives_its_frame(%x: f32) -> !t {
  %m = memref.alloca() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)
  // CHECK: :[[#@LINE+1]]:8: copy of %m: the tensor may outlive the function
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32> to !t
  return %t : !t
}

func.func @outlives_its_scope(%x: f32, %i: index) -> f32 {
  %r = memref.alloca_scope -> !t {
    %m = memref.alloca() : memref<8xf32>
    linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)
    // CHECK: :[[#@LINE+1]]:10: copy of %m: the tensor outlives the buffer's scope
    %t = bufferization.to_tensor %m restrict : memref<8xf32> to !t
    memref.alloca_scope.return %t : !t
  }
  %seen = tensor.extract %r[%i] : !t
  return %seen : f32
}
