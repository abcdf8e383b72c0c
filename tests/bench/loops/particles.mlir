// One step of particles that fall, and bounce where they reach the ground.
func.func @kernel(%heights: memref<?xf32>, %speeds: memref<?xf32>, %lives: memref<?xf32>, %dt: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %gravity = arith.constant -9.75 : f32
  %bounce = arith.constant -0.5 : f32
  %n = memref.dim %heights, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %old_speed = memref.load %speeds[%i] : memref<?xf32>
    %old_height = memref.load %heights[%i] : memref<?xf32>
    %gain = arith.mulf %gravity, %dt : f32
    %speed = arith.addf %old_speed, %gain : f32
    %rise = arith.mulf %speed, %dt : f32
    %height = arith.addf %old_height, %rise : f32
    %hits = arith.cmpf olt, %height, %zero : f32
    %new:2 = scf.if %hits -> (f32, f32) {
      %back = arith.mulf %speed, %bounce : f32
      scf.yield %zero, %back : f32, f32
    } else {
      scf.yield %height, %speed : f32, f32
    }
    memref.store %new#0, %heights[%i] : memref<?xf32>
    memref.store %new#1, %speeds[%i] : memref<?xf32>
    %life = memref.load %lives[%i] : memref<?xf32>
    %left = arith.subf %life, %dt : f32
    memref.store %left, %lives[%i] : memref<?xf32>
  }
  return
}
