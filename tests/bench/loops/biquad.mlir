// A recursive filter of the second order, in the transposed direct form.
func.func @kernel(%in: memref<?xf32>, %out: memref<?xf32>, %state: memref<2xf32>,
                  %b0: f32, %b1: f32, %b2: f32, %a1: f32, %a2: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %in, %c0 : memref<?xf32>
  %first = memref.load %state[%c0] : memref<2xf32>
  %second = memref.load %state[%c1] : memref<2xf32>
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%s = %first, %t = %second) -> (f32, f32) {
    %x = memref.load %in[%i] : memref<?xf32>
    %x0 = arith.mulf %b0, %x : f32
    %y = arith.addf %x0, %s : f32
    %x1 = arith.mulf %b1, %x : f32
    %y1 = arith.mulf %a1, %y : f32
    %ahead = arith.addf %x1, %t : f32
    %new_s = arith.subf %ahead, %y1 : f32
    %x2 = arith.mulf %b2, %x : f32
    %y2 = arith.mulf %a2, %y : f32
    %new_t = arith.subf %x2, %y2 : f32
    memref.store %y, %out[%i] : memref<?xf32>
    scf.yield %new_s, %new_t : f32, f32
  }
  memref.store %last#0, %state[%c0] : memref<2xf32>
  memref.store %last#1, %state[%c1] : memref<2xf32>
  return
}
