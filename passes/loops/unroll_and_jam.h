/* Unroll-and-jam: builds several iterations of a surveyed loop side by side, as scalars or as the
 * lanes of vectors, so that they share its inner loops. */
#pragma once

#include "passes/loops/survey.h"
#include "passes/loops/tuning.h"

/* Of `copies` times `lanes` iterations. With one lane, values stay scalars. */
typedef struct Width {
    size_t copies;
    int64_t lanes;
} Width;

/* What the copies carry into their first iterations, one copy after another: vectors, but for a
 * counter. The second makes the loop's results of what they carry out of their last. */
Values spread_carried(Builder *b, const Survey *survey, Width width);
Values collect_carried(Builder *b, const Survey *survey, Values carried);

/* The iterations from `first` on, which give what is carried next. If `count` is not NULL, lanes
 * past that many are masked off, which only ADJACENT and GATHERED accesses allow. */
Values build_jammed(Builder *b, const Survey *survey, Width width, Value *first, Value *count,
                    Values carried);
