"""A long function is compiled in pieces, which changes nothing that it does."""

import numpy as np
import pytest

import kiln

STEP = """%k$j = arith.addi %k$i, %one : index
    %x$i = memref.load %m[%k$i] : memref<?xi64>
    %t$i = memref.load %total[] : memref<i64>
    %u$i = arith.addi %x$i, %t$i : i64
    memref.store %u$i, %total[] : memref<i64>
"""


def text(steps):
    """Adds `steps` elements from %k0 on, on each trip. The load of step i is on line 5 * i + 8."""
    body = "".join(STEP.replace("$i", str(i)).replace("$j", str(i + 1)) for i in range(steps))
    return f"""func.func @f(%m: memref<?xi64>, %k0: index, %trips: index) -> (i64, index) {{
        %zero = arith.constant 0 : index  %one = arith.constant 1 : index  %none = arith.constant 0 : i64
        %total = memref.alloca() : memref<i64>
        memref.store %none, %total[] : memref<i64>
        %last = scf.for %trip = %zero to %trips step %one iter_args(%unused = %zero) -> index {{

        {body} scf.yield %k{steps} : index }}
        %sum = memref.load %total[] : memref<i64>
        return %sum, %last : i64, index
    }}"""


def test_pieces_pass_on_values_and_trap_at_their_own_lines():
    steps, items = 810, np.arange(1000) ** 2
    with kiln.Engine(opt_level=0) as engine:
        f = engine.load(text(steps)).f
        assert f(items, 7, 2) == (2 * items[7:7 + steps].sum(), 7 + steps)
        for failing in (300, 777):
            with pytest.raises(kiln.Error, match="out of bounds") as caught:
                f(items[:failing], 0, 1)
            assert caught.value.line == 5 * failing + 8


LOOP = """cf.br ^test$i(%x$i, %n$i : i64, i64)
    ^test$i(%v$i: i64, %n$j: i64):
      %small$i = arith.cmpi ult, %v$i, %bound : i64
      cf.cond_br %small$i, ^next$i, ^halve$i
    ^halve$i:
      %half$i = arith.shrui %v$i, %one : i64
      %more$i = arith.addi %n$j, %one : i64
      cf.br ^test$i(%half$i, %more$i : i64, i64)
    ^next$i:
      %x$j = arith.muli %v$i, %v$i : i64
"""


def test_a_chain_of_loops_made_of_blocks_is_cut_between_them():
    steps, x, halvings = 220, 77, 0
    body = "".join(LOOP.replace("$i", str(i)).replace("$j", str(i + 1)) for i in range(steps))
    for _ in range(steps):
        while x >= 1000:
            x, halvings = x // 2, halvings + 1
        x *= x
    with kiln.Engine(opt_level=0) as engine:
        f = engine.load(f"""func.func @f(%x0: i64, %n0: i64, %bound: i64) -> (i64, i64, i64) {{
            %one = arith.constant 1 : i64
            {body} return %x{steps}, %n{steps}, %x1 : i64, i64, i64 }}""").f
        assert f(77, 0, 1000) == (x, halvings, 77 * 77)
