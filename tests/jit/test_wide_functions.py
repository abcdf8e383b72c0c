"""Code with very many live values or cases is kept from the parts of LLVM that are quadratic in them,
which changes nothing that it does."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import kiln

KILN = Path(os.environ["KILN_BUILD"], "kiln")
D, M = "tensor<?xf32>", "memref<?xf32>"


def each(count, item, between="\n"):
    return between.join(item.replace("$i", str(i)).replace("$j", str((i + 1) % count)) for i in range(count))


def functions_of(text):
    """The text of each LLVM function at -O2, and whether it is optimized."""
    module = subprocess.run([KILN, "opt", "-", "--emit=llvm"], input=text, capture_output=True, text=True,
                            check=True).stdout
    skipped = re.findall(r"^attributes (#\d+) .*optnone", module, re.M)
    found = re.findall(r"^(define [^\n]* (#\d+) .*?^})", module, re.M | re.S)
    return [(body, attributes not in skipped) for body, attributes in found]


def call(text, *arguments):
    with kiln.Engine() as engine:
        return engine.load(text).f(*arguments)


def test_a_loop_that_carries_very_many_values_leaves_its_inner_loop_optimized():
    n, whole = 600, "memref<600xi64>"
    types = each(n, "i64", ",")
    text = f"""func.func @f(%m: {whole}, %v: {M}, %trips: index) {{
        {each(n, f"%c$i = arith.constant $i : index  %s$i = memref.load %m[%c$i] : {whole}")}
        %size = memref.dim %v, %c0 : {M}
        %r:{n} = scf.for %t = %c0 to %trips step %c1 iter_args({each(n, "%a$i = %s$i", ",")}) -> ({types}) {{
          scf.for %k = %c0 to %size step %c1 {{
            %x = memref.load %v[%k] : {M}
            %y = arith.addf %x, %x : f32
            memref.store %y, %v[%k] : {M}
          }}
          scf.yield {each(n, "%a$j", ",")} : {types}
        }}
        {each(n, f"memref.store %r#$i, %m[%c$i] : {whole}")}
        return }}"""
    assert any(optimized for body, optimized in functions_of(text) if "fadd" in body)
    assert [optimized for body, optimized in functions_of(text) if body.count(" phi ") >= n] == [False]
    items, doubled = np.arange(n), np.ones(37, np.float32)
    call(text, items, doubled, 3)
    assert (items == np.roll(np.arange(n), -3)).all() and (doubled == 8).all()


def test_a_loop_over_very_many_memrefs():
    n = 200
    step = f"""%a$i = memref.load %m$i[%k] : {M}
        %b$i = arith.addf %a$i, %a$i : f32
        memref.store %b$i, %m$i[%k] : {M}"""
    text = f"""func.func @f(%n: index, {each(n, f"%m$i: {M}", ",")}) {{
        %zero = arith.constant 0 : index  %one = arith.constant 1 : index
        scf.for %k = %zero to %n step %one {{ {each(n, step)} }}
        return }}"""
    assert not any(optimized for body, optimized in functions_of(text) if "fadd" in body)
    rows = np.arange(3 * n, dtype=np.float32).reshape(n, 3)
    call(text, 3, *rows)
    assert (rows.ravel() == 2 * np.arange(3 * n)).all()


def test_very_many_arguments_and_results_are_passed_in_a_record():
    n = 40
    types = each(n, D, ",")
    signature = f"({each(n, f'%w$i: {D}', ',')}) -> ({types})"
    text = f"""func.func private @g{signature} attributes {{no_inline}} {{
        {each(n, f"%r$i = arith.subf %w$j, %w$i : {D}")}
        return {each(n, "%r$i", ",")} : {types} }}
      func.func @f{signature} {{
        %r:{n} = call @g({each(n, "%w$i", ",")}) : ({types}) -> ({types})
        return {each(n, "%r#$i", ",")} : {types} }}"""
    assert [body.split("\n")[0].count(",") for body, _ in functions_of(text) if "@func.g" in body[:40]] == [1]
    rows = np.arange(3 * n, dtype=np.float32).reshape(n, 3) ** 2
    assert (np.array(call(text, *rows)) == np.roll(rows, -1, 0) - rows).all()


@pytest.mark.parametrize("n", [40, 1200])
def test_an_entry_declares_few_of_very_many_pointers(n):
    """The larger one has a frame that needs a guard. Floats and integers come before its last arrays."""
    text = f"""func.func @f({each(35, f"%a$i: {M}", ",")}, {each(10, "%x$i: f32", ",")}, %k: index,
                            {each(n, f"%b$i: {M}", ",")}) {{
        %y = memref.load %a34[%k] : {M}
        %z = arith.addf %y, %x9 : f32
        {each(n, f"memref.store %z, %b$i[%k] : {M}")}
        return }}"""
    assert max(body.split("\n")[0].count(",") for body, _ in functions_of(text) if "entry.f" in body[:60]) < 50
    first, last = np.arange(70, dtype=np.float32).reshape(35, 2), np.zeros((n, 2), np.float32)
    call(text, *first, *map(float, range(10)), 1, *last)
    assert (last == [0, 69 + 9]).all()


@pytest.mark.parametrize("n", [100, 300])
def test_the_copies_of_a_long_concat_are_never_in_one_block(n):
    piece, whole = "tensor<1x8xf32>", f"tensor<{n}x8xf32>"
    text = f"""func.func @f({each(n, f"%p$i: {piece}", ",")}) -> {whole} {{
        %r = tensor.concat dim(0) {each(n, "%p$i", ",")} : ({each(n, piece, ",")}) -> {whole}
        return %r : {whole} }}"""
    assert max(block.count("@llvm.mem") for body, _ in functions_of(text) for block in body.split("\n\n")) <= 16
    rows = np.arange(8 * n, dtype=np.float32).reshape(n, 1, 8)
    assert (call(text, *rows) == rows[:, 0]).all()


def test_a_long_switch_is_a_search_among_short_ones():
    values = np.random.default_rng(0).permutation(np.arange(-3000, 3300, 3)).tolist()
    cases = "".join(f"""case {value} {{ %c = arith.constant {i} : i64
        %y = arith.divsi %c, %x : i64  scf.yield %y, %a : i64, {M} }}\n""" for i, value in enumerate(values))
    text = f"""func.func @f(%i: index, %x: i64, %a: {M}, %b: {M}) -> (i64, index) {{
        %r, %m = scf.index_switch %i -> i64, {M}
        {cases} default {{ scf.yield %x, %b : i64, {M} }}
        %zero = arith.constant 0 : index
        %size = memref.dim %m, %zero : {M}
        return %r, %size : i64, index }}"""
    arrays = np.zeros(1, np.float32), np.zeros(2, np.float32)
    with kiln.Engine(opt_level=0) as engine:
        f = engine.load(text).f
        assert [f(value, -1, *arrays) for value in values] == [(-i, 1) for i in range(len(values))]
        assert {f(value, 7, *arrays) for value in (-2**63, -3001, 1, 3298, 2**63 - 1)} == {(7, 2)}
        with pytest.raises(kiln.Error, match="zero") as caught:
            f(values[500], 0, *arrays)
        assert caught.value.line == 2 * 500 + 4
    assert max(body.count("\n    i64 ") for body, _ in functions_of(text)) <= 1000
