/* kiln: MLIR text in, fast native calls out.
 *
 *     kiln_engine *engine; kiln_module *module; kiln_function *blur;
 *     check(kiln_engine_create(NULL, &engine));
 *     check(kiln_load_file(engine, "blur.mlir", NULL, &module));
 *     check(kiln_lookup(module, "blur", &blur));
 *     kiln_value args[] = {kiln_array(KILN_F32, pixels, 2, sizes), kiln_i32(3)}, result = {0};
 *     check(kiln_call(blur, args, 2, &result, 1));
 *     kiln_value_release(&result);
 *     kiln_engine_destroy(engine);
 *
 * These hold for every entry whose comment does not say otherwise.
 * Ownership: what a pointer argument points at is borrowed until the function returns.
 * Threads: any thread may call it at any time. An options object is edited by one thread at a time.
 * Failure: it returns NULL on success, or else an error that the caller frees with kiln_error_free.
 * Nothing has then changed, and `*out` is not written. What destroys or releases accepts NULL.
 * Since 0.1. Later releases only add: functions, enumerators, and fields at the end of structs that
 * begin with their size or that kiln hands out by pointer. */
#ifndef KILN_KILN_H
#define KILN_KILN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KILN_API __attribute__((visibility("default")))
#define KILN_MUST_USE __attribute__((warn_unused_result))

typedef struct kiln_error kiln_error;
typedef struct kiln_engine kiln_engine;
typedef struct kiln_engine_options kiln_engine_options;
typedef struct kiln_load_options kiln_load_options;
typedef struct kiln_module kiln_module;
typedef struct kiln_function kiln_function;
typedef struct kiln_context kiln_context;
typedef struct kiln_draft kiln_draft;
typedef struct kiln_watch kiln_watch;

/* Of this header. */
#define KILN_VERSION_MAJOR 0
#define KILN_VERSION_MINOR 1

/* Of the library that is running, such as "0.1.0". */
KILN_API const char *kiln_library_version(void);

/* ---- Errors ---- */

typedef enum kiln_code {
    KILN_OK = 0,
    KILN_SYNTAX_ERROR = 1,
    KILN_INVALID_IR = 2,  /* text that parses, but breaks an op's rules */
    KILN_UNSUPPORTED = 3, /* valid MLIR that is outside kiln's scope */
    KILN_LIMIT = 4,       /* input past one of the documented limits */
    KILN_OUT_OF_MEMORY = 5,
    KILN_HOST_ERROR = 6, /* from kiln_error_create */
    KILN_INTERNAL_ERROR = 7,
    KILN_BAD_ARGUMENT = 8,
    KILN_NOT_FOUND = 9,
    KILN_LINK_ERROR = 10, /* an import that is unbound, ambiguous or of the wrong type */
    KILN_SYSTEM_ERROR = 11,
    KILN_CANCELLED = 12,
    KILN_BUSY = 13, /* a call or a pin kept a load from carrying state. Since 0.2 */

    /* Every code from KILN_TRAP_ASSERTION up is a trap: a fault found by the running program. */
    KILN_TRAP_ASSERTION = 100,
    KILN_TRAP_UNREACHABLE = 101,
    KILN_TRAP_OUT_OF_BOUNDS = 102,
    KILN_TRAP_SHAPE_MISMATCH = 103,
    KILN_TRAP_DIVISION = 104,
    KILN_TRAP_LOOP_STEP = 105,
    KILN_TRAP_MISALIGNED = 106,
    KILN_TRAP_ALLOCATION = 107, /* a negative or overflowing size; see also KILN_OUT_OF_MEMORY */
    KILN_TRAP_BAD_FREE = 108,
    KILN_TRAP_STACK_OVERFLOW = 109
} kiln_code;

/* Ownership: an error does not depend on its engine, and its strings last until it is freed.
 * NULL reads as KILN_OK with empty strings. With no location, the file is "" and the line 0. */
KILN_API kiln_code kiln_error_code(const kiln_error *error);
KILN_API const char *kiln_error_message(const kiln_error *error);
KILN_API const char *kiln_error_file(const kiln_error *error);
KILN_API uint32_t kiln_error_line(const kiln_error *error);
/* Where bytecode states no location, the line is 0 and this is the offset of the byte. */
KILN_API uint32_t kiln_error_column(const kiln_error *error);
/* "file:line:col: error: message" and a newline; for a fault found while compiling, also the line
 * with a caret, and any notes; for a trap, a note for each call that led to it. */
KILN_API const char *kiln_error_report(const kiln_error *error);
KILN_API void kiln_error_free(kiln_error *error);

