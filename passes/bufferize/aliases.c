#include "passes/bufferize/aliases.h"

#include "dialects/bufferization/bufferization.h"

/* Limits on one question, past which the answer is a copy. They keep the analysis linear. */
enum { CONFLICT_BUDGET = 512, MAX_INSERTION_CHAIN = 32 };

Tensor *tensor_of(Aliases *aliases, Value *value) {
    Tensor *tensor = MAP_ENTRY(&aliases->tensors, value, Tensor);
    tensor->value = value;
    return tensor;
}

bool reads_contents(Program *program, const Use *use) {
    const Function *callee = function_called_by(program, use->user);
    if (callee)
        return callee_reads(callee, use_index(use));
    TensorAccess access = access_of(use);
    return access == ACCESS_READ || access == ACCESS_UPDATE;
}

static void note_use(Aliases *aliases, const Use *use) {
    Tensor *tensor = tensor_of(aliases, used_value(use));
    if (reads_contents(aliases->program, use)) {
        PUSH(aliases->arena, &tensor->reads, (Read){aliases->now, use});
        tensor->last_read = aliases->now;
    }
    /* Across blocks any use counts, so that a cycle never overwrites what it got from outside. */
    const Block *home = block_of(tensor->value);
    if (!has_many_blocks(home->parent))
        return;
    const Op *top = use->user;
    while (top->block->parent != home->parent)
        top = parent_of(top);
    if (access_of(use) != ACCESS_SHAPE)
        extend_range(&aliases->edges, &tensor->range, home, top->block);
}

static void set_span(Aliases *aliases, const void *key, Time start) {
    *MAP_ENTRY(&aliases->spans, key, TimeSpan) = (TimeSpan){start, aliases->now};
}

static void survey_regions(Aliases *aliases, const Op *parent);

static void survey_block(Aliases *aliases, const Block *block) {
    Time block_start = ++aliases->now;
    FOR_EACH_OP (op, block) {
        Time start = ++aliases->now;
        bool has_tensors = false;
        for (size_t i = 0; i < op->operands.count; i++)
            if (is_tensor(type_of(op->operands.items[i]))) {
                note_use(aliases, &op->uses[i]);
                has_tensors = true;
            }
        if (!has_trait(op, OP_ISOLATED))
            survey_regions(aliases, op);
        if (has_tensors || op->region_count)
            set_span(aliases, op, start);
    }
    set_span(aliases, block, block_start);
}

static void survey_regions(Aliases *aliases, const Op *parent) {
    for (size_t r = 0; r < parent->region_count; r++) {
        BlockList blocks = blocks_in_order(&parent->regions[r]);
        for (size_t i = 0; i < blocks.count; i++)
            survey_block(aliases, blocks.items[i]);
    }
}

void survey(Aliases *aliases, const Op *function) {
    survey_regions(aliases, function);
    set_span(aliases, function, 0);
    aliases->now = 0;
}

TimeSpan span_of(const Aliases *aliases, const void *op_or_block) {
    return *(const TimeSpan *)map_get(&aliases->spans, op_or_block);
}

Storage *new_storage(Aliases *aliases, const char *read_only) {
    Storage *storage = NEW(aliases->arena, Storage);
    storage->born = aliases->now;
    storage->read_only = read_only;
    return storage;
}

const Window *new_window(Aliases *aliases, Value *value, const Window *parent) {
    Window *window = NEW(aliases->arena, Window);
    *window = (Window){.parent = parent, .value = value, .born = aliases->now};
    return window;
}

const Window *slice_window(Aliases *aliases, const Op *op, const Window *parent) {
    Window *window = NEW(aliases->arena, Window);
    Slice *slice = NEW(aliases->arena, Slice);
    *slice = slice_of(op);
    Value *value = view_kind(op) == VIEW_SLICE ? result_of(op) : NULL;
    *window = (Window){parent, slice, dropped_dims(op), value, aliases->now};
    return window;
}

