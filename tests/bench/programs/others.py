"""Programs of other kinds and sizes: batches above one, odd sizes, f64, NCHW and dynamic sizes."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from layers import Program, integers, matrix, network, normal


def vgg_batch():
    def define(n, x):
        for channels in (24, 56, 104):
            x = n.max_pool(n.relu(n.conv(n.relu(n.conv(x, channels, 3)), channels, 3)), 2, 0)
        return n.dense(n.tokens(n.squeeze(x)), 37)

    return network(define, normal(3, 75, 101, 3))


def efficientnet_blocks():
    """Inverted residuals with 5x5 windows, each with a squeeze and an excitation."""

    def define(n, x):
        def swish(x):
            return n.mul(x, n.sigmoid(x))

        x = swish(n.conv(x, 40, 3, 2))
        for _ in range(3):
            y = swish(n.conv(swish(n.conv(x, 240, 1)), 240, 5, groups=240))
            y = n.mul(y, n.sigmoid(n.conv(swish(n.conv(n.squeeze(y), 10, 1)), 240, 1)))
            x = n.add(x, n.conv(y, 40, 1))
        return n.tokens(n.squeeze(x))

    return network(define, normal(2, 61, 61, 3))


def vision_transformer():
    def define(n, x):
        x = n.tokens(n.conv(x, 192, 16, 16, pad=0))
        for _ in range(3):
            y = n.layer_norm(x)
            x = n.add(x, n.dense(n.attention(n.dense(y, 192), n.dense(y, 192), n.dense(y, 192), 3), 192))
            x = n.add(x, n.dense(n.gelu(n.dense(n.layer_norm(x), 768)), 192))
        return x

    return network(define, normal(2, 208, 240, 3))


def lstm_batch():
    return network(lambda n, x: n.dense(n.lstm(x, 200), 29), normal(60, 13, 81))


def resnet_nchw():
    """Residual blocks with batch norms, in PyTorch's layout."""

    def function(weights, x):
        def layer(x, w, scale, shift, stride=1):
            return lax.conv(x, w, (stride, stride), "SAME") * scale[:, None, None] + shift[:, None, None]

        x = jax.nn.relu(layer(x, *weights[0], 2))
        for first, second in zip(weights[1::2], weights[2::2]):
            x = jax.nn.relu(x + layer(jax.nn.relu(layer(x, *first)), *second))
        return x.mean((2, 3))

    weights = [(normal(48, depth, 3, 3, scale=(9 * depth) ** -0.5), normal(48), normal(48)) for depth in (3, *[48] * 4)]
    return Program(function, (normal(4, 3, 90, 70),), weights)


def encoder_dynamic():
    """Two transformer layers, compiled once for any batch and length."""

    def function(layers, x):
        for qkv, out, up, down in layers:
            q, k, v = (t.reshape(*x.shape[:2], 4, 64) for t in jnp.split(jax.nn.standardize(x) @ qkv, 3, -1))
            scores = jax.nn.softmax(jnp.einsum("bthd,bshd->bhts", q, k) / 8)
            x += jnp.einsum("bhts,bshd->bthd", scores, v).reshape(x.shape) @ out
            x += jax.nn.gelu(jax.nn.standardize(x) @ up) @ down
        return x

    layers = [(matrix(256, 768), matrix(256, 256), matrix(256, 1024), matrix(1024, 256)) for _ in range(2)]
    return Program(function, (normal(3, 77, 256),), layers, symbolic=("batch, length, 256",))


def recommender():
    """Bags of embeddings, their products in pairs, and two small networks."""

    def function(weights, dense, ids):
        tables, bottom, top = weights
        for w in bottom:
            dense = jax.nn.relu(dense @ w)
        features = jnp.stack([dense, *(table[bag].sum(1) for table, bag in zip(tables, ids))], 1)
        pairs = jnp.einsum("bid,bjd->bij", features, features)[:, *np.triu_indices(features.shape[1], 1)]
        x = jnp.concatenate([dense, pairs / 64], 1)
        for w in top[:-1]:
            x = jax.nn.relu(x @ w)
        return jax.nn.sigmoid(x @ top[-1])

    weights = ([normal(20000, 48) for _ in range(8)], [matrix(13, 256), matrix(256, 48)],
               [matrix(84, 300), matrix(300, 100), matrix(100, 1)])
    return Program(function, (normal(500, 13), integers(20000, 8, 500, 10)), weights)


def conjugate_gradients():
    """Forty steps on Poisson's equation, in f64."""

    def laplacian(u):
        p = jnp.pad(u, 1)
        return 4 * u - p[:-2, 1:-1] - p[2:, 1:-1] - p[1:-1, :-2] - p[1:-1, 2:]

    def step(_, state):
        x, residual, direction, size = state
        image = laplacian(direction)
        length = size / jnp.vdot(direction, image)
        residual -= length * image
        next_size = jnp.vdot(residual, residual)
        return x + length * direction, residual, residual + next_size / size * direction, next_size

    def function(_, b):
        return lax.fori_loop(0, 40, step, (jnp.zeros_like(b), b, b, jnp.vdot(b, b)))[0]

    return Program(function, (normal(301, 257, dtype="f8"),), tolerance=1e-9)


def kalman_filter():
    """Six states and three sensors through 1,000 readings, in f64."""

    def function(_, motion, sensors, readings):
        def step(state, reading):
            mean, spread = motion @ state[0], motion @ state[1] @ motion.T + 0.01 * jnp.eye(6)
            gain = jnp.linalg.solve(sensors @ spread @ sensors.T + jnp.eye(3), sensors @ spread).T
            mean += gain @ (reading - sensors @ mean)
            return (mean, spread - gain @ sensors @ spread), mean

        return lax.scan(step, (jnp.zeros(6), jnp.eye(6)), readings)[1]

    motion = 0.9 * np.eye(6) + normal(6, 6, scale=0.03, dtype="f8")
    return Program(function, (motion, normal(3, 6, dtype="f8"), normal(1000, 3, dtype="f8")), tolerance=1e-9)


def hidden_markov():
    """The likelihoods of 9 sequences under a model of 50 states, and their gradient."""

    def likelihood(moves, emissions, symbols):
        def step(belief, symbol):
            return jax.nn.logsumexp(belief[:, :, None] + jax.nn.log_softmax(moves), 1) + emissions[symbol], None

        return jax.nn.logsumexp(lax.scan(step, jnp.zeros((9, 50)), symbols)[0], 1).sum()

    inputs = normal(50, 50), normal(30, 50), integers(30, 100, 9)
    return Program(lambda _, *x: jax.value_and_grad(likelihood, (0, 1))(*x), inputs)


PROGRAMS = [vgg_batch, efficientnet_blocks, vision_transformer, lstm_batch, resnet_nchw, encoder_dynamic, recommender,
            conjugate_gradients, kalman_filter, hidden_markov]
