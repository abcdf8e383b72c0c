/* The one way to make an error that needs a compilation, and so is no part of the runtime. */
#include "jit/runtime/error.h"

static const kiln_code codes[] = {
    [STATUS_OK] = KILN_OK,
    [STATUS_SYNTAX] = KILN_SYNTAX_ERROR,
    [STATUS_INVALID] = KILN_INVALID_IR,
    [STATUS_UNSUPPORTED] = KILN_UNSUPPORTED,
    [STATUS_LIMIT] = KILN_LIMIT,
    [STATUS_NO_MEMORY] = KILN_OUT_OF_MEMORY,
    [STATUS_HOOK] = KILN_HOST_ERROR,
    [STATUS_MISUSE] = KILN_BAD_ARGUMENT,
    [STATUS_INTERNAL] = KILN_INTERNAL_ERROR,
};

kiln_error *diagnostic_error(const Heap *heap, const Context *context,
                             const Diagnostic *diagnostic) {
    if (!diagnostic->message)
        return out_of_memory();
    size_t report_size = render_diagnostic(context, diagnostic, NULL, 0) + 1;
    kiln_error *error =
        unreported_error(heap, codes[diagnostic->status], place_of(context, diagnostic->location),
                         diagnostic->message, report_size);
    if (!error)
        return out_of_memory();
    render_diagnostic(context, diagnostic, (char *)error->report, report_size);
    return error;
}
