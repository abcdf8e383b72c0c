// Replaces each pixel by the mean of those within `radius` of it in its row.
func.func @blur(%image: tensor<?x?xf32>, %radius: i32) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %height = tensor.dim %image, %c0 : tensor<?x?xf32>
  %width = tensor.dim %image, %c1 : tensor<?x?xf32>
  %reach = arith.index_cast %radius : i32 to index
  %blurred = tensor.generate %height, %width {
  ^bb0(%y: index, %x: index):
    %first = affine.max affine_map<(x)[r] -> (x - r, 0)>(%x)[%reach]
    %end = affine.min affine_map<(x)[r, w] -> (x + r + 1, w)>(%x)[%reach, %width]
    %sum, %count = scf.for %i = %first to %end step %c1
        iter_args(%s = %zero, %n = %zero) -> (f32, f32) {
      %one = arith.constant 1.0 : f32
      %pixel = tensor.extract %image[%y, %i] : tensor<?x?xf32>
      %more = arith.addf %s, %pixel : f32
      %next = arith.addf %n, %one : f32
      scf.yield %more, %next : f32, f32
    }
    %mean = arith.divf %sum, %count : f32
    tensor.yield %mean : f32
  } : tensor<?x?xf32>
  return %blurred : tensor<?x?xf32>
}
