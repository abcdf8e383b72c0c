/* Turns indices and layouts into one stride for each loop. A division is taken out by splitting its
 * loop where that can be done, and whatever else is not linear is computed by nodes. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/core/ir/effects.h"
#include "dialects/memref/memref.h"
#include "passes/schedule/lifter.h"

typedef struct BufferLayout {
    Mixed sizes[MAX_RANK], strides[MAX_RANK], offset;
    DimSet known_sizes;
    bool has_strides;
} BufferLayout;

static Mixed size_of(Lifter *lifter, Value *buffer, size_t dim) {
    BufferLayout *layout = MAP_ENTRY(&lifter->layouts, buffer, BufferLayout);
    if (!has_dim(layout->known_sizes, dim))
        layout->sizes[dim] = mixed_size(&lifter->b, buffer, dim);
    layout->known_sizes |= 1U << dim;
    return layout->sizes[dim];
}

static void assume_unit(Lifter *lifter, Mixed *stride) {
    if (is_static(*stride))
        return;
    Value *is_unit = arith_cmpi(&lifter->b, CMPI_EQ, stride->value, arith_index(&lifter->b, 1));
    lifter->kernel->assumption = all_of(&lifter->b, lifter->kernel->assumption, is_unit);
    *stride = mixed_int(1);
}

/* As plain arithmetic where it is a slice, so that ahead.c can see which loops it depends on. */
static Mixed offset_of(Builder *b, Value *buffer) {
    Strides own, whole;
    strides_of(type_of(buffer), &own);
    const Op *view = buffer->op;
    ViewKind kind = view_kind(view);
    bool is_slice = kind == VIEW_SLICE;
    if (own.offset != DYNAMIC)
        return mixed_int(own.offset);
    if ((!is_slice && kind != VIEW_EXPAND && kind != VIEW_COLLAPSE) ||
        !strides_of(type_of(view->operands.items[0]), &whole) ||
        count_dynamic((Ints){whole.items, rank_of(type_of(view->operands.items[0]))}))
        return memref_metadata(b, buffer).layout.offsets.items[0];
    Mixed offset = offset_of(b, view->operands.items[0]);
    MixedList starts = is_slice ? slice_of(view).offsets : (MixedList){0};
    for (size_t d = 0; d < starts.count; d++)
        offset = mixed_advance(b, offset, starts.items[d], mixed_int(whole.items[d]));
    return offset;
}

static const BufferLayout *layout_of(Lifter *lifter, Value *buffer) {
    BufferLayout *layout = MAP_ENTRY(&lifter->layouts, buffer, BufferLayout);
    size_t rank = rank_of(type_of(buffer));
    if (layout->has_strides)
        return layout;
    layout->has_strides = true;
    if (type_of(buffer)->layout) {
        Slice stated = memref_metadata(&lifter->b, buffer).layout;
        layout->offset = is_static(stated.offsets.items[0]) ||
                                 memory_kind(underlying_buffer(buffer)) != MEMORY_GLOBAL
                             ? stated.offsets.items[0]
                             : offset_of(&lifter->b, buffer);
        memcpy(layout->strides, stated.strides.items, sizeof layout->strides);
        if (rank && !lifter->kernel->is_fallback && size_of_dim(type_of(buffer), rank - 1) != 1)
            assume_unit(lifter, &layout->strides[rank - 1]);
        return layout;
    }
    for (size_t dim = rank; dim-- > 0;)
        layout->strides[dim] = dim + 1 == rank ? mixed_int(1)
                                               : mixed_mul(&lifter->b, layout->strides[dim + 1],
                                                           size_of(lifter, buffer, dim + 1));
    return layout;
}

/* Loops. */

static void set_extent(Lifter *lifter, size_t loop, Mixed extent) {
    const Op *product = extent.value ? defined_by(extent.value, ARITH_MULI) : NULL;
    lifter->kernel->extents[loop] = extent;
    lifter->extents[loop] = extent.constant;
    lifter->divisors[loop] = is_static(extent) ? extent.constant : 1;
    if (product)
        constant_i64(operand(product, BINARY_RHS), &lifter->divisors[loop]);
}

