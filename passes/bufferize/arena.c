/* Placing the largest buffer first leaves the arena close to the most that is ever live. */
#include "passes/bufferize/arena.h"

#include "passes/bufferize/bufferize.h"

#include <stdlib.h>

/* Planning is quadratic, so the smallest of any more are left to be packed at run time. */
enum { MOST_TENANTS = 2000 };

/* The arena, or the buffer of a result. */
typedef struct Container {
    const Tenant *result;
    int64_t bytes;
    Tenants placed; /* by offset */
    Value *buffer;
} Container;

static int by_size(const void *first, const void *second) {
    const Tenant *a = *(Tenant *const *)first, *b = *(Tenant *const *)second;
    return (a->bytes != b->bytes ? a->bytes > b->bytes : a->birth < b->birth) ? -1 : a != b;
}

static int64_t first_fit(const Container *host, const Tenant *tenant, int64_t offset) {
    for (size_t i = 0; i < host->placed.count; i++) {
        const Tenant *other = host->placed.items[i];
        if (other->offset >= offset + staggered(tenant->bytes))
            break;
        if (other->birth < tenant->death && tenant->birth < other->death)
            offset = max_i64(offset, other->offset + staggered(other->bytes));
    }
    return offset;
}

/* Where the last buffer to die before it lay, which is still in cache; or else the lowest gap. */
static int64_t best_offset(const Container *host, const Tenant *tenant) {
    const Tenant *last = NULL;
    for (size_t i = 0; i < host->placed.count; i++) {
        const Tenant *other = host->placed.items[i];
        if (other->death <= tenant->birth && (!last || other->death > last->death))
            last = other;
    }
    bool is_free = last && first_fit(host, tenant, last->offset) == last->offset;
    return is_free ? last->offset : first_fit(host, tenant, 0);
}

static void settle(Container *host, Tenant *tenant) {
    tenant->host = host;
    tenant->offset = best_offset(host, tenant);
    host->bytes = max_i64(host->bytes, tenant->offset + tenant->bytes);
    PUSH(context_of(tenant->alloc)->scratch, &host->placed, tenant);
    Tenant **at = host->placed.items + host->placed.count - 1;
    for (; at > host->placed.items && at[-1]->offset > tenant->offset; at--)
        *at = at[-1];
    *at = tenant;
}

static size_t alignment_of(const Tenant *tenant) {
    return storage_size(type_of(result_of(tenant->alloc))->element);
}

/* An array that the caller supplies is aligned only to its elements, which would slow a loop. */
static bool has_room(const Container *host, const Tenant *tenant) {
    const Tenant *result = host->result;
    return (!result ||
            (tenant->death <= result->birth && tenant->alloc->block == result->alloc->block &&
             alignment_of(tenant) <= alignment_of(result))) &&
           best_offset(host, tenant) + tenant->bytes <= host->bytes;
}

static Value *build_arena(Builder *b, int64_t bytes) {
    const Type *type = memref_type(INTS(bytes), int_type(b->context, 8));
    bool is_in_task = op_is(owner_of(b->block), RT_PARALLEL);
    Value *arena = (is_in_task ? scratch_buffer : temporary_buffer)(b, type, NO_VALUES);
    set_attr(arena->op, is_in_task ? TEMPORARY : LOCAL, unit_attr(b->context));
    return arena;
}

/* The host begins with its first tenant. */
static void move_in(Block *home, const Tenant *tenant) {
    Container *host = tenant->host;
    Builder b = builder_before(ancestor_in(tenant->alloc, home));
    b.location = host->placed.items[0]->alloc->location;
    if (!host->buffer && host->result) {
        Op *result = host->result->alloc;
        host->buffer = result_of(build_clone(&b, result, &(Map){.arena = b.context->scratch}));
        b = builder_before(result);
        op_replace(result, VALUES(place_buffer(&b, type_of(host->buffer), host->buffer, 0)));
    } else if (!host->buffer) {
        host->buffer = build_arena(&b, host->bytes);
    }
    b = builder_before(tenant->alloc);
    const Type *type = type_of(result_of(tenant->alloc));
    op_replace(tenant->alloc, VALUES(place_buffer(&b, type, host->buffer, tenant->offset)));
}

void pack_into_arena(Block *home, Tenants tenants) {
    Arena *scratch = context_of(home->last)->scratch;
    Tenant **largest = COPY_ARRAY(scratch, Tenant *, tenants.items, tenants.count);
    qsort((void *)largest, tenants.count, sizeof *largest, by_size);
    size_t count = tenants.count < MOST_TENANTS ? tenants.count : MOST_TENANTS;
    LIST(Container) hosts = {0};
    PUSH(scratch, &hosts, (Container){0});
    for (size_t i = 0; i < count; i++)
        if (!is_temporary(largest[i]->alloc))
            PUSH(scratch, &hosts, (Container){.result = largest[i], .bytes = largest[i]->bytes});
    for (size_t i = 0; i < count; i++) {
        if (!is_temporary(largest[i]->alloc))
            continue;
        size_t h = 0;
        while (h < hosts.count && !has_room(&hosts.items[h], largest[i]))
            h++;
        settle(&hosts.items[h % hosts.count], largest[i]); /* the arena grows if none has room */
    }
    for (size_t i = 0; i < tenants.count; i++)
        if (tenants.items[i]->host)
            move_in(home, tenants.items[i]);
}
