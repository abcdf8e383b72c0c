#include "api/cli/timing.h"

#include "api/cli/flops.h"

#include <stdlib.h>

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 1 << 14 };

/* Quick calls are timed in batches, so that reading the clock does not count. */
#define SHORTEST_SAMPLE 1e-4

static kiln_error *time_batch(Host *host, Callable *callable, int64_t calls, double *seconds) {
    double start = seconds_now();
    for (int64_t i = 0; i < calls; i++)
        CHECK(invoke(host, callable));
    *seconds = seconds_now() - start;
    return NULL;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static kiln_error *sample(Host *host, Callable *callable, double budget, Timing *out) {
    double samples[MOST_SAMPLES], seconds;
    CHECK(invoke(host, callable));
    size_t count = 0;
    int64_t batch = 1;
    double end = seconds_now() + budget;
    while (count < FEWEST_SAMPLES || (count < MOST_SAMPLES && seconds_now() < end)) {
        CHECK(time_batch(host, callable, batch, &seconds));
        bool is_short = seconds < SHORTEST_SAMPLE || seconds < budget / MOST_SAMPLES;
        if (!is_short) {
            samples[count++] = seconds / (double)batch;
            out->calls += batch;
        }
        batch *= is_short ? 2 : 1;
    }
    qsort(samples, count, sizeof *samples, ascending);
    out->least = samples[0];
    out->lower_quartile = samples[count / 4];
    out->median = samples[count / 2];
    out->upper_quartile = samples[3 * count / 4];
    return NULL;
}

kiln_error *time_calls(Host *host, Callable *callable, Text text, const Fixing *fixed,
                       double seconds, Timing *out) {
    *out = (Timing){0};
    host->is_silent = true;
    begin_progress(&host->progress, "timing");
    kiln_error *error = sample(host, callable, seconds, out);
    if (!error)
        out->flops = count_flops(&host->settings, text, fixed, callable);
    end_progress(&host->progress);
    host->is_silent = false;
    out->allocations = kiln_context_statistic(host->context, KILN_ALLOCATIONS);
    out->peak_bytes = kiln_context_statistic(host->context, KILN_PEAK_BYTES);
    out->bytes_copied = kiln_context_statistic(host->context, KILN_BYTES_COPIED);
    return error;
}

static kiln_error *call_for(Host *host, Callable *callable, double seconds, int64_t *calls) {
    CHECK(invoke(host, callable));
    CHECK(kiln_context_clear_profile(host->context));
    double end = seconds_now() + seconds;
    for (*calls = 0; *calls < FEWEST_SAMPLES || seconds_now() < end; ++*calls)
        CHECK(invoke(host, callable));
    return NULL;
}

kiln_error *profile_calls(Host *host, Callable *callable, double seconds, int64_t *calls) {
    host->is_silent = true;
    begin_progress(&host->progress, "profiling");
    kiln_error *error = call_for(host, callable, seconds, calls);
    end_progress(&host->progress);
    host->is_silent = false;
    return error;
}

static void print_figure(double figure, const char *unit) {
    printf("%.*f %s", figure < 9.995 ? 2 : figure < 99.95 ? 1 : 0, figure, unit);
}

/* Each of the four units is a thousand of the one before. */
static void print_scaled(double figure, const char *const units[4]) {
    size_t unit = 0;
    for (; unit < 3 && figure >= 999.5; unit++)
        figure /= 1000;
    print_figure(figure, units[unit]);
}

void print_seconds(double seconds) {
    print_scaled(seconds * 1e9, (const char *[]){"ns", "us", "ms", "s"});
}

static void print_bytes(int64_t bytes) {
    if (bytes < 1000)
        printf("%" PRId64 " B", bytes);
    else
        print_scaled((double)bytes / 1000, (const char *[]){"kB", "MB", "GB", "TB"});
}

void print_timing(const Timing *timing) {
    printf("run      ");
    print_seconds(timing->median);
    printf(" (median of %" PRId64 " calls; the middle half took ", timing->calls);
    print_seconds(timing->lower_quartile);
    printf(" to ");
    print_seconds(timing->upper_quartile);
    printf(")\n");
    if (timing->flops > 0) {
        printf("speed    ");
        print_figure(timing->flops / timing->median * 1e-9, "GFLOP/s\n");
    }
    printf("memory   %" PRId64 " allocation%s a call, ", timing->allocations,
           timing->allocations == 1 ? "" : "s");
    print_bytes(timing->peak_bytes);
    printf(" at the peak, ");
    print_bytes(timing->bytes_copied);
    printf(" copied\n");
}

static Place place_in(const Listing *listing, const char *file, uint32_t line) {
    bool is_listed = listing && strcmp(file, listing->name) == 0;
    return is_listed ? written_place(listing, line, 1, &(Text){0}) : (Place){file, line, 1};
}

/* "model.mlir:3-5,9". */
static void print_lines(const kiln_kernel_profile *kernel, const Listing *listing) {
    Place last = NOWHERE;
    for (size_t i = 0, first = 0; i < kernel->line_count; i++) {
        if (i + 1 < kernel->line_count && kernel->lines[i + 1] == kernel->lines[i] + 1)
            continue;
        Place from = place_in(listing, kernel->file, kernel->lines[first]);
        Place to = place_in(listing, kernel->file, kernel->lines[i]);
        first = i + 1;
        if (!from.line)
            continue;
        if (last.file && strcmp(last.file, from.file) == 0)
            printf(",%" PRIu32, from.line);
        else
            printf(" %s:%" PRIu32, from.file, from.line);
        if (to.line > from.line)
            printf("-%" PRIu32, to.line);
        last = from;
    }
}

void print_profile(Host *host, int64_t calls, const Listing *listing) {
    printf(" share    us a call  runs a call   GFLOP/s  G iter/s  op and lines\n");
    for (const kiln_kernel_profile *k = kiln_context_profile(host->context); k; k = k->next) {
        printf("%5.1f%% %12.3f %12.0f", 100 * k->share, 1e6 * k->seconds / (double)calls,
               (double)k->runs / (double)calls);
        const int64_t counts[] = {k->flops, k->iterations};
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            if (counts[i] > 0 && k->seconds > 0)
                printf(" %9.2f", 1e-9 * (double)counts[i] / k->seconds);
            else
                printf(" %9s", "-");
        printf("  %s", k->op);
        print_lines(k, listing);
        putchar('\n');
    }
}