/* A KILN_HOST_ERROR for a callback to return. Never NULL. */
KILN_API KILN_MUST_USE kiln_error *kiln_error_create(const char *message);

/* ---- Values ---- */

#define KILN_MAX_RANK 12

/* MLIR's signless iN takes KILN_IN or KILN_UN, and comes back as KILN_IN. `index` takes KILN_INDEX
 * or KILN_I64, and so does i64. */
typedef enum kiln_element {
    KILN_OTHER = 0, /* in a kiln_type: one that no kiln_value can hold */
    KILN_I1 = 1,    /* a byte that is 0 or 1 */
    KILN_I8 = 2,
    KILN_I16 = 3,
    KILN_I32 = 4,
    KILN_I64 = 5,
    KILN_U8 = 6,
    KILN_U16 = 7,
    KILN_U32 = 8,
    KILN_U64 = 9,
    KILN_INDEX = 10,
    KILN_F16 = 11,
    KILN_BF16 = 12,
    KILN_F32 = 13,
    KILN_F64 = 14,
    KILN_COMPLEX_F32 = 15,
    KILN_COMPLEX_F64 = 16,
    /* Since 0.2. Each takes the low bits of a byte, and the other bits are 0. */
    KILN_I2 = 17,
    KILN_I4 = 18,
    KILN_U2 = 19,
    KILN_U4 = 20,
    KILN_F8E3M4 = 21,
    KILN_F8E4M3 = 22,
    KILN_F8E4M3B11FNUZ = 23,
    KILN_F8E4M3FN = 24,
    KILN_F8E4M3FNUZ = 25,
    KILN_F8E5M2 = 26,
    KILN_F8E5M2FNUZ = 27,
    KILN_F8E8M0FNU = 28,
    KILN_F6E2M3FN = 29,
    KILN_F6E3M2FN = 30,
    KILN_F4E2M1FN = 31,
    KILN_POINTER = 32, /* !llvm.ptr or !ptr.ptr, which also take KILN_U64. Since 0.2 */
    /* Since 0.2. The bytes of an __int128, which need no more than 8-byte alignment. */
    KILN_I128 = 33,
    KILN_U128 = 34
} kiln_element;

/* In bytes; 0 for KILN_OTHER and for what is not an element. */
KILN_API size_t kiln_element_size(kiln_element element);

typedef enum kiln_family {
    KILN_NO_FAMILY = 0,
    KILN_SIGNED = 1,
    KILN_UNSIGNED = 2, /* also i1 */
    KILN_FLOAT = 3,
    KILN_COMPLEX = 4
} kiln_family;

/* Which bits of a float are not finite numbers. Only the first has infinities. */
typedef enum kiln_specials {
    KILN_IEEE = 0,        /* the greatest exponent is for the infinities and NaN */
    KILN_NAN_IS_ONES = 1, /* NaN has every bit of the exponent and the fraction set */
    KILN_NAN_IS_SIGN = 2, /* NaN is the sign bit alone, so zero has no sign */
    KILN_ALL_FINITE = 3
} kiln_specials;

/* A release may add members at the end. */
typedef struct kiln_element_info {
    const char *name;   /* in MLIR */
    const char *dtype;  /* in NumPy, or in ml_dtypes if `format` is NULL */
    const char *npy;    /* in the .npy files that the command writes */
    const char *format; /* in Python's buffer protocol; NULL if it has none */
    uint32_t dlpack;    /* DLPack's type code */
    kiln_family family;
    uint32_t bits, bytes;
    int32_t exponent_bits, fraction_bits, bias; /* of a float */
    kiln_specials specials;
} kiln_element_info;

/* NULL for KILN_OTHER and for what is not an element. Elements are numbered from 1 with no gap.
 * Since 0.2. */
KILN_API const kiln_element_info *kiln_describe_element(kiln_element element);
/* Converts as arith.truncf and arith.extf do, for the floats that C has no type for. The result is
 * 0 unless the element's family is KILN_FLOAT. Since 0.2. */
KILN_API uint64_t kiln_float_to_bits(kiln_element element, double number);
KILN_API double kiln_float_from_bits(kiln_element element, uint64_t bits);

typedef enum kiln_kind { KILN_EMPTY = 0, KILN_SCALAR = 1, KILN_ARRAY = 2 } kiln_kind;

enum {
    KILN_READ_ONLY = 1, /* the array must not be written */
    KILN_SUPPLIED = 2,  /* the array is where a result goes: see kiln_output */
    /* A result slot with this flag, and no other, is an array that the call uses if it suits, and
     * else treats as empty. The flag stays only if it was used. Since 0.2. */
    KILN_OFFERED = 4
};

