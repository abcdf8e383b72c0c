/* Replaces an op that has no effects by an equal one that dominates it. An op with a body is a
 * whole computation, which is not merged across a call, since the program may be timing it. Of each
 * kind of op only the last is remembered: in nested single blocks, an earlier one that dominated
 * the next would have replaced it. */
#include "dialects/core/ir/dominance.h"
#include "dialects/core/ir/effects.h"
#include "passes/passes.h"

typedef struct Seen {
    const Op *scope; /* beyond which it cannot stand for another */
    Op *op;
    Ints body;
} Seen;

static bool has_flat_body(const Op *op) {
    const Block *body = op->region_count == 1 ? body_of(op, 0) : NULL;
    for (const Op *inner = body ? body->first : NULL; inner; inner = inner->next)
        if (inner->region_count)
            return false;
    return body && !body->next;
}

static bool can_merge(const Op *op) {
    return op->results.count && (!op->region_count || has_flat_body(op)) && !op->successor_count &&
           !(effects_of(op) & ~(unsigned)EFFECT_TRAP);
}

static void add_word(Context *context, IntList *words, const void *word) {
    PUSH(context->scratch, words, (int64_t)(intptr_t)word);
}

/* All that a body does. Its own values go by their position, and not by their address. */
static Ints describe_body(const Op *op) {
    Context *context = context_of(op);
    IntList words = {0};
    Map positions = {.arena = context->scratch};
    WALK (inner, op) {
        for (size_t i = 0; i < inner->operands.count; i++) {
            const Value *value = inner->operands.items[i];
            bool is_own = block_of(value) == inner->block;
            add_word(context, &words,
                     !is_own     ? value
                     : value->op ? map_get(&positions, value->op)
                                 : NULL);
            PUSH(context->scratch, &words, value->index);
        }
        add_word(context, &words, inner->info);
        for (size_t i = 0; i < inner->attributes.count; i++) {
            add_word(context, &words, inner->attributes.items[i].name);
            add_word(context, &words, inner->attributes.items[i].value);
        }
        for (size_t i = 0; i < inner->results.count; i++)
            add_word(context, &words, type_of(inner->results.items[i]));
        for (size_t i = 0; inner->segments && i < inner->info->parts[PART_OPERAND].count; i++)
            PUSH(context->scratch, &words, inner->segments[i]);
        map_put(&positions, inner, index_attr(context, (int64_t)positions.count));
    }
    return INTS_OF(words);
}

static bool commutes(const Op *op) {
    return has_trait(op, OP_COMMUTATIVE) && op->operands.count == 2;
}

static uint64_t hash_seen(Seen seen) {
    const Op *op = seen.op;
    uintptr_t words[] = {(uintptr_t)seen.scope, (uintptr_t)op->info,
                         (uintptr_t)type_of(result_of(op)), 0};
    if (commutes(op))
        words[3] = (uintptr_t)op->operands.items[0] + (uintptr_t)op->operands.items[1];
    uint64_t hash = hash_bytes(0, words, sizeof words);
    hash = hash_bytes(hash, seen.body.items, seen.body.count * sizeof(int64_t));
    hash = hash_bytes(hash, op->attributes.items, op->attributes.count * sizeof(NamedAttr));
    return hash_bytes(hash, op->operands.items,
                      commutes(op) ? 0 : op->operands.count * sizeof(Value *));
}

static bool same_operands(const Op *a, const Op *b) {
    size_t groups = a->segments ? a->info->parts[PART_OPERAND].count : 0;
    for (size_t g = 0; g < groups; g++)
        if (a->segments[g] != b->segments[g])
            return false;
    return values_equal(a->operands, b->operands) ||
           (commutes(b) &&
            values_equal(a->operands, VALUES(b->operands.items[1], b->operands.items[0])));
}

static bool same_attributes(NamedAttrs a, NamedAttrs b) {
    return a.count == b.count &&
           (!a.count || memcmp(a.items, b.items, a.count * sizeof(NamedAttr)) == 0);
}

static bool equivalent(const void *item, const void *key) {
    const Seen *x = item, *y = key;
    const Op *a = x->op, *b = y->op;
    return x->scope == y->scope && a->info == b->info && ints_equal(x->body, y->body) &&
           same_operands(a, b) && same_attributes(a->attributes, b->attributes) &&
           types_equal(types_of(a->results), types_of(b->results));
}

static Status merge_equal_ops(Pass *pass, Op *module) {
    HashSet table = {.arena = pass->scratch};
    Dominance dominance = {0};
    OpList ops = collect_ops(module, 0);
    const Op *last_call = module;
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (op->is_erased)
            continue;
        if (has_trait(op, OP_ISOLATED | OP_CALL))
            last_call = op;
        if (!can_merge(op))
            continue;
        const Op *scope = op->region_count                 ? last_call
                          : has_trait(op, OP_PARENT_BOUND) ? parent_of(op)
                                                           : ancestor_with(op, OP_ISOLATED);
        Seen key = {scope, op, describe_body(op)};
        uint64_t hash = hash_seen(key);
        Seen *seen = set_find(&table, hash, equivalent, &key);
        if (!seen)
            set_add(&table, hash, COPY_ARRAY(pass->scratch, Seen, &key, 1));
        else if (value_dominates(&dominance, result_of(seen->op), op))
            op_replace(op, seen->op->results);
        else
            seen->op = op;
    }
    return STATUS_OK;
}

const PassDef cse_pass = {"cse", "Merges equal ops that have no effects.",
                          .on_module = merge_equal_ops};
