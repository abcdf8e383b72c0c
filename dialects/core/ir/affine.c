#include "dialects/core/ir/affine.h"

static bool same_expr(const void *item, const void *key) {
    const AffineExpr *a = item, *b = key;
    return a->kind == b->kind && a->value == b->value && a->lhs == b->lhs && a->rhs == b->rhs;
}

static const AffineExpr *uniqued(AffineExpr key) {
    Context *context = key.context;
    const uint64_t words[] = {key.kind, (uint64_t)key.value, (uintptr_t)key.lhs,
                              (uintptr_t)key.rhs};
    uint64_t hash = hash_bytes(0, words, sizeof words);
    const AffineExpr *expr = set_find(&context->affine_exprs, hash, same_expr, &key);
    if (!expr) {
        expr = COPY_ARRAY(context->arena, AffineExpr, &key, 1);
        set_add(&context->affine_exprs, hash, expr);
    }
    return expr;
}

static const AffineExpr *leaf(Context *context, AffineKind kind, int64_t value) {
    return uniqued((AffineExpr){context, kind, 1, value, NULL, NULL, kind == AFFINE_DIM});
}

const AffineExpr *affine_constant(Context *context, int64_t value) {
    return leaf(context, AFFINE_CONSTANT, value);
}

const AffineExpr *affine_dim(Context *context, size_t position) {
    return leaf(context, AFFINE_DIM, (int64_t)position);
}

const AffineExpr *affine_symbol(Context *context, size_t position) {
    return leaf(context, AFFINE_SYMBOL, (int64_t)position);
}

static bool apply(AffineKind kind, int64_t a, int64_t b, int64_t *out) {
    if (kind == AFFINE_ADD)
        return !__builtin_add_overflow(a, b, out);
    if (kind == AFFINE_MUL)
        return !__builtin_mul_overflow(a, b, out);
    if (b <= 0)
        return false;
    *out = kind == AFFINE_MOD        ? a % b + (a % b < 0 ? b : 0)
           : kind == AFFINE_FLOORDIV ? floor_div_i64(a, b)
                                     : ceil_div_i64(a, b);
    return true;
}

static bool is_constant(const AffineExpr *expr) { return expr->kind == AFFINE_CONSTANT; }

static const AffineExpr *fold_with_constant(AffineKind kind, const AffineExpr *lhs, int64_t rhs) {
    Context *context = lhs->context;
    int64_t value;
    if (is_constant(lhs) && apply(kind, lhs->value, rhs, &value))
        return affine_constant(context, value);
    if ((kind == AFFINE_MUL && rhs == 0) || (kind == AFFINE_MOD && rhs == 1))
        return affine_constant(context, 0);
    if (rhs == (kind == AFFINE_ADD ? 0 : 1))
        return lhs;
    bool chains = (kind == AFFINE_ADD || kind == AFFINE_MUL) && lhs->kind == kind;
    if (chains && is_constant(lhs->rhs) && apply(kind, lhs->rhs->value, rhs, &value))
        return affine_binary(kind, lhs->lhs, affine_constant(context, value));
    return NULL;
}

const AffineExpr *affine_binary(AffineKind kind, const AffineExpr *lhs, const AffineExpr *rhs) {
    if ((kind == AFFINE_ADD || kind == AFFINE_MUL) && is_constant(lhs) && !is_constant(rhs))
        return affine_binary(kind, rhs, lhs);
    const AffineExpr *folded = is_constant(rhs) ? fold_with_constant(kind, lhs, rhs->value) : NULL;
    if (folded)
        return folded;
    uint32_t depth = 1 + (lhs->depth > rhs->depth ? lhs->depth : rhs->depth);
    return uniqued(
        (AffineExpr){lhs->context, kind, depth, 0, lhs, rhs, lhs->has_dims || rhs->has_dims});
}

const AffineExpr *affine_add(const AffineExpr *lhs, const AffineExpr *rhs) {
    return affine_binary(AFFINE_ADD, lhs, rhs);
}

const AffineExpr *affine_scale(const AffineExpr *expr, int64_t factor) {
    return affine_binary(AFFINE_MUL, expr, affine_constant(expr->context, factor));
}

