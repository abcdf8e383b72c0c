#include "passes/schedule/overlap.h"

bool nodes_conflict(const Node *a, const Node *b) {
    return (writes_memory(a) || writes_memory(b)) && touches_memory(a) && touches_memory(b) &&
           may_overlap(a->access->base, b->access->base);
}

bool move_alike(const Access *a, const Access *b) {
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        if (!same_index(a->strides[loop], b->strides[loop]))
            return false;
    return true;
}

/* Whether the load takes, at each point, the element that is stored there. */
static bool in_step(const Node *load, const Node *store) {
    return !is_lookup(load) && same_index(load->access->offset, store->access->offset) &&
           move_alike(load->access, store->access);
}

bool static_reach(const Kernel *kernel, const Access *access, int64_t reach[2]) {
    reach[0] = reach[1] = access->offset.constant;
    FOR_EACH_LOOP (loop, loops_of(access)) {
        int64_t last = static_add(kernel->extents[loop].constant, -1);
        int64_t span = static_mul(last, access->strides[loop].constant);
        reach[span > 0] = static_add(reach[span > 0], span);
    }
    return reach[0] != DYNAMIC && reach[1] != DYNAMIC;
}

static bool lie_apart(const Kernel *kernel, const Access *a, const Access *b) {
    int64_t x[2], y[2];
    return static_reach(kernel, a, x) && static_reach(kernel, b, y) && (x[1] < y[0] || y[1] < x[0]);
}

bool is_self_consistent(const Kernel *kernel) {
    FOR_EACH_NODE (store, kernel) {
        if (store->kind != NODE_STORE)
            continue;
        size_t updates = 0; /* within ordered loops, a second would be an input that changes */
        FOR_EACH_NODE (load, kernel) {
            if (load->kind != NODE_LOAD || load->access->base != store->access->base)
                continue;
            bool is_update = in_step(load, store) && !(load->phases & PHASE_STEP) &&
                             !(kernel->ordered && updates++);
            if (!is_update && !lie_apart(kernel, load->access, store->access))
                return false;
        }
    }
    return true;
}
