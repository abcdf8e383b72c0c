/* kiln for C++20: kiln.h with handles that own, errors as exceptions, and spans as arguments.
 *
 *     kiln::Engine engine;
 *     kiln::Function blur = engine.load_file("blur.mlir")["blur"];
 *     kiln::Value image = blur(kiln::array(pixels, {height, width}), 3);
 *     for (float pixel : image.span<float>()) ...
 *
 * Ownership: copies of a handle are the same handle, and an engine lasts as long as any handle to
 * it or to what is in it. So no handle can dangle.
 * Threads: as in kiln.h.
 * Failure: what kiln refuses is thrown as kiln::Error, and what this header refuses as a
 * std::logic_error.
 * Each class's get() gives what kiln.h takes, for all that is not wrapped here. Since 0.2. */
#ifndef KILN_KILN_HPP
#define KILN_KILN_HPP

#include "kiln.h"

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <concepts>
#include <forward_list>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace kiln {

/* ---- Errors ---- */

/* what() is the whole report. */
class Error : public std::exception {
  public:
    /* Takes the error. */
    explicit Error(kiln_error *error) : error_(error, kiln_error_free) {}

    const char *what() const noexcept override { return kiln_error_report(get()); }
    kiln_code code() const noexcept { return kiln_error_code(get()); }
    const char *message() const noexcept { return kiln_error_message(get()); }
    const char *file() const noexcept { return kiln_error_file(get()); }
    uint32_t line() const noexcept { return kiln_error_line(get()); }
    uint32_t column() const noexcept { return kiln_error_column(get()); }
    const kiln_error *get() const noexcept { return error_.get(); }

  private:
    std::shared_ptr<kiln_error> error_;
};

/* Throws what a function of kiln.h returned, unless that is NULL. */
inline void check(kiln_error *error) {
    if (error)
        throw Error(error);
}

/* ---- Elements ---- */

/* A host may add its own types, such as one for KILN_F16. */
template <class T> inline constexpr kiln_element element_of = KILN_OTHER;
template <> inline constexpr kiln_element element_of<bool> = KILN_I1;
template <> inline constexpr kiln_element element_of<float> = KILN_F32;
template <> inline constexpr kiln_element element_of<double> = KILN_F64;
template <> inline constexpr kiln_element element_of<std::complex<float>> = KILN_COMPLEX_F32;
template <> inline constexpr kiln_element element_of<std::complex<double>> = KILN_COMPLEX_F64;
template <std::integral T>
    requires(sizeof(T) <= 8)
inline constexpr kiln_element element_of<T> =
    kiln_element((std::signed_integral<T> ? KILN_I8 : KILN_U8) + std::countr_zero(sizeof(T)));

template <class T>
concept Element = element_of<std::remove_const_t<T>> != KILN_OTHER;

/* A std::span, a std::vector, an array, or anything else that holds elements side by side. */
template <class R>
concept Elements = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                   Element<std::ranges::range_value_t<R>>;

/* Those that outlast the expression, and so can be viewed: not a temporary std::vector. */
template <class R>
concept LastingElements = Elements<R> && std::ranges::borrowed_range<R>;

/* ---- Arguments ---- */

/* A braced list of sizes, or a span of them. */
struct Sizes : std::span<const int64_t> {
    using std::span<const int64_t>::span;
    Sizes(std::span<const int64_t> sizes) : span(sizes) {}
    Sizes(std::initializer_list<int64_t> sizes) : span(sizes.begin(), sizes.size()) {}
};

namespace detail {

/* SIZE_MAX, which no range has, if there is no such count. */
inline size_t count_elements(Sizes sizes) {
    size_t count = 1;
    for (int64_t size : sizes)
        if (size < 0 || __builtin_mul_overflow(count, size, &count))
            return SIZE_MAX;
    return count;
}

template <class R>
inline constexpr bool is_read_only =
    std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<R>>>;

} // namespace detail

/* Views the elements as a row-major array of those sizes. Const elements are read-only. */
template <LastingElements R> kiln_value array(R &&elements, Sizes sizes) {
    if (sizes.size() > KILN_MAX_RANK)
        throw std::invalid_argument("kiln: the rank is more than KILN_MAX_RANK");
    if (detail::count_elements(sizes) != std::ranges::size(elements))
        throw std::invalid_argument("kiln: the sizes do not multiply to the number of elements");
    constexpr kiln_element element = element_of<std::ranges::range_value_t<R>>;
    const int rank = static_cast<int>(sizes.size());
    if constexpr (detail::is_read_only<R>)
        return kiln_const_array(element, std::ranges::data(elements), rank, sizes.data());
    else
        return kiln_array(element, std::ranges::data(elements), rank, sizes.data());
}

/* The same, as the place that Function::call_into computes a result into. */
template <LastingElements R>
    requires(!detail::is_read_only<R>)
kiln_value output(R &&elements, Sizes sizes) {
    kiln_value slot = array(elements, sizes);
    slot.flags |= KILN_SUPPLIED;
    return slot;
}

/* ---- Results ---- */