/* A scalar or an array. All zeros is an empty slot. */
typedef struct kiln_value {
    kiln_kind kind;
    kiln_element element;
    int32_t rank;
    uint32_t flags;
    union {
        double complex_f64[2];
        float complex_f32[2];
        bool i1;
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;  /* also an index */
        uint8_t u8;   /* also the bits of anything narrower */
        uint16_t u16; /* also the bits of an f16 or a bf16 */
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
        void *pointer;
    } scalar;
    void *data; /* the element whose indices are all 0 */
    int64_t sizes[KILN_MAX_RANK];
    int64_t strides[KILN_MAX_RANK]; /* in elements; they may be zero or negative */
    void *owner;                    /* kiln's hold on the memory; NULL if it is the host's */
    uint64_t reserved[2];           /* zero */
} kiln_value;

/* Lets go of what kiln gave in `value`, if anything, and empties it. Right for every value, also
 * once the engine is gone. Of two copies of one value, release only one. */
KILN_API void kiln_value_release(kiln_value *value);

/* A dense row-major array in the host's memory; set `strides` afterwards for another layout. */
KILN_API kiln_value kiln_array(kiln_element element, void *data, int rank, const int64_t *sizes);
/* The same, but refused where it might be written. */
KILN_API kiln_value kiln_const_array(kiln_element element, const void *data, int rank,
                                     const int64_t *sizes);
/* A result slot that a call computes into. It can be used for any number of calls. */
KILN_API kiln_value kiln_output(kiln_element element, void *data, int rank, const int64_t *sizes);
/* A scalar with the kiln_element_size(element) bytes at `bytes`; empty if that is NULL. */
KILN_API kiln_value kiln_scalar(kiln_element element, const void *bytes);

static inline kiln_value kiln_i1(bool x) { return kiln_scalar(KILN_I1, &x); }
static inline kiln_value kiln_i8(int8_t x) { return kiln_scalar(KILN_I8, &x); }
static inline kiln_value kiln_i16(int16_t x) { return kiln_scalar(KILN_I16, &x); }
static inline kiln_value kiln_i32(int32_t x) { return kiln_scalar(KILN_I32, &x); }
static inline kiln_value kiln_i64(int64_t x) { return kiln_scalar(KILN_I64, &x); }
static inline kiln_value kiln_index(int64_t x) { return kiln_scalar(KILN_INDEX, &x); }
static inline kiln_value kiln_pointer(const void *x) { return kiln_scalar(KILN_POINTER, &x); }
static inline kiln_value kiln_f32(float x) { return kiln_scalar(KILN_F32, &x); }
static inline kiln_value kiln_f64(double x) { return kiln_scalar(KILN_F64, &x); }

/* ---- Engines ---- */

/* Both functions may run on any thread, and must work until all that came from them is released:
 * results and errors can outlive their engine. `alignment` is a power of two, and `allocate`
 * returns NULL when it has no memory. */
typedef struct kiln_allocator {
    size_t size; /* sizeof(kiln_allocator) */
    void *(*allocate)(void *user, size_t bytes, size_t alignment);
    void (*release)(void *user, void *block);
    void *user;
} kiln_allocator;

typedef enum kiln_engine_setting {
    KILN_THREADS = 1,     /* the caller's included; 0, the default: every core it may use */
    KILN_CACHE_BYTES = 2, /* the most that the disk cache holds; 1 GB */
    KILN_SPARE_BYTES = 3  /* the most freed memory that is kept for later calls; 256 MB */
} kiln_engine_setting;

/* Takes what programs print, in pieces that do not end in NUL, on the thread that printed. */
typedef void (*kiln_print_callback)(void *user, const char *text, size_t length);

KILN_API KILN_MUST_USE kiln_error *kiln_engine_options_create(kiln_engine_options **out);
KILN_API void kiln_engine_options_destroy(kiln_engine_options *options);
KILN_API KILN_MUST_USE kiln_error *
kiln_engine_options_set(kiln_engine_options *options, kiln_engine_setting setting, int64_t value);
/* Keeps compiled code in that folder, which is made if need be; whoever can write there can run
 * code in this process. A load that cannot store warns and succeeds. NULL, the default: no cache.
 */
KILN_API KILN_MUST_USE kiln_error *kiln_engine_options_set_cache(kiln_engine_options *options,
                                                                 const char *folder);
/* The source of the engine's memory, apart from LLVM's own. NULL, the default: the C library. */
KILN_API KILN_MUST_USE kiln_error *
kiln_engine_options_set_allocator(kiln_engine_options *options, const kiln_allocator *allocator);
/* NULL, the default: stdout. */
KILN_API void kiln_engine_options_on_print(kiln_engine_options *options,
                                           kiln_print_callback callback, void *user);