bool same_window(const Window *a, const Window *b) {
    for (size_t depth = 0; a != b; a = a->parent, b = b->parent, depth++)
        if (depth == MAX_WINDOW_DEPTH || !a->slice || !b->slice || a->dropped != b->dropped ||
            !slices_equal(a->slice, b->slice))
            return false;
    return true;
}

/* Finds the slice of `outer` that `inner` lies within, if there is one. */
static const Slice *enclosing_slice(const Window *inner, const Window *outer) {
    for (size_t depth = 0; inner->parent && depth < MAX_WINDOW_DEPTH; depth++) {
        if (same_window(inner->parent, outer))
            return inner->slice;
        inner = inner->parent;
    }
    return NULL;
}

static bool are_disjoint(const Window *a, const Window *b) {
    for (size_t depth = 0; a->parent && depth < MAX_WINDOW_DEPTH; a = a->parent, depth++) {
        const Slice *other = a->slice ? enclosing_slice(b, a->parent) : NULL;
        if (other && slices_disjoint(a->slice, other))
            return true;
    }
    return false;
}

static bool has_storage(const Storages *set, const Storage *storage) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == storage)
            return true;
    return false;
}

static void escape(Storage *storage) {
    storage->is_escaped = true;
    if (!storage->read_only)
        storage->read_only = "it may have aliases that cannot be followed";
}

void let_escape(const Storages *set) {
    for (size_t i = 0; i < set->count; i++)
        escape(set->items[i]);
}

/* A set that has overflowed keeps some of its members, which have escaped like the rest. */
void add_storage(Storages *set, Storage *storage) {
    if (has_storage(set, storage))
        return;
    if (set->count < MAX_STORAGES) {
        set->items[set->count++] = storage;
        return;
    }
    let_escape(set);
    escape(storage);
}

void add_storages(Storages *set, const Storages *more) {
    for (size_t i = 0; i < more->count; i++)
        add_storage(set, more->items[i]);
}

Tensor *hold(Aliases *aliases, Value *value, const Window *window, const Storages *storages) {
    Tensor *tensor = tensor_of(aliases, value);
    tensor->window = window;
    tensor->storages = *storages;
    for (size_t i = 0; i < tensor->range.entered.count; i++) {
        BlockList earlier = predecessors_of(&aliases->edges, tensor->range.entered.items[i]);
        for (size_t p = 0; p < earlier.count; p++) {
            Time end = span_of(aliases, earlier.items[p]).end;
            tensor->last_read = end > tensor->last_read ? end : tensor->last_read;
        }
    }
    for (size_t i = 0; i < storages->count; i++) {
        Storage *storage = storages->items[i];
        PUSH(aliases->arena, &storage->holders, tensor);
        if (tensor->last_read > storage->last_read)
            storage->last_read = tensor->last_read;
    }
    return tensor;
}

Tensor *hold_new(Aliases *aliases, Value *value, const char *read_only) {
    Storages own = {{new_storage(aliases, read_only)}, 1};
    return hold(aliases, value, new_window(aliases, value, NULL), &own);
}

bool may_share_elements(const Tensor *tensor, const Storages *storages, const Window *window) {
    for (size_t i = 0; i < storages->count; i++)
        if (has_storage(&tensor->storages, storages->items[i]))
            return !are_disjoint(tensor->window, window);
    return false;
}

typedef struct Question {
    Aliases *aliases;
    const Use *write;
    const Window *window;
    size_t steps;
    Conflict answer;
} Question;

static bool is_insertion_dest(const Use *use) {
    return inserts_slice(use->user) && is_updated(use);
}

/* Whether `use` starts a series of insertions that replaces `slice` before anything reads it. */
static bool is_replaced_first(Aliases *aliases, const Use *use, const Slice *slice) {
    for (size_t steps = 0; is_insertion_dest(use) && steps < MAX_INSERTION_CHAIN; steps++) {
        Slice inserted = slice_of(use->user);
        if (slices_equal(&inserted, slice))
            return true;
        const Tensor *next = tensor_of(aliases, result_of(use->user));
        if (next->reads.count != 1)
            break;
        use = next->reads.items[0].use;
    }
    return false;
}

