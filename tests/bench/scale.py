#!/usr/bin/python3
"""Loads each kind of input at one size and at ten times that, and fails if the second costs more than
fifteen times the work or memory of the first. Then loads a 500 MB dense_resource, and fails if
that takes more than one copy beside its text.

    PYTHONPATH=build/api/python tests/bench/scale.py [--only a,b] [--levels 0,2] [--show NAME]

Each load is in a process of its own, after a small one that warms LLVM up. Work is the least CPU time
of a few loads. That overstates growth when the larger load outgrows the cache, so where it is
over the limit the instructions of both loads are counted, which is slow, and they decide.
"""

import argparse
import ctypes
import re
import signal
import sys
import time
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from typing import Callable

import kiln
from work import instructions

MOST_GROWTH = 15
MOST_SECONDS = 10  # of CPU time, for one load
T, D, M = "tensor<64x64xf32>", "tensor<?xf32>", "memref<?xf32>"


def repeat(count: int, step: str) -> str:
    """In `step`, $i counts from 0 and $j from 1."""
    return "".join(step.replace("$i", str(i)).replace("$j", str(i + 1)) + "\n" for i in range(count))


def chain(kind: str, step: str, start: str = "") -> Callable[[int], list[str]]:
    """One function in which each step makes %v$j from %v$i."""
    return lambda n: [f"""
        func.func private @g(%x: f32) -> f32 attributes {{no_inline}} {{ return %x : f32 }}
        func.func @f(%v0: {kind}, %w: {kind}, %m: {M}, %x: f32, %n: index) -> {kind} {{
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          {start}
          {repeat(n, step)}
          return %v{n} : {kind}
        }}"""]


def many(item: str, first: str = "") -> Callable[[int], list[str]]:
    return lambda n: [first + repeat(n, item)]


def modules(item: str, first: str) -> Callable[[int], list[str]]:
    return lambda n: [first, *repeat(n, item + "\0").split("\0")[:-1]]


def constant(count: int, value: str, after: str = "") -> list[str]:
    return [f"""
        func.func @f(%i: index) -> i32 {{
          %t = arith.constant {value} : tensor<{count}xi32>
          %x = tensor.extract %t[%i] : tensor<{count}xi32>
          return %x : i32
        }}{after}"""]