/* `options` may be NULL. Engines share nothing. Its workers take their cores and niceness from this
 * thread, and by default are no more than the cgroup's CPU quota allows. The child of a fork may go
 * on using an engine, unless another thread was loading, looking up or collecting in it just then.
 */
KILN_API KILN_MUST_USE kiln_error *kiln_engine_create(const kiln_engine_options *options,
                                                      kiln_engine **out);
/* Waits for background loads, then frees the engine with its modules, functions, contexts, pins,
 * drafts and watches. Values and errors stay valid.
 * Threads: nothing else may be using the engine, and no callback of the engine's may call this. */
KILN_API void kiln_engine_destroy(kiln_engine *engine);

/* ---- Host functions ----
 * A declaration binds when its module is compiled, so these affect later loads only. `signature` is
 * an MLIR function type, such as "(f32, memref<?xf32>) -> f32", that declarations must match; with
 * NULL they are trusted. The function may be called on any thread, and on several at once. */

typedef void (*kiln_c_function)(void);

/* A C function that follows upstream's conventions: an array is passed as a pointer to its
 * descriptor if the declaration has `llvm.emit_c_interface`, and otherwise as the descriptor's
 * fields. An array that it returns comes from malloc and becomes the call's, or views an argument.
 */
KILN_API KILN_MUST_USE kiln_error *kiln_define_function(kiln_engine *engine, const char *name,
                                                        const char *signature,
                                                        kiln_c_function function);

/* Each result arrives with its kind and element set. The callback fills in a scalar. It replaces an
 * array by one from kiln_allocate or a nested call, which becomes the call's; or by one in memory
 * that outlasts the callback, which kiln copies. `context` is valid until the callback returns; a
 * kiln_call_in on it is part of the running call. An error that it returns ends that call. */
typedef kiln_error *(*kiln_callback)(void *user, kiln_context *context, const kiln_value *arguments,
                                     size_t argument_count, kiln_value *results,
                                     size_t result_count);

/* Like every callback in this header, it must return, and not throw or longjmp.
 * Ownership: `user` is borrowed until the engine is destroyed. */
KILN_API KILN_MUST_USE kiln_error *kiln_define_callback(kiln_engine *engine, const char *name,
                                                        const char *signature,
                                                        kiln_callback callback, void *user);

/* Opens a shared library, whose functions `name` or `_mlir_ciface_name` declarations may bind to.
 * Upstream's two runner libraries are built in, so their paths are accepted and not opened.
 * A load fails if it calls one of them in a way that depends on the library's kiln_abi. */
KILN_API KILN_MUST_USE kiln_error *kiln_add_library(kiln_engine *engine, const char *path);

/* What compiled a library. The two pass a complex<f32>, and return most small groups of results, in
 * different registers. Since 0.2. */
typedef enum kiln_abi {
    KILN_ABI_UNSTATED = 0,
    KILN_ABI_C = 1,   /* a C compiler, for which several results are a struct */
    KILN_ABI_MLIR = 2 /* upstream MLIR, through LLVM */
} kiln_abi;

/* As kiln_add_library. It may also state the ABI of a library that was added before. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_add_library_with_abi(kiln_engine *engine, const char *path,
                                                             kiln_abi abi);

/* ---- Loading ---- */

/* Code that gdb or perf was told of keeps its memory until the engine is destroyed, since both
 * confuse it with whatever has the address next. */
typedef enum kiln_load_setting {
    KILN_OPT_LEVEL = 1,            /* 0 compiles quickest; 1 to 3 all mean the default, 2 */
    KILN_BOUNDS_CHECKS = 2,        /* 1 by default; the settings below are 0 */
    KILN_STRICT_FP = 3,            /* reductions keep their order, and fuse no multiply and add */
    KILN_DEBUG_INFO = 4,           /* gdb sees the module's functions and lines */
    KILN_PERF_MAP = 5,             /* its functions are listed in /tmp/perf-PID.map */
    KILN_VERIFY_EACH = 6,          /* the IR is verified after every pass */
    KILN_WATCH_MAY_BREAK = 7,      /* a watch takes saves that break handles. Since 0.2 */
    KILN_FIX_WEIGHTS = 8,          /* bound constants never change, as fixed arguments. Since 0.2 */
    KILN_PROFILE = 9,              /* calls time its kernels: see kiln_context_profile. Since 0.2 */
    KILN_KEEP_FOR_REVERT = 10,     /* see kiln_revert. Since 0.2 */
    KILN_REFUSE_RAW_ACCESSES = 11, /* refuse a module that follows a raw pointer. Since 0.2 */
    KILN_LEAVE_OUT_WEIGHTS = 12    /* see kiln_export. Since 0.2 */
} kiln_load_setting;

