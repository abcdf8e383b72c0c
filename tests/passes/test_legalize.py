"""StableHLO at run-time sizes, with host functions, and its convolutions against their definition."""

import random

import kiln
import numpy as np
import pytest

EXPORTED = """
module attributes {jax.uses_shape_polymorphism = true} {
  func.func public @main(%x: tensor<?xf32>) -> tensor<?xf32> {
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
    %least = stablehlo.constant dense<2> : tensor<i32>
    %holds = stablehlo.compare GE, %n, %least : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%holds, %least, %n)
      {error_message = "'n' = {1} is below {0} (n = {1})", has_side_effect = true}
      : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %one = stablehlo.constant dense<1> : tensor<1xi32>
    %none = stablehlo.constant dense<0> : tensor<1xi32>
    %size = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
    %low = stablehlo.subtract %size, %one : tensor<1xi32>
    %pair = stablehlo.concatenate %low, %none, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %edges = stablehlo.reshape %pair : (tensor<2xi32>) -> tensor<1x2xi32>
    %sums = stablehlo.custom_call @stablehlo.dynamic_reduce_window(
      %x, %zero, %size, %one, %one, %one, %edges)
      {called_computations = [@add]}
      : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>)
      -> tensor<?xf32>
    return %sums : tensor<?xf32>
  }
  func.func private @add(%p: tensor<f32>, %q: tensor<f32>) -> tensor<f32> {
    %sum = stablehlo.add %p, %q : tensor<f32>
    return %sum : tensor<f32>
  }
}
"""

CALLER = """
func.func @main(%x: tensor<2xf32>, %y: tensor<3xf32>) -> (tensor<2xf32>, tensor<3xf32>) {
  %0 = stablehlo.custom_call @double(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.custom_call @double(%y) : (tensor<3xf32>) -> tensor<3xf32>
  return %0, %1 : tensor<2xf32>, tensor<3xf32>
}
"""


@pytest.fixture(params=[0, 2], ids=["O0", "O2"])
def engine(request):
    with kiln.Engine(opt_level=request.param) as engine:
        yield engine


def test_symbolic_sizes_compile_once_and_are_asserted(engine):
    main = engine.load(EXPORTED).main
    for size in (2, 7, 300_000):
        assert np.array_equal(main(np.ones(size, np.float32)), np.arange(1, size + 1))
    with pytest.raises(kiln.Error, match=r"'n' = 1 is below 2 \(n = 1\)"):
        main(np.ones(1, np.float32))


def test_a_custom_call_binds_to_a_host_function(engine):
    with pytest.raises(kiln.Error, match="double"):
        engine.load(CALLER)
    engine.define("double", lambda x: 2 * x)
    x, y = engine.load(CALLER).main(np.float32([1, 2]), np.float32([3, 4, 5]))
    assert (x.tolist(), y.tolist()) == ([2, 4], [6, 8, 10])


def convolved(x, kernel, stride, low, high, step, dilation, reverse, groups):
    """For [batch, feature, position] and [output, input, tap], one product at a time."""
    reach = (kernel.shape[2] - 1) * dilation + 1
    count = max((low + (x.shape[2] - 1) * step + 1 + high - reach) // stride + 1, 0)
    result = np.zeros((x.shape[0], kernel.shape[0], count), np.int32)
    kernel = kernel[:, :, ::-1] if reverse else kernel
    for place in range(count):
        for output, feature, tap in np.ndindex(kernel.shape):
            position, rest = divmod(place * stride + tap * dilation - low, step)
            source = output // (kernel.shape[0] // groups) * kernel.shape[1] + feature
            if not rest and 0 <= position < x.shape[2]:
                result[:, output, place] += x[:, source, position] * kernel[output, feature, tap]
    return result


def test_convolutions_follow_their_definition(engine):
    pick, numbers = random.Random(1).randint, np.random.default_rng(1)
    texts, calls = [], []
    for i in range(12):
        groups, stride, step, dilation = pick(1, 2), pick(1, 3), pick(1, 4), pick(1, 3)
        low, high, reverse = pick(-2, 5), pick(2, 6), pick(0, 1)
        kernel = numbers.integers(-9, 9, (groups * pick(1, 2), pick(1, 2), pick(1, 3)), np.int32)
        x = numbers.integers(-9, 9, (2, groups * kernel.shape[1], pick(7, 9)), np.int32)
        wanted = convolved(x, kernel, stride, low, high, step, dilation, reverse, groups)
        types = ["tensor<{}x{}x{}xi32>".format(*a.shape[:2], "?" if i % 3 == 0 and a is not kernel else a.shape[2])
                 for a in (x, kernel, wanted)]
        texts.append(f"""
            func.func @f{i}(%x: {types[0]}, %k: {types[1]}) -> {types[2]} {{
              %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
                window = {{stride = [{stride}], pad = [[{low}, {high}]], lhs_dilate = [{step}],
                           rhs_dilate = [{dilation}], reverse = [{("false", "true")[reverse]}]}}
                {{batch_group_count = 1 : i64, feature_group_count = {groups} : i64}}
                : ({types[0]}, {types[1]}) -> {types[2]}
              return %0 : {types[2]}
            }}""")
        calls.append((x, kernel, wanted))
    module = engine.load("".join(texts))
    for i, (x, kernel, wanted) in enumerate(calls):
        assert np.array_equal(module[f"f{i}"](x, kernel), wanted), texts[i]


@pytest.mark.parametrize("opt_level", [0, 2])
def test_a_shape_assertion_fills_in_all_of_its_values(opt_level):
    values = "".join(f"%v{i} = stablehlo.constant dense<{i - 2}> : tensor<i32>\n" for i in range(12))
    module = kiln.Engine(opt_level=opt_level).load(f"""func.func @main(%holds: tensor<i1>) {{
      {values}
      stablehlo.custom_call @shape_assertion(%holds{"".join(f", %v{i}" for i in range(12))})
        {{error_message = "{{11}}, {{3}}, {{0}} and {{12}}"}} : (tensor<i1>{", tensor<i32>" * 12}) -> ()
      return
    }}""")
    module.main(np.array(True))
    with pytest.raises(kiln.Error, match=r"9, 1, -2 and \{12\}"):
        module.main(np.array(False))
