// RUN: kiln run %s %O | FileCheck %s --match-full-lines
// Special functions, shown in hundred-thousandths. A pole shows as the greatest integer.

!four = tensor<4xf32>
!shown = tensor<4xi32>

func.func private @shown(%x: !four) -> !shown {
  %unit = stablehlo.constant dense<1.0e5> : !four
  %scaled = stablehlo.multiply %x, %unit : !four
  %whole = stablehlo.round_nearest_even %scaled : !four
  %shown = stablehlo.convert %whole : (!four) -> !shown
  return %shown : !shown
}

func.func @main() -> (!shown, !shown, !shown, !shown, !shown, !shown, !shown, !shown, !shown) {
  %x = stablehlo.constant dense<[0.5, 1.0, -0.5, 12.0]> : !four
  %n = stablehlo.constant dense<[2.0, 1.0, 2.0, 3.0]> : !four
  %p = stablehlo.constant dense<[0.5, 1.0, -0.999, 0.0]> : !four
  // CHECK: [57236, 0, 126551, 1750231]
  %0 = chlo.lgamma %x : !four -> !four
  // CHECK-NEXT: [-196351, -57722, 3649, 244266]
  %1 = chlo.digamma %x : !four -> !four
  // CHECK-NEXT: [-1682880, 164493, -82880, 131]
  %2 = chlo.polygamma %n, %x : !four, !four -> !four
  // CHECK-NEXT: [493480, 2147483647, 893480, 377]
  %3 = chlo.zeta %n, %x : !four, !four -> !four
  // CHECK-NEXT: [47694, 2147483647, -232676, 0]
  %4 = chlo.erf_inv %p : !four -> !four
  // CHECK-NEXT: [15642, 20791, -15642, 11146]
  %5 = chlo.bessel_i1e %x : !four -> !four
  %two = stablehlo.constant dense<2.0> : tensor<f32>
  // CHECK-NEXT: [493480, 164493, 893480, 8690]
  %6 = chlo.broadcast_zeta %two, %x : (tensor<f32>, !four) -> !four
  // CHECK-NEXT: [-1682880, -240411, -82880, -755]
  %7 = chlo.broadcast_polygamma %two, %x : (tensor<f32>, !four) -> !four
  // How far the bits move in two steps.
  // CHECK-NEXT: [2, 1, -2, -2]
  %once = chlo.next_after %x, %n : !four, !four -> !four
  %next = chlo.broadcast_next_after %once, %two : (!four, tensor<f32>) -> !four
  %old = stablehlo.bitcast_convert %x : (!four) -> !shown
  %new = stablehlo.bitcast_convert %next : (!four) -> !shown
  %moved = stablehlo.subtract %new, %old : !shown
  %s0 = call @shown(%0) : (!four) -> !shown
  %s1 = call @shown(%1) : (!four) -> !shown
  %s2 = call @shown(%2) : (!four) -> !shown
  %s3 = call @shown(%3) : (!four) -> !shown
  %s4 = call @shown(%4) : (!four) -> !shown
  %s5 = call @shown(%5) : (!four) -> !shown
  %s6 = call @shown(%6) : (!four) -> !shown
  %s7 = call @shown(%7) : (!four) -> !shown
  return %s0, %s1, %s2, %s3, %s4, %s5, %s6, %s7, %moved
      : !shown, !shown, !shown, !shown, !shown, !shown, !shown, !shown, !shown
}
