// A 3x3 convolution that tests for the border, so its inner loops are very short.
#inside = affine_set<(i, j)[n] : (i - 1 >= 0, n - i >= 0, j - 1 >= 0, n - j >= 0)>
func.func @kernel(%out: memref<?x?xf32>, %in: memref<?x?xf32>, %filter: memref<3x3xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %total = affine.for %u = 0 to 3 iter_args(%outer = %zero) -> f32 {
        %row = affine.for %v = 0 to 3 iter_args(%sum = %outer) -> f32 {
          %y = affine.apply affine_map<(a, b) -> (a + b)>(%i, %u)
          %x = affine.apply affine_map<(a, b) -> (a + b)>(%j, %v)
          %pixel = affine.if #inside(%y, %x)[%n] -> f32 {
            %read = affine.load %in[%y - 1, %x - 1] : memref<?x?xf32>
            affine.yield %read : f32
          } else {
            affine.yield %zero : f32
          }
          %weight = affine.load %filter[%u, %v] : memref<3x3xf32>
          %p = arith.mulf %pixel, %weight : f32
          %s = arith.addf %sum, %p : f32
          affine.yield %s : f32
        }
        affine.yield %row : f32
      }
      affine.store %total, %out[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
