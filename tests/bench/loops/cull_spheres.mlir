// Lists the spheres, each a row of x, y, z and radius, that reach the near side of a plane.
func.func @kernel(%spheres: memref<?x4xf32>, %visible: memref<?xi32>,
                  %a: f32, %b: f32, %c: f32, %d: f32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = memref.dim %spheres, %c0 : memref<?x4xf32>
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> index {
    %x = memref.load %spheres[%i, %c0] : memref<?x4xf32>
    %y = memref.load %spheres[%i, %c1] : memref<?x4xf32>
    %z = memref.load %spheres[%i, %c2] : memref<?x4xf32>
    %radius = memref.load %spheres[%i, %c3] : memref<?x4xf32>
    %ax = arith.mulf %a, %x : f32
    %by = arith.mulf %b, %y : f32
    %cz = arith.mulf %c, %z : f32
    %two = arith.addf %ax, %by : f32
    %three = arith.addf %two, %cz : f32
    %distance = arith.addf %three, %d : f32
    %reaches = arith.cmpf olt, %distance, %radius : f32
    %next = scf.if %reaches -> index {
      %number = arith.index_cast %i : index to i32
      memref.store %number, %visible[%count] : memref<?xi32>
      %more = arith.addi %count, %c1 : index
      scf.yield %more : index
    } else {
      scf.yield %count : index
    }
    scf.yield %next : index
  }
  return %total : index
}