void add_loop(Lifter *lifter, Mixed extent, bool is_reduction) {
    size_t loop = lifter->kernel->loop_count++;
    set_extent(lifter, loop, extent);
    lifter->kernel->reductions |= is_reduction ? only_loop(loop) : 0;
    lifter->point[lifter->point_count++] = affine_dim(lifter->b.context, loop);
}

/* The checks have made sure that all the sizes that a loop spans are equal, so one of them stands
 * for the rest from here on. */
void add_op_loop(Lifter *lifter, size_t loop) {
    const Structured *nest = &lifter->nest;
    LoopSource source = loop_source(nest, loop);
    Mixed extent = size_of(lifter, source.array, source.dim);
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        BufferLayout *layout = MAP_ENTRY(&lifter->layouts, nest_operand(nest, i), BufferLayout);
        for (size_t dim = 0; dim < nest->maps[i].count; dim++) {
            if (nest->maps[i].results[dim] != affine_dim(lifter->b.context, loop))
                continue;
            layout->sizes[dim] = has_dim(layout->known_sizes, dim) ? layout->sizes[dim] : extent;
            layout->known_sizes |= 1U << dim;
        }
    }
    add_loop(lifter, extent, false);
}

void split_loop(Lifter *lifter) {
    Kernel *kernel = lifter->kernel;
    Context *context = kernel->context;
    size_t outer = lifter->split_loop;
    const AffineExpr *renamed[MAX_KERNEL_LOOPS];
    for (size_t loop = kernel->loop_count++; loop-- > 0;) {
        renamed[loop] = affine_dim(context, loop + (loop >= outer));
        if (loop > outer)
            set_extent(lifter, loop + 1, kernel->extents[loop]);
    }
    renamed[outer] =
        affine_add(affine_scale(affine_dim(context, outer), lifter->split_size), renamed[outer]);
    for (size_t i = 0; i < lifter->point_count; i++)
        lifter->point[i] = affine_replace(lifter->point[i], renamed, NULL);
    int64_t divisor = lifter->divisors[outer] / lifter->split_size;
    set_extent(lifter, outer + 1, mixed_int(lifter->split_size));
    set_extent(lifter, outer,
               mixed_div(&lifter->b, kernel->extents[outer], kernel->extents[outer + 1]));
    lifter->divisors[outer] = divisor;
    LoopSet before = only_loop(outer + 1) - 1;
    kernel->reductions = (kernel->reductions & before) | (kernel->reductions & ~(before >> 1)) << 1;
    lifter->split_size = 0;
}

/* Expressions. */

void set_node(Lifter *lifter, const Value *value, size_t number) {
    map_put(&lifter->nodes, value, COPY_ARRAY(lifter->nodes.arena, size_t, &number, 1));
}

static size_t index_node(Lifter *lifter, Access *sum) {
    return add_node(lifter->kernel,
                    (Node){NODE_INDEX, index_type(lifter->b.context), .access = sum});
}

static size_t index_op(Lifter *lifter, OpCode code, size_t lhs, size_t rhs) {
    return add_op(lifter->kernel, code, index_type(lifter->b.context), lhs, rhs);
}

static size_t invariant_node(Lifter *lifter, Mixed index) {
    return add_outer(lifter->kernel, mixed_value(&lifter->b, index));
}

static void add_expr(Lifter *lifter, Address *sum, const AffineExpr *expr, Mixed factor);

static Address *address_of(Lifter *lifter, const AffineExpr *expr) {
    Address *sum = NEW(lifter->b.context->scratch, Address);
    sum->further = NO_NODE;
    add_expr(lifter, sum, expr, mixed_int(1));
    return sum;
}

static bool is_invariant(const Address *sum) {
    return sum->further == NO_NODE && !loops_of(&sum->access);
}

static size_t node_of_sum(Lifter *lifter, Address *sum) {
    if (sum->further == NO_NODE)
        return index_node(lifter, &sum->access);
    if (!loops_of(&sum->access) && mixed_is(sum->access.offset, 0))
        return sum->further;
    return index_op(lifter, ARITH_ADDI, index_node(lifter, &sum->access), sum->further);
}

static void add_further(Lifter *lifter, Address *sum, size_t term, Mixed factor) {
    if (!mixed_is(factor, 1))
        term = index_op(lifter, ARITH_MULI, term, invariant_node(lifter, factor));
    sum->further =
        sum->further == NO_NODE ? term : index_op(lifter, ARITH_ADDI, sum->further, term);
}