const AffineExpr *affine_replace(const AffineExpr *expr, const AffineExpr *const *dims,
                                 const AffineExpr *const *symbols) {
    if (expr->lhs)
        return affine_binary(expr->kind, affine_replace(expr->lhs, dims, symbols),
                             affine_replace(expr->rhs, dims, symbols));
    const AffineExpr *const *leaves = expr->kind == AFFINE_DIM ? dims : symbols;
    return !is_constant(expr) && leaves ? leaves[expr->value] : expr;
}

bool affine_uses(const AffineExpr *expr, AffineKind leaf, size_t position) {
    if (expr->lhs)
        return affine_uses(expr->lhs, leaf, position) || affine_uses(expr->rhs, leaf, position);
    return expr->kind == leaf && (size_t)expr->value == position;
}

bool affine_evaluate(const AffineExpr *expr, const int64_t *dims, const int64_t *symbols,
                     int64_t *out) {
    int64_t lhs, rhs;
    if (expr->lhs)
        return affine_evaluate(expr->lhs, dims, symbols, &lhs) &&
               affine_evaluate(expr->rhs, dims, symbols, &rhs) && apply(expr->kind, lhs, rhs, out);
    if (expr->kind == AFFINE_SYMBOL && !symbols)
        return false;
    *out = is_constant(expr)          ? expr->value
           : expr->kind == AFFINE_DIM ? dims[expr->value]
                                      : symbols[expr->value];
    return true;
}

const AffineExpr *affine_stride(const AffineExpr *expr, size_t dim) {
    if (!expr->has_dims || expr->kind == AFFINE_DIM)
        return affine_constant(expr->context, expr->has_dims && (size_t)expr->value == dim);
    const AffineExpr *lhs = affine_stride(expr->lhs, dim), *rhs = affine_stride(expr->rhs, dim);
    if (!lhs || !rhs || is_division(expr))
        return NULL;
    if (expr->kind == AFFINE_ADD)
        return affine_add(lhs, rhs);
    if (!expr->rhs->has_dims)
        return affine_binary(AFFINE_MUL, lhs, expr->rhs);
    return expr->lhs->has_dims ? NULL : affine_binary(AFFINE_MUL, expr->lhs, rhs);
}

static const AffineExpr **new_results(Context *context, size_t count) {
    return NEW_ARRAY(context->arena, const AffineExpr *, count);
}

AffineMap affine_identity_map(Context *context, size_t rank) {
    const AffineExpr **results = new_results(context, rank);
    for (size_t i = 0; i < rank; i++)
        results[i] = affine_dim(context, i);
    return (AffineMap){rank, 0, rank, results};
}

AffineMap affine_pick_map(Context *context, size_t dim_count, Ints picks) {
    const AffineExpr **results = new_results(context, picks.count);
    for (size_t i = 0; i < picks.count; i++)
        results[i] = affine_dim(context, (size_t)picks.items[i]);
    return (AffineMap){dim_count, 0, picks.count, results};
}

bool affine_invert(Context *context, AffineMap map, AffineMap *out) {
    const AffineExpr **results = new_results(context, map.dim_count);
    size_t found = 0;
    for (size_t i = 0; i < map.count; i++)
        if (map.results[i]->kind == AFFINE_DIM && !results[map.results[i]->value]) {
            results[map.results[i]->value] = affine_dim(context, i);
            found++;
        }
    *out = (AffineMap){map.count, 0, map.dim_count, results};
    return found == map.dim_count;
}

bool affine_maps_equal(AffineMap a, AffineMap b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.results[i] != b.results[i])
            return false;
    return a.dim_count == b.dim_count && a.symbol_count == b.symbol_count && a.count == b.count;
}

bool affine_is_identity(AffineMap map) {
    for (size_t i = 0; i < map.count; i++)
        if (map.results[i]->kind != AFFINE_DIM || (size_t)map.results[i]->value != i)
            return false;
    return map.count == map.dim_count;
}

bool affine_is_projection(AffineMap map) {
    for (size_t i = 0; i < map.count; i++) {
        if (map.results[i]->kind != AFFINE_DIM)
            return false;
        for (size_t j = 0; j < i; j++)
            if (map.results[j] == map.results[i])
                return false;
    }
    return map.symbol_count == 0;
}

bool affine_is_permutation(AffineMap map) {
    return map.count == map.dim_count && affine_is_projection(map);
}
