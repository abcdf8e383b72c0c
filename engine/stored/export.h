/* Compiles a module ahead of time, for several CPUs, into a file. */
#pragma once

#include "engine/load/load.h"

/* As kiln_export. */
MUST_USE kiln_error *export_source(kiln_engine *engine, const Source *source, const char *path);
