/* The vocabulary that every layer shares: statuses, text spans and wide integers. */
#pragma once

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format, first) __attribute__((__format__(printf, format, first)))
#define MUST_USE __attribute__((warn_unused_result))
#define UNUSED __attribute__((unused))

typedef __int128 Int128;
typedef unsigned __int128 Uint128;

/* Anything but STATUS_OK has been worded in the context's diagnostics by whoever raised it. */
typedef enum Status {
    STATUS_OK,
    STATUS_SYNTAX,
    STATUS_INVALID,     /* well-formed text that breaks an op's rules */
    STATUS_UNSUPPORTED, /* valid MLIR that is out of kiln's scope */
    STATUS_LIMIT,       /* past one of limits.h */
    STATUS_NO_MEMORY,
    STATUS_HOOK,     /* a host's hook failed */
    STATUS_MISUSE,   /* a host broke a rule of kiln/ir.h */
    STATUS_INTERNAL, /* kiln's own bug */
} Status;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status tried_ = (call);                                                                    \
        if (tried_ != STATUS_OK)                                                                   \
            return tried_;                                                                         \
    } while (0)

/* Borrowed bytes, which need not end in NUL. Print with "%.*s" and TEXT_ARG. */
typedef struct Text {
    const char *data;
    size_t length;
} Text;

#define TEXT_ARG(text) (int)(text).length, (text).data

static inline Text text_of(const char *string) { return (Text){string, strlen(string)}; }

static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equal(text, text_of(string));
}

typedef struct Ints {
    const int64_t *items;
    size_t count;
} Ints;

#define INTS(...)                                                                                  \
    ((Ints){(const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__}))})

static inline int64_t min_i64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_i64(int64_t a, int64_t b) { return a > b ? a : b; }

/* Both need a positive divisor. */
static inline int64_t floor_div_i64(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t ceil_div_i64(int64_t a, int64_t b) { return a / b + (a % b > 0); }

typedef struct Context Context;
typedef struct Type Type;
typedef struct Attr Attr;
typedef struct Value Value;
typedef struct Op Op;
typedef struct Block Block;
typedef struct Region Region;
typedef struct OpInfo OpInfo;
typedef struct OpState OpState;
typedef struct Dialect Dialect;
typedef struct Builder Builder;
typedef struct Rewriter Rewriter;
typedef struct Parser Parser;
typedef struct Printer Printer;
