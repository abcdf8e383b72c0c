"""Modules, host functions, contexts and output, through the Python binding."""

import gc
import io
import queue
import threading
import weakref

import kiln
import numpy as np
import pytest

SPIN = """
func.func @spin(%flag: memref<i32>) {
  %one = arith.constant 1 : i32
  %true = arith.constant true
  scf.while : () -> () { scf.condition(%true) } do {
    %old = memref.atomic_rmw assign %one, %flag[] : (i32, memref<i32>) -> i32
    scf.yield
  }
  return
}"""
HELLO = 'func.func @hello() { vector.print str "from kiln\\n"\n return }'
TABLE = """
memref.global "private" constant @table : memref<2xf32> = dense<0.0>
func.func @at(%i: index) -> f32 {
  %table = memref.get_global @table : memref<2xf32>
  %x = memref.load %table[%i] : memref<2xf32>
  return %x : f32
}"""


def constant(name, value, type="i32"):
    return f'func.func @"{name}"() -> {type} {{ %x = arith.constant {value} : {type}\n return %x : {type} }}'


def through_host(engine, function, argument, result):
    engine.define("host", function)
    return engine.load(f"""
      func.func private @host({argument}) -> {result}
      func.func @f(%x: {argument}) -> {result} {{
        %y = call @host(%x) : ({argument}) -> {result}
        return %y : {result}
      }}""").f


def test_a_function_follows_reloads_and_unloading(engine):
    module = engine.load(constant("f", 1), name="m")
    f = module.f
    assert f() == 1
    assert engine.load(constant("f", 2.5, "f64"), name="m") is module
    assert f() == 2.5
    with pytest.raises(kiln.Error):
        engine.load("nonsense", name="m")
    assert f() == 2.5
    engine.unload(module)
    with pytest.raises(kiln.Error) as caught:
        f()
    assert caught.value.code == kiln.Code.NOT_FOUND


def test_modules_are_replaced_together_or_not_at_all(engine):
    def texts(value, type):
        caller = f"""func.func private @g() -> {type}
          func.func @f() -> {type} {{ %x = call @g() : () -> {type}\n return %x : {type} }}"""
        return {"caller": caller, "callee": constant("g", value, type)}

    f = engine.load_together(texts(1, "i32"))["caller"].f
    for wrong in "nonsense(", texts(2.5, "f64")["callee"]:
        with pytest.raises(kiln.Error):
            engine.load_together({**texts(2, "i32"), "callee": wrong})
    assert f() == 1
    engine.load_together(texts(2.5, "f64"))
    assert f() == 2.5


def test_a_watch_gives_each_module_or_error_and_may_close_the_engine(engine, tmp_path):
    path, news = tmp_path / "f.mlir", queue.SimpleQueue()
    path.write_text(constant("f", 1))
    module = engine.load_file(path)
    with engine.watch(path, news.put):
        path.write_text("\nnonsense(")
        assert news.get(timeout=60).line == 2 and module.f() == 1
        path.write_text(constant("f", 2))
        assert news.get(timeout=60) is module and module.f() == 2
    path.write_text(constant("f", 3))
    watch = engine.watch(path, lambda module: news.put((module.f(), engine.close())))
    assert news.get(timeout=60) == (3, None)
    watch.stop()


def test_a_text_with_no_name_is_cached_once(tmp_path):
    with kiln.Engine(cache_dir=tmp_path, opt_level=0) as engine:
        assert [engine.load(constant("f", 7)).f() for _ in range(3)] == [7, 7, 7]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_cache_folder_is_filled_and_then_used(tmp_path):
    files = []
    for _ in range(2):
        with kiln.Engine(cache_dir=tmp_path) as engine:
            assert engine.load(constant("f", 1)).f() == 1
        files.append([path.stat().st_ino for path in tmp_path.iterdir()])
    assert len(files[0]) == 1 and files[0] == files[1]


def test_a_module_has_no_attribute_but_its_functions(engine):
    names = ["name", "close", "_private", "a.b", "__init__"]
    module = engine.load("\n".join(constant(name, i) for i, name in enumerate(names)))
    assert list(module) == names and "close" in module
    assert [module[name]() for name in names] == [0, 1, 2, 3, 4]
    assert (module.name(), module.close(), module._private()) == (0, 1, 2)
    assert not [name for name in dir(kiln.Module) if not name.startswith("__")]
    assert not hasattr(module, "absent")
    with pytest.raises(kiln.Error, match="'close'"):
        module.cloze


def test_a_signature_describes_each_type(engine):
    signature = engine.load("func.func @f(%x: tensor<?x3xf32>, %n: i8) { return }").f.signature
    assert str(signature) == "(tensor<?x3xf32>, i8) -> ()" and signature.results == ()
    pixels, count = signature.arguments
    assert (pixels.shape, pixels.dtype, pixels.is_tensor) == ((None, 3), np.float32, True)
    assert (count.is_array, count.dtype) == (False, np.int8)


def test_a_global_is_read_and_written_in_place(engine):
    module = engine.load(TABLE.replace('"private" constant', ""))
    engine.globals(module)["table"][1] = 4
    assert module.at(1) == 4


def test_weights_are_held_until_their_module_goes(engine):
    table = np.array([5, 6], np.float32)
    module, watcher = engine.load(TABLE, weights={"table": table}), weakref.ref(table)
    del table
    assert watcher() is not None and module.at(1) == 6
    engine.unload(module)
    engine.collect()
    assert watcher() is None


