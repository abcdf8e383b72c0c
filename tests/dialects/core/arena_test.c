#include "tests/support/context.h"

#include <stdlib.h>

typedef struct Budget {
    size_t left, live;
} Budget;

static void *allocate(void *user, size_t size, size_t alignment) {
    Budget *budget = user;
    void *block;
    if (size > budget->left || posix_memalign(&block, alignment, size) != 0)
        return NULL;
    budget->left -= size;
    budget->live++;
    return memset(block, 0xa5, size);
}

static void release(void *user, void *block) {
    ((Budget *)user)->live--;
    free(block);
}

static Budget budget;
static Guard *guard;
static const Heap heap = {allocate, release, &budget};
static Arena arena = {.heap = &heap, .guard = &guard};

static Status within(size_t bytes, Status (*work)(void *data)) {
    budget.left = bytes;
    Status status = arena_guard(&guard, work, NULL);
    arena_free(&arena);
    cr_assert(budget.live == 0 && !guard);
    return status;
}

static Status fill_objects(UNUSED void *data) {
    for (size_t size = 0; size < 3 << 20; size += 1 + size / 3) {
        char *object = NEW_ARRAY(&arena, char, size), *raw = arena_allocate_raw(&arena, size);
        cr_assert((uintptr_t)object % 16 == 0 && (uintptr_t)raw % 64 == 0);
        memset(raw, 1, size);
        cr_assert_null(memchr(object, 0xa5, size));
        cr_assert_null(memchr(object, 1, size));
    }
    return STATUS_OK;
}

Test(arena, objects_are_zeroed_aligned_and_apart) {
    cr_assert_eq(within(SIZE_MAX, fill_objects), STATUS_OK);
}

Test(arena, a_dry_heap_unwinds_to_the_guard) {
    cr_assert_eq(within(100000, fill_objects), STATUS_NO_MEMORY);
}

static Status overflow(UNUSED void *data) {
    NEW_ARRAY(&arena, int64_t, SIZE_MAX / 8 + 2);
    return STATUS_OK;
}

static Status survive_overflow(UNUSED void *data) {
    cr_assert_eq(arena_guard(&guard, overflow, NULL), STATUS_NO_MEMORY);
    return NEW(&arena, int) ? STATUS_LIMIT : STATUS_OK;
}

Test(arena, a_size_that_overflows_unwinds_to_the_innermost_guard) {
    cr_assert_eq(within(SIZE_MAX, survive_overflow), STATUS_LIMIT);
}

static Status detach(UNUSED void *data) {
    enum { LARGE = 1 << 20 };
    char *small = arena_allocate_raw(&arena, 100), *large = arena_allocate_raw(&arena, LARGE);
    cr_assert_null(arena_detach(&arena, small, 100));
    cr_assert_null(arena_detach(&arena, large + 64, LARGE - 64));
    void *block = arena_detach(&arena, large, LARGE);
    arena_free(&arena);
    cr_assert_eq(budget.live, 1);
    memset(large, 0, LARGE);
    heap_release(&heap, block);
    return STATUS_OK;
}

Test(arena, a_large_constant_can_outlive_it) { cr_assert_eq(within(SIZE_MAX, detach), STATUS_OK); }

IR_TEST(arena, a_list_can_push_its_own_items) {
    IntList list = {0};
    PUSH(context->arena, &list, 0);
    while (list.count < 1000)
        PUSH(context->arena, &list, list.items[list.count - 1] + 2);
    cr_assert_eq(list.items[999], 1998);
}

IR_TEST(arena, a_buffer_grows_in_the_midst_of_a_format) {
    Buffer buffer = {.arena = context->arena};
    for (int width = 1; width <= 300; width++)
        buffer_printf(&buffer, "%*d", width, 7);
    Text text = buffer_text(&buffer);
    cr_assert(text.length == 300 * 301 / 2 && strlen(text.data) == text.length);
    cr_assert(strncmp(text.data, "7 7  7", 6) == 0 && text.data[text.length - 1] == '7');
}

IR_TEST(arena, a_map_keeps_the_last_value_of_each_key) {
    static char keys[5000];
    Map map = {.arena = context->arena};
    for (size_t i = 0; i < 2 * sizeof keys; i++)
        map_put(&map, &keys[i % sizeof keys], i >= sizeof keys && i % 2 ? NULL : &keys[i / 2]);
    for (size_t i = 0; i < sizeof keys; i++)
        cr_assert_eq(map_get(&map, &keys[i]), i % 2 ? NULL : &keys[(sizeof keys + i) / 2]);
    cr_assert_null(map_get(&map, &map));
}

static bool is_same(const void *item, const void *key) { return item == key; }

IR_TEST(arena, a_set_tells_apart_items_of_one_hash) {
    static char items[100];
    HashSet set = {.arena = context->arena};
    for (size_t i = 0; i < sizeof items; i++) {
        cr_assert_null(set_find(&set, UINT64_MAX, is_same, &items[i]));
        set_add(&set, UINT64_MAX, &items[i]);
    }
    for (size_t i = 0; i < sizeof items; i++)
        cr_assert_eq(set_find(&set, UINT64_MAX, is_same, &items[i]), &items[i]);
}
