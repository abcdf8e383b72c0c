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

/* The iterations from `first` on. If `count` is not NULL, lanes past that many are masked off. */
void build_jammed(Builder *b, const Survey *survey, Width width, Value *first, Value *count);