def test_a_module_with_no_name_goes_with_its_last_reference_and_its_last_importer(engine):
    table = np.array([5, 6], np.float32)
    at, watcher = engine.load(TABLE, weights={"table": table}).at, weakref.ref(table)
    del table
    assert at(1) == 6
    first = engine.load("""func.func private @at(index) -> f32
      func.func @first(%i: index) -> f32 { %x = call @at(%i) : (index) -> f32 return %x : f32 }""").first
    del at
    assert first(0) == 5 and watcher() is not None
    del first
    assert watcher() is None
    with pytest.raises(kiln.Error, match="kept for modules that have none"):
        engine.load("", name="<module 1>")


@pytest.mark.parametrize("may_break", [False, True])
def test_a_watch_retypes_a_used_function_only_if_it_may(engine, tmp_path, may_break):
    path, news = tmp_path / "f.mlir", queue.SimpleQueue()
    path.write_text(constant("f", 1))
    f = engine.load_file(path).f
    with engine.watch(path, news.put, may_break=may_break):
        path.write_text(constant("f", 2.5, "f64"))
        assert isinstance(news.get(timeout=60), kiln.Module if may_break else kiln.Error)
    assert f() == (2.5 if may_break else 1)


def test_a_host_function_may_keep_its_arguments_and_call_back(engine):
    seven, kept = engine.load(constant("seven", 7)).seven, []

    def host(x):
        kept.append(x)
        return x[::-1] + seven()

    assert through_host(engine, host, "tensor<?xi32>", "tensor<?xi32>")([1, 2]).tolist() == [9, 8]
    engine.close()
    assert kept[0].tolist() == [1, 2] and not kept[0].flags.writeable


def test_a_host_function_writes_a_memref(engine):
    def host(m):
        m[0] = 3
        return m.sum()

    given = np.ones(2)
    assert through_host(engine, host, "memref<2xf64>", "f32")(given) == 4
    assert given.tolist() == [3, 1]
    given = np.ones(4)
    assert through_host(engine, host, "memref<2xf64, strided<[2]>>", "f32")(given[::2]) == 4
    assert given.tolist() == [3, 1, 1, 1]


def test_a_host_exception_is_the_cause_of_the_error(engine):
    f = through_host(engine, lambda x: 1 // x, "i32", "i32")
    with pytest.raises(kiln.Error, match="ZeroDivisionError") as caught:
        f(0)
    assert caught.value.code == kiln.Code.HOST_ERROR and caught.value.line == 4
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert f(1) == 1


@pytest.mark.parametrize("result", [None, np.zeros(3, np.int32), np.zeros(2), "text"])
def test_a_wrong_result_from_a_host_function_is_an_error(engine, result):
    with pytest.raises(kiln.Error):
        through_host(engine, lambda _: result, "i32", "tensor<2xi32>")(0)


def test_closing_from_a_host_function_lets_the_call_finish(engine):
    f = through_host(engine, lambda x: engine.close() or x, "i32", "i32")
    assert f(5) == 5
    with pytest.raises(kiln.Error, match="closed"):
        f(5)


def test_an_engine_that_its_host_function_refers_to_is_collected():
    engine = kiln.Engine()
    engine.define("host", engine.collect)
    watcher = weakref.ref(engine)
    del engine
    gc.collect()
    assert watcher() is None


def test_another_thread_runs_during_a_call_and_cancels_it(engine):
    spin, context, flag = engine.load(SPIN).spin, engine.context(), np.zeros((), np.int32)

    def cancel_once_started():
        while not flag:
            pass
        context.cancel()

    thread = threading.Thread(target=cancel_once_started)
    thread.start()
    with pytest.raises(kiln.Error) as caught:
        context.call(spin, flag)
    thread.join()
    assert caught.value.code == kiln.Code.CANCELLED


def test_a_context_counts_and_limits_memory(engine):
    make = engine.load("""func.func @make(%n: index) -> memref<?xi8> {
      %m = memref.alloc(%n) : memref<?xi8>
      return %m : memref<?xi8> }""").make
    context = engine.context(memory_limit=4096)
    assert context.call(make, 1000).shape == (1000,)
    allocations, bytes_copied, peak_bytes = context.statistics
    assert (allocations, bytes_copied) == (1, 0) and 1000 <= peak_bytes <= 4096
    with pytest.raises(kiln.Error) as caught:
        context.call(make, 5000)
    assert caught.value.code == kiln.Code.OUT_OF_MEMORY


def test_output_stays_in_order_with_pythons(engine, capsys):
    print("before")
    engine.load(HELLO).hello()
    print("after")
    assert capsys.readouterr().out == "before\nfrom kiln\nafter\n"


def test_output_goes_to_the_given_stream():
    output = io.StringIO()
    kiln.Engine(opt_level=0, output=output).load(HELLO).hello()
    assert output.getvalue() == "from kiln\n"


def test_a_warning_of_the_compiler_is_a_python_warning(engine):
    script = "module attributes {transform.with_named_sequence} { transform.named_sequence @s() { " \
             "transform.yield } }"
    with pytest.warns(kiln.CompileWarning, match="transform"):
        engine.load(script + constant("f", 1))


@pytest.mark.parametrize("settings", [{"opt_level": 9}, {"threads": -1}, {"threads": 2**64 + 1},
                                      {"threads": "2"}, {"cache_dir": 5}])
def test_a_wrong_setting_is_refused(settings):
    with pytest.raises(kiln.Error):
        kiln.Engine(**settings)