def hexadecimal(count: int) -> str:
    return "0123456789ABCDEF" * (count // 2)


def blob(count: int) -> list[str]:
    data = f'{{-# dialect_resources: {{builtin: {{w: "0x04000000{hexadecimal(count)}"}}}} #-}}'
    return constant(count, "dense_resource<w>", data)


def listed(count: int, item: str) -> str:
    return ", ".join(repeat(count, item).splitlines())


def private_chain(count: int) -> list[str]:
    """Each function but the last is private, and has one caller."""
    text = LEAF + repeat(count, CALLER)
    return [text.replace("func.func", "func.func private", count)]


def tensor_calls(count: int) -> list[str]:
    """Each function calls the one before it twice, so only a budget keeps inlining from doubling."""
    return [f"func.func @f0(%x: {T}) -> {T} {{ return %x : {T} }}" + repeat(count, f"""
        func.func @f$j(%x: {T}) -> {T} {{
          %y = call @f$i(%x) : ({T}) -> {T}
          %z = call @f$i(%y) : ({T}) -> {T}
          %w = arith.subf %z, %x : {T}
          return %w : {T}
        }}""")]


def results(count: int) -> list[str]:
    """As in an optimizer's step, each result comes from arguments of its own."""
    return [f"""func.func @f({listed(count, f"%w$i: {D}, %g$i: {D}")}) -> ({listed(count, D)}) {{
        {repeat(count, f"%r$i = arith.subf %w$i, %g$i : {D}")}
        return {listed(count, "%r$i")} : {listed(count, D)}
    }}"""]


def switch(count: int) -> list[str]:
    case = """case $i { %c = arith.constant $j.0 : f32
        %y = arith.mulf %x, %c : f32
        scf.yield %y : f32 }"""
    return [f"""func.func @f(%i: index, %x: f32) -> f32 {{
        %r = scf.index_switch %i -> f32 {repeat(count, case)} default {{ scf.yield %x : f32 }}
        return %r : f32
    }}"""]


def in_a_loop(arguments: str, header: str, body: str, after: str = "") -> list[str]:
    return [f"""func.func @f(%n: index, %x: f32, {arguments}) {{
        %zero = arith.constant 0 : index
        %one = arith.constant 1 : index
        {header.replace("$loop", "scf.for %k = %zero to %n step %one")} {{ {body} }}
        {after}
        return
    }}"""]


def iter_args(count: int) -> list[str]:
    types, whole = listed(count, "f32"), f"memref<{count}xf32>"
    header = repeat(count, INDEX + f"%s$i = memref.load %m[%c$i] : {whole}")
    header += f"%r:{count} = $loop iter_args({listed(count, '%a$i = %s$i')}) -> ({types})"
    body = repeat(count, "%b$i = arith.mulf %a$i, %x : f32") + f"scf.yield {listed(count, '%b$i')} : {types}"
    return in_a_loop(f"%m: {whole}", header, body, repeat(count, f"memref.store %r#$i, %m[%c$i] : {whole}"))


def memrefs(count: int) -> list[str]:
    return in_a_loop(listed(count, f"%m$i: {M}"), "$loop", repeat(count, f"""%a$i = memref.load %m$i[%k] : {M}
        %b$i = arith.mulf %a$i, %x : f32
        memref.store %b$i, %m$i[%k] : {M}"""))


def concat(piece: str, whole: str) -> Callable[[int], list[str]]:
    """In `whole`, $i is the number of pieces."""
    def texts(count: int) -> list[str]:
        joined = whole.replace("$i", str(count))
        return [f"""func.func @f({listed(count, f"%p$i: {piece}")}) -> {joined} {{
            %r = tensor.concat dim(0) {listed(count, "%p$i")} : ({listed(count, piece)}) -> {joined}
            return %r : {joined}
        }}"""]

    return texts


INDEX = "%c$i = arith.constant $i : index\n"
CALLER = """func.func @f$j(%x: f32) -> f32 {
    %y = call @f$i(%x) : (f32) -> f32
    %z = arith.mulf %x, %y : f32
    return %z : f32
}"""
LEAF = "func.func @f0(%x: f32) -> f32 { return %x : f32 }"

# The smaller size, and the modules of a size.
KINDS: dict[str, tuple[int, Callable[[int], list[str]]]] = {
    "arithmetic": (2000, chain("f32", "%a$i = arith.mulf %v$i, %x : f32\n%v$j = arith.subf %w, %a$i : f32")),
    "vectors": (1000, chain("vector<16xf32>", "%v$j = vector.fma %v$i, %w, %v0 : vector<16xf32>")),
    "divisions": (300, chain("i32", "%v$j = arith.divsi %w, %v$i : i32")),
    "accesses": (300, chain("f32", INDEX + f"""%k$i = arith.addi %n, %c$i : index
        %a$i = memref.load %m[%k$i] : {M}
        %v$j = arith.addf %a$i, %v$i : f32
        memref.store %v$j, %m[%c$i] : {M}""")),
    "calls": (500, chain("f32", "%v$j = call @g(%v$i) : (f32) -> f32")),
    "conditionals": (300, chain("f32", """%p$i = arith.cmpf olt, %v$i, %x : f32
        %v$j = scf.if %p$i -> f32 {
          %y = func.call @g(%v$i) : (f32) -> f32
          scf.yield %y : f32
        } else { scf.yield %w : f32 }""")),
    "blocks": (300, chain("f32", """%p$i = arith.cmpf olt, %v$i, %x : f32
        cf.cond_br %p$i, ^then$i, ^join$i(%w : f32)
        ^then$i: %y$i = call @g(%v$i) : (f32) -> f32
        cf.br ^join$i(%y$i : f32)
        ^join$i(%v$j: f32):""")),
    "loops": (30, chain("f32", f"""
        %v$j = scf.for %k = %zero to %n step %one iter_args(%s = %v$i) -> f32 {{
          %a = memref.load %m[%k] : {M}
          %t = arith.addf %a, %s : f32
          memref.store %t, %m[%k] : {M}
          scf.yield %t : f32
        }}""")),
    "allocations": (100, chain("f32", f"""%b$i = memref.alloc(%n) : {M}
        memref.copy %m, %b$i : {M} to {M}
        %a$i = memref.load %b$i[%zero] : {M}
        memref.dealloc %b$i : {M}
        %v$j = arith.addf %a$i, %v$i : f32""")),
    "insertions": (300, chain("tensor<?xf32>",
                              INDEX + "%v$j = tensor.insert %x into %v$i[%c$i] : tensor<?xf32>")),
    "slices": (30, chain("tensor<?xf32>", """
        %s$i = tensor.extract_slice %v$i[$i] [8] [1] : tensor<?xf32> to tensor<8xf32>
        %e$i = arith.mulf %s$i, %s$i : tensor<8xf32>
        %v$j = tensor.insert_slice %e$i into %v$i[$i] [8] [1] : tensor<8xf32> into tensor<?xf32>""")),
    "pads": (30, chain("tensor<?xf32>", """%v$j = tensor.pad %v$i low[0] high[%n] {
          ^bb0(%k: index): tensor.yield %x : f32
        } : tensor<?xf32> to tensor<?xf32>""")),
    "elementwise": (200, chain(T, f"%a$i = arith.mulf %v$i, %w : {T}\n%v$j = arith.subf %v$i, %a$i : {T}")),
    "layers": (30, chain(T, f"""%p$i = linalg.matmul ins(%v$i, %w : {T}, {T}) outs(%v0 : {T}) -> {T}
        %v$j = arith.maximumf %p$i, %v$i : {T}""")),
    "functions": (300, many(CALLER, LEAF)),
    "private": (1000, private_chain),
    "tensor_calls": (20, tensor_calls),
    "results": (100, results),
    "switch": (2000, switch),
    "iter_args": (300, iter_args),
    "memrefs": (100, memrefs),
    "concat": (200, concat("tensor<1x64xf32>", "tensor<$ix64xf32>")),
    "ragged": (200, concat(D, D)),
    "globals": (300, many("""memref.global @g$i : memref<2xi32> = dense<[$i, $j]>
        func.func @f$i() -> i32 {
          %one = arith.constant 1 : index
          %g = memref.get_global @g$i : memref<2xi32>
          %x = memref.load %g[%one] : memref<2xi32>
          return %x : i32
        }""")),
    "modules": (100, modules(LEAF.replace("f0", "f"), LEAF)),
    "imports": (100, modules("func.func private @f$i(f32) -> f32\n" + CALLER, LEAF)),
    "list": (300_000, lambda n: constant(n, f"dense<{list(range(n))}>")),
    "hexadecimal": (2_000_000, lambda n: constant(n, f'dense<"0x{hexadecimal(n)}">')),
    "resource": (2_000_000, blob),
}


def memory(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def load(name: str, size: int, level: int) -> tuple[float, int]:
    """CPU seconds, and the most bytes in use beyond the text."""
    make = KINDS[name][1]
    texts = [text.encode() for text in make(size)]
    with kiln.Engine(threads=1, opt_level=level) as engine:
        for i, text in enumerate(make(2)):
            engine.load(text, name=str(i))
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before, start = memory("VmRSS"), time.thread_time()
        for i, data in enumerate(texts):
            engine.load(data, name=str(i))
        return time.thread_time() - start, memory("VmHWM") - before


def cost(name: str, size: int, level: int) -> tuple[float, int]:
    with ProcessPoolExecutor(1, initializer=signal.setitimer, initargs=(signal.ITIMER_PROF, MOST_SECONDS)) as pool:
        try:
            return pool.submit(load, name, size, level).result()
        except BrokenProcessPool:
            return float("inf"), 0


def load_once(name: str, level: int, times: int) -> None:
    """Makes both sizes whichever it loads, so that runs differ only in that load. With 0 it loads neither."""
    size, make = KINDS[name]
    texts = {0: [], 1: make(size), 10: make(10 * size)}
    with kiln.Engine(threads=1, opt_level=level) as engine:
        for each in make(2), texts[times]:
            for i, text in enumerate(each):
                engine.load(text, name=str(i))


def growth_in_instructions(name: str, level: int) -> float:
    command = [sys.executable, __file__, "--only", name, "--levels", str(level), "--once"]
    neither, small, large = (instructions([*command, str(times)]) for times in (0, 1, 10))
    return (large - neither) / (small - neither)


def grows_in_step(name: str, level: int, repeats: int) -> bool:
    size = KINDS[name][0]
    laps = [(cost(name, size, level), cost(name, 10 * size, level)) for _ in range(repeats)]
    small, large = map(min, zip(*laps))
    slower, larger = large[0] / small[0], large[1] / small[1]
    print(f"{name:13} -O{level} {size:9,} {small[0] * 1e3:7.0f} {large[0] * 1e3:7.0f} {slower:6.1f}"
          f"{small[1] / 1e6:8.1f}{large[1] / 1e6:8.1f}{larger:6.1f}", end="", flush=True)
    if slower > MOST_GROWTH and large[0] < MOST_SECONDS:
        slower = growth_in_instructions(name, level)
        print(f"  {slower:.1f} in instructions", end="")
    passes = max(slower, larger) <= MOST_GROWTH
    print("" if passes else "  FAILS", flush=True)
    return passes


def copies_once() -> bool:
    size = 500_000_000
    seconds, peak = cost("resource", size // 4, 2)
    print(f"A 500 MB resource loads in {seconds:.2f} s, with {peak / 1e6:.0f} MB beside its text.")
    return 0 < peak < 1.05 * size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", metavar="A,B", help="of " + ", ".join(KINDS))
    parser.add_argument("--levels", default="0,2")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--show", metavar="NAME", help="print the larger text of that kind")
    parser.add_argument("--once", type=int, choices=(0, 1, 10),
                        help="only load one kind, at that many times its size, for a profiler")
    options = parser.parse_args()
    if options.show:
        size, make = KINDS[options.show]
        print(*make(10 * size), sep="\n// -----\n")
        return 0
    if options.once is not None:
        load_once(options.only, int(options.levels), options.once)
        return 0
    print(f"{'':17} {'size':>9} {'CPU ms':>7} {'at 10x':>7} {'ratio':>6}{'MB':>8}{'at 10x':>8}{'ratio':>6}")
    passed = [grows_in_step(name, int(level), options.repeats)
              for name in (options.only.split(",") if options.only else KINDS)
              for level in options.levels.split(",")]
    return 0 if (options.only or copies_once()) and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
