/* Joins kernels that visit the same points, so that values pass in registers. */
#pragma once

#include "passes/schedule/kernel.h"

typedef LIST(Kernel) KernelList;

/* Adds a kernel that runs after those in the list. It takes in those that set the start of its
 * reductions, or whose results it only maps element by element. */
void append_merged(KernelList *list, Kernel kernel);

/* Drops stores into the `temporaries` (a set of underlying buffers) that no kernel loads. */
void drop_unread_stores(KernelList *list, const Map *temporaries);
