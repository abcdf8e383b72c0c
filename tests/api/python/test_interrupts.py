"""Ctrl-C during a call. Each case has a process of its own, whose main thread makes the call."""

import os
import subprocess
import sys

import pytest

PROGRAM = '''
import os, signal, threading, time
import numpy as np
import kiln

engine = kiln.Engine(opt_level=0)
engine.define("nested", lambda: module.spin(flags))
module = engine.load("""
func.func private @nested()
func.func @outer() { call @nested() : () -> () return }
func.func @spin(%flags: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  memref.store %one, %flags[%c0] : memref<2xi32>
  scf.while : () -> () {
    %stop = memref.atomic_rmw ori %one, %flags[%c0] : (i32, memref<2xi32>) -> i32
    %asked = memref.load %flags[%c1] : memref<2xi32>
    %go = arith.cmpi ne, %asked, %stop : i32
    scf.condition(%go)
  } do { scf.yield }
  return
}""")
flags = np.zeros(2, np.int32)

def press(stop):
    while not flags[0]:
        time.sleep(0.001)
    while not settled.wait(0.05):  # A press before the sentry's first round may need another.
        os.kill(os.getpid(), signal.SIGINT)
        flags[1] = stop
        if stop or settled.wait(5):
            return

def is_interrupted(call, stop=0):
    flags[:] = 0
    settled.clear()
    presser = threading.Thread(target=press, args=(stop,))
    presser.start()
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        settled.set()
        presser.join()
    return False

settled = threading.Event()
signal.signal(signal.SIGINT, signal.default_int_handler)
'''

CASES = {
    "each way of calling": """
context = engine.context()
for call in (lambda: module.spin(flags), lambda: context.call(module.spin, flags), module.outer):
    assert is_interrupted(call)
    flags[1] = 1
    call()
""",
    "a signal that is pending as a host function begins": '''
engine.add_library("libc.so.6")
engine.define("host", lambda: None)
f = engine.load("""func.func private @host() func.func private @raise(i32) -> i32
  func.func @f(%n: i32) { %r = call @raise(%n) : (i32) -> i32 call @host() : () -> () return }""").f
try:
    f(int(signal.SIGINT))
    raise AssertionError("not interrupted")
except KeyboardInterrupt:
    pass
''',
    "a handler that is set again or replaced": """
module.spin(np.ones(2, np.int32))
signal.signal(signal.SIGINT, signal.default_int_handler)
assert is_interrupted(lambda: module.spin(flags))
heard = []
signal.signal(signal.SIGINT, lambda *_: heard.append(1))
assert not is_interrupted(lambda: module.spin(flags), stop=1) and heard == [1]
""",
}


@pytest.mark.parametrize("case", CASES)
def test_ctrl_c_ends_a_call_where_it_means_keyboard_interrupt(case):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-Bc", PROGRAM + CASES[case]], env=environment, timeout=60, check=True)
