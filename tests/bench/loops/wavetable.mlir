// An oscillator whose phase is a 32-bit fraction, and which interpolates in a table of 2,048 steps.
func.func @kernel(%out: memref<?xf32>, %table: memref<?xf32>, %pitch: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %shift = arith.constant 21 : i32
  %low = arith.constant 0x1FFFFF : i32
  %unit = arith.constant 4.76837158203125e-7 : f32
  %n = memref.dim %out, %c0 : memref<?xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%phase = %zero) -> i32 {
    %whole = arith.shrui %phase, %shift : i32
    %at = arith.index_cast %whole : i32 to index
    %after = arith.addi %at, %c1 : index
    %rest = arith.andi %phase, %low : i32
    %steps = arith.sitofp %rest : i32 to f32
    %fraction = arith.mulf %steps, %unit : f32
    %x = memref.load %table[%at] : memref<?xf32>
    %y = memref.load %table[%after] : memref<?xf32>
    %gap = arith.subf %y, %x : f32
    %part = arith.mulf %gap, %fraction : f32
    %sample = arith.addf %x, %part : f32
    memref.store %sample, %out[%i] : memref<?xf32>
    %next = arith.addi %phase, %pitch : i32
    scf.yield %next : i32
  }
  return
}
