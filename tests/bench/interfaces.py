"""Times each feature through the interfaces that offer it, on a small and a large input, beside a peer or a floor.

Times are the least of a short burst, in microseconds, on one core. A ratio is the peer's time over kiln's. A command's
time is its CPU time, so its peers are charged for starting the command too.
Run it through ./dev bench interfaces, followed by the names of the groups to time, or by nothing for all.
"""

import ctypes
import io
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import kiln  # noqa: E402
import numpy as np  # noqa: E402
from harness import normal, seconds  # noqa: E402
from jax._src.interpreters.mlir import ir, make_ir_context  # noqa: E402
from jax.experimental.serialize_executable import deserialize_and_load, serialize  # noqa: E402
from jaxlib.mlir.dialects import stablehlo  # noqa: E402

KILN = Path(os.environ.get("KILN_BUILD", "build")).resolve() / "kiln"
engine = kiln.Engine(threads=1, output=open(os.devnull, "w"))


def least(call):
    call()
    return min(seconds(call, 1, 0.005) for _ in range(3))


def command(*words, text=""):
    Path("input").write_text(text)

    def once():
        child = subprocess.Popen([KILN, *words], stdin=open("input"), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, words
        return usage.ru_utime + usage.ru_stime

    return min(once() for _ in range(3))


def output(*words):
    return subprocess.check_output([KILN, *words], stderr=subprocess.STDOUT, text=True)


def unary(t, body="return %x"):
    return f"!t = {t}\nfunc.func @main(%x: !t) -> !t {{ {body} : !t }}"


def doubling(shape, element="f32"):
    return unary(f"tensor<{shape}x{element}>", "%y = stablehlo.add %x, %x : !t return %y")


def network(weights, x):
    for w in weights:
        x = jax.nn.softmax(x @ w)
    return x


def calls(n):
    x, text = normal(n, n), doubling("?x?")
    main, placed, in_numpy = engine.load(text).main, jnp.asarray(x), least(lambda: x + x)
    engine.export(text, "double.so")
    exported, listed = engine.load_file("double.so").main, x.tolist()
    in_c = json.loads(output("bench", "double.so", f"--arg=random:{n}x{n}", "--seconds=0.05", "--json"))
    yield "Call: C, by `kiln bench`", "NumPy", in_c["least_seconds"], in_numpy
    yield "Call: Python", "NumPy", least(lambda: main(x)), in_numpy
    yield "Call: exported module", "NumPy", least(lambda: exported(x)), in_numpy
    yield "Call: Python, transposed", "NumPy", least(lambda: main(x.T)), least(lambda: np.add(x.T, x.T, order="C"))
    yield "Call: Python, a list", "NumPy", least(lambda: main(listed)), least(lambda: 2 * np.array(listed, "f4"))
    ours, theirs = kiln.jax.jit(lambda x: x + x, engine=engine), jax.jit(lambda x: x + x)
    yield "Call: kiln.jax", "jax.jit", least(lambda: ours(placed)), least(lambda: theirs(placed).block_until_ready())
    opening, call = f"{text}\n%x = random:{n}x{n} : !t\n", "%y = @main(%x)\n"
    once, often = (command("repl", text=opening + call * count) for count in (1, 201))
    yield "Call and show: REPL", "NumPy", (often - once) / 200, least(lambda: repr(x + x))


def elements(n):
    for element in "i1 i4 i8 i16 i32 i64 f4E2M1FN f8E4M3FN f8E5M2 bf16 f16 f32 f64 complex<f32> complex<f64>".split():
        main = engine.load(doubling("?", element)).main
        x = np.ones(n * n, main.signature.arguments[0].dtype)
        yield f"Add {element}: Python", "NumPy", least(lambda: main(x)), least(lambda: x + x)
    for element, number in {"i1": True, "i8": 3, "f16": 1.5, "f32": 1.5, "complex<f32>": 1j}.items():
        main = engine.load(unary(element)).main
        yield f"Scalar {element}: Python", "np.abs", least(lambda: main(number)), least(lambda: np.abs(number))


def dynamic_sizes(n):
    x, shape = normal(n + 1, n + 1), jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, n"), "f4")
    for name, function in {"product": lambda x: x @ x, "softmax": jax.nn.softmax, "column sums": lambda x: x.sum(0),
                           "transpose": jnp.transpose, "pad": lambda x: jnp.pad(x, 1), "sort": jnp.sort,
                           "argmax": lambda x: x.argmax(1), "cumsum": lambda x: x.cumsum(1)}.items():
        dynamic, static = (engine.load(jax.export.export(jax.jit(function))(each).mlir_module_serialized).main
                           for each in (shape, x))
        yield f"Dynamic {name}: Python", "static sizes", least(lambda: dynamic(x)), least(lambda: static(x))


def formats(n):
    weights, x = list(normal(n // 4, 32, 32)), normal(8, 32)
    lowered, bytecode = jax.jit(lambda x: network(weights, x)).lower(x), io.BytesIO()
    lowered.compiler_ir().operation.write_bytecode(bytecode)
    vhlo = stablehlo.serialize_portable_artifact_str(lowered.as_text(), stablehlo.get_current_version())
    context = make_ir_context()
    for name, data in {"text": lowered.as_text().encode(), "bytecode": bytecode.getvalue(), "VHLO": vhlo}.items():
        Path("module").write_bytes(data)
        ours = min(float(output("opt", "module", "--time-passes", "-o", "printed").split()[-3]) for _ in range(3))
        theirs = least(lambda: stablehlo.deserialize_portable_artifact(context, data) if data is vhlo
                       else ir.Module.parse(data, context))
        yield f"Read {name}: a new command", "MLIR, warm", ours / 1e3, theirs


def loads(n):
    weights, x = list(normal(4, n, n)), normal(8, n)
    lowered = jax.jit(network).lower(weights, x)
    text, stored, cached = lowered.as_text(), serialize(lowered.compile()), kiln.Engine(threads=1, cache_dir="cache")
    restoring, copying = least(lambda: deserialize_and_load(*stored)), least(np.stack(weights).copy)
    engine.export(text, "network.so")
    yield "Load exported: Python", "XLA's stored code", least(lambda: engine.load_file("network.so")), restoring
    yield "Load from the cache: Python", "XLA's stored code", least(lambda: cached.load(text)), restoring
    yield ("Specialize: Python", "a load and a copy", least(lambda: engine.specialize(text, "main", weights)),
           least(lambda: engine.load(text)) + copying)
    yield ("Specialize from the cache: Python", "XLA's stored code and a copy",
           least(lambda: cached.specialize(text, "main", weights)), restoring + copying)
    size = weights[0].nbytes
    header = json.dumps({f"arg{i}": {"dtype": "F32", "shape": [n, n], "data_offsets": [i * size, (i + 1) * size]}
                         for i in range(4)}).ljust(1016).encode()
    path = Path(f"{n}.safetensors")
    path.write_bytes(len(header).to_bytes(8, "little") + header + np.stack(weights).tobytes())
    yield ("Safetensors from the cache: Python", "XLA's stored code and np.fromfile",
           least(lambda: cached.load(text, weights=path)), restoring + least(lambda: np.fromfile(path)))


def callbacks(n):
    x, body = normal(n, n), "%y = call @host(%x) : (!t) -> !t return %y"
    engine.define("host", lambda x: x)
    scalar, tensor, memref = (engine.load(unary(t, body) + "func.func private @host(!t) -> !t").main
                              for t in ("f32", "tensor<?x?xf32>", "memref<?x?xf32>"))
    in_ctypes = ctypes.CFUNCTYPE(ctypes.c_float, ctypes.c_float)(lambda x: x)
    floor = least(lambda: (in_ctypes(1.5), x.copy().copy()))
    yield "Callback, scalar: Python", "ctypes", least(lambda: scalar(1.5)), least(lambda: in_ctypes(1.5))
    yield "Callback, tensor: Python", "ctypes and two copies", least(lambda: tensor(x)), floor
    yield "Callback, memref: Python", "ctypes and two copies", least(lambda: memref(x)), floor


def files(n):
    x, start = normal(n, n), command("--version")
    for element in ("f32", "bf16"):
        engine.export(unary(f"tensor<{n}x{n}x{element}>"), f"{element}.so")
    for name, array, element in [("Fortran order", x.T, "f32"), ("big-endian", x.astype(">f4"), "f32"),
                                 ("bf16 as f32", x, "bf16"), ("f32", x, "f32")]:
        np.save("in.npy", array)
        in_numpy = start + least(lambda: np.save("out.npy", np.load("in.npy").astype("f4", "C")))
        ours = command("run", f"{element}.so", "--arg=in.npy", "--out=out.npy")
        yield f".npy in and out, {name}: command", "NumPy", ours, in_numpy
    yield ".npy in and out: REPL", "NumPy", command("repl", text=":read %a in.npy\n:write %a out.npy\n"), in_numpy
    for value, make in {"random": lambda: np.random.rand(n, n).astype("f4"), "1": lambda: np.ones_like(x)}.items():
        yield (f"`--arg {value}`: command", "NumPy", command("run", "f32.so", f"--arg={value}", "--out=out.npy"),
               start + least(lambda: np.save("out.npy", make())))


def printing(n):
    x, start = np.random.default_rng(1).standard_normal(n * n // 8) * 1000, command("--version")
    for element, array in {"f32": x.astype("f4"), "f64": x, "i32": x.astype("i4")}.items():
        engine.export(unary(f"tensor<?x{element}>"), "same.so")
        np.save("in.npy", array)
        yield (f"Print {element}: command", "Python's repr", command("run", "same.so", "--arg=in.npy"),
               start + least(lambda: repr(array.tolist())))
    main = engine.load("""func.func private @printMemrefF64(memref<*xf64>)
        func.func @main(%x: memref<*xf64>) { call @printMemrefF64(%x) : (memref<*xf64>) -> () return }""").main
    yield "printMemrefF64: Python", "%g", least(lambda: main(x)), least(lambda: ["%g" % each for each in x.tolist()])


print("| Feature | Peer | Small: peer | kiln | Ratio | Large: peer | kiln | Ratio |\n|---|---" + "|--:" * 6 + "|")
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for group in (calls, elements, dynamic_sizes, formats, loads, callbacks, files, printing):
        if re.search("|".join(sys.argv[1:]), group.__name__):
            for rows in zip(list(group(4)), group(1000)):
                cells = (f"{theirs * 1e6:.1f} | {ours * 1e6:.1f} | {theirs / ours:.2f}" for _, _, ours, theirs in rows)
                print(f"| {' | '.join([*rows[0][:2], *cells])} |", flush=True)
