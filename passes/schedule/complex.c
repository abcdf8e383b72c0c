/* No vector holds complex numbers, so a kernel that has them is rewritten on their real and
 * imaginary parts. */
#include "dialects/complex/complex.h"
#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "passes/schedule/rewrites.h"

enum { RE, IM };

/* The new nodes of an old one. Both are the same unless it is complex. */
typedef struct Halves {
    size_t of[2];
} Halves;

static size_t on_parts(Kernel *split, const Node *node, OpCode code, size_t lhs, size_t rhs) {
    size_t number = add_op(split, code, node->type->element, lhs, rhs);
    split->nodes.items[number].attributes = node->attributes;
    return number;
}

static Halves multiply(Kernel *split, const Node *node, Halves x, Halves y) {
    size_t products[2][2];
    for (size_t i = 0; i < 4; i++)
        products[i / 2][i % 2] = on_parts(split, node, ARITH_MULF, x.of[i / 2], y.of[i % 2]);
    size_t re = on_parts(split, node, ARITH_SUBF, products[RE][RE], products[IM][IM]);
    return (Halves){{re, on_parts(split, node, ARITH_ADDF, products[RE][IM], products[IM][RE])}};
}

static Halves compare(Kernel *split, const Node *node, Halves x, Halves y) {
    Context *context = split->context;
    bool is_equal = node->code == COMPLEX_EQ;
    NamedAttr predicate = {intern(context, text_of("predicate")),
                           i64_attr(context, is_equal ? CMPF_OEQ : CMPF_UNE)};
    size_t holds[2];
    for (size_t i = RE; i <= IM; i++) {
        holds[i] = add_op(split, ARITH_CMPF, node->type, x.of[i], y.of[i]);
        split->nodes.items[holds[i]].attributes =
            (NamedAttrs){COPY_ARRAY(context->scratch, NamedAttr, &predicate, 1), 1};
    }
    size_t both =
        add_op(split, is_equal ? ARITH_ANDI : ARITH_ORI, node->type, holds[RE], holds[IM]);
    return (Halves){{both, both}};
}

/* A function that jit/ computes a part at a time. */
static Halves apply(Kernel *split, const Node *node, Halves x, Halves y) {
    Context *context = split->context;
    Halves out;
    for (size_t i = RE; i <= (is_complex(node->type) ? IM : RE); i++) {
        NamedAttr which[] = {{intern(context, text_of("function")), i64_attr(context, node->code)},
                             {intern(context, text_of("part")), i64_attr(context, (int64_t)i)}};
        out.of[i] = out.of[IM] = add_node(
            split, (Node){NODE_OP,
                          split->nodes.items[x.of[RE]].type,
                          2 * node->operand_count,
                          {x.of[RE], x.of[IM], y.of[RE], y.of[IM]},
                          .code = RT_COMPLEX_PART,
                          .attributes = {COPY_ARRAY(context->scratch, NamedAttr, which, 2), 2},
                          .location = node->location});
    }
    return out;
}

/* The node as it is, on one part of each of its operands. */
static Node part_of(Builder *b, const Node *node, const Halves *parts, size_t part) {
    Node copy = *node;
    for (size_t i = 0; i < node->operand_count; i++)
        copy.operands[i] = parts[node->operands[i]].of[part];
    if (!node->type || !is_complex(node->type))
        return copy;
    copy.type = node->type->element;
    copy.code = node->code == COMPLEX_ADD                                 ? ARITH_ADDF
                : node->code == COMPLEX_SUB                               ? ARITH_SUBF
                : node->code == COMPLEX_NEG || node->code == COMPLEX_CONJ ? ARITH_NEGF
                                                                          : node->code;
    if (node->kind == NODE_OUTER)
        copy.value = BUILD_VALUE(b, part ? COMPLEX_IM : COMPLEX_RE, .operands = VALUES(node->value),
                                 .result_types = TYPES(copy.type));
    if (!touches_memory(node) && node->kind != NODE_PREFETCH)
        return copy;
    Access *access = copy.access = COPY_ARRAY(b->context->scratch, Access, node->access, 1);
    access->base = complex_parts(b, access->base);
    access->offset = mixed_advance(b, mixed_int((int64_t)part), access->offset, mixed_int(2));
    FOR_EACH_LOOP (loop, loops_of(access)) {
        access->strides[loop] = mixed_mul(b, access->strides[loop], mixed_int(2));
    }
    return copy;
}

static Halves split_node(Builder *b, Kernel *split, const Node *node, const Halves *parts) {
    Halves x = parts[node->operands[0]], y = parts[node->operands[1]], out;
    switch (node->code) {
    case COMPLEX_CREATE:
        return (Halves){{x.of[RE], y.of[RE]}};
    case COMPLEX_RE:
        return (Halves){{x.of[RE], x.of[RE]}};
    case COMPLEX_IM:
        return (Halves){{x.of[IM], x.of[IM]}};
    case COMPLEX_CONJ:
        return (Halves){{x.of[RE], add_node(split, part_of(b, node, parts, IM))}};
    case COMPLEX_MUL:
        return multiply(split, node, x, y);
    case COMPLEX_EQ:
    case COMPLEX_NEQ:
        return compare(split, node, x, y);
    case COMPLEX_ADD:
    case COMPLEX_SUB:
    case COMPLEX_NEG:
        break;
    default:
        if (DIALECT_OF(node->code) == DIALECT_COMPLEX)
            return apply(split, node, x, y);
    }
    bool has_parts = node->type && is_complex(node->type);
    for (size_t i = RE; i <= (has_parts && node->kind != NODE_STORE ? IM : RE); i++) {
        Node part = part_of(b, node, parts, i);
        if (has_parts && node->kind == NODE_STORE)
            part.operands[part.operand_count++] = x.of[IM];
        if (has_parts && is_lookup(node) && node->operand_count > node->is_guarded)
            part.operands[0] =
                add_op(split, ARITH_ADDI, index_type(b->context), x.of[RE], x.of[RE]);
        out.of[i] = out.of[IM] = add_node(split, part);
    }
    return out;
}

static bool has_formula(const Kernel *kernel, const Node *node) {
    bool is_known = node->kind != NODE_OP || node->code == ARITH_SELECT ||
                    (DIALECT_OF(node->code) == DIALECT_COMPLEX && node->code != COMPLEX_ATAN2 &&
                     node->code != COMPLEX_BITCAST && node->code != COMPLEX_POWI &&
                     node->code != COMPLEX_CONSTANT);
    bool has_parts = node->type && is_complex(node->type);
    for (size_t i = 0; i < node->operand_count; i++)
        has_parts |= is_complex(node_operand(kernel, node, i)->type);
    return is_known || !has_parts;
}

void split_complex(Builder *b, Kernel *kernel) {
    bool has_complex = false;
    FOR_EACH_NODE (node, kernel) {
        if (!has_formula(kernel, node))
            return;
        has_complex |= node->type && is_complex(node->type);
    }
    if (!has_complex)
        return;
    Kernel split = *kernel;
    memset(&split.nodes, 0, sizeof split.nodes);
    Halves *parts = NEW_ARRAY(b->context->scratch, Halves, kernel->nodes.count);
    FOR_EACH_NODE (node, kernel) {
        parts[node_number(kernel, node)] = split_node(b, &split, node, parts);
    }
    analyse_kernel(&split);
    *kernel = split;
}
