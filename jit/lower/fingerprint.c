/* Writes down all that the code of a kernel depends on, which leaves out names and locations. */
#include "jit/lower/plan.h"
#include "passes/analysis/aliases.h"

typedef struct Fingerprinter {
    Arena *arena;
    IntList words;
    Map numbers; /* of values, blocks and alias classes, in the order in which they turn up */
} Fingerprinter;

static void add_word(Fingerprinter *print, int64_t word) {
    PUSH(print->arena, &print->words, word);
}

/* For what is uniqued. */
static void add_pointer(Fingerprinter *print, const void *pointer) {
    add_word(print, (int64_t)(intptr_t)pointer);
}

static void add_number(Fingerprinter *print, const void *thing) {
    const size_t *number = map_get(&print->numbers, thing);
    if (!number) {
        number = COPY_ARRAY(print->arena, size_t, &print->numbers.count, 1);
        map_put(&print->numbers, thing, number);
    }
    add_word(print, -1 - (int64_t)*number);
}

static void add_values(Fingerprinter *print, Values values) {
    add_word(print, (int64_t)values.count);
    for (size_t i = 0; i < values.count; i++) {
        const Attr *constant = constant_of(values.items[i]);
        add_pointer(print, type_of(values.items[i]));
        if (constant)
            add_pointer(print, constant);
        else
            add_number(print, values.items[i]);
    }
}

static void add_regions(Fingerprinter *print, const Op *op);

static void add_op(Fingerprinter *print, const Op *op) {
    add_pointer(print, op->info);
    add_values(print, op->operands);
    add_values(print, op->results);
    for (size_t i = 0; op->segments && i < op->info->parts[PART_OPERAND].count; i++)
        add_word(print, op->segments[i]);
    add_word(print, (int64_t)op->attributes.count);
    for (size_t i = 0; i < op->attributes.count; i++) {
        add_pointer(print, op->attributes.items[i].name);
        add_pointer(print, op->attributes.items[i].value);
    }
    add_word(print, op->successor_count);
    for (size_t i = 0; i < op->successor_count; i++)
        add_number(print, op->successors[i]);
    add_regions(print, op);
}

static void add_regions(Fingerprinter *print, const Op *op) {
    add_word(print, op->region_count);
    for (size_t r = 0; r < op->region_count; r++) {
        FOR_EACH_BLOCK (block, &op->regions[r]) {
            add_number(print, block);
            add_values(print, arguments_of(block));
            FOR_EACH_OP (inner, block)
                add_op(print, inner);
            add_word(print, 0);
        }
        add_word(print, 0);
    }
}

Ints kernel_fingerprint(const Op *op, Values captures) {
    Arena *arena = context_of(op)->scratch;
    Fingerprinter print = {.arena = arena, .numbers.arena = arena};
    Fingerprinter classes = print;
    add_values(&print, captures);
    for (size_t i = 0; i < captures.count; i++) {
        const Value *capture = captures.items[i];
        const void *class = is_memref(type_of(capture)) ? alias_class(capture) : NULL;
        if (class && class != context_of(op))
            add_number(&classes, class);
        else
            add_pointer(&classes, class);
        add_word(&print, classes.words.items[i]);
    }
    (op->code == RT_PARALLEL ? add_regions : add_op)(&print, op);
    return INTS_OF(print.words);
}
