"""In a memref of vectors, the elements of a row lie bit against bit, as upstream's do."""

import numpy as np
import pytest

import kiln

SHAPES = [((), 1), ((8,), 1), ((5,), 1), ((3, 9), 1), ((200,), 1), ((7,), 2), ((8,), 4), ((2, 3), 4), ((5,), 3),
          ((3,), 24)]


def function(name, shape, width):
    """Reads the second vector in %bytes into %lanes, and stores its complement as the first."""
    vector, wide = (f"vector<{''.join(f'{n}x' for n in shape)}i{bits}>" for bits in (width, 32))
    lanes = wide.replace("vector", "memref")
    return f"""func.func @{name}(%bytes: memref<?xi8>, %lanes: {lanes}) {{
        %zero = arith.constant 0 : index  %one = arith.constant 1 : index
        %view = memref.view %bytes[%zero][] : memref<?xi8> to memref<2x{vector}>
        %v = memref.load %view[%one] : memref<2x{vector}>
        %wide = arith.extui %v : {vector} to {wide}
        vector.store %wide, %lanes[{", ".join(["%zero"] * len(shape))}] : {lanes}, {wide}
        %ones = arith.constant dense<{"true" if width == 1 else -1}> : {vector}
        %flipped = arith.xori %v, %ones : {vector}
        memref.store %flipped, %view[%zero] : memref<2x{vector}>
        return }}"""


def unpack(data, shape, width):
    rows = data.reshape(int(np.prod(shape[:-1])), -1)
    numbers = [int.from_bytes(row.tobytes(), "little") for row in rows]
    return [n >> (width * i) & (2**width - 1) for n in numbers for i in range(shape[-1] if shape else 1)]


@pytest.mark.parametrize("level", [0, 2])
def test_narrow_elements_are_packed(level):
    with kiln.Engine(opt_level=level) as engine:
        module = engine.load("".join(function(f"f{i}", *each) for i, each in enumerate(SHAPES)))
        for i, (shape, width) in enumerate(SHAPES):
            row_bytes = -(-(shape[-1] if shape else 1) * width // 8)
            size = int(np.prod(shape[:-1])) << (row_bytes - 1).bit_length()
            data, lanes = np.random.default_rng(i).integers(0, 256, 2 * size, np.uint8), np.zeros(shape, np.int32)
            module[f"f{i}"](data, lanes)
            wanted = unpack(data[size:], shape, width)
            assert lanes.ravel().tolist() == wanted
            assert unpack(data[:size], shape, width) == [2**width - 1 - lane for lane in wanted]


def test_a_view_of_bytes_as_a_packed_vector_cannot_be_passed_on():
    with kiln.Engine() as engine, pytest.raises(kiln.Error, match="packed in memory"):
        engine.load("""func.func @f(%m: memref<8xi1>) -> memref<vector<8xi1>> {
            %v = vector.type_cast %m : memref<8xi1> to memref<vector<8xi1>>
            return %v : memref<vector<8xi1>> }""")
