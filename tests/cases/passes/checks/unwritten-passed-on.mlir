// Unwritten memory is followed through while loops, pads and the results of private functions.
// RUN: kiln run %s %O --arg 100 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning: <%t

!t = tensor<?xf32>
!m = memref<?xf32>

// Leaves fives in the memory that the next tensor or buffer gets.
func.func private @dirty(%n: index) attributes {no_inline} {
  %x = arith.constant 5.0 : f32
  %t = tensor.splat %x[%n] : !t
  %m = memref.alloc(%n) : !m
  bufferization.materialize_in_destination %t in writable %m : (!t, !m) -> ()
  memref.dealloc %m : !m
  return
}

func.func private @new_tensor(%n: index) -> !t attributes {no_inline} {
  %e = tensor.empty(%n) : !t
  return %e : !t
}

func.func private @new_buffer(%n: index) -> !m attributes {no_inline} {
  %m = memref.alloc(%n) : !m
  return %m : !m
}

func.func private @same(%t: !t) -> !t attributes {no_inline} {
  return %t : !t
}

func.func @main(%n: index) {
  %c9 = arith.constant 9 : index
  %one = arith.constant 1.0 : f32
  %three = arith.constant 3.0 : f32

  call @dirty(%n) : (index) -> ()
  %e = tensor.empty(%n) : !t
  %counted, %turns = scf.while (%t = %e, %turn = %one) : (!t, f32) -> (!t, f32) {
    %goes_on = arith.cmpf ole, %turn, %three : f32
    scf.condition(%goes_on) %t, %turn : !t, f32
  } do {
  ^bb0(%t: !t, %turn: f32):
    // WARN-DAG: :[[@LINE+1]]:{{.*}} warning:
    %old = tensor.extract %t[%c9] : !t
    %new = arith.addf %old, %one : f32
    %next = tensor.insert %new into %t[%c9] : !t
    %later = arith.addf %turn, %one : f32
    scf.yield %next, %later : !t, f32
  }
  %a = tensor.extract %counted[%c9] : !t
  // CHECK: {{^}}3{{$}}
  vector.print %a : f32

  call @dirty(%n) : (index) -> ()
  %m = memref.alloc(%n) : !m
  scf.while : () -> () {
    // WARN-DAG: :[[@LINE+1]]:{{.*}} warning:
    %old = memref.load %m[%c9] : !m
    %goes_on = arith.cmpf olt, %old, %one : f32
    scf.condition(%goes_on)
  } do {
    memref.store %three, %m[%c9] : !m
    scf.yield
  }
  %b = memref.load %m[%c9] : !m
  // CHECK-NEXT: {{^}}3{{$}}
  vector.print %b : f32

  call @dirty(%n) : (index) -> ()
  %inner = tensor.empty(%n) : !t
  %padded = tensor.pad %inner low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : !t to !t
  // WARN-DAG: :[[@LINE+1]]:{{.*}} warning:
  %c = tensor.extract %padded[%c9] : !t
  // CHECK-NEXT: {{^}}0{{$}}
  vector.print %c : f32

  call @dirty(%n) : (index) -> ()
  %returned = call @new_tensor(%n) : (index) -> !t
  // WARN-DAG: :[[@LINE+1]]:{{.*}} warning:
  %d = tensor.extract %returned[%c9] : !t
  // CHECK-NEXT: {{^}}0{{$}}
  vector.print %d : f32

  call @dirty(%n) : (index) -> ()
  %buffer = call @new_buffer(%n) : (index) -> !m
  // WARN-DAG: :[[@LINE+1]]:{{.*}} warning:
  %f = memref.load %buffer[%c9] : !m
  // CHECK-NEXT: {{^}}0{{$}}
  vector.print %f : f32

  // What another call of the function returns is read, but this one's is written first.
  %blank = tensor.empty(%n) : !t
  %still_blank = call @same(%blank) : (!t) -> !t
  %filled = linalg.fill ins(%one : f32) outs(%still_blank : !t) -> !t
  %still_filled = call @same(%filled) : (!t) -> !t
  %g = tensor.extract %still_filled[%c9] : !t
  // CHECK-NEXT: {{^}}1{{$}}
  vector.print %g : f32
  return
}
