/* Simplifies quasi-affine expressions, given the extents of their dimensions. */
#include "dialects/core/ir/affine.h"
#include "dialects/core/ir/types.h"

/* An expression past a limit is left as it is. That bounds the stack, and the time, which would
 * grow threefold with each division within another. */
enum { MOST_ADDENDS = 16, DEEPEST_SIMPLIFIED = 40, MOST_STEPS = 2000 };

/* An atom is anything but a constant, a sum or a multiple. */
typedef struct Addend {
    const AffineExpr *atom;
    int64_t factor;
} Addend;

typedef struct LinearSum {
    const int64_t *extents;
    int *steps;   /* that are left, for this and the sums that it is made from */
    bool is_lost; /* it overflowed, or has too many addends or steps */
    int64_t constant;
    size_t count;
    Addend addends[MOST_ADDENDS];
} LinearSum;

static bool is_number(const AffineExpr *expr) { return expr->kind == AFFINE_CONSTANT; }

static bool divides_by_number(const AffineExpr *expr) {
    return is_division(expr) && is_number(expr->rhs) && expr->rhs->value > 0;
}

bool has_division(const AffineExpr *expr) {
    return is_division(expr) || (expr->lhs && (has_division(expr->lhs) || has_division(expr->rhs)));
}

static int64_t gcd(int64_t a, int64_t b) {
    uint64_t x = a < 0 ? -(uint64_t)a : (uint64_t)a, y = b < 0 ? -(uint64_t)b : (uint64_t)b;
    for (uint64_t rest; y; x = y, y = rest)
        rest = x % y;
    return x > INT64_MAX ? 1 : (int64_t)x;
}

int64_t affine_divisor(const AffineExpr *expr) {
    if (is_number(expr))
        return gcd(expr->value, 0);
    if (expr->kind == AFFINE_ADD || expr->kind == AFFINE_MOD)
        return gcd(affine_divisor(expr->lhs), affine_divisor(expr->rhs));
    if (expr->kind != AFFINE_MUL)
        return 1;
    int64_t product = static_mul(affine_divisor(expr->lhs), affine_divisor(expr->rhs));
    return product == DYNAMIC ? 1 : product;
}

/* Ranges. */

static const AffineRange unbounded = {-INT64_MAX, INT64_MAX};

static int64_t saturated(Int128 value) {
    return value > INT64_MAX ? INT64_MAX : value < -INT64_MAX ? -INT64_MAX : (int64_t)value;
}

static AffineRange range_of_sum(AffineRange a, AffineRange b) {
    bool has_least = a.least > -INT64_MAX && b.least > -INT64_MAX;
    bool has_most = a.most < INT64_MAX && b.most < INT64_MAX;
    return (AffineRange){has_least ? saturated((Int128)a.least + b.least) : -INT64_MAX,
                         has_most ? saturated((Int128)a.most + b.most) : INT64_MAX};
}

static AffineRange range_of_multiple(AffineRange range, int64_t factor) {
    int64_t a = saturated((Int128)range.least * factor), b = saturated((Int128)range.most * factor);
    return (AffineRange){min_i64(a, b), max_i64(a, b)};
}

static int64_t divided_bound(AffineKind kind, int64_t bound, int64_t divisor) {
    if (bound == INT64_MAX || bound == -INT64_MAX)
        return bound;
    return kind == AFFINE_FLOORDIV ? floor_div_i64(bound, divisor) : ceil_div_i64(bound, divisor);
}

