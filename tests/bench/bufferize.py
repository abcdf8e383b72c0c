#!/usr/bin/env python3
"""Counts the instructions of bufferization on programs of several forms, each at two sizes.

Fails unless ten times the ops take at most fifteen times as many. Valgrind counts those of the passes
bufferize, place-buffers and free-buffers, so every run gives the same figures.
"""

import argparse
import sys
from collections.abc import Callable

from work import instructions

PASSES = ("bufferize", "place-buffers", "free-buffers")
HEADER = """!t = tensor<2048xf32>
!half = tensor<1024xf32>
"""
ARGUMENTS = "(%t0: !t, %x: f32, %i: index, %c: i1)"
SIGNATURE = "(!t, f32, index, i1) -> !t"

# Each makes %t{next} from %t{n}.
STEPS = {
    "updates": "%t{next} = tensor.insert %x into %t{n}[%i] : !t",
    "conflicts": """%u{n} = tensor.insert %x into %t{n}[%i] : !t
        %old{n} = tensor.extract %t{n}[%i] : !t
        %t{next} = tensor.insert %old{n} into %u{n}[%i] : !t""",
    "temporaries": """%e{n} = tensor.empty() : !t
        %t{next} = linalg.add ins(%t{n}, %t0 : !t, !t) outs(%e{n} : !t) -> !t""",
    "slices": """%s{n} = tensor.extract_slice %t{n}[%i] [1024] [1] : !t to !half
        %u{n} = tensor.insert %x into %s{n}[%i] : !half
        %t{next} = tensor.insert_slice %u{n} into %t{n}[%i] [1024] [1] : !half into !t""",
    "selects": """%u{n} = tensor.insert %x into %t{n}[%i] : !t
        %t{next} = arith.select %c, %u{n}, %t{n} : !t""",
    "branches": """%t{next} = scf.if %c -> !t {{
        %u = tensor.insert %x into %t{n}[%i] : !t
        scf.yield %u : !t }} else {{ scf.yield %t0 : !t }}""",
    "loops": """%t{next}, %w{n} = scf.for %k = %i to %i step %i iter_args(%a = %t{n}, %b = %t0) -> (!t, !t) {{
        %u = tensor.insert %x into %b[%k] : !t
        scf.yield %u, %a : !t, !t }}""",
    "blocks": """cf.br ^head{n}(%t{n} : !t)
        ^head{n}(%a{n}: !t): %u{n} = linalg.add ins(%a{n}, %t0 : !t, !t) outs(%a{n} : !t) -> !t
        cf.cond_br %c, ^head{n}(%u{n} : !t), ^done{n}(%u{n} : !t)
        ^done{n}(%t{next}: !t):""",
}


def chain(step: str) -> Callable[[int], str]:
    def program(count: int) -> str:
        body = "\n".join(step.format(n=n, next=n + 1) for n in range(count))
        return f"func.func @f{ARGUMENTS} -> !t {{\n{body}\nreturn %t{count} : !t }}"

    return program


def calls(count: int) -> str:
    functions = [f"func.func private @f0{ARGUMENTS} -> !t {{ return %t0 : !t }}"]
    for n in range(count):
        functions.append(f"""func.func private @f{n + 1}{ARGUMENTS} -> !t {{
            %u = tensor.insert %x into %t0[%i] : !t
            %r = call @f{n}(%u, %x, %i, %c) : {SIGNATURE}
            return %r : !t }}""")
    return "\n".join(functions)


def all_live(count: int) -> str:
    """As in a training step, every tensor is made before any is read."""
    made = [f"%u{n} = tensor.insert %x into %t0[%i] : !t" for n in range(count)]
    step = "%t{next} = linalg.add ins(%t{n}, %u{n} : !t, !t) outs(%u{n} : !t) -> !t"
    return chain(step)(count).replace("{\n", "{\n" + "\n".join(made) + "\n", 1)


def concat(count: int) -> str:
    whole = f"tensor<{2048 * count}xf32>"
    pieces = "\n".join(f"%u{n} = math.exp %t0 : !t" for n in range(count))
    return f"""func.func @f{ARGUMENTS} -> {whole} {{ {pieces}
        %r = tensor.concat dim(0) {", ".join(f"%u{n}" for n in range(count))}
          : ({", ".join(["!t"] * count)}) -> {whole}
        return %r : {whole} }}"""


FORMS = {name: chain(step) for name, step in STEPS.items()}
FORMS.update(calls=calls, all_live=all_live, concat=concat)


def work(kiln: str, program: str) -> int:
    return instructions([kiln, "opt", "-", f"--passes={','.join(PASSES)}"], "run_pass", text=HEADER + program)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forms", nargs="*", default=list(FORMS), help=", ".join(FORMS))
    parser.add_argument("--kiln", default="build/kiln")
    parser.add_argument("--steps", type=int, default=1000, help="in the smaller program")
    options = parser.parse_args()
    worst = 0.0
    print("Work is in millions of instructions.")
    print(f"{'form':12} {options.steps:9} {10 * options.steps:9} steps")
    for name in options.forms:
        small, large = (work(options.kiln, FORMS[name](options.steps * scale)) for scale in (1, 10))
        worst = max(worst, large / small)
        print(f"{name:12} {small / 1e6:9.1f} {large / 1e6:9.1f} {large / small:5.1f}x", flush=True)
    return int(worst > 15)


if __name__ == "__main__":
    sys.exit(main())
