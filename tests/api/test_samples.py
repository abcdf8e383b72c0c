"""The samples run, and print what they should."""

import os
import re
import subprocess
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "samples"
BUILT = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "samples"


def output_of(name):
    return subprocess.check_output([BUILT / name], cwd=SOURCES, text=True, timeout=60).splitlines()


def test_embed_blurs_each_row():
    rows = [[0, 0, 0, 0, 420, 0, 0, 0, 0], [420, 0, 0, 0, 0, 0, 0, 0, 0]]
    windows = [[row[max(x - 3, 0):x + 4] for x in range(9)] for row in rows]
    means = [[sum(window) / len(window) for window in row] for row in windows]
    assert [[float(word) for word in line.split()] for line in output_of("embed")] == means


def test_arrow_filters_joins_and_sums():
    assert output_of("arrow") == ["region 0: 65", "region 1: 0", "region 2: 85"]
    below = subprocess.check_output([BUILT / "arrow", "<", "36"], text=True, timeout=60)
    assert below.splitlines() == ["region 0: 25", "region 1: 10", "region 2: 35"]


def test_callbacks_carries_on_after_its_callback_fails():
    assert output_of("callbacks") == ["total: 27.50", "shop:9:14: error: no such item", "total: 8.75"]


def test_threads_tears_no_block_and_loses_no_count_while_its_state_changes_layout():
    *voices, last = output_of("threads")
    assert len(voices) == 3 and last == "old versions still in use: 0"
    for i, line in enumerate(voices):
        pattern = rf"voice {i} reached gain 5 with 0 torn blocks; it played (\d+), and its state says \1"
        assert re.fullmatch(pattern, line)


def test_the_simulation_keeps_its_state_through_a_bad_edit_and_a_good_one(tmp_path):
    text, path = (SOURCES / "wave.mlir").read_text(), tmp_path / "wave.mlir"
    path.write_text(text)
    command = ["timeout", "60", BUILT / "simulation", path]
    with subprocess.Popen(command, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as simulation:
        lines = iter(simulation.stdout)
        assert next(lines) != next(lines)
        path.write_text(text.replace("0.99", "oops"))
        assert any("wave.mlir:8:" in line for line in lines)
        path.write_text(text.replace("0.99", "0.0").replace("200 == 0", "200 == 200"))
        assert "reloaded\n" in lines
        _, still, next_frame = next(lines), next(lines), next(lines)
        assert still == next_frame and still.strip()
        simulation.communicate("\n")
    assert simulation.returncode == 0


def test_train_fits_the_curve_from_the_text_that_jax_exported():
    losses = [float(line.split()[-1]) for line in output_of("train")]
    assert losses == sorted(losses, reverse=True) and losses[0] > 0.05 and losses[-1] < 0.001
