/* Times a call. */
#pragma once

#include "api/cli/host.h"
#include "passes/load/fix.h"

typedef struct Timing {
    int64_t calls;
    double least, lower_quartile, median, upper_quartile; /* the seconds of one call */
    double flops;                                         /* of one call; 0 if not known */
    int64_t allocations, peak_bytes, bytes_copied;
} Timing;

/* Calls once to warm up, and then for about `seconds`. What the function prints is dropped.
 * `text` is the module's. */
MUST_USE kiln_error *time_calls(Host *host, Callable *callable, Text text, const Fixing *fixed,
                                double seconds, Timing *out);

/* Calls a function that was loaded with KILN_PROFILE in the same way, and counts the calls. The
 * host's context then has their profile. */
MUST_USE kiln_error *profile_calls(Host *host, Callable *callable, double seconds, int64_t *calls);
/* `listing` is NULL, or says where the lines of the module were written. */
void print_profile(Host *host, int64_t calls, const Listing *listing);

/* Three figures and a unit: "12.3 ms". */
void print_seconds(double seconds);
void print_timing(const Timing *timing);
