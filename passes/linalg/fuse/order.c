/* Orders a run for the scheduler, which combines generics that are next to each other. The run is
 * placed from its end, and a generic is placed as soon as a generic has been its last user to be.
 */
#include "passes/linalg/fuse/fuse.h"

typedef enum Closeness { ANY_INPUT, REDUCED_INPUT, INITIALIZER, CLOSENESS_COUNT } Closeness;

static Closeness closeness(const Op *user, size_t position) {
    Structured producer;
    if (position >= operands(user, STRUCTURED_INPUTS).count)
        return INITIALIZER;
    as_structured(user->operands.items[position]->op, &producer);
    return producer.reductions ? REDUCED_INPUT : ANY_INPUT;
}

/* Pushes the producers that `op` was the last to wait for, with the one to be nearest on top. */
static void place(Run *run, const Op *op, OpList *ready) {
    Node *own = node_of(run, op);
    if (own)
        own->is_placed = true;
    for (Closeness wanted = 0; wanted < (own ? CLOSENESS_COUNT : 1); wanted++) {
        for (size_t i = 0; i < op->operands.count; i++) {
            Op *producer = op->operands.items[i]->op;
            Node *node = node_of(run, producer);
            if (node && (!own || closeness(op, i) == wanted) && --node->unplaced_uses == 0 && own)
                PUSH(run->context->scratch, ready, producer);
        }
    }
}

void order_run(Run *run) {
    Arena *scratch = run->context->scratch;
    OpList ops = {0}, ready = {0};
    for (Op *op = first_in_run(run); op != run->after; op = op->next) {
        PUSH(scratch, &ops, op);
        Node *node = node_of(run, op);
        for (size_t i = 0; node && i < op->results.count; i++)
            FOR_EACH_USE (use, op->results.items[i]) {
                node->unplaced_uses++;
            }
    }
    if (run->after)
        place(run, run->after, &ready);
    for (size_t i = ops.count; i-- > 0;) {
        Op *earliest = ops.items[i];
        const Node *node = node_of(run, earliest);
        if (node && node->is_placed)
            continue;
        place(run, earliest, &ready);
        while (ready.count) {
            Op *producer = ready.items[--ready.count];
            op_move_before(producer, earliest);
            place(run, producer, &ready);
            earliest = producer;
        }
    }
}
