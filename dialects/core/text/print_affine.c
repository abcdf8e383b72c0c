/* Writes affine expressions, maps and sets. */
#include "dialects/core/text/writer.h"

/* What the leaves are called: by their values, or else d0 and s0. */
typedef struct Leaves {
    Values dims, symbols;
} Leaves;

static void print_expr(Printer *printer, const AffineExpr *expr, const Leaves *leaves);

static void print_factor(Printer *printer, const AffineExpr *expr, const Leaves *leaves) {
    put(printer, expr->lhs ? "(" : "");
    print_expr(printer, expr, leaves);
    put(printer, expr->lhs ? ")" : "");
}

static void print_term(Printer *printer, const AffineExpr *expr, const Leaves *leaves) {
    (expr->kind == AFFINE_ADD ? print_factor : print_expr)(printer, expr, leaves);
}

static bool is_negative(const AffineExpr *expr) {
    return expr->kind == AFFINE_CONSTANT && expr->value < 0 && expr->value != INT64_MIN;
}

static void print_sum(Printer *printer, const AffineExpr *sum, const Leaves *leaves) {
    const AffineExpr *rhs = sum->rhs;
    print_expr(printer, sum->lhs, leaves);
    if (is_negative(rhs))
        return print(printer, " - %d", -rhs->value);
    bool subtracts = rhs->kind == AFFINE_MUL && is_negative(rhs->rhs);
    put(printer, subtracts ? " - " : " + ");
    if (!subtracts || rhs->rhs->value == -1)
        return print_term(printer, subtracts ? rhs->lhs : rhs, leaves);
    print_factor(printer, rhs->lhs, leaves);
    print(printer, " * %d", -rhs->rhs->value);
}

static void print_expr(Printer *printer, const AffineExpr *expr, const Leaves *leaves) {
    static const char *const operators[] = {[AFFINE_MUL] = " * ",
                                            [AFFINE_MOD] = " mod ",
                                            [AFFINE_FLOORDIV] = " floordiv ",
                                            [AFFINE_CEILDIV] = " ceildiv "};
    if (expr->kind == AFFINE_CONSTANT) {
        put_integer(printer, expr->value);
    } else if (!expr->lhs && !leaves) {
        print(printer, expr->kind == AFFINE_DIM ? "d%d" : "s%d", expr->value);
    } else if (expr->kind == AFFINE_DIM) {
        print_value(printer, leaves->dims.items[expr->value]);
    } else if (expr->kind == AFFINE_SYMBOL) {
        print(printer, "symbol(%v)", leaves->symbols.items[expr->value]);
    } else if (expr->kind == AFFINE_ADD) {
        print_sum(printer, expr, leaves);
    } else if (expr->kind == AFFINE_MUL && is_negative(expr->rhs) && expr->rhs->value == -1) {
        put(printer, "-");
        print_factor(printer, expr->lhs, leaves);
    } else {
        print_factor(printer, expr->lhs, leaves);
        put(printer, operators[expr->kind]);
        print_factor(printer, expr->rhs, leaves);
    }
}

void print_map_or_set(Printer *printer, const Attr *attr) {
    AffineMap map = attr->map;
    bool is_set = attr->kind == ATTR_INTEGER_SET;
    put(printer, is_set ? "affine_set<(" : "affine_map<(");
    for (size_t i = 0; i < map.dim_count && put_separator(printer, i); i++)
        print(printer, "d%d", (int64_t)i);
    put(printer, map.symbol_count ? ")[" : ")");
    for (size_t i = 0; i < map.symbol_count && put_separator(printer, i); i++)
        print(printer, "s%d", (int64_t)i);
    print(printer, "%s %s (", map.symbol_count ? "]" : "", is_set ? ":" : "->");
    for (size_t i = 0; i < map.count && put_separator(printer, i); i++) {
        print_expr(printer, map.results[i], NULL);
        if (is_set)
            put(printer, attr->ints.items[i] ? " == 0" : " >= 0");
    }
    put(printer, ")>");
}

void print_affine_operands(Printer *printer, Delimiter delimiter, AffineMap map, Values operands) {
    Leaves leaves = {values_slice(operands, 0, map.dim_count),
                     values_from(operands, map.dim_count)};
    print_opener(printer, delimiter);
    for (size_t i = 0; i < map.count && put_separator(printer, i); i++)
        print_expr(printer, map.results[i], &leaves);
    print_closer(printer, delimiter);
}