/* Runs on the loading thread. `warning` is borrowed, and its code is KILN_OK. */
typedef void (*kiln_warning_callback)(void *user, const kiln_error *warning);

KILN_API KILN_MUST_USE kiln_error *kiln_load_options_create(kiln_load_options **out);
KILN_API void kiln_load_options_destroy(kiln_load_options *options);
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_set(kiln_load_options *options,
                                                         kiln_load_setting setting, int64_t value);
/* A name such as "x86-64-v3", which the load checks. NULL, the default: this machine's CPU. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_set_cpu(kiln_load_options *options,
                                                             const char *cpu);
/* The file name in errors about the text. Loads that share one can share code in the disk cache.
 * NULL, the default: the module's name. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_set_source_name(kiln_load_options *options,
                                                                     const char *name);
KILN_API void kiln_load_options_on_warning(kiln_load_options *options,
                                           kiln_warning_callback callback, void *user);
/* Makes the function `name` public even if the text says that it is private. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_expose(kiln_load_options *options,
                                                            const char *name);
/* Makes a dense row-major array the contents of the dense_resource or global `name`, with no copy.
 * It has the declared element type, in the declared shape or flat; or else it is the same number of
 * bytes as KILN_U8.
 * Ownership: the memory is in use until `release(user)`, which comes, on any thread, once no
 * options, version or result refers to it. `release` may be NULL, must not use the engine, and
 * is not called if this fails. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_bind(kiln_load_options *options,
                                                          const char *name, const kiln_value *array,
                                                          void (*release)(void *user), void *user);
/* Maps a safetensors file, and binds each tensor by its name: to a dense_resource, to a global, and
 * as a fixed value to each argument of a public function that is so named. The load ignores names
 * that the module lacks, and checks that the others have exactly its types. A later binding of a
 * name outranks an earlier one. Since 0.2.
 * Ownership: the file stays mapped while options, a version or a result refer to it. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_bind_file(kiln_load_options *options,
                                                               const char *path);
/* Fixes an argument of `function`, which becomes public and loses that argument. `index` counts the
 * arguments as they were, apart from those that a file of weights binds. Work that depends only on
 * fixed values is done once, by the load.
 * An array has the argument's element type and any strides. A scalar goes into the code; it is
 * converted if it keeps its value apart from rounding, and also serves for an array of rank 0.
 * The load checks both. Since 0.2.
 * Ownership: as for kiln_load_options_bind. The array must not change until it is released, which a
 * load that reads it only once does not delay. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_fix(kiln_load_options *options,
                                                         const char *function, size_t index,
                                                         const kiln_value *value,
                                                         void (*release)(void *user), void *user);
/* Fixes only its rank and sizes, of which any may be KILN_DYNAMIC. It stays an argument, and calls
 * that pass other sizes are refused. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_fix_sizes(kiln_load_options *options,
                                                               const char *function, size_t index,
                                                               int rank, const int64_t *sizes);

/* Compiles `length` bytes of text or bytecode as the module `name`, atomically replacing any
 * module of that name. `options` and `out` may be NULL.
 * Ownership: `*out` belongs to the engine, and is the same handle for every load of one name.
 * Failure: the previous version keeps running. */
KILN_API KILN_MUST_USE kiln_error *kiln_load(kiln_engine *engine, const char *name,
                                             const char *text, size_t length,
                                             const kiln_load_options *options, kiln_module **out);
/* The same for a file's contents, with `path` as the name. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_file(kiln_engine *engine, const char *path,
                                                  const kiln_load_options *options,
                                                  kiln_module **out);

/* As kiln_load, for bytes that never change or go, so that an exported module's constants, and the
 * resources of large bytecode, are used where they lie. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_static(kiln_engine *engine, const char *name,
                                                    const char *bytes, size_t length,
                                                    const kiln_load_options *options,
                                                    kiln_module **out);

/* Compiles as kiln_load does, but into the file `path`. Every load takes that in place of text, and
 * libkiln-runtime takes nothing else. If `path` ends in ".o" it is an object to link in, and a
 * header that ends in ".h" is written beside it. The options' CPU may be a list, such as
 * "x86-64,znver4", of which a load takes the best that it can run; by default, the file runs on any
 * CPU of this architecture. Bound memory and fixed arrays are stored in it, and a load may give
 * others; with KILN_LEAVE_OUT_WEIGHTS, it must. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_export(kiln_engine *engine, const char *name,
                                               const char *text, size_t length,
                                               const kiln_load_options *options, const char *path);

/* The slow half of kiln_load: compiles, but changes nothing that a call can see.
 * Ownership: the caller gives `*out` to kiln_commit or kiln_draft_destroy. */
