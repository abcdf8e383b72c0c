/* The encoding that exported modules and the disk cache share: see docs/exported-format.md.
 *
 * One function describes a record for both directions. Each `move` writes the value that it is
 * given, or reads one and checks it. After a failed check, every read gives the least value allowed
 * and every list is empty, so a reader asks only once, at the end, whether all was sound. */
#pragma once

#include "dialects/core/support/buffer.h"
#include "dialects/core/support/map.h"
#include "jit/runtime/memory.h"

typedef LIST(Text) Pieces;

/* An archive is these three, each padded to a cache line, after a line that gives their lengths. */
typedef enum Area { AREA_FIELDS, AREA_DATA, AREA_CODE, AREA_COUNT } Area;

typedef struct Archive {
    Arena *arena; /* that holds what is read, or what is being written */
    bool is_damaged;

    Allocation *holder; /* of the bytes that are read; NULL when writing */
    Text areas[AREA_COUNT];
    size_t position; /* in the fields */

    Buffer fields;
    Pieces blocks[AREA_COUNT];
    Map placed; /* from the address of a block to where it went */
} Archive;

/* A number is eight bytes, with the lowest first. */
void encode_number(char *at, uint64_t number);
uint64_t decode_number(const char *at);

Archive start_writing(Arena *arena);
/* Adds the pieces that, end to end, are the archive. Blocks are not copied. */
void finish_writing(Archive *archive, Pieces *out);
size_t bytes_in(Pieces pieces);
/* Where an area begins, from the start of the archive. */
size_t area_offset(const Archive *archive, Area area);

/* `bytes` lie within `holder`, and may go on past the archive. */
Archive start_reading(Arena *arena, Allocation *holder, Text bytes);

static inline bool is_reading(const Archive *archive) { return archive->holder != NULL; }
/* Marks what is being read as damaged unless `condition` holds. */
void must_hold(Archive *archive, bool condition);

int64_t move_number(Archive *archive, int64_t number, int64_t least, int64_t most);
#define MOVE(archive, field, least, most)                                                          \
    ((field) = (__typeof__(field))move_number(archive, (int64_t)(field), least, most))
#define MOVE_FLAG(archive, field) MOVE(archive, field, 0, 1)
#define MOVE_ANY(archive, field) MOVE(archive, field, INT64_MIN, INT64_MAX)

/* Moves the count of a list, and gives a reader that many zeroed items. Returns the items. */
void *move_items(Archive *archive, void *items, size_t *count, size_t size);
#define MOVE_LIST(archive, list, move_item)                                                        \
    do {                                                                                           \
        (list).items = move_items(archive, (list).items, &(list).count, sizeof *(list).items);     \
        (list).capacity = (list).count;                                                            \
        for (size_t i_ = 0; i_ < (list).count; i_++)                                               \
            move_item(archive, &(list).items[i_]);                                                 \
    } while (0)

/* What these two read is a copy, with a NUL after it. */
void move_text(Archive *archive, Text *text);
void move_string(Archive *archive, const char **string);

/* Bytes in one of the other areas, aligned to a cache line. What is read stays in the holder, and
 * a block that is written twice is stored once. Returns its offset in the area. */
size_t move_block(Archive *archive, Area area, Text *block);
/* The same, but what is read is a copy. */
size_t move_copied_block(Archive *archive, Area area, Text *block);

/* These go around fields that a reader may pass over. The second takes what the first returned. */
size_t begin_section(Archive *archive);
void end_section(Archive *archive, size_t mark);
