#include "passes/loops/fast_path.h"

#include "dialects/arith/arith.h"
#include "dialects/scf/scf.h"

bool is_true(const Value *condition) {
    int64_t constant;
    return constant_i64(condition, &constant) && constant;
}

Op *fast_path_begin(Builder *b, const Op *op, Value *condition) {
    return !condition || is_true(condition) ? NULL
                                            : scf_if_begin(b, condition, types_of(op->results));
}

void fast_path_end(Builder *b, Op *branch, Op *op, Values results) {
    if (!branch) {
        op_replace(op, results);
        return;
    }
    for (size_t i = 0; i < op->results.count; i++)
        replace_uses(op->results.items[i], branch->results.items[i]);
    scf_else(b, branch, results);
    op_insert(op, b->block, b->before);
    scf_if_end(b, branch, op->results);
}
