/* The start of an exported module, which is the same in every version of the format. */
#pragma once

enum { FORMAT_VERSION = 1, PREAMBLE_AT = 256, PREAMBLE_BYTES = 64 };

/* The numbers of the preamble, which the archive follows. */
enum {
    PREAMBLE_MAGIC,
    PREAMBLE_FORMAT,
    PREAMBLE_ABI,
    PREAMBLE_MACHINE,
    PREAMBLE_LENGTH,
    PREAMBLE_CHECKSUM,
};

#define MODULE_MAGIC "kiln.mod"
