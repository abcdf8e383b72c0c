/* The kernel graph: the plan for a run of ops on tensors, made before there are any buffers.
 *
 * A node is a stage, which is one loop nest with a body. An edge is a load, whose index is
 * quasi-affine in the stage's loops and may have a guard. Planning changes only the graph; the IR
 * is rebuilt from it at the end. fuse.c lists the steps. */
#pragma once

#include "dialects/linalg/linalg.h"
#include "dialects/memref/slice.h"
#include "dialects/tensor/rearrange.h"
#include "passes/pass.h"

enum { MAX_STAGE_LOOPS = 14, MAX_STAGE_OPS = 400, MAX_STAGE_LOADS = 48 };

typedef struct Expr Expr;
typedef struct Stage Stage;
typedef struct Producer Producer;
typedef LIST(Expr *) Exprs;
typedef LIST(Stage *) Stages;

/* The indices from `start` + `base` on, where `base` depends on which tile is running. */
typedef struct TileRange {
    const AffineExpr *base; /* NULL for 0 */
    int64_t start, size;    /* a size of DYNAMIC means all of a dynamic extent */
} TileRange;

/* A ranked tensor that the graph reads or makes. */
typedef struct Array {
    Value *value;
    const AffineExpr *sizes[MAX_RANK]; /* in the order that it lies in memory, as its loads are */
    size_t moved_dim;   /* which of its type's dimensions lies last, counted from 1; or 0 */
    Producer *producer; /* NULL if it comes from outside the graph */
    Stage *stage;       /* that stores it, if one does */
    Exprs loads;        /* see is_live */
    Op *first_user;     /* the first op outside the graph that needs it; or NULL */
    bool is_updated;    /* by an op outside the graph */
    Op *next_update;    /* the nearest one after the op in hand */

    /* What one tile of the group in hand needs of it, if `visit` is the graph's. */
    size_t visit;
    TileRange box[MAX_RANK];

    /* Once built: the tensor that holds it, from index `origin` on, and that tensor's sizes. */
    Value *built;
    const AffineExpr *origin[MAX_RANK], *held[MAX_RANK];
    struct Array *previous; /* in a running softmax: what it was after the last block */
} Array;

typedef LIST(Array *) Arrays;

/* An op whose elements the graph can compute one by one: a structured op, or a rearrangement. */
struct Producer {
    Op *op;
    Structured nest;     /* if `view` is NULL */
    Rearrangement *view; /* whose symbols have become the graph's */
    const AffineExpr *extents[MAX_STAGE_LOOPS];
    bool is_view;         /* it only moves, repeats or widens elements */
    bool is_speculatable; /* it may be computed where its result is not wanted */
    size_t size;          /* the ops in its body */
    int64_t cost;         /* of those, for one vector */
    /* These three count in the producers that only it uses, since they will join it. */
    int64_t total_cost;
    int64_t streams; /* the inputs that are as large as its result */
    bool follows_reduction;
    Op *deadline; /* the first op that updates what it reads; or NULL */
};

/* When a stage needs a value: before, within or after its reduction loops. */
typedef enum Moment { AT_START, AT_STEP, AT_FINISH } Moment;

/* Where in a stage an element is wanted. It is read only where no result of `guard` is negative. */
typedef struct Demand {
    Stage *stage;
    Moment moment;
    AffineMap guard;
} Demand;

typedef enum ExprKind {
    EXPR_OUTER, /* `value`, from outside the stage */
    EXPR_INDEX, /* the one result of `index` */
    EXPR_LOAD,  /* from `array`, at `index` */
    EXPR_OP, /* `code`; like `value` if set, with what that op's regions capture as operands too */
    EXPR_CHOICE,  /* the first operand where no result of `index` is negative, else the second */
    EXPR_PARTIAL, /* a reduction's value so far */
    EXPR_TOTAL,   /* its value in the end; the operands are the partial, the first and the next */
} ExprKind;

