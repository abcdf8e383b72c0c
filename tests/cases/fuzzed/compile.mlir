// Texts that once broke the compiler. Each must get through it.
// RUN: kiln opt %s --split-input-file --emit=asm %O -o %t

func.func @buffer_of_an_argument(%t: tensor<?xf32>, %i: index) -> f32 {
  %m = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %x = memref.load %m[%i] : memref<?xf32>
  return %x : f32
}
