// Values that are used above their definitions, ops with many results, and regions of every kind.
func.func private @declared(i32) -> (i32, i32)

func.func @backward(%a: i32, %b: i32, %c: i1) -> i32 {
  cf.br ^define
^use(%d: i32):
  %e = scf.if %c -> i32 {
    %f = arith.muli %pair#1, %d : i32
    scf.yield %f : i32
  } else {
    %g = arith.addi %a, %b : i32
    %h = arith.subi %g, %pair#0 : i32
    scf.yield %h : i32
  }
  cf.cond_br %c, ^use(%e : i32), ^end
^end:
  %i = arith.addi %a, %b : i32
  %j = arith.xori %i, %pair#1 : i32
  return %j : i32
^define:
  %k = arith.addi %a, %b : i32
  %pair:2 = call @declared(%k) : (i32) -> (i32, i32)
  cf.br ^use(%pair#0 : i32)
}

func.func @unknown(%a: f32) {
  %b = "my.regions"(%a) ({}, {
  ^first(%c: f32):
    "my.branch"(%c, %a)[^second] : (f32, f32) -> ()
  ^second:
    "my.end"() : () -> ()
  }) {my.flag} : (f32) -> f32
  return
}

module @inner {
  module {}
}
