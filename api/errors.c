#include "jit/runtime/error.h"

kiln_code kiln_error_code(const kiln_error *error) { return error ? error->code : KILN_OK; }
const char *kiln_error_message(const kiln_error *error) { return error ? error->message : ""; }
const char *kiln_error_file(const kiln_error *error) { return error ? error->place.file : ""; }
uint32_t kiln_error_line(const kiln_error *error) { return error ? error->place.line : 0; }
uint32_t kiln_error_column(const kiln_error *error) { return error ? error->place.column : 0; }
const char *kiln_error_report(const kiln_error *error) { return error ? error->report : ""; }
void kiln_error_free(kiln_error *error) { error_release(error); }

kiln_error *kiln_error_create(const char *message) {
    return make_error(NULL, KILN_HOST_ERROR, "%s", message ? message : "a host function failed");
}
