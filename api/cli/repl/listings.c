/* Puts together the text that one input needs, and compiles it. */
#include "api/cli/repl/session.h"

#include <stdlib.h>

static bool is_alias(const char *name) { return name && name[0] != '@'; }

static int by_serial(const void *left, const void *right) {
    size_t a = (*(Definition *const *)left)->serial, b = (*(Definition *const *)right)->serial;
    return (a > b) - (a < b);
}

static void reach(Definitions *found, Map *seen, const Definition *definition) {
    if (!definition || map_get(seen, definition))
        return;
    map_put(seen, definition, definition);
    PUSH(seen->arena, found, (Definition *)definition);
}

Definitions gather(const Session *session, Definitions roots, bool follows_symbols) {
    Definitions found = {0};
    Map seen = {.arena = session->scratch};
    for (size_t i = 0; i < roots.count; i++)
        reach(&found, &seen, roots.items[i]);
    for (size_t i = 0; i < found.count; i++) {
        const Definition *definition = found.items[i];
        reach(&found, &seen, definition->resources);
        for (size_t m = 0; m < definition->mentions.count; m++) {
            Mention mention = definition->mentions.items[m];
            if (is_alias(mention.name))
                reach(&found, &seen, mention.then);
            else if (follows_symbols)
                reach(&found, &seen, find_definition(session, mention.name));
        }
    }
    if (found.count)
        qsort((void *)found.items, found.count, sizeof *found.items, by_serial);
    return found;
}

/* Two files may each have a #map. The later keeps the name, and the earlier gets a suffix. */
static Map find_hidden_aliases(const Session *session, Definitions definitions) {
    Map taken = {.arena = session->scratch}, hidden = {.arena = session->scratch};
    for (size_t i = definitions.count; i-- > 0;) {
        const Definition *alias = definitions.items[i];
        if (!is_alias(alias->name))
            continue;
        if (map_get(&taken, alias->name))
            map_put(&hidden, alias, alias);
        map_put(&taken, alias->name, alias);
    }
    return hidden;
}

static Passage with_suffixes(Arena *arena, const Definition *definition, const Map *hidden) {
    Passage passage = definition->passage;
    Buffer text = {.arena = arena};
    const char *copied = passage.text.data;
    for (size_t m = 0; m < definition->mentions.count; m++) {
        Mention mention = definition->mentions.items[m];
        if (!mention.then || !map_get(hidden, mention.then))
            continue;
        buffer_append(&text, (Text){copied, (size_t)(end_of(mention.token) - copied)});
        buffer_printf(&text, "_v%zu", mention.then->serial);
        copied = end_of(mention.token);
    }
    if (!text.length)
        return passage;
    buffer_append(&text, (Text){copied, (size_t)(end_of(passage.text) - copied)});
    passage.text = buffer_text(&text);
    return passage;
}

static void add_own_text(Session *session, const char *text) {
    if (text)
        add_passage(session->scratch, &session->listing, (Passage){.text = text_of(text)});
}

Text list_definitions(Session *session, Definitions definitions, const Map *frames) {
    Map hidden = find_hidden_aliases(session, definitions);
    session->listing = (Listing){.name = LISTING};
    for (size_t i = 0; i < definitions.count; i++) {
        const Surroundings *frame = frames ? map_get(frames, definitions.items[i]) : NULL;
        add_own_text(session, frame ? frame->head : NULL);
        add_passage(session->scratch, &session->listing,
                    with_suffixes(session->scratch, definitions.items[i], &hidden));
        add_own_text(session, frame ? frame->tail : NULL);
    }
    return listing_text(session->scratch, &session->listing);
}

static Text list_around(Session *session, Definitions definitions, Definition *root,
                        Surroundings frame) {
    Map frames = {.arena = session->scratch};
    map_put(&frames, root, &frame);
    return list_definitions(session, definitions, &frames);
}

Text list_in_frame(Session *session, Definition *root, Surroundings frame, bool follows_symbols) {
    Definitions roots = {&root, 1, 1};
    return list_around(session, gather(session, roots, follows_symbols), root, frame);
}

static kiln_error *load_with_globals(Session *session, Definitions definitions, const char *entry,
                                     Text text, kiln_load_options **options, kiln_module **out) {
    CHECK(create_load_options(&session->host, entry, options));
    for (size_t i = 0; i < definitions.count; i++)
        if (definitions.items[i]->storage.kind)
            CHECK(kiln_load_options_bind(*options, definitions.items[i]->name + 1,
                                         &definitions.items[i]->storage, NULL, NULL));
    return load_input(&session->host, &(Input){session->listing.name, .text = text}, *options, out);
}

kiln_error *open_definition(Session *session, Definition *root, Surroundings frame,
                            const char *entry, Callable *out, Text *text) {
    Definitions definitions = gather(session, (Definitions){&root, 1, 1}, true);
    *text = list_around(session, definitions, root, frame);
    session->listing.name = root->name ? root->name : LISTING; /* is the module's name too */
    uint64_t print = hash_bytes(session->host.settings.profile, (const void *)definitions.items,
                                definitions.count * sizeof *definitions.items);
    if (!root->module || root->module_print != print) {
        kiln_load_options *options = NULL;
        kiln_error *error =
            load_with_globals(session, definitions, entry, *text, &options, &root->module);
        kiln_load_options_destroy(options);
        CHECK(error);
        root->module_print = print;
    }
    return open_callable(root->module, entry, out);
}
