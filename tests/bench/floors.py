"""The arithmetic and the memory traffic that a JAX function needs as it is written."""

from math import prod

from jax.extend.core import jaxprs_in_params

ARITHMETIC = {"add", "add_any", "sub", "mul", "div", "max", "min", "exp", "log", "tanh", "logistic", "erf", "pow",
              "integer_pow", "square", "sqrt", "rsqrt", "reduce_sum", "reduce_max", "reduce_min"}


def size_of(variable):
    return prod(variable.aval.shape)


def bytes_of(variable):
    return size_of(variable) * variable.aval.dtype.itemsize


def operations_of(equation):
    name, settings = equation.primitive.name, equation.params
    if name == "dot_general":
        depth = prod(equation.invars[0].aval.shape[axis] for axis in settings["dimension_numbers"][0][0])
        return 2 * depth * size_of(equation.outvars[0])
    if name == "conv_general_dilated":
        features = equation.invars[1].aval.shape[settings["dimension_numbers"].rhs_spec[0]]
        depth = size_of(equation.invars[1]) // features // prod(settings["lhs_dilation"])
        return 2 * depth * size_of(equation.outvars[0])
    return max(map(size_of, [*equation.invars, *equation.outvars])) if name in ARITHMETIC else 0


def flops_of(jaxpr):
    """An operation on f64 counts twice, and a loop that ends on a condition counts once."""
    total = 0
    for equation in jaxpr.eqns:
        total += equation.params.get("length", 1) * sum(map(flops_of, jaxprs_in_params(equation.params)))
        if operations := operations_of(equation):
            total += operations * (2 if equation.outvars[0].aval.dtype == "f8" else 1)
    return total


def traffic_of(jaxpr):
    """The bytes read and written. Of a table that is only gathered from, that is the part gathered."""
    def read(argument):
        users = [equation for equation in jaxpr.eqns if any(used is argument for used in equation.invars)]
        parts = (user.outvars[0] if user.primitive.name == "gather" else argument for user in users)
        return min(bytes_of(argument), sum(map(bytes_of, parts)))

    return sum(map(read, jaxpr.invars)), sum(map(bytes_of, jaxpr.outvars))
