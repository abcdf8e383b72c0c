#include "engine/stored/archive.h"

#include <endian.h>

enum { WORD = sizeof(int64_t) };

typedef struct PlacedBlock {
    Area area;
    size_t offset, length;
} PlacedBlock;

static size_t padding_after(size_t length) { return -length % CACHE_LINE; }

void encode_number(char *at, uint64_t number) {
    uint64_t bytes = htole64(number);
    memcpy(at, &bytes, WORD);
}

uint64_t decode_number(const char *at) {
    uint64_t bytes;
    memcpy(&bytes, at, WORD);
    return le64toh(bytes);
}

static void push_padded(Arena *arena, Pieces *pieces, Text text) {
    static const char zeros[CACHE_LINE];
    if (text.length)
        PUSH(arena, pieces, text);
    if (padding_after(text.length))
        PUSH(arena, pieces, (Text){zeros, padding_after(text.length)});
}

Archive start_writing(Arena *arena) {
    return (Archive){arena, .fields.arena = arena, .placed.arena = arena};
}

void finish_writing(Archive *archive, Pieces *out) {
    Arena *arena = archive->arena;
    archive->areas[AREA_FIELDS] = buffer_text(&archive->fields);
    push_padded(arena, &archive->blocks[AREA_FIELDS], archive->areas[AREA_FIELDS]);
    char *lengths = NEW_ARRAY(arena, char, CACHE_LINE);
    PUSH(arena, out, (Text){lengths, CACHE_LINE});
    for (size_t area = 0; area < AREA_COUNT; area++) {
        encode_number(lengths + area * WORD, archive->areas[area].length);
        for (size_t i = 0; i < archive->blocks[area].count; i++)
            PUSH(arena, out, archive->blocks[area].items[i]);
    }
}

size_t bytes_in(Pieces pieces) {
    size_t bytes = 0;
    for (size_t i = 0; i < pieces.count; i++)
        bytes += pieces.items[i].length;
    return bytes;
}

size_t area_offset(const Archive *archive, Area area) {
    size_t offset = CACHE_LINE;
    for (Area before = 0; before < area; before++)
        offset += archive->areas[before].length + padding_after(archive->areas[before].length);
    return offset;
}

Archive start_reading(Arena *arena, Allocation *holder, Text bytes) {
    Archive archive = {arena, .holder = holder};
    for (Area area = 0; area < AREA_COUNT; area++) {
        size_t offset = area_offset(&archive, area);
        must_hold(&archive,
                  offset <= bytes.length &&
                      decode_number(bytes.data + (size_t)area * WORD) <= bytes.length - offset);
        if (archive.is_damaged)
            break;
        archive.areas[area] =
            (Text){bytes.data + offset, decode_number(bytes.data + (size_t)area * WORD)};
    }
    return archive;
}

void must_hold(Archive *archive, bool condition) {
    archive->is_damaged |= is_reading(archive) && !condition;
}

static int64_t fields_left(const Archive *archive) {
    return (int64_t)(archive->areas[AREA_FIELDS].length - archive->position);
}

/* NULL if there are not that many. */
static const char *take_bytes(Archive *archive, size_t length) {
    must_hold(archive, length <= (size_t)fields_left(archive));
    if (archive->is_damaged)
        return NULL;
    archive->position += length;
    return archive->areas[AREA_FIELDS].data + archive->position - length;
}

int64_t move_number(Archive *archive, int64_t number, int64_t least, int64_t most) {
    if (!is_reading(archive)) {
        encode_number(buffer_extend(&archive->fields, WORD), (size_t)number);
        return number;
    }
    const char *bytes = take_bytes(archive, WORD);
    number = bytes ? (int64_t)decode_number(bytes) : least;
    must_hold(archive, number >= least && number <= most);
    return archive->is_damaged ? least : number;
}

/* Each item has at least one number, which bounds what a false count can allocate. */
void *move_items(Archive *archive, void *items, size_t *count, size_t size) {
    size_t moved = (size_t)move_number(archive, (int64_t)*count, 0, fields_left(archive) / WORD);
    if (is_reading(archive))
        items = arena_allocate(archive->arena, moved, size);
    *count = moved; /* only now, since the allocation may unwind */
    return items;
}

void move_text(Archive *archive, Text *text) {
    MOVE(archive, text->length, 0, INT64_MAX);
    if (!is_reading(archive)) {
        buffer_append(&archive->fields, *text);
        return;
    }
    text->data = take_bytes(archive, text->length);
    *text = text->data ? (Text){arena_string(archive->arena, *text), text->length} : text_of("");
}

void move_string(Archive *archive, const char **string) {
    Text text = text_of(*string ? *string : "");
    move_text(archive, &text);
    *string = text.data;
}

static size_t place_block(Archive *archive, Area area, Text block) {
    if (!block.length)
        return 0;
    PlacedBlock *placed = map_get(&archive->placed, block.data);
    if (placed && placed->area == area && placed->length == block.length)
        return placed->offset;
    placed = NEW(archive->arena, PlacedBlock);
    *placed = (PlacedBlock){area, archive->areas[area].length, block.length};
    map_put(&archive->placed, block.data, placed);
    push_padded(archive->arena, &archive->blocks[area], block);
    archive->areas[area].length += block.length + padding_after(block.length);
    return placed->offset;
}

size_t move_block(Archive *archive, Area area, Text *block) {
    size_t offset = is_reading(archive) ? 0 : place_block(archive, area, *block);
    Text whole = archive->areas[area];
    MOVE(archive, offset, 0, (int64_t)whole.length);
    MOVE(archive, block->length, 0, (int64_t)(whole.length - offset));
    if (is_reading(archive))
        block->data = block->length ? whole.data + offset : "";
    return offset;
}

size_t move_copied_block(Archive *archive, Area area, Text *block) {
    size_t offset = move_block(archive, area, block);
    if (is_reading(archive))
        block->data = arena_copy(archive->arena, block->data, block->length, 1);
    return offset;
}

/* A writer's mark is where the section begins, and a reader's is where it ends. */
size_t begin_section(Archive *archive) {
    size_t length = (size_t)move_number(archive, 0, 0, fields_left(archive) - WORD);
    return is_reading(archive) ? archive->position + length : archive->fields.length;
}

void end_section(Archive *archive, size_t mark) {
    if (!is_reading(archive)) {
        encode_number(archive->fields.data + mark - WORD, archive->fields.length - mark);
        return;
    }
    must_hold(archive, archive->position <= mark);
    archive->position = mark;
}
