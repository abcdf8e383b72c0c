"""Calls that take as long as the hardware needs for a kernel's arithmetic, or for its memory traffic."""

import numpy as np

CHAINS, TASKS = 6, 64  # of 32 lanes each: enough to fill two FMA ports, and to fit 32 registers


def fma_text(steps):
    vector, buffer = "vector<32xf32>", f"memref<{TASKS}x{32 * CHAINS}xf32>"

    def each(pattern, separator="\n"):
        return separator.join(pattern.replace("N", str(i)).replace("AT", str(32 * i)) for i in range(CHAINS))

    return f"""func.func @kernel(%data: {buffer}) {{
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %steps = arith.constant {steps} : index
      %x = arith.constant dense<0.5> : {vector}
      {each("%atN = arith.constant AT : index")}
      scf.forall (%t) in ({TASKS}) {{
        {each(f"%sN = vector.load %data[%t, %atN] : {buffer}, {vector}")}
        %r:{CHAINS} = scf.for %i = %zero to %steps step %one iter_args({each("%aN = %sN", ", ")})
            -> ({each(vector, ", ")}) {{
          {each(f"%nN = vector.fma %aN, %x, %x : {vector}")}
          scf.yield {each("%nN", ", ")} : {each(vector, ", ")}
        }}
        {each(f"vector.store %r#N, %data[%t, %atN] : {buffer}, {vector}")}
      }}
      return
    }}"""


def stream_text(inputs, output):
    """Reads `inputs` and writes `output` words of 4 bytes, each once and in order."""
    read, written = f"tensor<{inputs}xi32>", f"tensor<{output}xi32>"
    return f"""func.func @kernel(%x: {read}) -> (tensor<i32>, {written}) {{
      %zero = arith.constant dense<0> : tensor<i32>
      %sum = linalg.reduce {{ arith.addi }} ins(%x : {read}) outs(%zero : tensor<i32>) dimensions = [0]
      %seven = arith.constant 7 : i32
      %y = tensor.splat %seven : {written}
      return %sum, %y : tensor<i32>, {written}
    }}"""


def arithmetic(engine, f32_flops):
    kernel = engine.load(fma_text(f32_flops // (2 * 32 * CHAINS * TASKS))).kernel
    data = np.ones((TASKS, 32 * CHAINS), "f4")
    return lambda: kernel(data)


def traffic(engine, read_bytes, written_bytes):
    data = np.ones(read_bytes // 4, "i4")
    kernel = engine.load(stream_text(data.size, written_bytes // 4)).kernel
    return lambda: kernel(data)


def limit_for(engine, case, result):
    if case.flops:
        return "FMA", arithmetic(engine, case.flops * result.itemsize // 4)
    return "memory", traffic(engine, sum(x.nbytes for x in case.inputs), result.nbytes)
