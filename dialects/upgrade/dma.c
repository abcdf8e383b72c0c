/* A CPU has no DMA engine to wait for. So memref.dma_start is read as a loop that copies at once,
 * whose accesses are checked as any others are, and memref.dma_wait as nothing. */
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/upgrade/forms.h"

enum { MOST_OPERANDS = 6 }; /* without the indices */

/* A list of operands, of which each memref has indices after it; then the memrefs' types. */
Status parse_dma(Parser *parser, UNUSED OpState *state) {
    const Type *index = index_type(parser_context(parser));
    Operand named[MOST_OPERANDS];
    OperandList indices[MOST_OPERANDS] = {0};
    bool has_indices[MOST_OPERANDS];
    size_t count = 0;
    do {
        TRY(parse_operand(parser, &named[count]));
        if ((has_indices[count] = next_is(parser, "[")))
            TRY(parse_operands(parser, SQUARES, &indices[count]));
    } while (++count < MOST_OPERANDS && consume(parser, ","));
    TRY(parse_attr_dict(parser));
    for (size_t i = 0; i < count; i++) {
        const Type *type = index;
        if (has_indices[i]) {
            TRY(expect(parser, i ? "," : ":"));
            TRY(parse_type(parser, &type));
        }
        TRY(add_operand(parser, 0, named[i], type));
        TRY(add_operands_of_type(parser, 0, indices[i], index));
    }
    return STATUS_OK;
}

/* Each takes from the front of `rest`, and is false unless that is of its kind. */
static bool take_indices(Values *rest, size_t count, Values *out) {
    for (size_t i = 0; i < count; i++)
        if (i == rest->count || !is_index(type_of(rest->items[i])))
            return false;
    *out = values_slice(*rest, 0, count);
    *rest = values_from(*rest, count);
    return true;
}

typedef struct DmaEnd {
    Value *memref;
    Values indices;
} DmaEnd;

static bool take_end(Values *rest, DmaEnd *out) {
    const Type *type = rest->count ? type_of(rest->items[0]) : NULL;
    if (!type || !is_memref(type) || type->is_unranked)
        return false;
    out->memref = rest->items[0];
    *rest = values_from(*rest, 1);
    return take_indices(rest, rank_of(type), &out->indices);
}

static Value *combine(Builder *b, OpCode code, Value *lhs, Value *rhs) {
    return result_of(BUILD(b, code, .operands = VALUES(lhs, rhs)));
}

/* The indices of the element that is `distance` further on in row-major order. */
static Values indices_after(Builder *b, DmaEnd end, Value *distance) {
    Value **at = NEW_ARRAY(b->context->scratch, Value *, end.indices.count);
    for (size_t d = end.indices.count; d-- > 0;) {
        at[d] = combine(b, ARITH_ADDI, end.indices.items[d], distance);
        if (d == 0)
            break;
        Value *size = combine(b, MEMREF_DIM, end.memref, arith_index(b, (int64_t)d));
        distance = combine(b, ARITH_DIVUI, at[d], size);
        at[d] = combine(b, ARITH_REMUI, at[d], size);
    }
    if (!end.indices.count)
        BUILD(b, CF_ASSERT,
              .operands = VALUES(result_of(
                  BUILD(b, ARITH_CMPI, .operands = VALUES(distance, arith_index(b, 0)),
                        .attributes = NAMED({"predicate", i64_attr(b->context, CMPI_EQ)})))),
              .attributes = NAMED(
                  {"msg", string_attr(b->context, text_of("the memref has only one element"))}));
    return (Values){at, end.indices.count};
}

static int64_t space_number(DmaEnd end) {
    const Attr *space = type_of(end.memref)->memory_space;
    return attr_is(space, ATTR_INTEGER) ? (int64_t)attr_int(space) : 0;
}

/* A stride and the length of a run apply to the slower memory, whose number is the lower. */
Status copy_at_once(Op *op, UNUSED const char *detail) {
    Values rest = op->operands, count, stride = {0};
    DmaEnd from, to, tag;
    if (!take_end(&rest, &from) || !take_end(&rest, &to) || !take_indices(&rest, 1, &count) ||
        !take_end(&rest, &tag) || (rest.count && !take_indices(&rest, 2, &stride)) || rest.count ||
        op->results.count || op->region_count)
        return op_error(op, "needs a source, a target, a count and a tag, with an index for each "
                            "dimension, and then either a stride and its length or neither");
    if (type_of(from.memref)->element != type_of(to.memref)->element)
        return op_error(op, "needs a source and a target of one element type");
    Builder b = builder_before(op);
    Value *zero = arith_index(&b, 0), *one = arith_index(&b, 1);
    Loop loop = scf_for_begin(&b, zero, count.items[0], one, NO_VALUES);
    Value *fast = loop.index, *slow = fast;
    if (stride.count) {
        Value *run = combine(&b, ARITH_DIVUI, fast, stride.items[1]);
        Value *start = combine(&b, ARITH_MULI, run, stride.items[0]);
        slow = combine(&b, ARITH_ADDI, start, combine(&b, ARITH_REMUI, fast, stride.items[1]));
    }
    bool writes_slow = space_number(to) < space_number(from);
    Values source = indices_after(&b, from, writes_slow ? fast : slow);
    Op *load =
        BUILD(&b, MEMREF_LOAD, .operands = values_join(b.context, VALUES(from.memref), source));
    memref_store(&b, result_of(load), to.memref, indices_after(&b, to, writes_slow ? slow : fast));
    scf_for_end(&b, loop, NO_VALUES);
    op_erase(op);
    return STATUS_OK;
}

Status erase_wait(Op *op, UNUSED const char *detail) {
    Values rest = op->operands, count;
    DmaEnd tag;
    if (!take_end(&rest, &tag) || !take_indices(&rest, 1, &count) || rest.count ||
        op->results.count || op->region_count)
        return op_error(op, "needs a tag, with an index for each dimension, and a count");
    op_erase(op);
    return STATUS_OK;
}
