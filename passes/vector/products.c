/* Outer products and contractions. Both run along the rows of the result: each step of the
 * reduction adds a row or a broadcast element of one factor, times the same of the other. */
#include "dialects/linalg/linalg.h"
#include "dialects/math/math.h"
#include "passes/vector/large.h"

/* A contraction with more multiplications of about a register's width than this becomes loops. */
enum { MAX_UNROLLED_PRODUCTS = 1024, REGISTER_LANES = 16 };

Value *multiply_into(Builder *b, CombiningKind kind, Value *lhs, Value *rhs, Value *acc) {
    const Type *type = type_of(lhs);
    if (!acc || kind != COMBINE_ADD || !is_float(element_of(type))) {
        Value *product = combine(b, COMBINE_MUL, lhs, rhs);
        return acc ? combine(b, kind, product, acc) : product;
    }
    if (!is_vector(type))
        return BUILD_VALUE(b, MATH_FMA, .operands = VALUES(lhs, rhs, acc),
                           .result_types = TYPES(type));
    if (!is_emulated_float(type->element))
        return vector_fma(b, lhs, rhs, acc);
    const Type *wide = with_element(type, float_type(b->context, FLOAT_F32));
    Value *parts[] = {lhs, rhs, acc};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = arith_cast(b, ARITH_EXTF, parts[i], wide);
    return arith_cast(b, ARITH_TRUNCF, vector_fma(b, parts[0], parts[1], parts[2]), type);
}

Value *lower_outerproduct(Splitter *s, const Op *op) {
    const Type *type = type_of(result_of(op));
    Pieces lhs =
        view_lanes(s, pieces_of(s, operand(op, VPRODUCT_LHS)), &(Strides){.items = {1, 0}}, type);
    Pieces rhs =
        view_lanes(s, pieces_of(s, operand(op, VPRODUCT_RHS)), &(Strides){.items = {0, 1}}, type);
    Value *acc = operand(op, VPRODUCT_ACC);
    Pieces result = new_pieces(s, type);
    for (size_t i = 0; i < result.count; i++)
        result.items[i] = multiply_into(s->b, combining_kind_of(op), lhs.items[i], rhs.items[i],
                                        acc ? pieces_of(s, acc).items[i] : NULL);
    return join(s, result);
}

/* An operand of a contraction. If it has the loop along the result's rows, that goes last. */
typedef struct Factor {
    Value *value;
    int64_t order[MAX_RANK];    /* of its dimensions */
    int64_t strides[MAX_LOOPS]; /* once they are in that order, by loop */
    bool has_rows;
    Pieces pieces; /* in that order and widened, where the contraction is unrolled */
} Factor;

typedef struct VectorContraction {
    CombiningKind kind;
    Ints sizes;
    IntList outer, reduced; /* the loops over the result's rows, and those of the reduction */
    const Type *row;
    OpCode cast; /* that widens the first two factors, or 0 */
    Factor factors[3];
} VectorContraction;

static Factor read_factor(const Op *op, size_t group) {
    AffineMap map = contraction_map(op, group), result = contraction_map(op, VPRODUCT_ACC);
    int64_t row_loop = result.count ? result.results[result.count - 1]->value : -1;
    Factor factor = {.value = operand(op, group),
                     .has_rows = row_loop >= 0 && has_dim(loops_used_by(map), (size_t)row_loop)};
    for (size_t i = 0, next = 0; i < map.count; i++)
        factor.order[map.results[i]->value == row_loop ? map.count - 1 : next++] = (int64_t)i;
    int64_t stride = 1;
    for (size_t i = map.count; i-- > 0;
         stride *= size_of_dim(type_of(factor.value), (size_t)factor.order[i]))
        factor.strides[map.results[factor.order[i]]->value] = stride;
    return factor;
}

static Value *widen(Builder *b, const VectorContraction *c, Value *value) {
    return arith_cast(b, c->cast, value, with_element(type_of(value), c->row->element));
}

static Pieces arrange_in_pieces(Splitter *s, const VectorContraction *c, const Factor *factor) {
    Pieces given = pieces_of(s, factor->value);
    if (!is_vector(given.type))
        return take_lanes(s, given, 0, c->row);
    Pieces wide = new_pieces(s, with_element(given.type, c->row->element));
    for (size_t i = 0; i < wide.count; i++)
        wide.items[i] = widen(s->b, c, given.items[i]);
    return transpose_pieces(s, wide, (Ints){factor->order, rank_of(wide.type)});
}

