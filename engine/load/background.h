/* The thread on which an engine loads what it was asked to, and the files that it watches. */
#pragma once

#include "engine/load/load.h"

/* Who is told how a load went. `callback` may be NULL. */
typedef struct Listener {
    kiln_load_callback callback;
    void *user;
} Listener;

MUST_USE kiln_error *load_in_background(kiln_engine *engine, const Source *source,
                                        Listener listener);
/* The source's name is the path, and it has no text. `out` may be NULL. */
MUST_USE kiln_error *watch_file(kiln_engine *engine, const Source *source, Listener listener,
                                kiln_watch **out);
void stop_watch(kiln_watch *watch);
/* Finishes the loads that were asked for, and frees the watches. */
void destroy_background(kiln_engine *engine);
