/* What kiln.hpp promises. It is built with AddressSanitizer, which finds a handle that dangles or
 * leaks. */
#include <kiln/kiln.hpp>

#include <cassert>
#include <cstring>
#include <vector>

namespace {

const char *const text = R"(
func.func @twice(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.addf %x, %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func @divide(%x: i32, %y: i32) -> (i32, index) {
  %q = arith.divsi %x, %y : i32
  %i = arith.index_cast %q : i32 to index
  return %q, %i : i32, index
}
func.func @store(%to: memref<?xi64>, %at: index, %x: i64) {
  memref.store %x, %to[%at] : memref<?xi64>
  return
}
func.func @flip(%m: memref<2x3xf32>) -> memref<3x2xf32, strided<[1, 3]>> {
  %t = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  return %t : memref<3x2xf32, strided<[1, 3]>>
}
func.func @swap(%z: complex<f64>, %b: i1) -> (i1, complex<f64>) {
  return %b, %z : i1, complex<f64>
}
memref.global constant @table : memref<2xi8> = dense<[5, 7]>
)";

static_assert(kiln::element_of<long long> == KILN_I64 && kiln::element_of<uint16_t> == KILN_U16);
static_assert(kiln::element_of<bool> == KILN_I1 && !kiln::Element<long double>);
static_assert(!kiln::LastingElements<std::vector<float>> && !kiln::Elements<std::vector<bool>>);
static_assert(kiln::LastingElements<std::span<const float>> && !std::copyable<kiln::Value>);

template <class Thrown> Thrown thrown_by(auto action) {
    try {
        action();
    } catch (const Thrown &thrown) {
        return thrown;
    }
    std::abort();
}

#define REFUSED(action, words)                                                                     \
    assert(std::strstr(thrown_by<std::logic_error>([&] { (void)action; }).what(), words))
#define ERROR_OF(action) thrown_by<kiln::Error>([&] { action; })

void arrays_go_in_and_come_out(const kiln::Module &module) {
    const std::vector<float> x{1, 2, 3};
    kiln::Function twice = module["twice"];
    kiln::Value y = twice(x);
    y = twice(y);
    assert(std::ranges::equal(y.span<float>(), std::array{4, 8, 12}) && y.sizes()[0] == 3);
    assert(twice(std::span(x).last(1)).at<float>(0) == 6);
    y = twice(std::vector<float>{});
    assert(y.span<float>().empty());

    float into[3];
    twice.call_into(kiln::output(into, {3}), x);
    assert(into[2] == 6);
    REFUSED(twice.call_into(kiln_value{}, x), "kiln::output");

    std::array<int64_t, 2> counts{};
    module["store"].call<0>(counts, int64_t{1}, int64_t{9});
    assert(counts[1] == 9);
    assert(ERROR_OF(module["store"].call<0>(std::as_const(counts), 0L, 0L)).code() ==
           KILN_BAD_ARGUMENT);
}

void scalars_keep_their_types(const kiln::Module &module) {
    auto [quotient, index] = module["divide"].call<2>(-7, 2);
    assert(quotient.scalar<int>() == -3 && index.scalar<int64_t>() == -3);
    auto [flag, z] = module["swap"].call<2>(std::complex(1.0, 2.0), true);
    assert(flag.scalar<bool>() && z.scalar<std::complex<double>>() == std::complex(1.0, 2.0));
    REFUSED(kiln::Value(kiln_i32(1)).scalar<float>(), "element type is i32");
    REFUSED(kiln::Value().at<float>(), "not an array");
}

void no_view_reaches_past_its_elements(const kiln::Module &module) {
    std::vector<float> six{0, 1, 2, 3, 4, 5};
    REFUSED(kiln::array(six, {2, 4}), "number of elements");
    REFUSED(kiln::array(six, {-2, -3}), "number of elements");
    REFUSED(kiln::array(six, {INT64_MAX / 2 + 2, 4, 6}), "number of elements");
    REFUSED(kiln::array(six, {6, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}), "rank");

    const std::vector<int64_t> sizes{2, 3};
    kiln::Value flipped = module["flip"](kiln::array(six, sizes));
    assert(flipped.at<float>(2, 1) == 5 && flipped.at<float>(0, 1) == 3);
    REFUSED(flipped.span<float>(), "not dense");
    REFUSED(flipped.at<float>(0, 2), "out of bounds");
    REFUSED(flipped.at<float>(0), "rank");

    kiln::Value table = module.global("table");
    assert(table.span<const int8_t>()[1] == 7);
    REFUSED(table.span<int8_t>(), "read-only");
}

void errors_are_thrown_with_their_place(const kiln::Engine &engine, const kiln::Module &module) {
    kiln::Error trap = ERROR_OF(module["divide"].call<2>(1, 0));
    assert(trap.code() == KILN_TRAP_DIVISION && std::strstr(trap.what(), "kernels:7:8: error: "));
    assert(ERROR_OF(module["absent"]).code() == KILN_NOT_FOUND);
    assert(ERROR_OF(module["divide"](1, 1)).code() == KILN_BAD_ARGUMENT);
    assert(ERROR_OF(engine.load("bad", "\n  ?")).line() == 2);

    kiln::Function capped = module["twice"].in(engine.context().set(KILN_MEMORY_LIMIT, 1000));
    assert(ERROR_OF(capped(std::vector<float>(1000))).code() == KILN_OUT_OF_MEMORY);
}

kiln::Function function_of_an_unnamed_engine() {
    kiln::Engine engine(kiln::EngineOptions().set(KILN_THREADS, 1));
    engine.define("price", "(i32) -> i32",
                  [prices = std::vector{10, 20}](auto, auto arguments, auto results) {
                      if (arguments[0].scalar.i32 < 0)
                          throw 0;
                      results[0].scalar.i32 = prices.at(size_t(arguments[0].scalar.i32));
                  });
    const char *shop = R"(func.func private @price(i32) -> i32
        func.func @buy(%item: i32) -> i32 {
          %price = call @price(%item) : (i32) -> i32
          return %price : i32
        })";
    return engine.load("shop", shop)["buy"].in(engine.context());
}

void handles_keep_their_engine_and_exceptions_become_errors() {
    kiln::Function buy = function_of_an_unnamed_engine();
    assert(std::strstr(ERROR_OF(buy(2)).message(), "vector"));
    assert(ERROR_OF(buy(-1)).code() == KILN_HOST_ERROR);
    assert(buy(1).scalar<int>() == 20);
}

} // namespace

int main() {
    kiln::Engine engine;
    kiln::Module module = engine.load("kernels", text, kiln::LoadOptions().set(KILN_OPT_LEVEL, 0));
    arrays_go_in_and_come_out(module);
    scalars_keep_their_types(module);
    no_view_reaches_past_its_elements(module);
    errors_are_thrown_with_their_place(engine, module);
    handles_keep_their_engine_and_exceptions_become_errors();
}
