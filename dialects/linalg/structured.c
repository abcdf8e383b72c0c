/* Reads any structured op as a loop nest, and answers questions about the nest. */
#include "dialects/arith/arith.h"
#include "dialects/linalg/form.h"
#include "dialects/memref/slice.h"

typedef LIST(const AffineExpr *) ExprList;
typedef LIST(AffineMap) MapList;

bool is_structured(const Op *op) {
    return op->info->dialect == &linalg_dialect && form_of(op->info);
}

static int64_t window_step(const Attr *steps, size_t window) {
    return steps ? (int64_t)attr_int(dense_element(steps, window)) : 1;
}

static const AffineExpr *spelt_loop(const OpInfo *info, char letter) {
    const char *loops = form_of(info)->loops;
    return affine_dim(info->context, (size_t)(strchr(loops, letter) - loops));
}

const AffineMap *spelt_maps(const OpInfo *info, NamedAttrs attributes) {
    const Form *form = form_of(info);
    Arena *scratch = info->context->scratch;
    MapList maps = {0};
    ExprList dims = {0};
    size_t window = 0;
    for (const char *at = form->maps;; at++) {
        if (*at == '[') {
            int64_t stride = window_step(own_attr(info, attributes, "strides"), window);
            int64_t dilation = window_step(own_attr(info, attributes, "dilations"), window++);
            PUSH(scratch, &dims,
                 affine_add(affine_scale(spelt_loop(info, at[1]), stride),
                            affine_scale(spelt_loop(info, at[2]), dilation)));
            at += 3;
        } else if (*at && *at != ',') {
            PUSH(scratch, &dims, spelt_loop(info, *at));
        } else {
            PUSH(scratch, &maps, (AffineMap){strlen(form->loops), 0, dims.count, dims.items});
            dims = (ExprList){0};
        }
        if (!*at)
            return maps.items;
    }
}

const Attr *usual_maps(const OpInfo *info, size_t input_count, const Type *output) {
    Context *context = info->context;
    if (!has_part(info, "indexing_maps") || info->code == LINALG_CONTRACT)
        return NULL;
    if (form_of(info)->family == FAMILY_SPELT)
        return maps_attr(context, spelt_maps(info, (NamedAttrs){0}), input_count + 1);
    AffineMap *maps = NEW_ARRAY(context->scratch, AffineMap, input_count + 1);
    for (size_t i = 0; i <= input_count; i++)
        maps[i] = affine_identity_map(context, rank_of(output));
    return maps_attr(context, maps, input_count + 1);
}

static uint32_t set_of(Ints dims) {
    uint32_t set = 0;
    for (size_t i = 0; i < dims.count; i++)
        set |= UINT32_C(1) << dims.items[i];
    return set;
}

AffineMap map_of_loops(Context *context, size_t loop_count, uint32_t loops) {
    int64_t picks[MAX_LOOPS];
    size_t count = 0;
    for (size_t loop = 0; loop < loop_count; loop++)
        if (has_dim(loops, loop))
            picks[count++] = (int64_t)loop;
    return affine_pick_map(context, loop_count, (Ints){picks, count});
}

static size_t count_loops(const Structured *nest, const Form *form) {
    switch (form->family) {
    case FAMILY_GENERIC:
        return op_attr(nest->op, "iterator_types")->items.count;
    case FAMILY_CONTRACT:
        return op_attr(nest->op, "indexing_maps")->items.items[0]->map.dim_count;
    case FAMILY_SPELT:
        return strlen(form->loops);
    case FAMILY_REDUCE:
        return rank_of(type_of(nest->inputs.items[0]));
    default:
        return rank_of(type_of(nest->outputs.items[0]));
    }
}

/* For the families whose maps follow from ranks and a list of dimensions. */
static AffineMap implied_map(const Structured *nest, Family family, size_t i) {
    const Op *op = nest->op;
    Context *context = context_of(op);
    const Type *type = type_of(nest_operand(nest, i));
    bool is_input = i < nest->inputs.count;
    uint32_t loops = is_array(type) && rank_of(type) ? all_loops(nest->loop_count) : 0;
    if (family == FAMILY_TRANSPOSE && is_input) {
        Ints permutation = op_ints(op, "permutation");
        int64_t picks[MAX_RANK];
        for (size_t loop = 0; loop < permutation.count; loop++)
            picks[permutation.items[loop]] = (int64_t)loop;
        return affine_pick_map(context, nest->loop_count, (Ints){picks, permutation.count});
    }
    if (family == (is_input ? FAMILY_BROADCAST : FAMILY_REDUCE))
        loops &= ~set_of(op_ints(op, "dimensions"));
    return map_of_loops(context, nest->loop_count, loops);
}

