"""Exports one step of gradient descent on a small network, for train.c.

    python train.py > train.mlir
"""

import jax
import jax.numpy as jnp

POINTS, HIDDEN, RATE = 32, 16, 0.1
Weights = tuple[jax.Array, jax.Array, jax.Array]


def loss(weights: Weights, x: jax.Array, y: jax.Array) -> jax.Array:
    slopes, offsets, mix = weights
    predicted = jnp.tanh(x[:, None] * slopes + offsets) @ mix
    return jnp.mean((predicted - y) ** 2)


def step(weights: Weights, x: jax.Array, y: jax.Array) -> tuple[Weights, jax.Array]:
    error, gradients = jax.value_and_grad(loss)(weights, x, y)
    return jax.tree.map(lambda weight, gradient: weight - RATE * gradient, weights, gradients), error


layer, data = jnp.zeros(HIDDEN), jnp.zeros(POINTS)
print(jax.jit(step).lower((layer, layer, layer), data, data).as_text(), end="")
