/* A host's view of one context, and the way in for every function of kiln/ir.h.
 *
 * Each of those functions is called an entry, and begins by setting a jump point. Running out of
 * memory jumps back to it, and so does refusing a bad argument, so neither crosses the host's code.
 * An entry therefore checks all its arguments first and edits afterwards, and needs no error paths.
 * A helper here that may jump says "unwinds", and may be called only within an entry. */
#pragma once

#include "dialects/core/edit/rewriter.h"
#include "jit/runtime/error.h"
#include "kiln/ir.h"
#include "passes/generic/trace.h"

/* After unwinding, an entry reads only its Entry, which is in memory. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

typedef struct DialectDefinition DialectDefinition;

/* The host's code that is running: a hook, or whatever holds a module of its own. */
typedef struct Hook {
    const char *role, *name; /* "pattern" and its name; no name outside a hook */
    Location location;       /* of what it is about */
    const DialectDefinition
        *dialect; /* if set, it builds only ops of that and what that depends on */
    bool may_edit;
    bool is_check; /* so that what it finds invalid is no fault of its own */
    Rewriter *rw;  /* of a pattern */
    struct Conversion *conversion;
    const struct PassOptions *pass_options; /* of a pass */
    bool has_declined;
    Builder cursor;
    Arena lists; /* what is handed to it */
    size_t depth;
    struct Hook *outer;
    const char *outer_entry;
} Hook;

struct kiln_ir {
    Context *context;
    kiln_engine *engine; /* NULL unless the host made it */
    Op *module;          /* NULL while it is being read */
    Hook *hook, outermost;
    const char *entry; /* the name of the running one */
    bool is_refusing;  /* and so unwinding, but not for a lack of memory */

    uint32_t tag; /* the upper half of each of its handles */
    LIST(struct Handled) handled;
    Map handles, descriptions, machine_types;

    const Op *folding; /* the last that a host has folded */

    /* The error last given to the host, so that it loses nothing if a hook returns it. */
    const kiln_error *handed;
    Diagnostic handed_diagnostic;
};

/* Made on first use. */
kiln_ir *view_of(Context *context);

typedef struct Entry {
    Guard guard, *outer_guard;
    kiln_ir *ir;
    const char *outer_name;
} Entry;

/* False if `ir` is NULL or has an error pending. */
bool enter(Entry *entry, const kiln_ir *ir, const char *name);
void leave(const Entry *entry);
void note_unwinding(const Entry *entry);

/* Opens an entry whose first parameter is `ir`, and declares `self`: the same, without const. */
#define ENTER(failure)                                                                             \
    Entry entry __attribute__((cleanup(leave)));                                                   \
    if (!enter(&entry, ir, __func__))                                                              \
        return failure;                                                                            \
    if (setjmp(entry.guard.unwind)) {                                                              \
        note_unwinding(&entry);                                                                    \
        return failure;                                                                            \
    }                                                                                              \
    kiln_ir *const self = entry.ir

/* Hands over the pending error, for ENTER(hand_over(&entry)). */
MUST_USE kiln_error *hand_over(const Entry *entry);

/* STATUS_MISUSE, where the running hook or the cursor is. */
PRINTF_LIKE(2, 3) Status misuse(kiln_ir *ir, const char *format, ...);
/* Unwinds unless it is STATUS_OK. */
void must(kiln_ir *ir, Status status);
#define REFUSE(ir, ...) must(ir, misuse(ir, __VA_ARGS__))

/* These unwind. */
const char *given_string(kiln_ir *ir, const char *string, const char *what);
void need_items(kiln_ir *ir, const void *items, size_t count);
Op *module_of(kiln_ir *ir);
void need_editing(kiln_ir *ir);

/* modules.c. NULL stands for no trace. */
MUST_USE kiln_error *read_trace(const kiln_trace *trace, TraceOptions *out);

/* The rows of an array of structs that begin with their size, which a later header may have made
 * larger. NULL if the size is wrong. */
const void *row_at(const void *rows, size_t index, size_t least_size);
#define ROW_AT(rows, index) ((__typeof__(rows))row_at(rows, index, sizeof *(rows)))

/* From the printf arguments of the enclosing function, in scratch memory. Unwinds. */
#define FORMATTED(ir, text)                                                                        \
    Buffer text##_buffer = {.arena = (ir)->context->scratch};                                      \
    given_string(ir, format, "the format");                                                        \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    buffer_vprintf(&text##_buffer, format, arguments);                                             \
    va_end(arguments);                                                                             \
    Text text = buffer_text(&text##_buffer)
