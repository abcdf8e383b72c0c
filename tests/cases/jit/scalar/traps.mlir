// RUN: not kiln run %O %s -e quotient --arg 1 --arg 0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not kiln run %O %s -e quotient --arg=-128 --arg=-1 2>&1 | FileCheck %s --check-prefix=LEAST
// RUN: not kiln run %O %s -e one_lane 2>&1 | FileCheck %s --check-prefix=LANE
// RUN: not kiln run %O %s -e inverse_of_zero 2>&1 | FileCheck %s --check-prefix=POWER
// RUN: kiln opt %s --emit=llvm -O0 | FileCheck %s --check-prefix=IR

func.func @quotient(%a: i8, %b: i8) -> i8 {
  // ZERO: traps.mlir:[[@LINE+2]]:{{.*}} integer division by zero
  // LEAST: traps.mlir:[[@LINE+1]]:{{.*}} the least value divided by -1
  %q = arith.floordivsi %a, %b : i8
  return %q : i8
}

func.func @one_lane() -> i32 {
  %a = arith.constant dense<[4, 5]> : vector<2xi32>
  %b = arith.constant dense<[2, 0]> : vector<2xi32>
  // LANE: traps.mlir:[[@LINE+1]]:{{.*}} integer division by zero
  %r = arith.remui %a, %b : vector<2xi32>
  %first = vector.extract %r[0] : i32 from vector<2xi32>
  return %first : i32
}

func.func @inverse_of_zero() -> i32 {
  %zero = arith.constant 0 : i32
  %minus_one = arith.constant -1 : i32
  // POWER: traps.mlir:[[@LINE+1]]:{{.*}} zero to a negative power
  %r = math.ipowi %zero, %minus_one : i32
  return %r : i32
}

// IR-LABEL: define {{.*}}never_poison
// IR:       @rt_enter
// IR-NEXT:  icmp eq
// IR-NOT:   icmp eq
// IR:       sdiv i32 %{{.*}}, 7
// IR-NEXT:  add i32
// IR-NEXT:  shl i32
// IR:       freeze i32
// IR-NEXT:  fmul fast float
// IR-NEXT:  fptosi float
// IR-NEXT:  freeze i32
func.func @never_poison(%a: i32, %x: f32) -> (i32, i32) {
  %seven = arith.constant 7 : i32
  %q = arith.divsi %a, %seven exact : i32
  %sum = arith.addi %q, %a overflow<nsw> : i32
  %shifted = arith.shli %sum, %a : i32
  %square = arith.mulf %x, %x fastmath<fast> : f32
  %whole = arith.fptosi %square : f32 to i32
  return %shifted, %whole : i32, i32
}
