// Fades from one signal to another, clips the mix, and writes it as 16-bit samples.
func.func @kernel(%from: memref<?xf32>, %to: memref<?xf32>, %pcm: memref<?xi16>, %slope: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %most = arith.constant 1.0 : f32
  %least = arith.constant -1.0 : f32
  %scale = arith.constant 32767.0 : f32
  %n = memref.dim %from, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %whole = arith.index_cast %i : index to i32
    %time = arith.sitofp %whole : i32 to f32
    %gain = arith.mulf %time, %slope : f32
    %x = memref.load %from[%i] : memref<?xf32>
    %y = memref.load %to[%i] : memref<?xf32>
    %gap = arith.subf %y, %x : f32
    %part = arith.mulf %gap, %gain : f32
    %mix = arith.addf %x, %part : f32
    %is_low = arith.cmpf olt, %mix, %least : f32
    %raised = arith.select %is_low, %least, %mix : f32
    %is_high = arith.cmpf ogt, %raised, %most : f32
    %clipped = arith.select %is_high, %most, %raised : f32
    %scaled = arith.mulf %clipped, %scale : f32
    %sample = arith.fptosi %scaled : f32 to i16
    memref.store %sample, %pcm[%i] : memref<?xi16>
  }
  return
}
