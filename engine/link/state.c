#include "engine/link/state.h"

#include "engine/call/call.h"
#include "engine/call/contexts.h"
#include "engine/link/lookup.h"
#include "engine/load/globals.h"
#include "jit/runtime/buffers.h"

#define CARRY_PREFIX "carry."

/* The mutable global of that name, or NULL. */
static const Global *state_named(const Version *version, const Named *name) {
    const Global *global = table_find(&version->globals_by_name, name);
    return global && is_written_type(&global->type) ? global : NULL;
}

/* NULL if there is none. */
static const CodeGlobal *code_global_named(const Version *version, Text name) {
    for (size_t i = 0; i < version->code_globals.count; i++)
        if (text_equal(version->code_globals.items[i].name, name))
            return &version->code_globals.items[i];
    return NULL;
}

static kiln_value view_of_global(const Global *global) {
    const kiln_type *type = &global->type.info;
    return dense_value(type->element, global->data, type->rank, type->sizes);
}

/* The function @carry.NAME, or NULL. */
static const Export *carrier_of(const Version *new, const Global *old) {
    size_t skipped = strlen(CARRY_PREFIX);
    for (size_t i = 0; i < new->exports.count; i++) {
        Text name = new->exports.items[i].key.name;
        if (strncmp(name.data, CARRY_PREFIX, skipped) == 0 &&
            text_equal((Text){name.data + skipped, name.length - skipped}, old->key.name))
            return &new->exports.items[i];
    }
    return NULL;
}

static bool can_carry(const Export *carrier, const Global *old) {
    const Signature *signature = &carrier->signature;
    if (signature->argument_count != 1 || signature->result_count != 0)
        return false;
    const ValueType *type = &signature->arguments[0];
    if (is_foreign_type(&old->type) || is_foreign_type(type))
        return strcmp(type->info.text, old->type.info.text) == 0;
    kiln_value view = view_of_global(old);
    return is_array_type(type) && takes_element(type, view.element) &&
           (is_unranked_type(type) || type->info.rank == view.rank) && takes_sizes(type, &view) &&
           takes_strides(type, &view);
}

static kiln_fate fate_of(const Version *new, const Global *old) {
    const Global *heir = state_named(new, &old->key);
    if (heir && heir->is_hosts)
        return old->is_hosts ? KILN_KEPT : KILN_DROPPED;
    if (heir && strcmp(heir->type.info.text, old->type.info.text) == 0)
        return KILN_KEPT;
    const Export *carrier = carrier_of(new, old);
    if (carrier && can_carry(carrier, old))
        return KILN_CARRIED_BY_MODULE;
    if (heir && new->reviewer.carry && !is_foreign_type(&heir->type) &&
        !is_foreign_type(&old->type))
        return KILN_CARRIED_BY_HOST;
    return KILN_DROPPED;
}

/* ---- Before the commit ---- */

typedef struct Review {
    Version *draft;
    const Version *old;
} Review;

static kiln_state_info *new_state(Version *draft, Text name, const char *type, kiln_fate fate) {
    Arena *arena = &draft->arena;
    Named key = named(name);
    const Global *heir = state_named(draft, &key);
    const CodeGlobal *in_code = heir ? NULL : code_global_named(draft, name);
    kiln_state_info *info = NEW(arena, kiln_state_info);
    *info = (kiln_state_info){arena_string(arena, name), arena_string(arena, text_of(type)),
                              heir      ? heir->type.info.text
                              : in_code ? in_code->type
                                        : NULL,
                              fate};
    return info;
}

static bool has_ignored_edit(const Version *draft, const Global *old) {
    const Global *heir = state_named(draft, &old->key);
    return !heir->is_hosts && !old->is_hosts &&
           !same_fingerprint(heir->initial_print, old->initial_print);
}

