// RUN: kiln run %O %s | FileCheck %s --match-full-lines

func.func @main() {
  %wide = arith.constant dense<[1, 2, -1]> : vector<3xi24>
  %narrow = vector.bitcast %wide : vector<3xi24> to vector<8xi9>
  vector.print %narrow : vector<8xi9> // CHECK: ( 1, 0, 128, 0, 0, -8, -1, -1 )

  %rows = arith.constant dense<[[200, 100], [3, 4]]> : vector<2x2xui8>
  %start = arith.constant dense<1> : vector<2xui8>
  %sums = vector.multi_reduction <add>, %rows, %start [1] : vector<2x2xui8> to vector<2xui8>
  vector.print %sums : vector<2xui8> // CHECK-NEXT: ( 45, 8 )
  %running, %last = vector.scan <maxui>, %rows, %start {inclusive = true, reduction_dim = 0}
      : vector<2x2xui8>, vector<2xui8>
  vector.print %running : vector<2x2xui8> // CHECK-NEXT: ( ( 200, 100 ), ( 200, 100 ) )
  return
}
