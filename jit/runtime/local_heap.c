#include "jit/runtime/local_heap.h"

#include "dialects/kiln/kiln.h"

enum { GAPS_TRIED = 16 };

static_assert(sizeof(Piece) <= CACHE_LINE, "a piece's record takes one cache line");

static int64_t gap_after(const Piece *piece) {
    return piece->next ? piece->next->start - piece->end : 0;
}

/* The piece before the tightest of the newest gaps that have room; or else the top one. */
static Piece *find_room(const LocalHeap *local, int64_t size) {
    Piece *best = NULL, *piece = LIST_FIRST(&local->gaps);
    for (int i = 0; piece && i < GAPS_TRIED; i++, piece = LIST_NEXT(piece, by_age))
        if (gap_after(piece) >= size && (!best || gap_after(piece) < gap_after(best)))
            best = piece;
    return best ? best : local->top;
}

/* Makes `next` follow `piece`, whose place in the list of gaps is then the first, or none. */
static void join(LocalHeap *local, Piece *piece, Piece *next) {
    if (gap_after(piece))
        LIST_REMOVE(piece, by_age);
    piece->next = next;
    *(next ? &next->previous : &local->top) = piece;
    if (gap_after(piece))
        LIST_INSERT_HEAD(&local->gaps, piece, by_age);
}

static void *take_piece(void *user, size_t bytes, size_t alignment UNUSED) {
    LocalHeap *local = user;
    int64_t size = staggered((int64_t)bytes + CACHE_LINE);
    Piece *previous = find_room(local, size);
    int64_t start = previous->end, end = start + size;
    if (end > LOCAL_HEAP_BYTES)
        return NULL;
    Allocation *stand_in = NULL;
    if (end > local->capacity &&
        !(stand_in = allocate_reusable(local->spares, (size_t)size, CACHE_LINE)))
        return NULL;
    local->needed = max_i64(local->needed, end);
    Piece *piece = (Piece *)(stand_in ? stand_in->data : local->block->data + start);
    Piece *next = previous->next;
    *piece = (Piece){start, end, .stand_in = stand_in};
    join(local, previous, piece);
    join(local, piece, next);
    return (char *)piece + CACHE_LINE;
}

static void free_piece(void *user, void *memory) {
    Piece *piece = (Piece *)((char *)memory - CACHE_LINE);
    if (gap_after(piece))
        LIST_REMOVE(piece, by_age);
    join(user, piece->previous, piece->next);
    allocation_release(piece->stand_in);
}

void local_heap_start(LocalHeap *local, Spares *spares) {
    *local = (LocalHeap){{take_piece, free_piece, local}, spares, .top = &local->bottom};
}

void local_heap_finish(LocalHeap *local) { allocation_release(local->block); }

void local_heap_grow(LocalHeap *local) {
    allocation_release(local->block);
    local->block = allocate_reusable(local->spares, (size_t)local->needed, CACHE_LINE);
    local->capacity = local->needed = local->block ? local->needed : 0;
}