/* Owns a scalar or an array, which stays valid when the engine is gone. It can be moved, and passed
 * as an argument. Asking for the wrong element type throws; `index` is read as int64_t. */
class Value {
  public:
    Value() = default;
    /* Takes the value. */
    explicit Value(const kiln_value &value) noexcept : value_(value) {}
    Value(Value &&other) noexcept : value_(std::exchange(other.value_, {})) {}
    Value &operator=(Value other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~Value() { kiln_value_release(&value_); }

    std::span<const int64_t> sizes() const noexcept { return {value_.sizes, rank()}; }
    std::span<const int64_t> strides() const noexcept { return {value_.strides, rank()}; }
    size_t rank() const noexcept { return static_cast<size_t>(value_.rank); }
    const kiln_value &get() const noexcept { return value_; }

    template <Element T> T scalar() const {
        expect<T>(KILN_SCALAR);
        return std::bit_cast<std::array<T, sizeof value_.scalar / sizeof(T)>>(value_.scalar)[0];
    }

    /* All the elements of a dense row-major array. T is const if the array is read-only. */
    template <Element T> std::span<T> span() const & {
        T *first = data<T>();
        const size_t count = detail::count_elements(sizes());
        int64_t stride = 1;
        for (size_t axis = rank(); count > 0 && axis-- > 0; stride *= sizes()[axis])
            if (sizes()[axis] > 1 && strides()[axis] != stride)
                throw std::invalid_argument("kiln: the array is not dense and row-major");
        return {first, count};
    }
    template <Element T> void span() && = delete; /* the span would outlast the array */

    /* One element of an array of any layout. */
    template <Element T> T at(std::integral auto... indices) const {
        const T *place = data<const T>();
        const std::array<int64_t, sizeof...(indices)> index{static_cast<int64_t>(indices)...};
        if (index.size() != rank())
            throw std::out_of_range("kiln: the number of indices is not the array's rank");
        for (size_t axis = 0; axis != index.size(); axis++) {
            if (index[axis] < 0 || index[axis] >= sizes()[axis])
                throw std::out_of_range("kiln: the index is out of bounds");
            place += index[axis] * strides()[axis];
        }
        return *place;
    }

  private:
    template <Element T> void expect(kiln_kind kind) const {
        if (value_.kind != kind)
            throw std::invalid_argument(kind == KILN_ARRAY ? "kiln: the value is not an array"
                                                           : "kiln: the value is not a scalar");
        const kiln_element held = value_.element == KILN_INDEX ? KILN_I64 : value_.element;
        if (held != element_of<std::remove_const_t<T>>)
            throw std::invalid_argument(std::string("kiln: the value's element type is ") +
                                        kiln_describe_element(value_.element)->name);
    }

    template <Element T> T *data() const {
        expect<T>(KILN_ARRAY);
        if (!std::is_const_v<T> && value_.flags & KILN_READ_ONLY)
            throw std::invalid_argument("kiln: the array is read-only");
        return static_cast<T *>(value_.data);
    }

    kiln_value value_{};
};

/* ---- Handles ---- */

/* A host function, as kiln_callback describes it. What it throws ends the call with that message.
 */
using Callback = std::function<void(kiln_context *, std::span<const kiln_value> arguments,
                                    std::span<kiln_value> results)>;

namespace detail {

inline kiln_value argument(const kiln_value &value) { return value; }
inline kiln_value argument(const Value &value) { return value.get(); }
template <Element T> kiln_value argument(T scalar) { return kiln_scalar(element_of<T>, &scalar); }
template <Elements R> kiln_value argument(R &elements) {
    return array(elements, {static_cast<int64_t>(std::ranges::size(elements))});
}

/* Calls a function of kiln.h whose last parameter takes what it makes. */
template <class T, class... Parameters>
T *make(kiln_error *(*function)(Parameters...), auto... arguments) {
    T *made = nullptr;
    check(function(arguments..., &made));
    return made;
}

inline kiln_error *run_callback(void *callback, kiln_context *context, const kiln_value *arguments,
                                size_t argument_count, kiln_value *results,
                                size_t result_count) noexcept {
    try {
        (*static_cast<Callback *>(callback))(context, {arguments, argument_count},
                                             {results, result_count});
        return nullptr;
    } catch (const std::exception &thrown) {
        return kiln_error_create(thrown.what());
    } catch (...) {
        return kiln_error_create("the host function threw an exception");
    }
}

/* The engine is the last member, so that it ends before the callbacks that it may be using. */
struct EngineState {
    std::mutex lock;
    std::forward_list<Callback> callbacks;
    std::unique_ptr<kiln_engine, void (*)(kiln_engine *)> engine{nullptr, kiln_engine_destroy};
};

} // namespace detail

class EngineOptions {
  public:
    EngineOptions &set(kiln_engine_setting setting, int64_t value) {
        check(kiln_engine_options_set(get(), setting, value));
        return *this;
    }
    kiln_engine_options *get() const noexcept { return options_.get(); }