KILN_API KILN_MUST_USE kiln_error *kiln_prepare(kiln_engine *engine, const char *name,
                                                const char *text, size_t length,
                                                const kiln_load_options *options, kiln_draft **out);
/* The quick half: puts all of the drafts in place as one step. They may import from each other.
 * `out` is NULL, or has room for `count` modules.
 * Ownership: takes the drafts, whether or not it fails. */
KILN_API KILN_MUST_USE kiln_error *kiln_commit(kiln_engine *engine, kiln_draft *const *drafts,
                                               size_t count, kiln_module **out);
KILN_API void kiln_draft_destroy(kiln_draft *draft);

/* Told of a load that the engine made on a thread of its own, on that thread. Either `module` or
 * `error` is NULL; the error is borrowed. */
typedef void (*kiln_load_callback)(void *user, kiln_module *module, const kiln_error *error);

/* Copies its arguments and returns. Background loads happen one at a time, in the order asked.
 * `callback` may be NULL.
 * Ownership: `user`, and that of the options' warning callback, last until the callback has run. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_in_background(kiln_engine *engine, const char *name,
                                                           const char *text, size_t length,
                                                           const kiln_load_options *options,
                                                           kiln_load_callback callback, void *user);

/* Keeps the module `path` up to date with its file: loads it in the background whenever its text
 * differs from what was last loaded or tried, and so at once if it has not been loaded. `callback`
 * and `out` may be NULL. A watch does not carry over into the child of a fork.
 * Unless the options have KILN_WATCH_MAY_BREAK, a save is refused with KILN_LINK_ERROR if it
 * removes or retypes a function that the host has looked up, or leaves the module empty. Ownership:
 * `*out` lasts until kiln_watch_stop or the engine's end, and so must both `user`s. Failure: the
 * file's folder is missing. A missing file is reported to the callback, and awaited.
 */
KILN_API KILN_MUST_USE kiln_error *kiln_watch_file(kiln_engine *engine, const char *path,
                                                   const kiln_load_options *options,
                                                   kiln_load_callback callback, void *user,
                                                   kiln_watch **out);
/* Frees the watch, waiting for a load of it that has begun. Its callback, which may call this, is
 * then not running elsewhere and never runs again. */
KILN_API void kiln_watch_stop(kiln_watch *watch);

/* Running calls finish. Its handles stay valid, and give errors until the name is loaded again.
 * Failure: another module imports from it. */
KILN_API KILN_MUST_USE kiln_error *kiln_unload(kiln_module *module);

/* Unloads the module, and frees its handle, those of its functions, and the pointers to them that
 * C was given. Running calls finish, and pins and results stay valid. A later load of its name
 * gives a new handle. Since 0.2.
 * Threads: no other thread may be passing one of those handles to kiln.
 * Failure: another module imports from it. */
KILN_API KILN_MUST_USE kiln_error *kiln_module_release(kiln_module *module);

/* Frees the replaced code that no call or pin still uses, as every load does, and the spare memory.
 * Returns how many replaced versions are still in use. */
KILN_API size_t kiln_collect(kiln_engine *engine);

/* ---- Calling ---- */

/* Ownership: `*out` belongs to the engine, and follows the function through every reload. */
KILN_API KILN_MUST_USE kiln_error *kiln_lookup(kiln_module *module, const char *name,
                                               kiln_function **out);

/* Each result slot is empty or comes from kiln_output.
 * Ownership: the caller releases each result with kiln_value_release.
 * Failure: slots that were empty stay empty; what was supplied or may be written is unspecified. */
KILN_API KILN_MUST_USE kiln_error *kiln_call(kiln_function *function, const kiln_value *arguments,
                                             size_t argument_count, kiln_value *results,
                                             size_t result_count);
/* The same, in a context of the function's engine. */
KILN_API KILN_MUST_USE kiln_error *kiln_call_in(kiln_context *context, kiln_function *function,
                                                const kiln_value *arguments, size_t argument_count,
                                                kiln_value *results, size_t result_count);

/* A module's function that C calls through a pointer, and not within a call of the engine's on the
 * same thread, gives C zero if it fails. The engine keeps the first such error, and the next
 * kiln_call or kiln_call_in to begin or end fails with it, unless this takes it first. NULL if
 * there is none. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_pointer_error(kiln_engine *engine);

/* A view of a global's contents, through which a mutable one can be written. Nothing orders its use
 * with calls on other threads.
 * Ownership: the caller releases `*out`, which keeps the memory alive. */
