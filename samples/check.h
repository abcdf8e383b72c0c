/* What the samples do with an error that they do not expect. */
#pragma once

#include <kiln/kiln.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(kiln_error *error) {
    if (!error)
        return;
    fputs(kiln_error_report(error), stderr);
    kiln_error_free(error);
    exit(1);
}
