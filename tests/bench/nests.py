"""Loop nests in the manner of PolyBench, and what turns one from Python into MLIR.

An argument's annotation is its rank, and each of its sides is `n`. A loop over `prange` is an
scf.parallel. A local variable that a loop assigns is carried by it."""

import ast
import inspect
from collections.abc import Callable
from math import sqrt
from typing import Any

prange = range
Vector = Matrix = Cube = Any
RANKS = {"Vector": 1, "Matrix": 2, "Cube": 3}
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
CALLS = {"sqrt": "math.sqrt", "min": "arith.minimumf", "max": "arith.maximumf"}
NESTS: dict[str, tuple[Callable[..., None], int]] = {}


class Writer:
    def __init__(self, nest: Callable[..., None], side: int | None, element: str):
        function = ast.parse(inspect.getsource(nest)).body[0]
        assert isinstance(function, ast.FunctionDef)
        self.element = element
        self.ranks = {a.arg: RANKS[ast.unparse(a.annotation)]
                      for a in function.args.args[:-1] if a.annotation}
        self.types = {name: f"memref<{rank * (str(side or '?') + 'x')}{element}>"
                      for name, rank in self.ranks.items()}
        arrays = ", ".join(f"%{name}: {type}" for name, type in self.types.items())
        self.lines = [f"func.func @kernel({arrays}, %n: index) {{"]
        self.names = {"n": self.emit(f"arith.constant {side} : index") if side else "%n"}
        self.block(function.body)
        self.text = "\n".join([*self.lines, "return", "}"])

    def emit(self, op: str) -> str:
        self.lines.append(f"%{len(self.lines)} = {op}")
        return f"%{len(self.lines) - 1}"

    def place(self, node: ast.Subscript) -> str:
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        array = ast.unparse(node.value)
        return f"%{array}[{', '.join(self.value(i, 'index') for i in indices)}] : {self.types[array]}"

    def value(self, node: ast.expr, type: str) -> str:
        match node:
            case ast.Name(id=name):
                return self.names[name]
            case ast.Constant(value=number):
                return self.emit(f"arith.constant {number!r} : {type}")
            case ast.Subscript():
                return self.emit(f"memref.load {self.place(node)}")
            case ast.BinOp(left=left, op=op, right=right):
                name = f"arith.{OPERATORS[op.__class__]}{'i' if type == 'index' else 'f'}"
                operands = [left, right]
            case ast.Call(func=function, args=operands):
                name = CALLS[ast.unparse(function)]
        return self.emit(f"{name} {', '.join(self.value(x, type) for x in operands)} : {type}")

    def assign(self, target: ast.expr, source: ast.expr) -> None:
        value = self.value(source, self.element)
        if isinstance(target, ast.Subscript):
            self.lines.append(f"memref.store {value}, {self.place(target)}")
        else:
            self.names[ast.unparse(target)] = value

    def loop(self, node: ast.For, call: ast.Call) -> None:
        bounds = [ast.Constant(0), *call.args][-2:] + [ast.Constant(1)]
        lower, upper, step = (self.value(bound, "index") for bound in bounds)
        outside, name = dict(self.names), f"%v{len(self.lines)}"
        carried = sorted({x.id for x in ast.walk(node) if isinstance(x, ast.Name)
                          and isinstance(x.ctx, ast.Store) and x.id in outside})
        types = ", ".join(self.element for _ in carried)
        header = f"scf.for {name}i = {lower} to {upper} step {step}"
        if ast.unparse(call.func) == "prange":
            header = f"scf.parallel ({name}i) = ({lower}) to ({upper}) step ({step})"
        elif carried:
            inits = ", ".join(f"{name}{x}_ = {outside[x]}" for x in carried)
            header = f"{name}:{len(carried)} = {header} iter_args({inits}) -> ({types})"
        self.lines.append(header + " {")
        self.names |= {ast.unparse(node.target): f"{name}i", **{x: f"{name}{x}_" for x in carried}}
        self.block(node.body)
        if carried:
            self.lines.append(f"scf.yield {', '.join(self.names[x] for x in carried)} : {types}")
        self.lines.append("}")
        self.names = outside | {x: f"{name}#{i}" for i, x in enumerate(carried)}

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            match node:
                case ast.For(iter=ast.Call() as call):
                    self.loop(node, call)
                case ast.Assign(targets=[target], value=value):
                    self.assign(target, value)
                case ast.AugAssign(target=target, op=op, value=value):
                    self.assign(target, ast.BinOp(target, op, value))


def nest(side: int) -> Callable[[Callable[..., None]], None]:
    return lambda function: NESTS.update({function.__name__: (function, side)})