struct Expr {
    ExprKind kind;
    Demand demand;
    Exprs operands;
    OpCode code;
    Value *value;
    Array *array;
    AffineMap index;
    Expr *replacement; /* of a load whose element the stage now computes itself */
    Value *built;
};

static inline bool is_live(const Expr *expr) {
    return expr->kind == EXPR_LOAD && !expr->replacement;
}
static inline Expr *resolved(Expr *expr) {
    while (expr->replacement)
        expr = expr->replacement;
    return expr;
}

typedef struct Store {
    Array *array;
    AffineMap index; /* each result is a parallel loop, or 0 */
    Expr *element;
} Store;

/* Stages that can take one axis a block at a time: a maximum, powers, and sums of those. */
typedef struct Softmax {
    Stage *maximum, *powers;
    const Expr *shift; /* the powers' load of the maximum */
    Exprs summed;      /* each sum's load of the powers */
    const AffineExpr *size;
} Softmax;

struct Stage {
    Op *op;                            /* where it goes; NULL once it has joined another */
    Op *deadline;                      /* as a producer's */
    size_t loop_count, parallel_count; /* the reductions come last */
    const AffineExpr *sizes[MAX_STAGE_LOOPS];
    int64_t extents[MAX_STAGE_LOOPS]; /* the same, or DYNAMIC */
    LIST(Store) stores;
    Exprs exprs;
    LIST(const Producer *) producers;
    size_t size, load_count;
    int64_t costs[AT_FINISH + 1];
    bool may_trap;
    bool is_changed;        /* it reads an array whose dimensions have moved */
    const char *boundary;   /* why its results are stored */
    const Softmax *softmax; /* that it is part of, or NULL */

    struct Group *group; /* NULL unless it runs tile by tile with others */
    TileRange box[MAX_STAGE_LOOPS];
};