AffineRange affine_range(const AffineExpr *expr, const int64_t *extents) {
    if (is_number(expr))
        return (AffineRange){saturated(expr->value), saturated(expr->value)};
    if (expr->kind == AFFINE_DIM) {
        int64_t extent = extents[expr->value];
        return (AffineRange){0, extent == DYNAMIC ? INT64_MAX : max_i64(extent - 1, 0)};
    }
    if (expr->kind == AFFINE_ADD)
        return range_of_sum(affine_range(expr->lhs, extents), affine_range(expr->rhs, extents));
    if (expr->kind == AFFINE_MUL && is_number(expr->rhs))
        return range_of_multiple(affine_range(expr->lhs, extents), expr->rhs->value);
    if (!divides_by_number(expr))
        return unbounded;
    int64_t divisor = expr->rhs->value;
    if (expr->kind == AFFINE_MOD)
        return (AffineRange){0, divisor - 1};
    AffineRange dividend = affine_range(expr->lhs, extents);
    return (AffineRange){divided_bound(expr->kind, dividend.least, divisor),
                         divided_bound(expr->kind, dividend.most, divisor)};
}

static AffineRange range_of(const LinearSum *sum) {
    AffineRange range = {saturated(sum->constant), saturated(sum->constant)};
    for (const Addend *it = sum->addends; it < sum->addends + sum->count; it++)
        range = range_of_sum(range,
                             range_of_multiple(affine_range(it->atom, sum->extents), it->factor));
    return range;
}

/* Sums. */

static int compare(const AffineExpr *a, const AffineExpr *b) {
    if (a == b)
        return 0;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (!a->lhs)
        return a->value < b->value ? -1 : 1;
    return a->lhs != b->lhs ? compare(a->lhs, b->lhs) : compare(a->rhs, b->rhs);
}

static int64_t checked(LinearSum *sum, int64_t value) {
    sum->is_lost |= value == DYNAMIC;
    return sum->is_lost ? 1 : value;
}

static void add_number(LinearSum *sum, int64_t number, int64_t factor) {
    sum->constant = checked(sum, static_add(sum->constant, static_mul(number, factor)));
}

static void add_atom(LinearSum *sum, const AffineExpr *atom, int64_t factor) {
    Addend *at = sum->addends, *end = at + sum->count;
    while (at < end && compare(at->atom, atom) < 0)
        at++;
    if (at < end && at->atom == atom) {
        at->factor = checked(sum, static_add(at->factor, factor));
        if (!at->factor)
            memmove(at, at + 1, (size_t)(sum->addends + --sum->count - at) * sizeof *at);
    } else if (sum->count == MOST_ADDENDS) {
        sum->is_lost = true;
    } else if (factor) {
        memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
        *at = (Addend){atom, factor};
        sum->count++;
    }
}

static void add_sum(LinearSum *sum, const LinearSum *other, int64_t factor) {
    sum->is_lost |= other->is_lost;
    add_number(sum, other->constant, factor);
    for (const Addend *it = other->addends; it < other->addends + other->count; it++)
        add_atom(sum, it->atom, checked(sum, static_mul(it->factor, factor)));
}

static const AffineExpr *expr_of(Context *context, const LinearSum *sum) {
    const AffineExpr *expr = affine_constant(context, 0);
    for (const Addend *it = sum->addends; it < sum->addends + sum->count; it++)
        expr = affine_add(expr, affine_scale(it->atom, it->factor));
    return affine_add(expr, affine_constant(context, sum->constant));
}

/* Writes `sum` as divisor * *quotient + *rest, addend by addend. */
static void separate(const LinearSum *sum, int64_t divisor, LinearSum *quotient, LinearSum *rest) {
    *quotient = *rest = (LinearSum){sum->extents, sum->steps, .is_lost = sum->is_lost};
    quotient->constant = floor_div_i64(sum->constant, divisor);
    rest->constant = sum->constant % divisor + (sum->constant % divisor < 0 ? divisor : 0);
    for (const Addend *it = sum->addends; it < sum->addends + sum->count; it++) {
        if (it->factor % divisor)
            rest->addends[rest->count++] = *it;
        else
            quotient->addends[quotient->count++] = (Addend){it->atom, it->factor / divisor};
    }
}

/* Divisions. Each function adds `factor` times a quotient or a remainder to `sum`. */