static Value *arrange_in_buffer(Splitter *s, const VectorContraction *c, const Factor *factor) {
    const Type *given = type_of(factor->value);
    const Type *type =
        with_element(reordered_type(given, (Ints){factor->order, rank_of(given)}), c->row->element);
    Strides from = lane_strides(given->shape), layout = {0}, dense = lane_strides(type->shape);
    bool is_in_order = true;
    for (size_t d = 0; d < rank_of(given); d++) {
        layout.items[d] = from.items[factor->order[d]];
        is_in_order &= factor->order[d] == (int64_t)d;
    }
    Value *source = buffer_holding(s, factor->value);
    if (is_in_order && type == given)
        return source;
    Value *buffer = stack_buffer(s->b, type);
    ShapeLoops nest = nest_begin(s->b, type->shape);
    store_lane(s->b, &nest, widen(s->b, c, load_lane(s->b, &nest, source, &layout)), buffer,
               &dense);
    nest_end(s->b, &nest);
    return buffer;
}

static int64_t point_count(const VectorContraction *c, IntList loops) {
    int64_t count = 1;
    for (size_t i = 0; i < loops.count; i++)
        count *= c->sizes.items[loops.items[i]];
    return count;
}

/* How far into the factor the `point`th iteration of `loops` lies. */
static int64_t lane_at(const VectorContraction *c, const Factor *factor, IntList loops,
                       int64_t point) {
    int64_t lane = 0;
    for (size_t i = loops.count; i-- > 0; point /= c->sizes.items[loops.items[i]])
        lane += point % c->sizes.items[loops.items[i]] * factor->strides[loops.items[i]];
    return lane;
}

static Pieces row_at(Splitter *s, const VectorContraction *c, const Factor *factor, int64_t lane) {
    return view_lanes(s, factor->pieces, &(Strides){.offset = lane, .items = {factor->has_rows}},
                      c->row);
}

static Pieces contract_unrolled(Splitter *s, const VectorContraction *c) {
    Pieces total = c->factors[VPRODUCT_ACC].pieces;
    total.items = COPY_ARRAY(s->arena, Value *, (const void *)total.items, total.count);
    for (int64_t step = 0; step < point_count(c, c->reduced); step++) {
        for (int64_t row = 0; row < point_count(c, c->outer); row++) {
            Pieces rows[2];
            for (size_t f = 0; f < COUNT_OF(rows); f++) {
                const Factor *factor = &c->factors[f];
                rows[f] = row_at(s, c, factor,
                                 lane_at(c, factor, c->outer, row) +
                                     lane_at(c, factor, c->reduced, step));
            }
            Value **sums = total.items + (size_t)row * rows[0].count;
            for (size_t i = 0; i < rows[0].count; i++)
                sums[i] = multiply_into(s->b, c->kind, rows[0].items[i], rows[1].items[i], sums[i]);
        }
    }
    return total;
}

/* lane_at, for an iteration that is known only at run time. */
static Value *build_lane_at(Builder *b, const VectorContraction *c, const Factor *factor,
                            IntList loops, Value *point) {
    Value *lane = arith_index(b, 0);
    for (size_t i = loops.count; i-- > 0;) {
        Value *size = arith_index(b, c->sizes.items[loops.items[i]]);
        Value *index = i ? arith_binary(b, ARITH_REMUI, point, size) : point;
        lane = arith_addi(b, lane,
                          arith_muli(b, index, arith_index(b, factor->strides[loops.items[i]])));
        point = arith_binary(b, ARITH_DIVUI, point, size);
    }
    return lane;
}

static Pieces load_row(Splitter *s, const VectorContraction *c, const Factor *factor, Value *buffer,
                       Value *lane) {
    if (factor->has_rows)
        return load_pieces(s, c->row, buffer, lane);
    return view_lanes(s, load_pieces(s, c->row->element, buffer, lane), &(Strides){0}, c->row);
}

/* A few rows are summed together, to hide the latency of each one's chain of additions. */
static size_t rows_at_once(const VectorContraction *c) {
    enum { CHAINS = 12 };
    int64_t rows = max_i64(CHAINS / ceil_div_i64(row_length(c->row), REGISTER_LANES), 1);
    while (point_count(c, c->outer) % rows != 0)
        rows--;
    return (size_t)rows;
}

