/* Which tensors of one function share memory, and whether a write would be seen through another.
 *
 * The analysis walks a function once, in an order in which definitions precede uses. Each tensor
 * that it has met is a holder of one or more storages. A tensor can be written in place when none
 * of its storages has a holder that is read later. Aliases that come into being later need no
 * thought, since making one is a read of a holder.
 *
 * Loops need none either. What a loop carries is a new storage, owned by the loop, and a storage
 * from outside a loop is never written within it. */
#pragma once

#include "passes/analysis/program.h"
#include "passes/bufferize/blocks.h"
#include "passes/bufferize/model.h"

/* Ops are numbered in the order of the walk. */
typedef size_t Time;

typedef struct TimeSpan {
    Time start, end; /* of an op or a block; the end is the time of the last op within */
} TimeSpan;

/* Which elements of its storage a tensor shows, and in what arrangement. */
typedef struct Window {
    const struct Window *parent; /* one that it lies within, or NULL */
    const Slice *slice;          /* of the parent; NULL if it is not known how it lies there */
    DimSet dropped;
    Value *value; /* the first tensor to have it */
    Time born;
} Window;

typedef struct Storage {
    LIST(struct Tensor *) holders;
    Time born, last_read;
    const char *read_only; /* why it may not be written: "it is a constant"; or NULL */
    const Op *overwriter;  /* the last op to write to it without reading it */
    Op *loan;              /* the to_tensor whose buffer it is */
    Value *parameter;      /* the function's argument whose buffer it is */
    bool is_shared;        /* an output of a forall, within its body */
    bool is_written;
    bool is_moved;   /* it now goes by another name, whose holders are not listed here */
    bool is_escaped; /* it has holders that nobody lists, so it is read-only for good */
} Storage;

/* A tensor that may be in more storages than this makes them all escape. */
enum { MAX_STORAGES = 8 };
enum { MAX_WINDOW_DEPTH = 6 }; /* of slices of slices; a deeper one may be anywhere in these */

typedef struct Storages {
    Storage *items[MAX_STORAGES];
    size_t count;
} Storages;

typedef struct Read {
    Time time;
    const Use *use;
} Read;

typedef struct Tensor {
    Value *value;
    LIST(Read) reads; /* in order */
    LiveRange range;
    Time last_read;
    const Window *window;
    Storages storages;
} Tensor;

/* A block that the walk is in. */
typedef struct OpenBlock {
    const struct OpenBlock *outer;
    const Block *block;
    Time end, resume; /* after the block's end, only ops past `resume` may follow directly */
    Time barrier;     /* a storage born before this is outside the innermost loop */
} OpenBlock;

typedef struct Aliases {
    Arena *arena;
    Program *program;
    Map tensors, spans;
    Edges edges;
    Time now;
    const OpenBlock *frame;
} Aliases;

/* Whether the op needs the contents of a tensor operand. For a call, calls.c knows. */
bool reads_contents(Program *program, const Use *use);
bool callee_reads(const Function *callee, size_t parameter);

/* Numbers the ops of a function, and lists the reads of each tensor. */
void survey(Aliases *aliases, const Op *function);
/* For a block, or an op that has regions or tensors. */
TimeSpan span_of(const Aliases *aliases, const void *op_or_block);
Tensor *tensor_of(Aliases *aliases, Value *value);

Storage *new_storage(Aliases *aliases, const char *read_only);
const Window *new_window(Aliases *aliases, Value *value, const Window *parent);
/* The window that a slice op takes of `parent`, or gives to it. */
const Window *slice_window(Aliases *aliases, const Op *op, const Window *parent);
bool same_window(const Window *a, const Window *b);

void add_storage(Storages *set, Storage *storage);
void add_storages(Storages *set, const Storages *more);
void let_escape(const Storages *set);
/* Makes `value` a holder. */
Tensor *hold(Aliases *aliases, Value *value, const Window *window, const Storages *storages);
/* The same, with a window and a storage of its own. */
Tensor *hold_new(Aliases *aliases, Value *value, const char *read_only);
bool may_share_elements(const Tensor *tensor, const Storages *storages, const Window *window);

typedef enum Obstacle {
    NO_OBSTACLE,
    OBSTACLE_READ_ONLY,
    OBSTACLE_LOOP, /* the storage is from outside a loop that the write is in */
    OBSTACLE_READ,
    OBSTACLE_DOUBT,
} Obstacle;

typedef struct Conflict {
    Obstacle obstacle;
    const char *read_only;
    const Use *read;
    bool is_lent; /* there is no obstacle, but a holder waits to have this window inserted back */
} Conflict;

/* What stands in the way of `write` changing `window` of a storage now. `reads` says whether it
 * reads the tensor that it takes. */
Conflict find_conflict(Aliases *aliases, Storage *storage, const Use *write, const Window *window,
                       bool reads);