static const AffineExpr *simplified(const AffineExpr *expr, const LinearSum *outer);
static void add_expr(LinearSum *sum, const AffineExpr *expr, int64_t factor);
static void add_division(LinearSum *sum, AffineKind kind, const LinearSum *dividend,
                         const AffineExpr *divisor, int64_t factor);

/* (4 * a + b) / 12 is a / 3, where b is below 4. */
static bool add_reduced(LinearSum *sum, AffineKind kind, const LinearSum *dividend,
                        const AffineExpr *divisor, int64_t factor) {
    for (size_t i = 0; i < dividend->count; i++) {
        int64_t common = gcd(dividend->addends[i].factor, divisor->value);
        LinearSum high, low;
        separate(dividend, common, &high, &low);
        AffineRange range = range_of(&low);
        if (common == 1 || range.least < 0 || range.most >= common)
            continue;
        const AffineExpr *less = affine_constant(divisor->context, divisor->value / common);
        add_division(sum, kind, &high, less,
                     kind == AFFINE_MOD ? checked(sum, static_mul(factor, common)) : factor);
        add_sum(sum, &low, kind == AFFINE_MOD ? factor : 0);
        return true;
    }
    return false;
}

/* Two divisions in a row become one, and a remainder goes outside a quotient. */
static const AffineExpr *reordered(AffineKind kind, const AffineExpr *inner,
                                   const AffineExpr *divisor) {
    if (!divides_by_number(inner))
        return NULL;
    int64_t first = inner->rhs->value, product = static_mul(first, divisor->value);
    if (inner->kind == AFFINE_FLOORDIV && kind == AFFINE_FLOORDIV && product != DYNAMIC)
        return affine_binary(kind, inner->lhs, affine_constant(inner->context, product));
    if (inner->kind != AFFINE_MOD || first % divisor->value)
        return NULL;
    const AffineExpr *outer = affine_binary(kind, inner->lhs, divisor);
    return kind == AFFINE_MOD
               ? outer
               : affine_binary(AFFINE_MOD, outer,
                               affine_constant(inner->context, first / divisor->value));
}

static void add_division(LinearSum *sum, AffineKind kind, const LinearSum *dividend,
                         const AffineExpr *divisor, int64_t factor) {
    LinearSum quotient, rest;
    separate(dividend, divisor->value, &quotient, &rest);
    add_sum(sum, &quotient, kind == AFFINE_MOD ? 0 : factor);
    AffineRange range = range_of(&rest);
    int64_t whole = divided_bound(AFFINE_FLOORDIV, range.least, divisor->value);
    if (whole == divided_bound(AFFINE_FLOORDIV, range.most, divisor->value)) {
        add_sum(sum, &rest, kind == AFFINE_MOD ? factor : 0);
        add_number(sum, kind == AFFINE_MOD ? static_mul(whole, -divisor->value) : whole, factor);
    } else if (!add_reduced(sum, kind, &rest, divisor, factor)) {
        const AffineExpr *inner = expr_of(divisor->context, &rest);
        const AffineExpr *better = reordered(kind, inner, divisor);
        if (better)
            add_expr(sum, better, factor);
        else
            add_atom(sum, affine_binary(kind, inner, divisor), factor);
    }
}

static void add_compound(LinearSum *sum, const AffineExpr *expr, int64_t factor) {
    const AffineExpr *rhs = simplified(expr->rhs, sum);
    if (expr->kind == AFFINE_MUL && is_number(rhs)) {
        add_expr(sum, expr->lhs, checked(sum, static_mul(factor, rhs->value)));
        return;
    }
    const AffineExpr *lhs = simplified(expr->lhs, sum);
    if (expr->kind == AFFINE_MUL && is_number(lhs)) {
        add_expr(sum, rhs, checked(sum, static_mul(factor, lhs->value)));
    } else if (is_number(rhs) && rhs->value > 0) {
        LinearSum dividend = {sum->extents, sum->steps,
                              .constant = expr->kind == AFFINE_CEILDIV ? rhs->value - 1 : 0};
        add_expr(&dividend, lhs, 1);
        add_division(sum, expr->kind == AFFINE_MOD ? AFFINE_MOD : AFFINE_FLOORDIV, &dividend, rhs,
                     factor);
    } else {
        add_atom(sum, affine_binary(expr->kind, lhs, rhs), factor);
    }
}

