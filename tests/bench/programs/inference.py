"""Networks as they are served: fixed weights, one input. ONNX Runtime is a peer for all but the Llamas."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from layers import Program, integers, matrix, network, normal


def resnet18():
    def define(n, x):
        x = n.max_pool(n.relu(n.conv(x, 64, 7, 2)), 3, 1)
        for channels, stride in ((64, 1), (64, 1), (128, 2), (128, 1), (256, 2), (256, 1), (512, 2), (512, 1)):
            y = n.conv(n.relu(n.conv(x, channels, 3, stride)), channels, 3)
            x = n.relu(n.add(y, x if stride == 1 else n.conv(x, channels, 1, stride)))
        return n.dense(n.tokens(n.squeeze(x)), 1000)

    return network(define, normal(1, 224, 224, 3))


def mobilenet_v2():
    def define(n, x):
        x, width = n.conv(n.relu6(n.conv(n.relu6(n.conv(x, 32, 3, 2)), 32, 3, groups=32)), 16, 1), 16
        for channels, count, stride in ((24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)):
            for block in range(count):
                y = n.relu6(n.conv(x, 6 * width, 1))
                y = n.conv(n.relu6(n.conv(y, 6 * width, 3, 1 if block else stride, 6 * width)), channels, 1)
                x, width = n.add(x, y) if block else y, channels
        return n.dense(n.tokens(n.squeeze(n.relu6(n.conv(x, 1280, 1)))), 1000)

    return network(define, normal(1, 224, 224, 3))


def unet():
    def define(n, x):
        def twice(x, channels):
            return n.relu(n.conv(n.relu(n.conv(x, channels, 3)), channels, 3))

        skips = []
        for channels in (16, 32, 64):
            skips.append(twice(x, channels))
            x = n.max_pool(skips[-1], 2, 0)
        x = twice(x, 128)
        for channels in (64, 32, 16):
            x = twice(n.concat(n.upsample(x), skips.pop()), channels)
        return n.tokens(n.sigmoid(n.conv(x, 2, 1)))

    return network(define, normal(1, 128, 128, 3))


def minilm():
    """The encoder of a sentence embedder: six layers, 384 wide, 128 tokens."""

    def define(n, x):
        for _ in range(6):
            mixed = n.attention(n.dense(x, 384), n.dense(x, 384), n.dense(x, 384), 12)
            x = n.layer_norm(n.add(x, n.dense(mixed, 384)))
            x = n.layer_norm(n.add(x, n.dense(n.gelu(n.dense(x, 1536)), 384)))
        return x

    return network(define, normal(1, 128, 384))


def lstm():
    return network(lambda n, x: n.dense(n.lstm(n.lstm(x, 128), 128), 32), normal(200, 1, 64))


def _llama(tokens, past, quantized):
    width, heads, groups, size, hidden, vocabulary = 512, 8, 2, 64, 1408, 8000

    def weight(rows, columns):
        if not quantized:
            return matrix(rows, columns)
        return integers(128, rows, columns, low=-127, dtype="i1"), normal(columns, scale=rows**-0.5 / 74)

    def times(x, w):
        return (x @ w[0].astype(x.dtype)) * w[1] if quantized else x @ w

    def norm(x, gain):
        return x * lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5) * gain

    def rotate(x, places):
        angles = places[:, None, None] * np.float32(1e4) ** -np.linspace(0, 1, size // 2, False, dtype="f4")
        a, b = jnp.split(x, 2, -1)
        cos, sin = jnp.cos(angles), jnp.sin(angles)
        return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1)

    def function(weights, ids, start, caches):
        table, layers, head = weights
        x, places, kept = table[ids], start + jnp.arange(tokens), []
        for (g1, g2, wq, wk, wv, wo, gate, up, down), (keys, values) in zip(layers, caches):
            q, k, v = (times(norm(x, g1), w).reshape(tokens, -1, size) for w in (wq, wk, wv))
            k = rotate(k, places)
            keys, values = (lax.dynamic_update_slice(c, new, (start, 0, 0)) for c, new in ((keys, k), (values, v)))
            q = rotate(q, places).reshape(tokens, groups, -1, size)
            scores = jnp.einsum("tghd,sgd->ghts", q, keys) * size**-0.5
            scores = jnp.where(jnp.arange(len(keys)) <= places[:, None], scores, -1e30)
            x += times(jnp.einsum("ghts,sgd->tghd", jax.nn.softmax(scores), values).reshape(tokens, -1), wo)
            y = norm(x, g2)
            x += times(jax.nn.silu(times(y, gate)) * times(y, up), down)
            kept.append((k, v))
        return times(x[-1:], head), kept

    shapes = [(width, heads * size), *[(width, groups * size)] * 2, (width, width), *[(width, hidden)] * 2,
              (hidden, width)]
    layers = [(normal(width), normal(width), *(weight(*s) for s in shapes)) for _ in range(4)]
    caches = [(normal(512, groups, size), normal(512, groups, size)) for _ in layers]
    weights = normal(vocabulary, width), layers, weight(width, vocabulary)
    return Program(function, (integers(vocabulary, tokens), np.array(past, "i4"), caches), weights)


def llama_prefill():
    return _llama(512, 0, False)


def llama_decode():
    return _llama(1, 400, False)


def llama_decode_int8():
    return _llama(1, 400, True)


PROGRAMS = [resnet18, mobilenet_v2, unet, minilm, lstm, llama_prefill, llama_decode, llama_decode_int8]