static void add_product(Lifter *lifter, Address *sum, const AffineExpr *product, Mixed factor) {
    const AffineExpr *sides[] = {product->rhs, product->lhs};
    Address *parts[2];
    for (size_t i = 0; i < 2; i++) {
        if (is_invariant(parts[i] = address_of(lifter, sides[i]))) {
            add_expr(lifter, sum, sides[1 - i],
                     mixed_mul(&lifter->b, factor, parts[i]->access.offset));
            return;
        }
    }
    size_t lhs = node_of_sum(lifter, parts[1]);
    add_further(lifter, sum, index_op(lifter, ARITH_MULI, lhs, node_of_sum(lifter, parts[0])),
                factor);
}

/* Its divisor is a positive constant, as raise_index_op and has_plain_divisions see to. */
static void add_division(Lifter *lifter, Address *sum, const AffineExpr *division, Mixed factor) {
    int64_t divisor = division->rhs->value, size;
    if (!lifter->split_size &&
        affine_find_split(division, lifter->extents, lifter->divisors, &lifter->split_loop, &size))
        lifter->split_size = size;
    bool is_shift = !(divisor & (divisor - 1)) && division->kind != AFFINE_CEILDIV;
    OpCode code = is_shift                                                  ? ARITH_SHRSI
                  : division->kind == AFFINE_CEILDIV                        ? ARITH_CEILDIVSI
                  : affine_range(division->lhs, lifter->extents).least >= 0 ? ARITH_DIVUI
                                                                            : ARITH_FLOORDIVSI;
    size_t dividend = node_of_sum(lifter, address_of(lifter, division->lhs));
    size_t by = invariant_node(lifter, mixed_int(is_shift ? __builtin_ctzll(divisor) : divisor));
    size_t quotient = index_op(lifter, code, dividend, by);
    if (division->kind == AFFINE_MOD) {
        add_further(lifter, sum, dividend, factor);
        factor = mixed_mul(&lifter->b, factor, mixed_int(-divisor));
    }
    add_further(lifter, sum, quotient, factor);
}

static void add_expr(Lifter *lifter, Address *sum, const AffineExpr *expr, Mixed factor) {
    Builder *b = &lifter->b;
    Value *symbol = expr->kind == AFFINE_SYMBOL ? lifter->symbols.items[expr->value] : NULL;
    if (expr->kind == AFFINE_ADD) {
        add_expr(lifter, sum, expr->lhs, factor);
        add_expr(lifter, sum, expr->rhs, factor);
    } else if (expr->kind == AFFINE_MUL) {
        add_product(lifter, sum, expr, factor);
    } else if (is_division(expr)) {
        add_division(lifter, sum, expr, factor);
    } else if (expr->kind == AFFINE_DIM) {
        sum->access.strides[expr->value] = mixed_add(b, sum->access.strides[expr->value], factor);
    } else if (symbol && is_defined_within(symbol, lifter->nest.op)) {
        add_further(lifter, sum, node_of(lifter, symbol), factor);
    } else {
        Mixed term = symbol ? mixed_of(symbol) : mixed_int(expr->value);
        sum->access.offset = mixed_advance(b, sum->access.offset, term, factor);
    }
}

/* An index that is not affine becomes a symbol. */
static const AffineExpr *expr_of(void *user, Value *index) {
    Lifter *lifter = user;
    const AffineExpr *expr = map_get(&lifter->exprs, index);
    int64_t number;
    if (!expr && constant_i64(index, &number) && number != DYNAMIC)
        return affine_constant(lifter->b.context, number);
    if (!expr) {
        map_put(&lifter->exprs, index,
                expr = affine_symbol(lifter->b.context, lifter->symbols.count));
        PUSH(lifter->exprs.arena, &lifter->symbols, index);
    }
    return expr;
}

size_t node_of(Lifter *lifter, Value *value) {
    const size_t *known = map_get(&lifter->nodes, value);
    if (known)
        return *known;
    size_t number = is_defined_within(value, lifter->nest.op)
                        ? node_of_sum(lifter, address_of(lifter, expr_of(lifter, value)))
                        : add_outer(lifter->kernel, value);
    set_node(lifter, value, number);
    return number;
}

