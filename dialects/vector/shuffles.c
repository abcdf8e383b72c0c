#include "dialects/vector/shuffles.h"

/* Each round swaps the blocks on either side of the diagonal, and doubles their size. */
void transpose_square(Builder *b, Value **rows, int64_t size) {
    int64_t *upper = NEW_ARRAY(b->context->scratch, int64_t, 2 * (size_t)size),
            *lower = upper + size;
    for (int64_t block = 1; block < size; block *= 2) {
        for (int64_t lane = 0; lane < size; lane++) {
            upper[lane] = lane & block ? size + lane - block : lane;
            lower[lane] = upper[lane] + block;
        }
        for (int64_t i = 0; i < size; i++) {
            if (i & block)
                continue;
            Value *top = rows[i], *bottom = rows[i + block];
            rows[i] = vector_shuffle(b, top, bottom, (Ints){upper, (size_t)size});
            rows[i + block] = vector_shuffle(b, top, bottom, (Ints){lower, (size_t)size});
        }
    }
}

Value *pick_lanes(Builder *b, Value *run, int64_t first, int64_t count, int64_t stride) {
    int64_t *picks = NEW_ARRAY(b->context->scratch, int64_t, (size_t)count);
    for (int64_t lane = 0; lane < count; lane++)
        picks[lane] = first + lane * stride;
    return vector_shuffle(b, run, run, (Ints){picks, (size_t)count});
}

Value *repeat_lanes(Builder *b, Value *vector, int64_t times) {
    int64_t count = element_count(type_of(vector)) * times;
    int64_t *picks = NEW_ARRAY(b->context->scratch, int64_t, (size_t)count);
    for (int64_t lane = 0; lane < count; lane++)
        picks[lane] = lane / times;
    return vector_shuffle(b, vector, vector, (Ints){picks, (size_t)count});
}

Value *interleave(Builder *b, Values rows, int64_t lanes) {
    Value *woven = rows.items[0];
    int64_t *picks = NEW_ARRAY(b->context->scratch, int64_t, rows.count *(size_t)lanes);
    for (int64_t done = 1; done < (int64_t)rows.count; done++) {
        size_t count = 0;
        for (int64_t lane = 0; lane < lanes; lane++)
            for (int64_t row = 0; row <= done; row++)
                picks[count++] = row < done ? lane * done + row : lanes * done + lane;
        woven = vector_shuffle(b, woven, rows.items[done], (Ints){picks, count});
    }
    return woven;
}
