"""Reloads that keep state."""

import queue
import warnings

import numpy as np
import pytest

import kiln


def text(size, step=1, initial=0):
    return f"""!t = memref<{size}xi32>
        memref.global @g : !t = dense<{initial}>
        func.func @add() -> i32 {{
          %g = memref.get_global @g : !t
          %step = arith.constant {step} : i32
          %old = affine.load %g[0] : !t
          %new = arith.addi %old, %step : i32
          affine.store %new, %g[0] : !t
          return %new : i32
        }}"""


def copy_first(name, old, new):
    new[0] = old[0]


def refuse_losses(draft):
    if kiln.Fate.DROPPED in draft.states.values():
        raise ValueError(f"{draft.globals['g']} {draft.functions['add']}")


def test_a_load_warns_of_what_it_drops_or_ignores(engine):
    engine.load(text(2), "m").add()
    with pytest.warns(kiln.CompileWarning, match="m:2:9: warning: '@g' keeps its contents"):
        assert engine.load(text(2, initial=5), "m").add() == 2
    with pytest.warns(kiln.CompileWarning, match="'@g' are dropped"):
        assert engine.load(text(4), "m").add() == 1


def test_the_host_carries_state_there_and_back(engine):
    module = engine.load(text(2), "m")
    assert module.add() == 1
    with warnings.catch_warnings(action="error"):
        assert engine.load(text(4, step=10), "m", carry=copy_first).add() == 11
        engine.revert(module, carry=copy_first)
    assert module.add() == 12 and engine.globals(module)["g"].shape == (2,)


@pytest.mark.parametrize("hook", [{"review": refuse_losses}, {"carry": lambda *_: int("x")}])
def test_an_exception_refuses_the_load(engine, hook):
    module = engine.load(text(2), "m")
    module.add()
    with pytest.raises(kiln.Error) as refusal:
        engine.load(text(4, step=10), "m", **hook)
    assert isinstance(refusal.value.__cause__, ValueError) and module.add() == 2


@pytest.mark.filterwarnings("ignore::kiln.CompileWarning")
def test_a_watch_shows_each_draft(engine, tmp_path):
    path, news = tmp_path / "m.mlir", queue.SimpleQueue()
    path.write_text(text(2))
    with engine.watch(path, news.put, review=refuse_losses):
        module = news.get(timeout=30)
        module.add()
        path.write_text(text(4, step=10))
        assert "memref<4xi32> () -> i32" in str(news.get(timeout=30))
        assert module.add() == 2


def test_a_version_with_weights_is_kept_on_request(engine):
    source = "memref.global constant @w : memref<1xi8> = dense<0>"
    module = engine.load(source, "m", weights={"w": np.int8([1])}, keep_for_revert=True)
    engine.load(source, "m", weights={"w": np.int8([2])})
    engine.revert(module)
    assert engine.globals(module)["w"] == [1]
