// A plucked string, for simulation.c. Change %tension or %damping while it runs, and save.
// The globals keep their contents through a reload.
memref.global "private" @height : memref<72xf32> = dense<0.0>
memref.global "private" @speed : memref<72xf32> = dense<0.0>

func.func @step(%frame: index) -> memref<72xf32> {
  %tension = arith.constant 0.5 : f32
  %damping = arith.constant 0.99 : f32
  %height = memref.get_global @height : memref<72xf32>
  %speed = memref.get_global @speed : memref<72xf32>

  affine.if affine_set<()[t] : (t mod 200 == 0)>()[%frame] {
    %pluck = arith.constant 1.0 : f32
    affine.for %i = 18 to 24 {
      affine.store %pluck, %height[%i] : memref<72xf32>
    }
  }
  affine.for %i = 1 to 71 {
    %left = affine.load %height[%i - 1] : memref<72xf32>
    %here = affine.load %height[%i] : memref<72xf32>
    %right = affine.load %height[%i + 1] : memref<72xf32>
    %to_left = arith.subf %left, %here : f32
    %to_right = arith.subf %right, %here : f32
    %pull = arith.addf %to_left, %to_right : f32
    %old = affine.load %speed[%i] : memref<72xf32>
    %new = math.fma %pull, %tension, %old : f32
    %damped = arith.mulf %new, %damping : f32
    affine.store %damped, %speed[%i] : memref<72xf32>
  }
  linalg.add ins(%height, %speed : memref<72xf32>, memref<72xf32>) outs(%height : memref<72xf32>)
  return %height : memref<72xf32>
}