static Status list_fates(void *data) {
    const Review *review = data;
    Version *draft = review->draft;
    LIST(const kiln_state_info *) list = {0};
    for (size_t i = 0; i < review->old->mutable_globals.count; i++) {
        const Global *old = review->old->mutable_globals.items[i];
        if (!old->is_listed)
            continue;
        kiln_fate fate = fate_of(draft, old);
        if (fate == KILN_KEPT && has_ignored_edit(draft, old))
            fate = KILN_KEPT_DESPITE_EDIT;
        PUSH(&draft->arena, &list, new_state(draft, old->key.name, old->type.info.text, fate));
    }
    for (size_t i = 0; i < review->old->code_globals.count; i++) {
        const CodeGlobal *old = &review->old->code_globals.items[i];
        PUSH(&draft->arena, &list, new_state(draft, old->name, old->type, KILN_DROPPED));
    }
    draft->info.states = list.items;
    draft->info.state_count = list.count;
    return STATUS_OK;
}

static Place place_of_state(const Version *draft, const char *name) {
    const Global *global = table_find_text(&draft->globals_by_name, text_of(name));
    if (global)
        return global->place;
    const CodeGlobal *in_code = code_global_named(draft, text_of(name));
    return in_code ? in_code->place : (Place){.file = draft->info.name};
}

/* A carrier for another type shows that the state was meant to last, so that load fails. Only a
 * revert goes on, since its text cannot be put right. */
static kiln_error *check_carrier(const Review *review, const kiln_state_info *state) {
    const Version *draft = review->draft;
    const Global *old = table_find_text(&review->old->globals_by_name, text_of(state->name));
    const Export *carrier = old && state->fate == KILN_DROPPED ? carrier_of(draft, old) : NULL;
    if (!carrier || draft->is_revert || can_carry(carrier, old))
        return NULL;
    return make_error_at(draft->engine->heap, KILN_LINK_ERROR, place_of_state(draft, state->name),
                         "'@%s' must have the type (%s) -> () to carry '@%s', but has %s",
                         carrier->info.name, state->old_type, state->name, carrier->signature.text);
}

/* NULL if there is nothing to say. */
static kiln_error *warning_for(const Review *review, const kiln_state_info *state) {
    const Version *draft = review->draft;
    const Heap *heap = draft->engine->heap;
    Place place = place_of_state(draft, state->name);
    if (state->fate == KILN_KEPT_DESPITE_EDIT && !draft->is_revert)
        return make_error_at(heap, KILN_OK, place,
                             "'@%s' keeps its contents, so its new initial value has no effect",
                             state->name);
    if (state->fate != KILN_DROPPED)
        return NULL;
    if (!state->new_type)
        return make_error_at(heap, KILN_OK, place,
                             "the contents of '@%s' are dropped: it is no longer a mutable global",
                             state->name);
    const Global *heir = table_find_text(&draft->globals_by_name, text_of(state->name));
    if (!heir || code_global_named(review->old, text_of(state->name)))
        return make_error_at(heap, KILN_OK, place,
                             "the contents of '@%s' are dropped: a global whose initial value "
                             "holds an address or is computed lasts only as long as its version",
                             state->name);
    if (heir->is_hosts)
        return make_error_at(heap, KILN_OK, place,
                             "the contents of '@%s' are dropped for the memory bound to it",
                             state->name);
    return make_error_at(heap, KILN_OK, place,
                         "the contents of '@%s' are dropped: it was a %s and is now a %s; "
                         "a function '@" CARRY_PREFIX "%s' can carry them over",
                         state->name, state->old_type, state->new_type, state->name);
}

/* Takes `warning`, which may be NULL. */
static kiln_error *tell(const kiln_load_options *options, kiln_error *warning) {
    if (!warning || warning == out_of_memory())
        return warning;
    options->warn(options->warn_user, warning);
    error_release(warning);
    return NULL;
}

static kiln_error *compare(Review *review, const kiln_load_options *options) {
    const kiln_version *info = &review->draft->info;
    if (arena_guard(&review->draft->guard, list_fates, review) != STATUS_OK)
        return out_of_memory();
    for (size_t i = 0; i < info->state_count; i++)
        CHECK(check_carrier(review, info->states[i]));
    for (size_t i = 0; options->warn && i < info->state_count; i++)
        CHECK(tell(options, warning_for(review, info->states[i])));
    return NULL;
}