#define FOR_EACH_LOAD(load, list)                                                                  \
    for (size_t load##_at = 0; load##_at < (list).count; load##_at++)                              \
        for (Expr *load = (list).items[load##_at]; load && is_live(load); load = NULL)
#define FOR_EACH_STORE(store, stage)                                                               \
    for (Store *store = (stage)->stores.items;                                                     \
         store < (stage)->stores.items + (stage)->stores.count; store++)

/* Stages that run tile by tile. The first is the last to run, and the tiles cut its parallel loops.
 * Each other stage computes what those after it need for the tile. If the group holds a softmax,
 * that axis comes after those loops, and each tile runs through its blocks in order. */
typedef struct Group {
    Stages stages;
    const Softmax *softmax;
    int64_t tile[MAX_STAGE_LOOPS + 1];   /* by axis; DYNAMIC for all of a dynamic extent */
    int64_t counts[MAX_STAGE_LOOPS + 1]; /* of tiles; may be DYNAMIC */
} Group;

static inline size_t block_axis(const Group *group) {
    return group->stages.items[0]->parallel_count;
}
static inline size_t axis_count(const Group *group) { return block_axis(group) + !!group->softmax; }
static inline bool has_blocks(const Group *group) {
    return group->softmax && group->counts[block_axis(group)] != 1;
}
static inline const AffineExpr *axis_size(const Group *group, size_t axis) {
    return axis == block_axis(group) ? group->softmax->size : group->stages.items[0]->sizes[axis];
}

/* For ops that follow each other in a block, none of which changes memory or calls out. */
typedef struct Graph {
    Context *context;
    const PassOptions *options;
    Block *block;
    Op *before, *after; /* the ops around the run; NULL at either end of the block */
    Op *sunk; /* an op before the loop around the block, which the run may compute again; or NULL */
    Map arrays, producers;
    Map symbols;              /* by index value */
    ParameterList parameters; /* by symbol */
    HashSet loads;
    Stages stages; /* in the order of their ops */
    size_t visit;
} Graph;

static inline Op *first_in_run(const Graph *graph) {
    return graph->before ? graph->before->next : graph->block->first;
}
static inline Op *last_in_run(const Graph *graph) {
    return graph->after ? graph->after->previous : graph->block->last;
}
/* NULL stands for a place after all ops. */
static inline bool comes_before(const Op *a, const Op *b) { return a && (!b || is_before(a, b)); }
static inline Op *earlier_of(Op *a, Op *b) { return comes_before(b, a) ? b : a; }
static inline size_t array_rank(const Array *array) { return rank_of(type_of(array->value)); }
static inline int64_t static_size(const AffineExpr *size) {
    return size->kind == AFFINE_CONSTANT ? size->value : DYNAMIC;
}
static inline bool has_reductions(const Stage *stage) {
    return stage->loop_count > stage->parallel_count;
}
/* Whether it only rearranges stored tensors, and so is best left as the op it is. */
static inline bool is_verbatim(const Stage *stage) {
    return stage->producers.count == 1 && stage->producers.items[0]->view && !stage->group &&
           !stage->is_changed;
}

/* arrays.c */

Array *array_of(Graph *graph, Value *tensor);
/* NULL for an op outside the graph, and for NULL. */
Producer *producer_of(const Graph *graph, const Op *op);
/* An index from outside all stages. */
const AffineExpr *outer_index(Graph *graph, Value *index);
/* Notes that `user`, which is outside the graph, needs the array whole. */
void need_array(const Graph *graph, Array *array, const Op *user);
/* Whether anything but `except`, a stage or a group, needs it before `op`; or at all, for NULL. */
bool is_needed_before(const Array *array, const Op *op, const void *except);

/* producers.c: finds and measures the producers of a run, and says whether it has any. */
bool find_producers(Graph *graph);
/* Where the program means a structured op's result to end up; NULL if it does not say. */
Value *chosen_destination(const Graph *graph, const Value *result);

/* elements.c */

/* An index or a guard over other loops. */
AffineMap in_stage(const Stage *stage, AffineMap map, AffineMap point);
/* The point of some loops at which the index `written` is that of the load. The loops that it does
 * not use are at `others`. */
AffineMap point_writing(AffineMap written, const Expr *load, size_t loop_count,
                        const AffineExpr *others);
/* Puts expressions in a stage, with their loops at `point`. */
void move_exprs(Exprs exprs, Stage *stage, AffineMap point);
Expr *add_load(Graph *graph, Demand demand, Array *array, AffineMap index);
/* `rhs` is NULL for an op with one operand. */
Expr *add_arithmetic(Demand demand, OpCode code, Expr *lhs, Expr *rhs);
Expr *add_choice(Demand demand, AffineMap guard, Expr *first, Expr *second);
/* Has the stage compute the producer's results at a point of its loops. */
Exprs add_elements(Graph *graph, Demand demand, const Producer *producer, AffineMap point);

/* inline.c: decides which producers are stored, and makes a stage of each. */
void make_stages(Graph *graph);
/* Whether the index would not be linear even if the stage's loops were split. */
bool is_irregular(const Stage *stage, AffineMap index);

/* layouts.c */
void choose_layouts(Graph *graph);

/* softmax.c */
void find_softmaxes(Graph *graph);
/* Makes its reductions go on from the `previous` of their results. */
void make_running(Graph *graph, const Softmax *softmax);

/* merge.c: joins stages that visit the same points. */
void merge_stages(Graph *graph);

/* boxes.c: works out what one tile needs of each stage and array, and lists those arrays. False if
 * the tiles would not store each element of a result just once. */
bool infer_boxes(Graph *graph, const Group *group, Arrays *arrays);
/* Whether a stage of a group, whose boxes have been inferred, runs once for each block. */
bool runs_by_block(const Stage *stage);
/* Whether only the stages of the group that stores it need the array. */
bool is_private(const Array *array);

/* groups.c: finds the groups and their tiles. */
void group_stages(Graph *graph);

/* build.c: replaces the producers by the stages. */
void build_graph(Graph *graph);

/* report.c: a stage's part of the plan, in words. */
const char *describe_stage(const Graph *graph, const Stage *stage);