KILN_API KILN_MUST_USE kiln_error *kiln_global(kiln_module *module, const char *name,
                                               kiln_value *out);

/* ---- Contexts ----
 * Threads: one at a time may use a context, but any may cancel or resume it. */

/* 0, the default of each, means no limit of the host's. On a stack that the host has switched to
 * itself, whose end kiln cannot find, the stack limit is then 32 KB. */
typedef enum kiln_context_setting {
    KILN_THREAD_LIMIT = 1, /* the caller's included */
    KILN_MEMORY_LIMIT = 2, /* bytes that one call may hold in buffers at once */
    KILN_STACK_LIMIT = 3   /* bytes of the caller's stack that one call may use */
} kiln_context_setting;

typedef enum kiln_statistic {
    KILN_ALLOCATIONS = 1, /* buffers allocated */
    KILN_BYTES_COPIED = 2,
    KILN_PEAK_BYTES = 3 /* the most held in buffers at once */
} kiln_statistic;

KILN_API KILN_MUST_USE kiln_error *kiln_context_create(kiln_engine *engine, kiln_context **out);
KILN_API void kiln_context_destroy(kiln_context *context);
KILN_API KILN_MUST_USE kiln_error *kiln_context_set(kiln_context *context,
                                                    kiln_context_setting setting, int64_t value);
/* Where its calls get their buffers, results included. NULL, the default: from the engine. */
KILN_API KILN_MUST_USE kiln_error *kiln_context_set_allocator(kiln_context *context,
                                                              const kiln_allocator *allocator);
/* Of the last call. */
KILN_API int64_t kiln_context_statistic(const kiln_context *context, kiln_statistic statistic);

/* A loop nest, a copy, a call of the host, or what is left of an outer loop or a public function.
 * A release may add members at the end. Since 0.2. */
typedef struct kiln_kernel_profile {
    const struct kiln_kernel_profile *next; /* the next slowest, or NULL */
    const char *op, *file;
    uint32_t line;
    size_t line_count;
    const uint32_t *lines; /* of all that was fused into it, ascending */
    double seconds, share; /* of wall time; the shares add up to 1 */
    /* Over all runs and threads. The last two are 0 where they depend on the data. */
    int64_t runs, flops, iterations;
} kiln_kernel_profile;

/* The slowest of the kernels, loaded with KILN_PROFILE, that the context has run since its profile
 * was cleared. NULL if there is none, and during a call. Since 0.2.
 * Ownership: the list belongs to the context, and lasts until that is next used. */
KILN_API const kiln_kernel_profile *kiln_context_profile(kiln_context *context);
KILN_API KILN_MUST_USE kiln_error *kiln_context_clear_profile(kiln_context *context);

/* Ends the running call with KILN_CANCELLED at its next loop; or the next call, if none is running
 * or it finishes first. Safe in a signal handler. */
KILN_API void kiln_context_cancel(kiln_context *context);
/* Withdraws a cancellation that has not yet ended a call. */
KILN_API void kiln_context_resume(kiln_context *context);

/* An uninitialised dense array from the context's allocator, for a callback to return.
 * Ownership: the caller returns `*out` as a result, or releases it. */
KILN_API KILN_MUST_USE kiln_error *kiln_allocate(kiln_context *context, kiln_element element,
                                                 int rank, const int64_t *sizes, kiln_value *out);

/* ---- Versions: introspection and direct calls ---- */

#define KILN_DYNAMIC INT64_MIN /* a size known only at run time */
#define KILN_UNRANKED (-1)

enum {
    KILN_TENSOR = 1, /* an array that is a tensor and not a memref */
    KILN_WRITTEN = 2 /* an argument that a call may write; a global that is mutable */
};

typedef struct kiln_type {
    const char *text; /* as MLIR spells it */
    kiln_kind kind;
    kiln_element element;
    int32_t rank;
    uint32_t flags;
    const int64_t *sizes;
} kiln_type;

typedef struct kiln_function_info {
    const char *name;
    const char *signature; /* as MLIR spells it */
    size_t argument_count, result_count;
    const kiln_type *const *arguments;
    const kiln_type *const *results;
    /* Cast it to `int (*)(kiln_context *, results..., arguments...)`. Each result is a pointer to
     * where it goes. An array is a pointer to its KILN_DESCRIPTOR; an f16, bf16 or complex argument
     * is a pointer to it; any other is the value. Arguments are not checked. Tensors are dense and
     * row-major, and overlap nothing that is written. It returns 0, or see kiln_context_error. */
    kiln_c_function entry;
} kiln_function_info;