  private:
    std::unique_ptr<kiln_engine_options, void (*)(kiln_engine_options *)> options_{
        detail::make<kiln_engine_options>(kiln_engine_options_create), kiln_engine_options_destroy};
};

class LoadOptions {
  public:
    LoadOptions &set(kiln_load_setting setting, int64_t value) {
        check(kiln_load_options_set(get(), setting, value));
        return *this;
    }
    kiln_load_options *get() const noexcept { return options_.get(); }

  private:
    std::unique_ptr<kiln_load_options, void (*)(kiln_load_options *)> options_{
        detail::make<kiln_load_options>(kiln_load_options_create), kiln_load_options_destroy};
};

class Context {
  public:
    Context &set(kiln_context_setting setting, int64_t value) {
        check(kiln_context_set(get(), setting, value));
        return *this;
    }
    void cancel() const noexcept { kiln_context_cancel(get()); }
    kiln_context *get() const noexcept { return context_.get(); }

  private:
    friend class Engine;
    friend class Function;
    Context() = default;
    explicit Context(std::shared_ptr<kiln_context> context) : context_(std::move(context)) {}
    std::shared_ptr<kiln_context> context_;
};

/* An argument is a number, Elements as an array of rank 1, a Value, or a kiln_value such as
 * kiln::array makes. A number is not converted: an f32 takes 1.0f, and an index int64_t{1}. */
class Function {
  public:
    /* For a function with one result. */
    Value operator()(auto &&...arguments) const { return std::move(call<1>(arguments...)[0]); }

    /* For one with any number: `auto [low, high] = bounds.call<2>(x)`. */
    template <size_t count> std::array<Value, count> call(auto &&...arguments) const {
        std::array<kiln_value, count> slots{};
        call_into(slots, arguments...);
        std::array<Value, count> results;
        std::ranges::transform(slots, results.begin(), [](auto &slot) { return Value(slot); });
        return results;
    }

    /* Computes the one result into a kiln::output. */
    void call_into(kiln_value result, auto &&...arguments) const {
        if (!(result.flags & KILN_SUPPLIED))
            throw std::invalid_argument("kiln: the result does not come from kiln::output");
        call_into({&result, 1}, arguments...);
    }

    /* Each slot is as kiln_call takes it, and the caller releases those that were empty. */
    void call_into(std::span<kiln_value> slots, auto &&...arguments) const {
        const std::array<kiln_value, sizeof...(arguments)> in{detail::argument(arguments)...};
        kiln_context *context = context_.get();
        check(context
                  ? kiln_call_in(context, get(), in.data(), in.size(), slots.data(), slots.size())
                  : kiln_call(get(), in.data(), in.size(), slots.data(), slots.size()));
    }

    /* The same function, with its calls made in that context. */
    [[nodiscard]] Function in(Context context) const { return {function_, std::move(context)}; }
    kiln_function *get() const noexcept { return function_.get(); }

  private:
    friend class Module;
    Function(std::shared_ptr<kiln_function> function, Context context = {})
        : function_(std::move(function)), context_(std::move(context)) {}
    std::shared_ptr<kiln_function> function_;
    Context context_;
};

class Module {
  public:
    Function operator[](const std::string &name) const {
        return {{module_, detail::make<kiln_function>(kiln_lookup, get(), name.c_str())}};
    }
    Value global(const std::string &name) const {
        kiln_value value{};
        check(kiln_global(get(), name.c_str(), &value));
        return Value(value);
    }
    kiln_module *get() const noexcept { return module_.get(); }

  private:
    friend class Engine;
    explicit Module(std::shared_ptr<kiln_module> module) : module_(std::move(module)) {}
    std::shared_ptr<kiln_module> module_;
};

class Engine {
  public:
    explicit Engine(const EngineOptions &options = {}) {
        state_->engine.reset(detail::make<kiln_engine>(kiln_engine_create, options.get()));
    }

    /* The same name or path again is a hot reload, which the handles follow. */
    Module load(const std::string &name, std::string_view text,
                const LoadOptions &options = {}) const {
        return Module({state_, detail::make<kiln_module>(kiln_load, get(), name.c_str(),
                                                         text.data(), text.size(), options.get())});
    }
    Module load_file(const std::string &path, const LoadOptions &options = {}) const {
        return Module({state_, detail::make<kiln_module>(kiln_load_file, get(), path.c_str(),
                                                         options.get())});
    }

    /* The engine keeps the callback, so one that holds a handle by value keeps both for ever. */
    void define(const std::string &name, const std::string &signature, Callback callback) const {
        const std::lock_guard guard(state_->lock);
        std::forward_list<Callback> added;
        added.push_front(std::move(callback));
        check(kiln_define_callback(get(), name.c_str(), signature.c_str(), detail::run_callback,
                                   &added.front()));
        state_->callbacks.splice_after(state_->callbacks.before_begin(), added);
    }

    Context context() const {
        return Context({detail::make<kiln_context>(kiln_context_create, get()),
                        [keep = state_](kiln_context *context) { kiln_context_destroy(context); }});
    }
    kiln_engine *get() const noexcept { return state_ ? state_->engine.get() : nullptr; }

  private:
    std::shared_ptr<detail::EngineState> state_ = std::make_shared<detail::EngineState>();
};

} // namespace kiln

#endif