static const AffineMap *find_maps(const Structured *nest, Family family) {
    const Op *op = nest->op;
    const Attr *stated = own_attr(op->info, op->attributes, "indexing_maps");
    if (!stated && family == FAMILY_SPELT)
        return spelt_maps(op->info, op->attributes);
    AffineMap *maps = NEW_ARRAY(context_of(op)->scratch, AffineMap, op->operands.count);
    for (size_t i = 0; i < op->operands.count; i++)
        maps[i] = stated ? stated->items.items[i]->map : implied_map(nest, family, i);
    return maps;
}

static uint32_t find_reductions(const Structured *nest, const Form *form) {
    uint32_t reductions = 0;
    if (form->family == FAMILY_GENERIC) {
        Attrs iterators = op_attr(nest->op, "iterator_types")->items;
        for (size_t loop = 0; loop < iterators.count; loop++)
            reductions |= (uint32_t)(iterators.items[loop]->bits == ITERATOR_REDUCTION) << loop;
        return reductions;
    }
    return all_loops(nest->loop_count) & ~loops_used_by(output_map(nest, 0));
}

bool as_structured(Op *op, Structured *out) {
    if (!op || !is_structured(op))
        return false;
    const Form *form = form_of(op->info);
    *out = (Structured){.op = op,
                        .inputs = operands(op, STRUCTURED_INPUTS),
                        .outputs = operands(op, STRUCTURED_OUTPUTS),
                        .body = body_of(op, 0)};
    out->loop_count = count_loops(out, form);
    out->maps = find_maps(out, form->family);
    out->reductions = find_reductions(out, form);
    return true;
}

uint32_t loops_in(const AffineExpr *expr) {
    if (expr->kind == AFFINE_DIM)
        return UINT32_C(1) << expr->value;
    return expr->has_dims ? loops_in(expr->lhs) | loops_in(expr->rhs) : 0;
}

uint32_t loops_used_by(AffineMap map) {
    uint32_t loops = 0;
    for (size_t i = 0; i < map.count; i++)
        loops |= loops_in(map.results[i]);
    return loops;
}

uint32_t loops_spanned_by(AffineMap map) {
    uint32_t loops = 0;
    for (size_t i = 0; i < map.count; i++)
        if (map.results[i]->kind == AFFINE_DIM)
            loops |= loops_in(map.results[i]);
    return loops;
}

LoopSource loop_source(const Structured *nest, size_t loop) {
    LoopSource first = {0};
    for (size_t i = 0; i < nest_operand_count(nest); i++) {
        Value *array = nest_operand(nest, i);
        for (size_t dim = 0; dim < nest->maps[i].count; dim++) {
            const AffineExpr *expr = nest->maps[i].results[dim];
            if (expr->kind != AFFINE_DIM || (size_t)expr->value != loop)
                continue;
            if (size_of_dim(type_of(array), dim) != DYNAMIC)
                return (LoopSource){array, dim};
            if (!first.array)
                first = (LoopSource){array, dim};
        }
    }
    return first;
}

int64_t static_loop_extent(const Structured *nest, size_t loop) {
    LoopSource source = loop_source(nest, loop);
    return source.array ? size_of_dim(type_of(source.array), source.dim) : DYNAMIC;
}

Value *loop_extent(Builder *b, const Structured *nest, size_t loop) {
    LoopSource source = loop_source(nest, loop);
    return mixed_value(b, mixed_size(b, source.array, source.dim));
}

uint32_t unit_loops(const Structured *nest) {
    uint32_t loops = 0;
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        loops |= (uint32_t)(static_loop_extent(nest, loop) == 1) << loop;
    return loops;
}

bool projects_loops(AffineMap map, const Type *type) {
    uint32_t seen = 0;
    for (size_t dim = 0; dim < map.count; dim++) {
        const AffineExpr *expr = map.results[dim];
        if (expr->kind == AFFINE_CONSTANT && size_of_dim(type, dim) == 1)
            continue;
        if (expr->kind != AFFINE_DIM || (seen & loops_in(expr)))
            return false;
        seen |= loops_in(expr);
    }
    return true;
}

bool covers_output(const Structured *nest, size_t output) {
    AffineMap map = output_map(nest, output);
    uint32_t used = loops_used_by(map), all = all_loops(nest->loop_count);
    return projects_loops(map, type_of(nest->outputs.items[output])) &&
           (used == all || (used | unit_loops(nest)) == all);
}

bool overwrites_output(const Structured *nest, size_t output) {
    return !is_used(argument(nest->body, nest->inputs.count + output)) &&
           covers_output(nest, output);
}

Value *first_destination(Value *tensor) {
    enum { LONGEST_CHAIN = 256 };
    Value *first = tensor;
    for (size_t step = 0; first->op && first->op->info->dialect == &linalg_dialect; step++) {
        if (step == LONGEST_CHAIN)
            return tensor;
        first = operands(first->op, STRUCTURED_OUTPUTS).items[first->index];
    }
    return first;
}
