"""Structs go to and from C as a C compiler lowers them, and globals that hold them last through a reload."""

import platform
import subprocess

import kiln
import pytest

C = """
typedef struct { long a, b, c; } Triple;
long total(Triple t, long more) { return t.a + 10 * t.b + 100 * t.c + more; }
Triple count_from(long n) { return (Triple){n, n + 1, n + 2}; }
long hand_over(long (*f)(Triple)) { return f((Triple){4, 5, 6}); }
"""
TEXT = """
!triple = !llvm.struct<(i64, i64, i64)>
llvm.func @total(!llvm.ptr {llvm.align = 8 : i64, llvm.byval = !triple}, i64) -> i64
llvm.func @count_from(!llvm.ptr {llvm.sret = !triple}, i64)
llvm.func @hand_over(!llvm.ptr) -> i64
llvm.func @spoil(%t: !llvm.ptr {llvm.byval = !triple}) -> i64 {
  %last = llvm.getelementptr %t[0, 2] : (!llvm.ptr) -> !llvm.ptr, !triple
  %c = llvm.load %last : !llvm.ptr -> i64
  llvm.store %c, %t : i64, !llvm.ptr
  llvm.return %c : i64
}
func.func @main() -> (i64, i64, i64, i64, i64) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %t = llvm.alloca %one x !triple : (i64) -> !llvm.ptr
  llvm.call @count_from(%t, %one) : (!llvm.ptr {llvm.sret = !triple}, i64) -> ()
  %direct = llvm.call @spoil(%t) : (!llvm.ptr {llvm.byval = !triple}) -> i64
  %spoil = llvm.mlir.addressof @spoil : !llvm.ptr
  %indirect = llvm.call %spoil(%t) : !llvm.ptr, (!llvm.ptr {llvm.byval = !triple}) -> i64
  %from_c = llvm.call @hand_over(%spoil) : (!llvm.ptr) -> i64
  %sum = llvm.call @total(%t, %one) : (!llvm.ptr {llvm.byval = !triple}, i64) -> i64
  %total = llvm.mlir.addressof @total : !llvm.ptr
  %again = llvm.call %total(%t, %one) : !llvm.ptr, (!llvm.ptr {llvm.byval = !triple}, i64) -> i64
  return %direct, %indirect, %from_c, %sum, %again : i64, i64, i64, i64, i64
}
"""
STATE = """
!state = !llvm.struct<(i8, array<2 x i32>, SCALE, ptr)>
llvm.mlir.global internal @state() : !state {
  %0 = llvm.mlir.zero : !state
  %n = llvm.mlir.constant(40 : i32) : i32
  %1 = llvm.insertvalue %n, %0[1, 1] : !state
  llvm.return %1 : !state
}
llvm.mlir.global internal @table() : !llvm.array<2 x array<300000 x f32>> {
  %0 = llvm.mlir.undef : !llvm.array<2 x array<300000 x f32>>
  llvm.return %0 : !llvm.array<2 x array<300000 x f32>>
}
llvm.func @step() -> i32 {
  %state = llvm.mlir.addressof @state : !llvm.ptr
  %at = llvm.getelementptr %state[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !state
  %one = llvm.mlir.constant(1 : i32) : i32
  %before = llvm.atomicrmw add %at, %one monotonic : !llvm.ptr, i32
  llvm.return %before : i32
}
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only there does C pass a struct byval")
@pytest.mark.parametrize("level", [0, 2])
def test_a_byval_struct_is_a_copy_that_lies_where_c_expects_it(engine, tmp_path, level):
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "c.so"], input=C.encode(), check=True)
    engine.add_library(tmp_path / "c.so")
    assert engine.load(TEXT, opt_level=level).main() == (3, 3, 6, 322, 322)


def test_a_global_that_is_built_in_a_region_is_kept_until_its_type_changes(engine):
    module = engine.load(STATE.replace("SCALE", "f32"), "m")
    assert module.step() == 40
    assert engine.globals(module)["table"].shape == (2, 300000)
    assert engine.load(STATE.replace("SCALE", "f32") + " ", "m").step() == 41
    with pytest.warns(kiln.CompileWarning, match="'@state' are dropped"):
        assert engine.load(STATE.replace("SCALE", "i32"), "m").step() == 40
