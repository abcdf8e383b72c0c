/* The format of an exported module, as docs/exported-format.md gives it. People keep these files,
 * so a change to what is written raises FORMAT_VERSION, and earlier versions are still read. */
#pragma once

#include "engine/stored/artifact.h"
#include "engine/stored/preamble.h"

/* A name that the export bound, or an argument that it fixed. A load may give it again. */
typedef struct Preset {
    Named key;
    bool is_argument;
    bool has_value; /* this and the next are those of its Fixing, but for the data and strides */
    kiln_value value;
    bool is_stored;
    Text contents; /* dense */
} Preset;

/* What holds for all of a module's levels. */
typedef struct Manifest {
    Settings settings; /* only those that a load can insist on */
    LIST(Preset) presets;
    size_t level_count;
} Manifest;

/* The module as it was compiled for one CPU. */
typedef struct CpuLevel {
    const char *name, *features;
} CpuLevel;

/* An archive is the manifest, and then for each level its heading and, as a section, its body. */
void move_manifest(Archive *archive, Manifest *manifest);
void move_level_heading(Archive *archive, CpuLevel *level);
/* Gives the offsets in the code area of the module's text, and of its load function's. */
void move_level_body(Archive *archive, Version *draft, size_t text_offsets[2]);
