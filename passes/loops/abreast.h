/* Builds several iterations of a surveyed loop side by side, sharing its inner loops. */
#pragma once

#include "passes/loops/survey.h"

enum { MAX_COPIES = 4 };

/* Of `copies` times `lanes` iterations. With one lane, values stay scalars. */
typedef struct Width {
    size_t copies;
    int64_t lanes;
} Width;

/* The iterations from `first` on. If `count` is not NULL, lanes past that many are masked off. */
void build_abreast(Builder *b, const Survey *survey, Width width, Value *first, Value *count);