static bool sees_write(Question *question, const Tensor *holder, const Use *read) {
    const Use *write = question->write;
    if (read == write || used_value(read) != holder->value)
        return false;
    if (read->user == write->user) {
        /* The source of an insertion is set aside first, if it must be. */
        if (inserts_slice(write->user) ||
            op_is(write->user, BUFFERIZATION_MATERIALIZE_IN_DESTINATION))
            return false;
        return !same_window(holder->window, question->window) || !runs_in_lockstep(read, write);
    }
    const Slice *written = enclosing_slice(question->window, holder->window);
    if (written && view_kind(read->user) == VIEW_SLICE) {
        Slice taken = slice_of(read->user);
        return !slices_disjoint(&taken, written);
    }
    bool is_lent = written && is_replaced_first(question->aliases, read, written);
    question->answer.is_lent |= is_lent;
    return !is_lent;
}

static size_t first_read_from(const Tensor *tensor, Time time) {
    size_t low = 0, high = tensor->reads.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tensor->reads.items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A read to blame for a holder that is live out of a block. */
static const Use *read_elsewhere(const Tensor *holder, Time end) {
    size_t next = first_read_from(holder, end + 1);
    return holder->reads.count ? holder->reads.items[next < holder->reads.count ? next : 0].use
                               : NULL;
}

static void stop(Question *question, Obstacle obstacle, const Use *read) {
    question->answer = (Conflict){.obstacle = obstacle, .read = read};
}

/* Follows the walk outwards from the write, past the branches that exclude it. */
static void look_for_reads(Question *question, const Tensor *holder) {
    Time from = question->aliases->now;
    for (const OpenBlock *frame = question->aliases->frame; frame && from <= holder->last_read;
         from = frame->resume + 1, frame = frame->outer) {
        for (size_t i = first_read_from(holder, from);
             i < holder->reads.count && holder->reads.items[i].time <= frame->end; i++) {
            const Use *read = holder->reads.items[i].use;
            if (++question->steps > CONFLICT_BUDGET || sees_write(question, holder, read)) {
                stop(question, OBSTACLE_READ, read);
                return;
            }
        }
        if (is_live_out_of(&holder->range, frame->block)) {
            const Use *read = read_elsewhere(holder, frame->end);
            stop(question, read ? OBSTACLE_READ : OBSTACLE_DOUBT, read);
            return;
        }
    }
}

/* Forgets the holders whose last read is past. */
static void ask_holders(Question *question, Storage *storage) {
    for (size_t i = storage->holders.count; i-- > 0 && !question->answer.obstacle;) {
        const Tensor *holder = storage->holders.items[i];
        if (holder->last_read < question->aliases->now)
            storage->holders.items[i] = storage->holders.items[--storage->holders.count];
        else if (++question->steps > CONFLICT_BUDGET)
            stop(question, OBSTACLE_DOUBT, NULL);
        else if (!are_disjoint(holder->window, question->window))
            look_for_reads(question, holder);
    }
}

Conflict find_conflict(Aliases *aliases, Storage *storage, const Use *write, const Window *window,
                       bool reads) {
    if (storage->read_only)
        return (Conflict){.obstacle = OBSTACLE_READ_ONLY, .read_only = storage->read_only};
    if (storage->born < aliases->frame->barrier)
        return (Conflict){.obstacle = OBSTACLE_LOOP};
    /* A use that reads nothing did not keep its tensor from being given away. */
    if (!reads && (storage->is_moved || storage->overwriter == write->user))
        return (Conflict){.obstacle = OBSTACLE_DOUBT};
    Question question = {.aliases = aliases, .write = write, .window = window};
    ask_holders(&question, storage);
    return question.answer;
}