typedef struct kiln_global_info {
    const char *name;
    const kiln_type *type;
} kiln_global_info;

/* What a load does with the contents of a mutable global. Since 0.2. */
typedef enum kiln_fate {
    KILN_KEPT = 1,
    KILN_KEPT_DESPITE_EDIT = 2, /* its initial value was changed, which has no effect */
    KILN_CARRIED_BY_MODULE = 3, /* by the new version's function @carry.NAME */
    KILN_CARRIED_BY_HOST = 4,
    KILN_DROPPED = 5
} kiln_fate;

typedef struct kiln_state_info {
    const char *name;
    const char *old_type, *new_type; /* the second is NULL if it is gone, or now a constant */
    kiln_fate fate;
} kiln_state_info;

/* One load of a module. Nothing in it ever changes. */
typedef struct kiln_version {
    const char *name;
    uint64_t generation;
    size_t function_count, global_count;
    const kiln_function_info *const *functions; /* the public ones, in the text's order */
    const kiln_global_info *const *globals;
    bool from_cache; /* the disk cache spared compiling it */
    /* The mutable globals of the version that was current when this one was prepared. Since 0.2. */
    size_t state_count;
    const kiln_state_info *const *states;
} kiln_version;

/* The module's current version, whose code and description last until it is unpinned. What it
 * imports from other modules still follows their reloads. */
KILN_API KILN_MUST_USE kiln_error *kiln_pin(kiln_module *module, const kiln_version **out);
KILN_API void kiln_unpin(const kiln_version *version);
/* NULL if it has none of that name. */
KILN_API const kiln_function_info *kiln_find_function(const kiln_version *version,
                                                      const char *name);
/* As the text spells it, without the `%`; "" if it has none, and NULL past the last. Since 0.2. */
KILN_API const char *kiln_argument_name(const kiln_function_info *function, size_t index);
/* Of a declaration that the version's code calls; NULL past the last. Since 0.2. */
KILN_API const char *kiln_import_name(const kiln_version *version, size_t index);
/* The current version's generation, which grows with each load; 0 if unloaded. Takes no lock. */
KILN_API uint64_t kiln_generation(const kiln_module *module);

/* An array of a direct call, or of a C function; one of rank 0 ends after `offset`. In an argument
 * `owner` is NULL. A result is computed into `data`, dense and row-major, unless that is NULL: then
 * the call fills in the descriptor, and the host gives `owner` to kiln_owner_release. */
#define KILN_DESCRIPTOR(T, rank)                                                                   \
    struct {                                                                                       \
        void *owner;                                                                               \
        T *data;                                                                                   \
        int64_t offset, sizes[rank], strides[rank];                                                \
    }

KILN_API void kiln_owner_release(void *owner);
/* Why the last direct call did not return 0. Take it before the next call, and before unpinning. */
KILN_API KILN_MUST_USE kiln_error *kiln_context_error(kiln_context *context);

/* ---- Reloads that keep state. Since 0.2 ---- */

/* Describes a draft, until that is committed or destroyed. Its generation is 0, and its functions
 * have no entries yet. */
KILN_API const kiln_version *kiln_draft_version(const kiln_draft *draft);

/* Sees each draft once it is compiled, on the loading thread. An error that it returns refuses the
 * draft, and becomes that of the load. */
typedef kiln_error *(*kiln_review_callback)(void *user, const kiln_version *draft);
KILN_API void kiln_load_options_on_review(kiln_load_options *options, kiln_review_callback callback,
                                          void *user);

/* Fills in a mutable global whose type changes, unless the module's @carry.NAME does. `to` holds
 * its initial value. Both arrays are dense, and borrowed. An error that it returns fails the load.
 * Threads: it runs within the commit while all calls wait, so it is brief and does not use the
 * engine. `user` lasts until the commit. */
typedef kiln_error *(*kiln_carry_callback)(void *user, const char *name, const kiln_value *from,
                                           const kiln_value *to);
KILN_API void kiln_load_options_on_carry(kiln_load_options *options, kiln_carry_callback callback,
                                         void *user);

/* Loads the version before the current one again, without compiling; a second call undoes the
 * first. State is kept, carried or dropped as by any load. Of `options`, which may be NULL, only
 * the callbacks count. Failure: KILN_NOT_FOUND if none was kept. A version with bound or fixed
 * values, or more than 4 MB of code and constants, is kept only if it was loaded with
 * KILN_KEEP_FOR_REVERT. */
KILN_API KILN_MUST_USE kiln_error *kiln_revert(kiln_module *module,
                                               const kiln_load_options *options);

#ifdef __cplusplus
}
#endif
#endif
