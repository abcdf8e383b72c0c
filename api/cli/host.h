/* The engine of a command that runs code. */
#pragma once

#include "api/cli/cli.h"
#include "api/cli/files.h"
#include "api/cli/report.h"
#include "api/cli/terminal.h"

typedef struct Host {
    CommandSettings settings;
    bool takes_output; /* what programs print passes through here, so that the next two hold */
    bool is_silent, is_within_line;
    kiln_engine *engine;
    kiln_context *context;
    Progress progress;
    kiln_warning_callback warn;
    void *user;
} Host;

MUST_USE kiln_error *start_host(Host *host);
void stop_host(Host *host);

/* Those of the settings, with the function `entry` made public. The caller destroys `*out`, which
 * starts as NULL, even after a failure. */
MUST_USE kiln_error *create_load_options(Host *host, const char *entry, kiln_load_options **out);
/* Shows its progress on a terminal. */
MUST_USE kiln_error *load_input(Host *host, const Input *input, const kiln_load_options *options,
                                kiln_module **out);

/* A function of one version, with room for its values. Starts as {0}. */
typedef struct Callable {
    kiln_function *function;
    const kiln_version *version;
    const kiln_function_info *info;
    kiln_value *arguments, *results;
} Callable;

MUST_USE kiln_error *open_callable(kiln_module *module, const char *name, Callable *out);
/* Replaces the results of the call before. */
MUST_USE kiln_error *invoke(Host *host, Callable *callable);
/* Releases its values too. */
void close_callable(Callable *callable);