static void add_expr(LinearSum *sum, const AffineExpr *expr, int64_t factor) {
    if (--*sum->steps < 0) {
        sum->is_lost = true;
    } else if (is_number(expr)) {
        add_number(sum, expr->value, factor);
    } else if (expr->kind == AFFINE_ADD) {
        add_expr(sum, expr->lhs, factor);
        add_expr(sum, expr->rhs, factor);
    } else if (expr->lhs) {
        add_compound(sum, expr, factor);
    } else if (expr->kind == AFFINE_SYMBOL || sum->extents[expr->value] != 1) {
        add_atom(sum, expr, factor);
    }
}

static size_t count_divisions(const LinearSum *sum) {
    size_t count = 0;
    for (size_t i = 0; i < sum->count; i++)
        count += is_division(sum->addends[i].atom);
    return count;
}

/* Joins digits again: x mod c is x - c * (x floordiv c), if that cancels a quotient. */
static bool join_digits(LinearSum *sum, Addend remainder) {
    const AffineExpr *atom = remainder.atom;
    if (atom->kind != AFFINE_MOD || !divides_by_number(atom))
        return false;
    LinearSum joined = *sum;
    add_atom(&joined, atom, -remainder.factor);
    add_expr(&joined, atom->lhs, remainder.factor);
    size_t before = joined.count;
    add_expr(&joined, affine_binary(AFFINE_FLOORDIV, atom->lhs, atom->rhs),
             checked(&joined, static_mul(-remainder.factor, atom->rhs->value)));
    if (joined.is_lost || joined.count >= before ||
        count_divisions(&joined) >= count_divisions(sum))
        return false;
    *sum = joined;
    return true;
}

static const AffineExpr *simplified(const AffineExpr *expr, const LinearSum *outer) {
    if (!expr->lhs)
        return expr->kind == AFFINE_DIM && outer->extents[expr->value] == 1
                   ? affine_constant(expr->context, 0)
                   : expr;
    if (expr->depth > DEEPEST_SIMPLIFIED)
        return expr;
    LinearSum sum = {.extents = outer->extents, .steps = outer->steps};
    add_expr(&sum, expr, 1);
    for (size_t i = 0; i < sum.count && !sum.is_lost;)
        i = join_digits(&sum, sum.addends[i]) ? 0 : i + 1;
    return sum.is_lost ? expr : expr_of(expr->context, &sum);
}

const AffineExpr *affine_simplify(const AffineExpr *expr, const int64_t *extents) {
    return simplified(expr, &(LinearSum){.extents = extents, .steps = &(int){MOST_STEPS}});
}

bool affine_find_split(const AffineExpr *division, const int64_t *extents, const int64_t *divisors,
                       size_t *dim, int64_t *inner) {
    if (!divides_by_number(division))
        return false;
    LinearSum dividend = {.extents = extents, .steps = &(int){MOST_STEPS}};
    add_expr(&dividend, division->lhs, 1);
    if (dividend.is_lost)
        return false;
    for (const Addend *it = dividend.addends; it < dividend.addends + dividend.count; it++) {
        if (it->atom->kind != AFFINE_DIM) {
            if (affine_find_split(it->atom, extents, divisors, dim, inner))
                return true;
            continue;
        }
        *dim = (size_t)it->atom->value;
        *inner = division->rhs->value / gcd(it->factor, division->rhs->value);
        if (*inner > 1 && extents[*dim] != *inner && divisors[*dim] % *inner == 0)
            return true;
    }
    return false;
}
