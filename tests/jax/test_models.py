"""Training steps from Flax, Optax and Equinox, in kiln and in XLA. Each is skipped where its library is missing."""

import numpy as np
import pytest

pytest.importorskip("jax.numpy")  # Without JAX, this folder would pass for the package.
jax, kiln = pytest.importorskip("jax"), pytest.importorskip("kiln")
jnp = jax.numpy

from round_trip import assert_prints_the_same_module  # noqa: E402
from test_sweep import XLA_OPTIONS, assert_agrees  # noqa: E402


def drawn(shapes):
    """Random weights, which XLA need not compile an initializer for."""
    generator = np.random.default_rng(0)
    return jax.tree.map(lambda each: generator.uniform(-0.4, 0.4, each.shape).astype(each.dtype), shapes)


def assert_trains_as_in_xla(step, state, *batch):
    """Each of three steps starts from XLA's last state, so that rounding errors do not grow."""
    lowered = jax.jit(step).lower(state, *batch)
    assert_prints_the_same_module(lowered.as_text())
    in_xla = lowered.compile(XLA_OPTIONS)
    in_kiln = [kiln.jax.jit(step, engine=kiln.Engine(opt_level=level)) for level in (0, 2)]
    losses = []
    for _ in range(3):
        wanted = in_xla(state, *batch)
        for each in in_kiln:
            jax.tree.map_with_path(lambda path, *both: assert_agrees(*map(np.asarray, both), 64, str(path)),
                                   each(state, *batch), wanted)
        state, loss = wanted
        losses.append(loss)
    assert losses[-1] < losses[0]


def test_a_flax_network_trains_with_optax():
    linen, optax = pytest.importorskip("flax.linen"), pytest.importorskip("optax")

    class Network(linen.Module):
        @linen.compact
        def __call__(self, x):
            x = linen.BatchNorm(use_running_average=False)(linen.Conv(12, (3, 3), use_bias=False)(x))
            x = linen.max_pool(linen.relu(x), (2, 2), (2, 2)).reshape(len(x), -1, 12)
            x += linen.MultiHeadDotProductAttention(2, use_bias=False)(linen.LayerNorm()(x))
            return linen.Dense(5)(linen.Dropout(0.2, deterministic=False)(x.mean(1)))

    def step(state, images, labels):
        def loss_of(weights):
            logits, changed = Network().apply({"params": weights, "batch_stats": statistics}, images,
                                              mutable="batch_stats", rngs={"dropout": jax.random.key(1)})
            return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean(), changed["batch_stats"]
        weights, statistics, moments = state
        (loss, statistics), slopes = jax.value_and_grad(loss_of, has_aux=True)(weights)
        updates, moments = optimizer.update(slopes, moments, weights)
        return (optax.apply_updates(weights, updates), statistics, moments), loss

    optimizer = optax.chain(optax.clip_by_global_norm(1), optax.adamw(optax.cosine_decay_schedule(0.01, 9), eps=1e-4))
    images = drawn(jax.ShapeDtypeStruct((6, 9, 10, 3), np.float32))
    start = drawn(jax.eval_shape(Network().init, jax.random.key(0), images))
    moments = jax.tree.map(lambda each: np.zeros(each.shape, each.dtype),
                           jax.eval_shape(optimizer.init, start["params"]))
    assert_trains_as_in_xla(step, (start["params"], start["batch_stats"], moments), images, np.arange(6) % 5)


def test_an_equinox_model_trains():
    equinox = pytest.importorskip("equinox")
    layers = equinox.nn

    def make(key):
        return layers.Embedding(11, 9, key=key), layers.LSTMCell(9, 17, key=key), layers.MLP(17, 11, 20, 1, key=key)

    def loss_of(weights, tokens):
        embed, cell, head = equinox.combine(weights, structure)

        def advance(state, token):
            state = cell(embed(token), state)
            return state, jax.nn.log_softmax(head(state[0]))
        predictions = jax.lax.scan(advance, (jnp.zeros(17), jnp.zeros(17)), tokens[:-1])[1]
        return -jnp.take_along_axis(predictions, tokens[1:, None], 1).mean()

    def step(weights, batch):
        loss, slopes = jax.value_and_grad(lambda w: jax.vmap(loss_of, (None, 0))(w, batch).mean())(weights)
        return equinox.apply_updates(weights, jax.tree.map(lambda slope: -0.5 * slope, slopes)), loss

    shapes, structure = equinox.partition(equinox.filter_eval_shape(make, jax.random.key(0)),
                                          lambda leaf: isinstance(leaf, jax.ShapeDtypeStruct))
    assert_trains_as_in_xla(step, drawn(shapes), np.arange(40).reshape(5, 8) * 7 % 11)
