#include "engine/load/recipe.h"

#include "engine/stored/artifact.h"

enum { MOST_KEPT_BYTES = 4 << 20 };

static void free_recipe(void *data) {
    Recipe *recipe = data;
    destroy_load_options(recipe->options);
    heap_release(NULL, recipe);
}

static kiln_error *join_pieces(Version *draft, Pieces pieces, const kiln_load_options *options) {
    size_t bytes = bytes_in(pieces);
    if (bytes > MOST_KEPT_BYTES && !options->keeps_for_revert)
        return NULL;
    Allocation *joined = draft->recipe = allocate_from(draft->engine->heap, bytes, CACHE_LINE);
    Recipe *recipe = joined ? heap_zeroed(NULL, 1, sizeof *recipe) : NULL;
    if (!recipe)
        return out_of_memory();
    *recipe = (Recipe){copy_load_options(options), draft->text_print};
    joined->release = free_recipe;
    joined->user = recipe;
    char *next = joined->data;
    for (size_t i = 0; i < pieces.count; i++)
        next = mempcpy(next, pieces.items[i].data, pieces.items[i].length);
    return recipe->options ? NULL : out_of_memory();
}

kiln_error *keep_recipe(Version *draft, const kiln_load_options *options) {
    if ((options->bindings || options->fixings) && !options->keeps_for_revert)
        return NULL;
    Arena arena = {.heap = draft->engine->heap, .guard = &draft->guard};
    Pieces pieces = {0};
    kiln_error *error = write_artifact(draft, &arena, &pieces) == STATUS_OK
                            ? join_pieces(draft, pieces, options)
                            : out_of_memory();
    arena_free(&arena);
    return error;
}
