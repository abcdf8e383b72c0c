"""Simulation, statistics and signals: loops around small ops, indices from data, random numbers."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from layers import Program, integers, matrix, normal


def nbody():
    def function(_, position, velocity, mass):
        def step(_, state):
            position, velocity = state
            apart = position[None] - position[:, None]
            pull = mass * ((apart * apart).sum(-1) + 0.1) ** -1.5
            velocity += 1e-3 * (apart * pull[..., None]).sum(1)
            return position + 1e-3 * velocity, velocity

        return lax.fori_loop(0, 5, step, (position, velocity))

    return Program(function, (normal(512, 3), normal(512, 3), abs(normal(512))))


def ode_gradient():
    """The gradient of a predator and prey model's fit, through 1,000 Runge-Kutta steps."""

    def misfit(rates, observed):
        def slope(y):
            return jnp.stack([y[0] * (rates[0] - rates[1] * y[1]), y[1] * (rates[2] * y[0] - rates[3])])

        def step(y, _):
            a = slope(y)
            b = slope(y + 0.005 * a)
            c = slope(y + 0.005 * b)
            y += 0.01 / 6 * (a + 2 * b + 2 * c + slope(y + 0.01 * c))
            return y, y

        return ((lax.scan(step, jnp.ones(2), length=1000)[1] - observed) ** 2).mean()

    return Program(lambda _, *x: jax.grad(misfit)(*x), (np.float32([1.5, 1, 1, 3]), abs(normal(1000, 2))))


def shallow_water():
    def function(_, h, u, v):
        def slope(x, axis):
            return (jnp.roll(x, -1, axis) - jnp.roll(x, 1, axis)) * 0.5

        def step(_, state):
            h, u, v = state
            u, v = (w - 0.01 * (u * slope(w, 0) + v * slope(w, 1) + slope(h, axis)) for axis, w in enumerate((u, v)))
            return h - 0.01 * (slope(h * u, 0) + slope(h * v, 1)), u.at[0].set(0), v.at[:, 0].set(0)

        return lax.fori_loop(0, 20, step, (h, u, v))

    return Program(function, tuple(level + normal(256, 256, scale=0.1) for level in (1, 0, 0)))


def langevin():
    """A chain of 200 samples from the posterior of a logistic regression."""

    def function(data, seed):
        def log_density(w):
            return jax.nn.log_sigmoid(data[1] * (data[0] @ w)).sum() - 0.5 * w @ w

        def step(w, key):
            w += 1e-3 * jax.grad(log_density)(w) + 2e-3**0.5 * jax.random.normal(key, w.shape)
            return w, w

        return lax.scan(step, jnp.zeros(20), jax.random.split(jax.random.key(seed), 200))[1]

    return Program(function, (np.array(3, "i4"),), (normal(500, 20), np.sign(normal(500))))


def kmeans():
    def function(_, points, centres):
        def step(_, centres):
            nearest = ((points[:, None] - centres) ** 2).sum(-1).argmin(1)
            counts = jnp.bincount(nearest, length=len(centres))
            return jax.ops.segment_sum(points, nearest, len(centres)) / jnp.maximum(counts, 1)[:, None]

        return lax.fori_loop(0, 3, step, centres)

    centres = normal(32, 16, scale=5)
    return Program(function, (centres[integers(32, 20000)] + normal(20000, 16), centres + normal(32, 16)))


def graph_network():
    def function(layers, x, senders, receivers):
        for own, neighbour in layers:
            score = jnp.exp(jnp.tanh((x[senders] * x[receivers]).mean(-1, keepdims=True)))
            heard, total = (jax.ops.segment_sum(t, receivers, len(x)) for t in (score * x[senders], score))
            x = jax.nn.relu(x @ own + heard / (total + 1) @ neighbour)
        return x

    layers = [(matrix(64, 64), matrix(64, 64)) for _ in range(2)]
    return Program(function, (normal(5000, 64), integers(5000, 50000), integers(5000, 50000)), layers)


def nearest_neighbours():
    def function(table, queries):
        scores = queries @ table.T
        return lax.top_k(scores, 10)[0], jnp.median(scores[0])

    return Program(function, (normal(32, 64),), normal(20000, 64))


def spectrogram():
    def function(mel, sound):
        frames = sound[np.arange(997)[:, None] * 160 + np.arange(512)] * np.hanning(512).astype("f4")
        return jnp.log(abs(jnp.fft.rfft(frames)) ** 2 @ mel + 1e-6)

    return Program(function, (normal(160000),), abs(normal(257, 80)))


def image_filter():
    """Sharpens, tone-maps and halves a photograph of bytes."""

    def function(curve, image):
        x = jnp.pad(image.astype("f4"), ((2, 2), (2, 2), (0, 0)), "edge")
        taps = np.float32([1, 4, 6, 4, 1]) / 16
        rows = sum(t * x[i : i + 720] for i, t in enumerate(taps))
        blurred = sum(t * rows[:, i : i + 1280] for i, t in enumerate(taps))
        toned = curve[jnp.clip(2 * x[2:-2, 2:-2] - blurred, 0, 255).astype("i4")]
        return toned.reshape(360, 2, 640, 2, 3).mean((1, 3)).astype("u1")

    curve = np.round(255 * np.linspace(0, 1, 256, dtype="f4") ** 0.8)
    return Program(function, (integers(256, 720, 1280, 3, dtype="u1"),), curve)


PROGRAMS = [nbody, ode_gradient, shallow_water, langevin, kmeans, graph_network, nearest_neighbours, spectrogram,
            image_filter]
