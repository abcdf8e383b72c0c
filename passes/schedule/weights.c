#include "dialects/core/effects.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/memref/memref.h"
#include "passes/schedule/overlap.h"
#include "passes/schedule/rewrites.h"

enum { LARGEST_PACKED = 64 << 20 }; /* in bytes, since a load holds both forms for a while */

static Op *constant_global(const Kernel *kernel, const Node *load) {
    const Op *get =
        memory_kind(load->access->base) == MEMORY_GLOBAL ? load->access->base->op : NULL;
    Op *global = get ? resolve_symbol(kernel->symbols, get, op_attr(get, "name")) : NULL;
    return global && op_attr(global, "constant") && !is_public(global) ? global : NULL;
}

/* Empty where the contents come from the host, and are not known yet. */
static Text contents_of(const Op *global) {
    const Attr *initial = op_attr(global, "initial_value");
    if (attr_is(initial, ATTR_DENSE))
        return initial->data;
    const Text *blob = attr_is(initial, ATTR_RESOURCE)
                           ? map_get(&context_of(global)->resources, initial->text.data)
                           : NULL;
    return blob && blob->data ? *blob : (Text){0};
}

bool is_known_constant(const Kernel *kernel, const Node *load) {
    const Op *global = load->kind == NODE_LOAD ? constant_global(kernel, load) : NULL;
    return global && contents_of(global).length;
}

/* Panels as wide as a tile, each with the whole reduction. Returns the number of elements. */
static int64_t lay_out(const Kernel *kernel, const Plan *plan, LoopSet loops, Access *packed) {
    int64_t size = packed->panel_width = tile_width(plan);
    packed->strides[plan->lane_loop] = mixed_int(1);
    loops &= ~only_loop(plan->lane_loop);
    for (size_t loop = kernel->loop_count + 1; loop-- > 0;) {
        if (has_loop(loops, loop)) {
            packed->strides[loop] = mixed_int(size);
            size = static_mul(size, kernel->extents[loop].constant);
        }
        if (loop == (size_t)__builtin_ctz(kernel->reductions)) {
            packed->panel_stride = mixed_int(size);
            size = static_mul(
                size, ceil_div_i64(kernel->extents[plan->lane_loop].constant, packed->panel_width));
        }
    }
    return size;
}

typedef struct Packer {
    const Kernel *kernel;
    size_t lane_loop;
    const Access *from, *to;
    int64_t size; /* of an element */
} Packer;

static void pack_lanes(const Packer *packer, const char *from, char *to) {
    int64_t size = packer->size, width = packer->to->panel_width;
    int64_t stride = packer->from->strides[packer->lane_loop].constant;
    int64_t count = packer->kernel->extents[packer->lane_loop].constant;
    for (int64_t first = 0; first < count; first += width) {
        int64_t lanes = min_i64(width, count - first), run = stride == 1 ? lanes : 1;
        for (int64_t lane = 0; lane < lanes; lane += run)
            memcpy(to + lane * size, from + (first + lane) * stride * size, (size_t)(run * size));
        to += packer->to->panel_stride.constant * size;
    }
}

static void pack_loops(const Packer *packer, LoopSet loops, const char *from, char *to) {
    if (!loops) {
        pack_lanes(packer, from, to);
        return;
    }
    size_t loop = (size_t)__builtin_ctz(loops);
    for (int64_t i = 0; i < packer->kernel->extents[loop].constant; i++)
        pack_loops(packer, loops & ~only_loop(loop),
                   from + i * packer->from->strides[loop].constant * packer->size,
                   to + i * packer->to->strides[loop].constant * packer->size);
}

static Op *add_global(Symbols *symbols, Op *original, const Type *type, Text data) {
    Context *context = context_of(original);
    Builder b = builder_after(original);
    Text name = unused_symbol_name(symbols, parent_of(original), text_of("packed"));
    Op *global = BUILD(
        &b, MEMREF_GLOBAL,
        .attributes = NAMED(
            {"sym_name", string_attr(context, name)},
            {"sym_visibility", string_attr(context, text_of("private"))}, {"type", type_attr(type)},
            {"constant", unit_attr(context)}, {"alignment", i64_attr(context, 64)},
            {"initial_value", dense_attr(tensor_type(type->shape, type->element), data)}));
    add_symbol(symbols, global);
    return global;
}

static void pack_constant(Builder *b, const Kernel *kernel, const Plan *plan, Node *load) {
    Op *global = constant_global(kernel, load);
    Text contents = global ? contents_of(global) : (Text){0};
    int64_t reach[2], size = (int64_t)storage_size(load->type);
    if (!static_reach(kernel, load->access, reach) || reach[0] < 0 ||
        reach[1] >= (int64_t)contents.length / size)
        return;
    Access packed = {0};
    int64_t count = lay_out(kernel, plan, load->loops, &packed);
    if (count <= 0 || count > LARGEST_PACKED / size)
        return;
    size_t bytes = (size_t)(count * size);
    char *data = memset(arena_allocate_raw(b->context->arena, bytes), 0, bytes);
    pack_loops(&(Packer){kernel, plan->lane_loop, load->access, &packed, size},
               load->loops & ~only_loop(plan->lane_loop),
               contents.data + load->access->offset.constant * size, data);
    const Type *type = memref_type(INTS(count), load->type);
    packed.base =
        memref_get_global(b, add_global(kernel->symbols, global, type, (Text){data, bytes}));
    *load->access = packed;
}

void pack_constants(Builder *b, const Kernel *kernel, const Plan *plan) {
    FOR_EACH_NODE (node, kernel) {
        if (plan->packs && node->kind == NODE_LOAD && !is_lookup(node) &&
            is_last_such(kernel, plan, node, is_packable))
            pack_constant(b, kernel, plan, node);
    }
}
