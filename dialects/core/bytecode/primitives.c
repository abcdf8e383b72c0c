/* Reads integers, strings and sections. Every byte of the file is taken through read_bytes. */
#include "dialects/core/bytecode/decoder.h"

Context *decoder_context(const Decoder *d) { return d->context; }

Location byte_location(const Decoder *d) {
    return (Location){.column = (uint32_t)(d->in.data - d->context->source.data)};
}

bool succeeds(Decoder *d, Status status) {
    Location *location = &d->context->diagnostics.error.location;
    if (status && !d->status) {
        d->status = status;
        if (!location->column && !location->stated)
            *location = d->location.column ? d->location : byte_location(d);
    }
    return !d->status;
}

void refuse(Decoder *d, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!d->status)
        succeeds(d, verror_at(d->context, status, (Location){0}, format, arguments));
    va_end(arguments);
}

void malformed(Decoder *d, const char *format, ...) {
    if (d->status)
        return;
    Buffer message = {.arena = d->scratch};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    d->status = error_at(d->context, STATUS_SYNTAX, byte_location(d), "malformed bytecode: %s",
                         buffer_text(&message).data);
}

bool spend(Decoder *d, size_t bytes) {
    if (bytes > d->budget)
        refuse(d, STATUS_LIMIT, "what this bytecode stands for multiplies past kiln's limit");
    else
        d->budget -= bytes;
    return !d->status;
}

bool spend_on_elements(Decoder *d, const Type *type) {
    enum { BYTES_EACH = 32 };
    return spend(d, (size_t)min_i64(element_count(type), INT64_MAX / BYTES_EACH) * BYTES_EACH);
}

Text read_bytes(Decoder *d, uint64_t length) {
    if (length > d->in.length)
        malformed(d, "%" PRIu64 " more byte%s needed here, and there are %zu", length,
                  length == 1 ? " is" : "s are", d->in.length);
    Text bytes = {d->in.data, d->status ? 0 : length};
    d->in = (Text){d->in.data + bytes.length, d->in.length - bytes.length};
    return bytes;
}

uint8_t read_byte(Decoder *d) {
    Text byte = read_bytes(d, 1);
    return byte.length ? (uint8_t)*byte.data : 0;
}

/* The trailing zeros of the first byte count the bytes that follow. */
uint64_t read_unsigned(Decoder *d) {
    uint64_t first = read_byte(d), rest = 0;
    if (first & 1)
        return first >> 1;
    int more = first ? __builtin_ctzll(first) : 8;
    Text bytes = read_bytes(d, (uint64_t)more);
    memcpy(&rest, bytes.data, bytes.length);
    return d->status ? 0 : first ? (rest << 8 | first) >> (more + 1) : rest;
}

uint64_t read_flagged(Decoder *d, bool *flag) {
    uint64_t value = read_unsigned(d);
    *flag = value & 1;
    return value >> 1;
}

int64_t read_signed(Decoder *d) {
    bool is_negative;
    uint64_t value = read_flagged(d, &is_negative);
    return (int64_t)(is_negative ? ~value : value);
}

size_t checked_count(Decoder *d, uint64_t count) {
    if (count > d->in.length)
        malformed(d, "%" PRIu64 " items cannot fit in the %zu bytes that are left", count,
                  d->in.length);
    return d->status ? 0 : count;
}

size_t read_count(Decoder *d) { return checked_count(d, read_unsigned(d)); }

Text read_blob(Decoder *d) { return read_bytes(d, read_unsigned(d)); }

Ints read_integers(Decoder *d) {
    size_t count = read_count(d);
    int64_t *items = NEW_ARRAY(d->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++)
        items[i] = read_signed(d);
    return (Ints){items, count};
}

bool has_item(Decoder *d, uint64_t index, size_t count, const char *what) {
    if (index >= count)
        malformed(d, "there is no %s #%" PRIu64 ", among %zu", what, index, count);
    return !d->status;
}

Text string_at(Decoder *d, uint64_t index) {
    if (!has_item(d, index, d->strings.count, "string") ||
        !spend(d, d->strings.items[index].length))
        return text_of("");
    d->expansion.size += d->strings.items[index].length;
    return d->strings.items[index];
}

Text read_string(Decoder *d) { return string_at(d, read_unsigned(d)); }

uint32_t read_alignment(Decoder *d) {
    uint64_t alignment = read_unsigned(d);
    if (!alignment || alignment & (alignment - 1) || alignment > UINT32_MAX)
        malformed(d, "%" PRIu64 " is no alignment", alignment);
    return d->status ? 1 : (uint32_t)alignment;
}

/* It counts from the start of the file, wherever that lies in memory. */
void skip_padding(Decoder *d, uint32_t alignment) {
    read_bytes(d, -(size_t)(d->in.data - d->context->source.data) & (alignment - 1));
}

Text read_section(Decoder *d, uint8_t *id) {
    enum { IS_ALIGNED = 0x80 };
    uint8_t first = read_byte(d);
    uint64_t length = read_unsigned(d);
    *id = first & ~IS_ALIGNED;
    if (first & IS_ALIGNED)
        skip_padding(d, read_alignment(d));
    return read_bytes(d, length);
}

void expect_no_more(Decoder *d, const char *what) {
    if (d->in.length)
        malformed(d, "%zu bytes are left over after %s", d->in.length, what);
}