static bool has_plain_divisions(const AffineExpr *expr) {
    if (is_division(expr) && (expr->rhs->kind != AFFINE_CONSTANT || expr->rhs->value <= 0))
        return false;
    return expr->kind == AFFINE_CONSTANT
               ? expr->value != DYNAMIC
               : !expr->lhs || (has_plain_divisions(expr->lhs) && has_plain_divisions(expr->rhs));
}

bool lift_index_op(Lifter *lifter, const Op *op) {
    const AffineExpr *expr =
        op_is(op, LINALG_INDEX)
            ? affine_simplify(lifter->point[op_int(op, "dim", 0)], lifter->extents)
            : raise_index_op(op, lifter->extents, expr_of, lifter);
    if (!expr || !has_plain_divisions(expr))
        return false;
    map_put(&lifter->exprs, result_of(op), expr);
    return true;
}

bool lift_sign_test(Lifter *lifter, const Op *op) {
    int64_t limit;
    if (!op_is(op, ARITH_CMPI) || !is_index(type_of(operand(op, BINARY_LHS))) ||
        !constant_i64(operand(op, BINARY_RHS), &limit) || cmpi_predicate(op) != CMPI_SGE || limit)
        return false;
    Address *sum = address_of(lifter, expr_of(lifter, operand(op, BINARY_LHS)));
    if (sum->further != NO_NODE)
        return false;
    set_node(lifter, result_of(op),
             add_node(lifter->kernel,
                      (Node){NODE_INDEX, type_of(result_of(op)), .access = &sum->access}));
    return true;
}

/* Addresses. */

static bool is_addressable(const Type *type) {
    return is_memref(type) && !type->is_unranked && strides_of(type, &(Strides){0}) &&
           storage_size(type->element) && !is_vector(type->element);
}

/* The furthest buffer that counts its offset from the same place, in the same elements. */
static Value *base_of(Value *buffer) {
    while (buffer->op && buffer->index == 0 && has_trait(buffer->op, OP_VIEW) &&
           view_kind(buffer->op) != VIEW_BYTES && view_kind(buffer->op) != VIEW_RESHAPE &&
           is_addressable(type_of(buffer->op->operands.items[0])))
        buffer = buffer->op->operands.items[0];
    return buffer;
}

/* The static part is summed first, which joins the digits of an index that a reshape took apart. */
static bool lift_address(Lifter *lifter, Value *buffer, const AffineExpr *const *index,
                         Address *out) {
    if (!is_addressable(type_of(buffer)) || is_defined_within(buffer, lifter->nest.op))
        return false;
    const BufferLayout *layout = layout_of(lifter, buffer);
    const AffineExpr *flat = affine_constant(lifter->b.context, 0);
    *out = (Address){{.base = base_of(buffer), .offset = layout->offset}, NO_NODE};
    for (size_t dim = 0; dim < rank_of(type_of(buffer)); dim++) {
        if (!has_plain_divisions(index[dim]))
            return false;
        if (is_static(layout->strides[dim]))
            flat = affine_add(flat, affine_scale(index[dim], layout->strides[dim].constant));
        else
            add_expr(lifter, out, affine_simplify(index[dim], lifter->extents),
                     layout->strides[dim]);
    }
    add_expr(lifter, out, affine_simplify(flat, lifter->extents), mixed_int(1));
    return true;
}

bool lift_operand(Lifter *lifter, size_t operand, Address *out) {
    const AffineExpr *index[MAX_RANK];
    AffineMap map = lifter->nest.maps[operand];
    for (size_t dim = 0; dim < map.count; dim++)
        index[dim] = affine_replace(map.results[dim], lifter->point, NULL);
    return !map.symbol_count &&
           lift_address(lifter, nest_operand(&lifter->nest, operand), index, out);
}

bool lift_element(Lifter *lifter, Value *buffer, Values indices, Address *out) {
    const AffineExpr *index[MAX_RANK];
    for (size_t dim = 0; dim < indices.count; dim++)
        index[dim] = expr_of(lifter, indices.items[dim]);
    return lift_address(lifter, buffer, index, out);
}