kiln_error *review_draft(Version *draft, const kiln_load_options *options) {
    const Reviewer *reviewer = &options->reviewer;
    draft->reviewer = *reviewer;
    draft->is_heeded = reviewer->review || options->warn;
    Version *old = pin_named(draft->engine, text_of(draft->info.name));
    if (old) {
        kiln_error *error = compare(&(Review){draft, old}, options);
        unpin_version(old);
        CHECK(error);
    }
    return reviewer->review ? reviewer->review(reviewer->review_user, &draft->info) : NULL;
}

/* ---- During the commit ---- */

static kiln_error *check_told_of_drop(const Version *new, const char *name) {
    for (size_t i = 0; i < new->info.state_count; i++)
        if (new->info.states[i]->fate == KILN_DROPPED &&
            strcmp(new->info.states[i]->name, name) == 0)
            return NULL;
    return make_error_at(new->engine->heap, KILN_LINK_ERROR, place_of_state(new, name),
                         "the draft would drop '@%s', which was loaded after it was prepared; "
                         "prepare it again",
                         name);
}

kiln_error *check_reviewed(const Version *new, const Version *old) {
    if (!old || !new->is_heeded)
        return NULL;
    for (size_t i = 0; i < old->mutable_globals.count; i++) {
        const Global *global = old->mutable_globals.items[i];
        if (global->is_listed && fate_of(new, global) == KILN_DROPPED)
            CHECK(check_told_of_drop(new, global->info.name));
    }
    for (size_t i = 0; i < old->code_globals.count; i++)
        CHECK(check_told_of_drop(new, old->code_globals.items[i].name.data));
    return NULL;
}

bool moves_state(const Version *new, const Version *old) {
    for (size_t i = 0; old && i < old->mutable_globals.count; i++) {
        const Global *global = old->mutable_globals.items[i];
        const Global *heir = state_named(new, &global->key);
        kiln_fate fate = global->is_listed ? fate_of(new, global) : KILN_DROPPED;
        if (fate == KILN_KEPT ? !heir->is_hosts && !can_share(heir, global) : fate != KILN_DROPPED)
            return true;
    }
    return false;
}

/* One that may write its argument gets a copy, so that a failure leaves the old state whole. */
static int call_carrier(kiln_context *context, const Export *carrier, const Global *old) {
    kiln_value contents = view_of_global(old);
    if (is_written_type(&carrier->signature.arguments[0])) {
        ArrayView view = view_of_value(&contents, old->type.element_size);
        kiln_value copy;
        RT_TRY(clone_array(context, NULL, &view, &copy));
        contents.data = copy.data;
        contents.owner = copy.owner;
    }
    int status = call_export(context, NULL, carrier, &(Operands){&contents, 1, NULL, 0});
    release_value(&contents);
    return status;
}

static kiln_error *carry_by_module(const Version *new, const Global *old) {
    kiln_context *context = borrow_context(new->engine);
    if (!context)
        return out_of_memory();
    bool has_failed = rt_enter(context) != 0 ||
                      rt_leave(context, call_carrier(context, carrier_of(new, old), old)) != 0;
    kiln_error *error = has_failed ? take_error(context) : NULL;
    return_context(context);
    return error;
}

static kiln_error *carry_by_host(const Version *new, const Global *old) {
    kiln_value from = view_of_global(old), to = view_of_global(state_named(new, &old->key));
    from.flags = KILN_READ_ONLY;
    return new->reviewer.carry(new->reviewer.carry_user, old->info.name, &from, &to);
}

kiln_error *carry_state(Version *new, const Version *old) {
    for (size_t i = 0; old && i < old->mutable_globals.count; i++) {
        const Global *global = old->mutable_globals.items[i];
        kiln_fate fate = global->is_listed ? fate_of(new, global) : KILN_DROPPED;
        if (fate == KILN_CARRIED_BY_MODULE)
            CHECK(carry_by_module(new, global));
        else if (fate == KILN_CARRIED_BY_HOST)
            CHECK(carry_by_host(new, global));
    }
    return NULL;
}
