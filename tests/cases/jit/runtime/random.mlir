// RUN: kiln run -O0 %s | FileCheck %s --match-full-lines
// RUN: not kiln run -O0 %s -e stale 2>&1 | FileCheck %s --check-prefix=STALE
// The expected numbers are those that upstream gives.

func.func private @rtsrand(i64) -> i64
func.func private @rtrand(i64, i64) -> i64
func.func private @rtdrand(i64)
func.func private @shuffle(memref<?xi64>, i64) attributes {llvm.emit_c_interface}
func.func private @stdSortI64(index, memref<?xi64>) attributes {llvm.emit_c_interface}

func.func private @draw(%generator: i64, %most: i64) {
  %number = call @rtrand(%generator, %most) : (i64, i64) -> i64
  vector.print %number : i64
  return
}

func.func private @shuffle_and_sort_some(%generator: i64, %count: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %items = memref.alloc(%count) : memref<?xi64>
  call @shuffle(%items, %generator) : (memref<?xi64>, i64) -> ()
  call @stdSortI64(%c3, %items) : (index, memref<?xi64>) -> ()
  %first = vector.load %items[%c0] : memref<?xi64>, vector<6xi64>
  vector.print %first : vector<6xi64>
  return
}

func.func @main() {
  %seed = arith.constant 42 : i64
  %generator = call @rtsrand(%seed) : (i64) -> i64
  %small = arith.constant 99 : i64
  call @draw(%generator, %small) : (i64, i64) -> ()
  %word = arith.constant 4294967295 : i64
  call @draw(%generator, %word) : (i64, i64) -> ()
  %large = arith.constant 10000000000000 : i64
  call @draw(%generator, %large) : (i64, i64) -> ()
  %all = arith.constant -1 : i64
  call @draw(%generator, %all) : (i64, i64) -> ()
  %even = arith.constant 6 : index
  call @shuffle_and_sort_some(%generator, %even) : (i64, index) -> ()
  %odd = arith.constant 7 : index
  call @shuffle_and_sort_some(%generator, %odd) : (i64, index) -> ()
  %long = arith.constant 70000 : index
  call @shuffle_and_sort_some(%generator, %long) : (i64, index) -> ()
  call @rtdrand(%generator) : (i64) -> ()
  return
}

// CHECK: 37
// CHECK-NEXT: 3421126067
// CHECK-NEXT: 9509845439758
// CHECK-NEXT: -4943839226470214585
// CHECK-NEXT: ( 1, 2, 4, 3, 5, 0 )
// CHECK-NEXT: ( 0, 2, 5, 4, 6, 3 )
// CHECK-NEXT: ( 43879, 53596, 67441, 25554, 61691, 52005 )

// STALE: error: {{.*}}rtrand needs a generator that rtsrand made in this call
func.func @stale() {
  %seed = arith.constant 1 : i64
  %generator = call @rtsrand(%seed) : (i64) -> i64
  call @rtdrand(%generator) : (i64) -> ()
  call @draw(%generator, %seed) : (i64, i64) -> ()
  return
}
