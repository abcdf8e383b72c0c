/* The entries that move the cursor and build there. */
#include "api/ir/cursor.h"
#include "api/ir/hooks.h"
#include "dialects/builtin/builtin.h"
#include "dialects/core/text/reader.h"
#include "dialects/core/verify/checks.h"
#include "dialects/linalg/form.h"

Builder *cursor_of(kiln_ir *ir) {
    need_editing(ir);
    Builder *cursor = &ir->hook->cursor;
    if (!cursor->block->parent || (cursor->before && cursor->before->block != cursor->block))
        REFUSE(ir, "the cursor's place has been erased or moved; put the cursor elsewhere first");
    return cursor;
}

size_t height_of(const Op *op) {
    size_t height = 0;
    for (size_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            FOR_EACH_OP (inner, block)
                height = (size_t)max_i64((int64_t)height, (int64_t)height_of(inner));
    return height + (op->region_count > 0);
}

void need_depth(kiln_ir *ir, const Region *region, size_t more) {
    for (const Op *op = parent_of(region->parent); op; op = parent_of(op))
        more++;
    if (more > MAX_REGION_DEPTH)
        must(ir, error_at(ir->context, STATUS_LIMIT, ir->hook->cursor.location,
                          "regions are nested more than %d deep, which is kiln's limit",
                          MAX_REGION_DEPTH));
}

void need_room(kiln_ir *ir, const Op *op, const Region *region) {
    need_depth(ir, region, height_of(op));
    for (size_t i = 0; i < op->successor_count; i++)
        if (op->successors[i]->parent != region)
            REFUSE(ir, "'%s' would branch to a block of another region", op_name(op));
}

static Op *given_inner_op(kiln_ir *ir, kiln_ir_op *handle) {
    need_editing(ir);
    Op *op = given_op(ir, handle);
    if (!op->block)
        REFUSE(ir, "nothing can be beside the module");
    return op;
}

void kiln_ir_before(kiln_ir *ir, kiln_ir_op *op) {
    ENTER();
    self->hook->cursor = builder_before(given_inner_op(self, op));
}

void kiln_ir_after(kiln_ir *ir, kiln_ir_op *op) {
    ENTER();
    self->hook->cursor = builder_after(given_inner_op(self, op));
}

void kiln_ir_at_end(kiln_ir *ir, kiln_ir_block *block) {
    ENTER();
    need_editing(self);
    self->hook->cursor.block = given_block(self, block);
    self->hook->cursor.before = NULL;
}

void kiln_ir_locate(kiln_ir *ir, const char *file, uint32_t line, uint32_t column) {
    ENTER();
    need_editing(self);
    Context *context = self->context;
    const Attr *name = string_attr(context, text_of(given_string(self, file, "the file")));
    Buffer text = {.arena = context->scratch};
    print_type_or_attr(&text, NULL, name);
    buffer_printf(&text, ":%" PRIu32 ":%" PRIu32, line, column);
    Attr stated = {context, ATTR_LOCATION, .text = buffer_text(&text), .items = ATTRS(name),
                   .ints = INTS(line, column)};
    self->hook->cursor.location = (Location){.stated = attr_get(&stated)};
}

static const OpInfo *buildable_op(kiln_ir *ir, const char *name) {
    const OpInfo *info;
    must(ir, find_op_named(ir, given_string(ir, name, "the op's name"), &info));
    if (info->def->traits & OP_INTERNAL)
        REFUSE(ir, "'%s' is internal to kiln", name);
    const DialectDefinition *own = ir->hook->dialect;
    bool is_visible = !own || info->dialect == &builtin_dialect;
    for (size_t i = 0; !is_visible && i < own->visible.count; i++)
        is_visible = own->visible.items[i] == info->dialect;
    if (!is_visible)
        REFUSE(ir, "'%s' is of the dialect '%s', which '%s' does not list in `depends`", name,
               info->dialect->name, own->host.dialect.name);
    return info;
}

static NamedAttrList given_attributes(kiln_ir *ir, kiln_ir_attrs given) {
    need_items(ir, given.items, given.count);
    NamedAttrList attributes = {0};
    for (size_t i = 0; i < given.count; i++) {
        const char *name = given_string(ir, given.items[i].name, "an attribute's name");
        if (!*name || find_named(NAMED_OF(attributes), name))
            REFUSE(ir, "the attribute name '%s' is empty or is given twice", name);
        PUSH(ir->context->scratch, &attributes,
             (NamedAttr){name, given_attr(ir, given.items[i].value)});
    }
    return attributes;
}

/* Takes the attribute that has their sizes out of the list. It need not be there if all of the
 * optional groups are empty. */
static Groups take_groups(kiln_ir *ir, const OpState *state, NamedAttrList *attributes) {
    const Parts *parts = &state->info->parts[PART_OPERAND];
    const Attr *sizes = find_named(NAMED_OF(*attributes), SEGMENT_SIZES);
    for (size_t i = 0; i < attributes->count; i++)
        if (strcmp(attributes->items[i].name, SEGMENT_SIZES) == 0)
            attributes->items[i].value = NULL;
    bool fits = !sizes || (sizes->kind == ATTR_DENSE_ARRAY && sizes->ints.count == parts->count);
    Values *groups = NEW_ARRAY(ir->context->scratch, Values, parts->count), left = state->operands;
    for (size_t g = 0; fits && g < parts->count; g++) {
        size_t size = sizes ? (size_t)sizes->ints.items[g] : parts->items[g].arity == ARITY_ONE;
        if ((fits = size <= left.count)) {
            groups[g] = values_slice(left, 0, size);
            left = values_from(left, size);
        }
    }
    if (!fits || left.count)
        REFUSE(ir,
               "'%s' needs '" SEGMENT_SIZES "', an array<i32> that shares its %zu operands among "
               "the %zu groups of \"%s\"",
               state->info->name, state->operands.count, parts->count, state->info->def->operands);
    return (Groups){groups, parts->count};
}

static OpState read_state(kiln_ir *ir, const kiln_ir_state *given, const Builder *cursor) {
    OpState state = {.info = buildable_op(ir, given->name),
                     .location = cursor->location,
                     .operands = given_values(ir, given->operands),
                     .result_types = given_types(ir, given->results)};
    NamedAttrList attributes = given_attributes(ir, given->attributes);
    if (state.info->has_segments)
        state.groups = take_groups(ir, &state, &attributes);
    state.attributes = NAMED_OF(attributes);

    need_items(ir, (const void *)given->successors.items, given->successors.count);
    BlockList successors = {0};
    for (size_t i = 0; i < given->successors.count; i++) {
        PUSH(ir->context->scratch, &successors, given_block(ir, given->successors.items[i]));
        if (successors.items[i]->parent != cursor->block->parent)
            REFUSE(ir, "'%s' would branch to a block of another region", given->name);
    }
    state.successors = successors.items;
    state.successor_count = successors.count;

    const Parts *regions = &state.info->parts[PART_REGION];
    state.region_count =
        given->region_count ? given->region_count : regions->count - regions->variable_count;
    if (state.region_count > UINT16_MAX)
        REFUSE(ir, "'%s' cannot have %zu regions", given->name, state.region_count);
    need_depth(ir, cursor->block->parent, state.region_count > 0);
    return state;
}

/* What the parser adds to the custom form. */
static Status complete_linalg(Op *op) {
    const Form *form = op->info->dialect == &linalg_dialect ? form_of(op->info) : NULL;
    if (!form || form->body == BODY_WRITTEN)
        return STATUS_OK;
    OpState state = state_of(op);
    Types inputs = types_of(operands(op, 0)), outputs = types_of(operands(op, 1));
    TRY(build_implied_body(&state, inputs, outputs, &op->regions[0]));
    if (!op_attr(op, "indexing_maps"))
        set_attr(op, "indexing_maps", usual_maps(op->info, inputs.count, outputs.items[0]));
    return STATUS_OK;
}

kiln_ir_op *kiln_ir_build(kiln_ir *ir, const kiln_ir_state *state) {
    ENTER(NULL);
    Builder *cursor = cursor_of(self);
    if (!ROW_AT(state, 0))
        REFUSE(self, "the state needs its size");
    OpState read = read_state(self, state, cursor);
    if (!read.result_types.count)
        infer_result_types(&read);
    Op *op = op_create(&read);
    Status status = verify_row(op);
    if (status == STATUS_OK)
        status = complete_linalg(op);
    if (status != STATUS_OK)
        op_erase(op);
    must(self, status);
    count_edit(self);
    op_insert(op, cursor->block, cursor->before);
    return op_handle(self, op);
}

kiln_ir_block *kiln_ir_add_block(kiln_ir *ir, kiln_ir_op *op, size_t region,
                                 kiln_ir_types arguments) {
    ENTER(NULL);
    need_editing(self);
    Region *to = given_region(self, op, region);
    if (to->parent == self->module)
        REFUSE(self, "the module has its one block");
    Types types = given_types(self, arguments);
    count_edit(self);
    return block_handle(self, add_block(to, types));
}

kiln_ir_values kiln_ir_copy_block(kiln_ir *ir, kiln_ir_block *block, kiln_ir_values arguments) {
    ENTER((kiln_ir_values){0});
    Builder *cursor = cursor_of(self);
    const Block *from = given_block(self, block);
    Values values = given_values(self, arguments);
    if (values.count != from->arguments.count)
        REFUSE(self, "the block takes %zu arguments, but gets %zu", from->arguments.count,
               values.count);
    if (!terminator_of(from))
        REFUSE(self, "the block does not end in a terminator");
    if (cursor->block == from || ancestor_in(owner_of(cursor->block), from))
        REFUSE(self, "a block cannot be copied into itself");
    for (const Op *op = from->first; op != from->last; op = op->next)
        need_room(self, op, cursor->block->parent);
    self->context->host_edits += from->first != from->last;
    Map mapping = {.arena = self->context->scratch};
    return value_handles(self, build_block_copy(cursor, from, values, &mapping));
}