static Value *contract_in_loops(Splitter *s, const VectorContraction *c) {
    Builder *b = s->b;
    Value *acc = c->factors[VPRODUCT_ACC].value, *buffers[3];
    for (size_t f = 0; f < COUNT_OF(buffers); f++)
        buffers[f] =
            f == VPRODUCT_ACC ? copy_to_buffer(s, acc) : arrange_in_buffer(s, c, &c->factors[f]);
    size_t together = rows_at_once(c);
    const Type *block = with_shape(c->row, INTS((int64_t)together, row_length(c->row)));
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Value *row_count = arith_index(b, point_count(c, c->outer));
    Value *step_count = arith_index(b, point_count(c, c->reduced));

    Loop rows = scf_for_begin(b, zero, row_count, arith_index(b, (int64_t)together), NO_VALUES);
    Value *place = arith_muli(b, rows.index, arith_index(b, row_length(c->row)));
    Pieces sums = load_pieces(s, block, buffers[VPRODUCT_ACC], place);
    Loop steps = scf_for_begin(b, zero, step_count, one, VALUES_OF(sums));
    set_attr(rows.op, SCHEDULED_LOOP, unit_attr(b->context));
    set_attr(steps.op, SCHEDULED_LOOP, unit_attr(b->context));
    for (size_t r = 0, next = 0; r < together; r++) {
        Value *row = arith_addi(b, rows.index, arith_index(b, (int64_t)r));
        Pieces parts[2];
        for (size_t f = 0; f < COUNT_OF(parts); f++) {
            const Factor *factor = &c->factors[f];
            Value *lane = build_lane_at(b, c, factor, c->outer, row);
            lane = arith_addi(b, lane, build_lane_at(b, c, factor, c->reduced, steps.index));
            parts[f] = load_row(s, c, factor, buffers[f], lane);
        }
        for (size_t i = 0; i < parts[0].count; i++, next++)
            sums.items[next] = multiply_into(b, c->kind, parts[0].items[i], parts[1].items[i],
                                             steps.carried.items[next]);
    }
    Values summed = scf_for_end(b, steps, VALUES_OF(sums));
    for (size_t i = 0; i < sums.count; i++)
        sums.items[i] = summed.items[i];
    store_pieces(b, sums, buffers[VPRODUCT_ACC], place);
    scf_for_end(b, rows, NO_VALUES);
    return value_in_buffer(s, type_of(acc), buffers[VPRODUCT_ACC]);
}

/* The factors line up lane for lane, and the result is a scalar. */
static Value *lower_dot(Splitter *s, const Op *op, const VectorContraction *c) {
    Pieces products = new_pieces(s, c->factors[VPRODUCT_LHS].pieces.type);
    for (size_t i = 0; i < products.count; i++)
        products.items[i] = combine(s->b, COMBINE_MUL, c->factors[VPRODUCT_LHS].pieces.items[i],
                                    c->factors[VPRODUCT_RHS].pieces.items[i]);
    return reduce_pieces(s->b, c->kind, products, operand(op, VPRODUCT_ACC), 0);
}

Status lower_contract(Splitter *s, const Op *op, Value **out) {
    const Type *type = type_of(result_of(op));
    AffineMap map = contraction_map(op, VPRODUCT_ACC);
    VectorContraction c = {
        .kind = combining_kind_of(op),
        .sizes = contraction_sizes(op),
        .row = vector_type(INTS(row_length(type)), element_of(type)),
    };
    for (size_t i = 0; i + 1 < map.count; i++)
        PUSH(s->arena, &c.outer, map.results[i]->value);
    for (int64_t loop = 0; loop < (int64_t)c.sizes.count; loop++)
        if (!has_dim(loops_used_by(map), (size_t)loop))
            PUSH(s->arena, &c.reduced, loop);
    TRY(contraction_cast(op, &c.cast));
    bool needs_loops = point_count(&c, c.outer) * point_count(&c, c.reduced) *
                           ceil_div_i64(row_length(type), REGISTER_LANES) >
                       MAX_UNROLLED_PRODUCTS;
    for (size_t group = 0; group < COUNT_OF(c.factors); group++) {
        c.factors[group] = read_factor(op, group);
        needs_loops |= is_large(type_of(operand(op, group)));
    }
    if (needs_loops) {
        *out = contract_in_loops(s, &c);
        return STATUS_OK;
    }
    for (size_t group = 0; group < COUNT_OF(c.factors); group++)
        c.factors[group].pieces = arrange_in_pieces(s, &c, &c.factors[group]);
    if (map.count == 0 &&
        affine_maps_equal(contraction_map(op, VPRODUCT_LHS), contraction_map(op, VPRODUCT_RHS)))
        *out = lower_dot(s, op, &c);
    else
        *out = join(s, take_lanes(s, contract_unrolled(s, &c), 0, type));
    return STATUS_OK;
}
