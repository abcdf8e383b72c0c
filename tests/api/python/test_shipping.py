"""Engine.export, and the binding on libkiln-runtime."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import kiln

BUILD = Path(os.environ.get("KILN_BUILD", "build")).resolve()
TEXT = """
func.func @layer(%w: tensor<?xf32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %known = arith.constant dense_resource<bias> : tensor<2xf32>
  %bias = tensor.cast %known : tensor<2xf32> to tensor<?xf32>
  %p = arith.mulf %w, %x : tensor<?xf32>
  %y = arith.addf %p, %bias : tensor<?xf32>
  return %y : tensor<?xf32>
}"""
W, X, BIAS = np.float32([[2, 3], [1, 2], [10, 20]])


def test_an_exported_module_loads_from_its_file_or_its_bytes(engine, tmp_path):
    engine.export(TEXT, tmp_path / "m.so", "layer.mlir", weights={"bias": BIAS})
    for module in engine.load_file(tmp_path / "m.so"), engine.load((tmp_path / "m.so").read_bytes()):
        assert module.layer(W, X).tolist() == [12, 26]
        with pytest.raises(kiln.Error, match="layer.mlir:5:8"):
            module.layer(W, X[:1])
    assert pickle.loads(pickle.dumps(module)).layer(W, X).tolist() == [12, 26]


def test_fixed_arguments_are_stored_or_given_again(engine, tmp_path):
    fixed = {"function": "layer", "arguments": [W, kiln.Sizes(2)], "weights": {"bias": BIAS}}
    engine.export(TEXT, tmp_path / "whole.so", **fixed)
    engine.export(TEXT, tmp_path / "bare.so", **fixed, leave_out_weights=True)
    assert engine.load_file(tmp_path / "whole.so").layer(X).tolist() == [12, 26]
    with pytest.raises(kiln.Error, match="left out"):
        engine.load_file(tmp_path / "bare.so", weights={"bias": BIAS})
    layer = engine.specialize((tmp_path / "bare.so").read_bytes(), "layer", [X, kiln.Sizes(2)], weights={"bias": W})
    assert layer(X).tolist() == [3, 7]
    with pytest.raises(kiln.Error, match="need a function"):
        engine.export(TEXT, tmp_path / "m.so", arguments=[W])


def test_the_binding_runs_on_the_runtime_alone(engine, tmp_path):
    engine.export(TEXT, tmp_path / "m.so", weights={"bias": BIAS})
    script = """if True:
        import kiln, numpy, pathlib
        x = numpy.float32([1, 2])
        print(kiln.Engine().load_file("m.so").layer(x, x), "LLVM" in pathlib.Path("/proc/self/maps").read_text())"""
    environment = {**os.environ, "KILN_LIBRARY": str(BUILD / "libkiln-runtime.so"),
                   "PYTHONPATH": str(BUILD / "api/python")}
    shown = subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, env=environment, text=True)
    assert shown == "[11. 24.] False\n"