@nest(200)
def gemm(c: Matrix, a: Matrix, b: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(n):
            c[i, j] *= 1.2
        for k in range(n):
            for j in range(n):
                c[i, j] += 1.5 * a[i, k] * b[k, j]


@nest(150)
def two_products(d: Matrix, t: Matrix, a: Matrix, b: Matrix, c: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(n):
            t[i, j] = 0.0
            for k in range(n):
                t[i, j] += 1.5 * a[i, k] * b[k, j]
    for i in range(n):
        for j in range(n):
            d[i, j] *= 1.2
            for k in range(n):
                d[i, j] += t[i, k] * c[k, j]


@nest(200)
def parallel_product(c: Matrix, a: Matrix, b: Matrix, n: int) -> None:
    for i in prange(n):
        for j in range(n):
            total = 0.0
            for k in range(n):
                total += a[i, k] * b[k, j]
            c[i, j] = total


@nest(400)
def atax(y: Vector, t: Vector, a: Matrix, x: Vector, n: int) -> None:
    for i in range(n):
        t[i] = 0.0
        for j in range(n):
            t[i] += a[i, j] * x[j]
        for j in range(n):
            y[j] += a[i, j] * t[i]


@nest(400)
def bicg(s: Vector, q: Vector, a: Matrix, p: Vector, r: Vector, n: int) -> None:
    for i in range(n):
        q[i] = 0.0
        for j in range(n):
            s[j] += r[i] * a[i, j]
            q[i] += a[i, j] * p[j]


@nest(400)
def mvt(x: Vector, z: Vector, a: Matrix, y: Vector, n: int) -> None:
    for i in range(n):
        for j in range(n):
            x[i] += a[i, j] * y[j]
    for i in range(n):
        for j in range(n):
            z[i] += a[j, i] * y[j]


@nest(150)
def syrk(c: Matrix, a: Matrix, n: int) -> None:
    for i in range(n):
        for k in range(n):
            for j in range(i + 1):
                c[i, j] += 1.5 * a[i, k] * a[j, k]


@nest(150)
def trmm(b: Matrix, a: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(n):
            for k in range(i + 1, n):
                b[i, j] += a[k, i] * b[k, j]
            b[i, j] *= 1.5


@nest(40)
def doitgen(a: Cube, c: Matrix, total: Vector, n: int) -> None:
    for r in range(n):
        for q in range(n):
            for p in range(n):
                total[p] = 0.0
                for s in range(n):
                    total[p] += a[r, q, s] * c[s, p]
            for p in range(n):
                a[r, q, p] = total[p]


@nest(150)
def covariance(c: Matrix, data: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(i, n):
            total = 0.0
            for k in range(n):
                total += data[k, i] * data[k, j]
            c[i, j] = total / 149.0


@nest(150)
def lu(a: Matrix, n: int) -> None:
    for k in range(n):
        for i in range(k + 1, n):
            a[i, k] /= a[k, k] + 100.0
            for j in range(k + 1, n):
                a[i, j] -= a[i, k] * a[k, j]


@nest(400)
def trisolv(x: Vector, lower: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(i):
            x[i] -= lower[i, j] * x[j]
        x[i] /= lower[i, i] + 400.0


@nest(200)
def fdtd(hz: Matrix, ex: Matrix, ey: Matrix, n: int) -> None:
    for t in range(10):
        for i in range(1, n):
            for j in range(n):
                ey[i, j] -= 0.5 * (hz[i, j] - hz[i - 1, j])
        for i in range(n):
            for j in range(1, n):
                ex[i, j] -= 0.5 * (hz[i, j] - hz[i, j - 1])
        for i in range(n - 1):
            for j in range(n - 1):
                hz[i, j] -= 0.7 * (ex[i, j + 1] - ex[i, j] + ey[i + 1, j] - ey[i, j])


@nest(40)
def heat(b: Cube, a: Cube, n: int) -> None:
    for t in range(10):
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                for k in range(1, n - 1):
                    near = a[i + 1, j, k] + a[i - 1, j, k] + a[i, j + 1, k] + a[i, j - 1, k]
                    b[i, j, k] = 0.125 * (near + a[i, j, k + 1] + a[i, j, k - 1]) + a[i, j, k]


@nest(300)
def blur(out: Matrix, image: Matrix, weights: Matrix, n: int) -> None:
    for i in range(n - 4):
        for j in range(n - 4):
            total = 0.0
            for u in range(5):
                for v in range(5):
                    total += image[i + u, j + v] * weights[u, v]
            out[i, j] = total


@nest(500)
def forces(pull: Vector, x: Vector, y: Vector, n: int) -> None:
    for i in range(n):
        total = 0.0
        for j in range(n):
            dx = x[j] - x[i]
            dy = y[j] - y[i]
            total += dx / sqrt(dx * dx + dy * dy + 0.01)
        pull[i] = total


@nest(400)
def row_norms(out: Matrix, a: Matrix, n: int) -> None:
    for i in range(n):
        top = 0.0
        for j in range(n):
            top = max(top, a[i, j])
        for j in range(n):
            out[i, j] = a[i, j] / top


@nest(400)
def prefix_sums(a: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(1, n):
            a[i, j] += a[i, j - 1]


@nest(400)
def transposed(out: Matrix, a: Matrix, n: int) -> None:
    for i in range(n):
        for j in range(n):
            out[i, j] = a[j, i]
