// Floyd and Warshall's algorithm.
func.func @kernel(%d: memref<?x?xi32>, %n: index) {
  affine.for %k = 0 to %n {
    affine.for %i = 0 to %n {
      affine.for %j = 0 to %n {
        %direct = affine.load %d[%i, %j] : memref<?x?xi32>
        %there = affine.load %d[%i, %k] : memref<?x?xi32>
        %on = affine.load %d[%k, %j] : memref<?x?xi32>
        %detour = arith.addi %there, %on : i32
        %best = arith.minsi %direct, %detour : i32
        affine.store %best, %d[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}
