/* What it takes to make a version again without compiling: its artifact, as the disk cache would
 * hold it, and its options. A version holds its own, and that of the version which it replaced. */
#pragma once

#include "engine/version.h"

typedef struct Recipe {
    kiln_load_options *options; /* whose callbacks may be gone */
    Fingerprint text_print;
} Recipe;

/* Gives a draft that is not yet complete its recipe, unless that would hold on to much memory. */
MUST_USE kiln_error *keep_recipe(Version *draft, const kiln_load_options *options);

/* The bytes of a recipe are the artifact. */
static inline const Recipe *recipe_in(const Allocation *bytes) { return bytes->user; }
