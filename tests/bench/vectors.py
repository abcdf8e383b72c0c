#!/usr/bin/env python3
"""Times the hand-written vector code in vectors/ on kiln, beside upstream's unrolling lowerings and
clang -O3 for this CPU. Each time is the least of several interleaved runs."""

import argparse
import statistics

import loops

SIDE = 256
VECTOR_PASSES = [
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf=full-unroll",
    "--lower-affine",
    "--convert-vector-to-llvm=vector-contract-lowering=outerproduct",
]


def main() -> None:
    names = sorted(path.stem for path in (loops.HERE / "vectors").glob("*.mlir"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help=", ".join(names))
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    loops.UPSTREAM_PASSES[:0] = VECTOR_PASSES
    engine = loops.kiln.Engine(threads=1)
    arguments = [*loops.squares(3, SIDE, "f4"), SIDE]
    print(f"{'kernel':16}{'upstream':>10}{'kiln':>10}{'speed-up':>10}")
    ratios = []
    for name in options.kernels or names:
        text = (loops.HERE / "vectors" / f"{name}.mlir").read_text()
        calls = [loops.upstream(text), loops.on_kiln(engine, text)]
        theirs, ours = (1e6 * t for t in loops.least_times(calls, arguments, options.runs))
        ratios.append(theirs / ours)
        print(f"{name:16}{theirs:7.1f} us{ours:7.1f} us{ratios[-1]:10.2f}")
    print(f"{'geometric mean':36}{statistics.geometric_mean(ratios):10.2f}")


if __name__ == "__main__":
    main()
