/* :help. An op's forms are drawn from the syntax string in its row. */
#include "api/cli/repl/commands.h"
#include "dialects/core/text/syntax_tree.h"

#define INS_AND_OUTS " ins(%inputs... : types) outs(%outputs... : types)"
#define FUNCTIONAL " : (types) -> types"
#define AFFINE_INPUTS " #map(%dims...)[%symbols...]"

/* The ops whose syntax is code, or mostly so. A name that ends in a dot stands for the rest of
 * those in its dialect. */
static const char *const forms[][2] = {
    {"func.func", " @name(%argument: type, ...) -> types { ... }"},
    {"cf.switch", " %flag : type, [default: ^block, 1: ^block(%a : type), ...]"},
    {"scf.execute_region", " -> types { ... }"},
    {"scf.for", " %i = %lower to %upper step %step iter_args(%a = %initial) -> (types) { ... }"},
    {"scf.forall", " (%i, ...) in (%size, ...) shared_outs(%a = %output) -> (types) { ... }"},
    {"scf.if", " %condition -> (types) { ... } else { ... }"},
    {"scf.index_switch", " %index -> types case 1 { ... } default { ... }"},
    {"scf.parallel", " (%i) = (%lower) to (%upper) step (%step) init (%initial) -> types { ... }"},
    {"scf.while", " (%a = %initial) : (types) -> types { ... } do { ^bb0(%b: type): ... }"},
    {"affine.apply", AFFINE_INPUTS},
    {"affine.max", AFFINE_INPUTS},
    {"affine.min", AFFINE_INPUTS},
    {"affine.for", " %i = lower to upper step 1 iter_args(%a = %initial) -> (types) { ... }"},
    {"affine.if", " #set(%dims...)[%symbols...] -> types { ... } else { ... }"},
    {"affine.linearize_index", " [%indices...] by (sizes) : index"},
    {"affine.load", " %memref[%i + 1, ...] : type(memref)"},
    {"affine.parallel", " (%i) = (lower) to (upper) step (1) reduce (\"addf\") -> (types) { ... }"},
    {"affine.prefetch", " %memref[%i + 1, ...], read, locality<3>, data : type(memref)"},
    {"affine.store", " %value, %memref[%i + 1, ...] : type(memref)"},
    {"affine.vector_load", " %memref[%i + 1, ...] : type(memref), type(result)"},
    {"affine.vector_store", " %value, %memref[%i + 1, ...] : type(memref), type(value)"},
    {"memref.alloca_scope", " -> (types) { ... }"},
    {"memref.distinct_objects", " %memrefs... : types"},
    {"bufferization.dealloc",
     " (%memrefs... : types) if (%conditions...) retain (%kept... : types)"},
    {"ml_program.global", " private mutable @name(value : type) : type"},
    {"linalg.broadcast", INS_AND_OUTS " dimensions = [0]"},
    {"linalg.contract", " indexing_maps = [maps]" INS_AND_OUTS " -> types"},
    {"linalg.elementwise", " kind = #linalg.elementwise_kind<add>" INS_AND_OUTS " -> types"},
    {"linalg.generic", " {indexing_maps = [maps], iterator_types = [\"parallel\", \"reduction\"]}"
                       "\n     " INS_AND_OUTS " { ^bb0(%in: type, %out: type): ... } -> types"},
    {"linalg.map", " { arith.addf }" INS_AND_OUTS},
    {"linalg.reduce", " { arith.addf }" INS_AND_OUTS " dimensions = [1]"},
    {"linalg.transpose", INS_AND_OUTS " permutation = [1, 0]"},
    {"linalg.yield", " %values... : types"},
    {"linalg.", INS_AND_OUTS " -> types"},
    {"vector.contract", " {indexing_maps = [maps], iterator_types = [...]} %lhs, %rhs, %acc"
                        "\n      : type(lhs), type(rhs) into type(acc)"},
    {"vector.mask", " %mask, %pass_thru { op } : type(mask) -> types"},
    {"vector.outerproduct", " %lhs, %rhs, %acc : type(lhs), type(rhs)"},
    {"vector.shuffle", " %a, %b [0, 1] : type(a), type(b)"},
    {"vector.transfer_read", " %base[%indices...], %padding : type(base), type(result)"},
    {"vector.transfer_write", " %value, %base[%indices...] : type(value), type(base)"},
    {"stablehlo.convolution",
     "(%lhs, %rhs) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],"
     "\n      window = {stride = [1], pad = [[0, 0]]} {attributes}" FUNCTIONAL},
    {"stablehlo.dot_general", " %lhs, %rhs, batching_dims = [0] x [0], contracting_dims = [2] x [1]"
                              "\n     " FUNCTIONAL},
    {"stablehlo.optimization_barrier", " %operands... : types"},
    {"stablehlo.reduce", "(%input init: %init) applies stablehlo.add across dimensions = [0]"
                         "\n     " FUNCTIONAL},
    {"stablehlo.reduce_precision", " %operand, format = e5m10 : type"},
    {"stablehlo.select", " %pred, %on_true, %on_false : type(pred), type(result)"},
    {"stablehlo.slice", " %operand [start:limit:stride, ...]" FUNCTIONAL},
    {"stablehlo.while", "(%a = %initial) : types cond { ... } do { ... }"},
    {"chlo.scan", "(%inputs...) inits (%inits...) dimension=0 { ... }" FUNCTIONAL},
    {"tosa.cond_if", " %condition : type(condition) -> types { ... } else { ... }"},
    {"tosa.variable", " @name = value : type"},
    {"tosa.while_loop", " (%a = %initial) : (types) -> types { ... } do { ^bb0(%b: type): ... }"},
};

typedef struct Sketch {
    Context *context;
    Buffer text;
    bool is_full;  /* with the parts that are optional */
    bool is_glued; /* no space comes next */
} Sketch;

static void put_word(Sketch *sketch, const char *word) {
    bool has_space = !sketch->is_glued && !strchr(",)]>", word[0]);
    buffer_printf(&sketch->text, "%s%s", has_space ? " " : "", word);
    sketch->is_glued = strchr("([<", word[strlen(word) - 1]);
}

static const char *name_of_part(const SyntaxElement *element) {
    static const char *const all[] = {"operands", "results", "attributes", "regions", "successors"};
    return element->part ? element->part->name : all[element->part_kind];
}

static const char *sketch_of_part(Arena *arena, const SyntaxElement *element) {
    static const char *const sigils[] = {"%", "%", "", "", "^"};
    const Part *part = element->part;
    if (element->part_kind == PART_REGION)
        return "{ ... }";
    if (part && part->rules.count && starts_with(part->rules.items[0]->name, "symbol"))
        return arena_printf(arena, "@%s", part->name);
    if (part && part->enum_def && enum_has_angles(part->enum_def))
        return arena_printf(arena, "<%s>", part->name);
    return arena_printf(arena, "%s%s%s", sigils[element->part_kind], name_of_part(element),
                        !part || part->arity == ARITY_ANY ? "..." : "");
}

static void put_directive(Sketch *sketch, const SyntaxElement *element) {
    Arena *arena = sketch->text.arena;
    const char *name = element->directive->name;
    if (starts_with(name, "DynamicIndexList")) {
        put_word(sketch, arena_printf(arena, strstr(name, "Parens") ? "(%s)" : "[%s]",
                                      name_of_part(element->children)));
        return;
    }
    if (starts_with(name, "SameType") || starts_with(name, "ComplexType") ||
        starts_with(name, "TupleType")) {
        put_word(sketch, "type(result)");
        return;
    }
    for (const SyntaxElement *child = element->children; child; child = child->next)
        if (!child->is_reference)
            put_word(sketch, child->kind == ELEMENT_TYPES
                                 ? arena_printf(arena, "type(%s)", name_of_part(child))
                                 : sketch_of_part(arena, child));
}

/* Its keyword alone stands for it. */
static bool is_unit(const Sketch *sketch, const SyntaxElement *element) {
    return element->part_kind == PART_ATTRIBUTE &&
           form_of(sketch->context, element->part) == FORM_UNIT;
}

static void put_elements(Sketch *sketch, const SyntaxElement *element) {
    Arena *arena = sketch->text.arena;
    for (; element; element = element->next) {
        const char *text = element->text;
        if (element->kind == ELEMENT_LITERAL) {
            sketch->is_glued |= strchr("([", text[0]) != NULL;
            put_word(sketch, text);
        } else if (element->kind == ELEMENT_PART) {
            if (!is_unit(sketch, element))
                put_word(sketch, sketch_of_part(arena, element));
        } else if (element->kind == ELEMENT_TYPES) {
            put_word(sketch, arena_printf(arena, "type(%s)", name_of_part(element)));
        } else if (element->kind == ELEMENT_FUNCTION_TYPE) {
            put_word(sketch, "(types) -> types");
        } else if (element->kind == ELEMENT_SPACE) {
            sketch->is_glued = text && !*text;
        } else if (element->kind == ELEMENT_CUSTOM) {
            put_directive(sketch, element);
        } else if (element->kind != ELEMENT_ATTR_DICT) {
            put_elements(sketch, sketch->is_full ? element->children : element->otherwise);
        }
    }
}

static const char *sketch_of(Arena *arena, const OpInfo *info, bool is_full) {
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *name = forms[i][0];
        if (strchr(name, '.')[1] ? strcmp(info->name, name) == 0
                                 : !info->def->syntax && starts_with(info->name, name))
            return forms[i][1];
    }
    if (!info->def->syntax)
        return NULL;
    Sketch sketch = {.context = info->context, .text = {.arena = arena}, .is_full = is_full};
    put_elements(&sketch, syntax_of(info)->first);
    return buffer_text(&sketch.text).data;
}

static void print_parts(const char *heading, const char *parts) {
    if (!parts || !*parts)
        return;
    paint(stdout, FAINT, "%-12s", heading);
    puts(parts);
}

static void describe_op(const Session *session, const OpInfo *info) {
    const OpDef *def = info->def;
    const Parts *results = &info->parts[PART_RESULT];
    Buffer names = {.arena = session->scratch};
    for (size_t i = 0; i < results->count; i++)
        buffer_printf(&names, "%%%s%s", results->items[i].name,
                      i + 1 < results->count ? ", " : " = ");
    const char *start = buffer_text(&names).data;
    const char *least = sketch_of(session->scratch, info, false);
    const char *most = sketch_of(session->scratch, info, true);
    printf("%s\n\n", def->summary ? def->summary : def->name);
    if (least)
        printf("  %s%s%s\n", start, def->name, least);
    else
        printf("  %s\"%s\"(%%operands...) {attributes} : (types) -> types\n", start, def->name);
    if (least && strcmp(least, most) != 0)
        printf("  %s%s%s\n", start, def->name, most);
    putchar('\n');
    print_parts("operands", def->operands);
    print_parts("results", def->results);
    print_parts("attributes", def->attributes);
    Parts attributes = info->parts[PART_ATTRIBUTE];
    for (const Part *part = attributes.items; part != attributes.items + attributes.count; part++) {
        Buffer cases = {.arena = session->scratch};
        for (size_t i = 0; part->enum_def && part->enum_def->cases[i].keyword; i++)
            buffer_printf(&cases, "%s%s", i ? " " : "", part->enum_def->cases[i].keyword);
        print_parts(arena_printf(session->scratch, "%s ", part->name), buffer_text(&cases).data);
    }
    const char *example = example_of(session, info);
    if (example) {
        paint(stdout, FAINT, "\nexample");
        printf("\n%s", example);
    }
}

static void print_overview(void) {
    puts("  %a = [[1, 2], [3, 4]] : tensor<2x2xf32>    name a value\n"
         "  %b = math.sqrt %a : tensor<2x2xf32>        run an op\n"
         "  func.func @f(...) -> ... { ... }           define a function, or redefine it\n"
         "  %c = @f(%b, 3, [1, 2], random, x.npy)      call it\n"
         "  %c                                         show a value again\n");
    for (const ColonCommand *command = colon_commands; command->name; command++)
        printf("  %s %-*s%s\n", command->name, 23 - (int)strlen(command->name), command->arguments,
               command->summary);
    puts("\nTab completes names, and after ':' or '->' it writes the types of the operands.\n"
         "Ctrl-C cancels a call, or drops what is being typed.");
}

Strings op_names(const Session *session) {
    Strings names = {0};
    Registry registry = session->context->registry;
    for (size_t d = 0; d < registry.count; d++)
        for (size_t i = 0; i < registry.dialects[d]->op_count; i++) {
            const OpDef *def = &registry.dialects[d]->ops[i];
            if (def->name && !(def->traits & OP_INTERNAL))
                PUSH(session->scratch, &names, def->name);
        }
    return names;
}

/* The ops of a dialect, or those with the word in their names. */
static size_t list_ops(const Session *session, Text topic, Suggestion *near) {
    bool is_dialect = find_dialect(session->context->registry, topic);
    const char *word =
        arena_printf(session->scratch, "%.*s%s", TEXT_ARG(topic), is_dialect ? "." : "");
    Strings names = op_names(session);
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        suggest(near, text_of(names.items[i]));
        if (is_dialect ? !starts_with(names.items[i], word) : !strstr(names.items[i], word))
            continue;
        const char *summary = find_op_info(session->context, text_of(names.items[i]))->def->summary;
        printf("%-36s %s\n", names.items[i], summary ? summary : "");
        count++;
    }
    return count;
}

kiln_error *show_help(Session *session, Passage topic) {
    const OpInfo *info = topic.text.length ? find_op_info(session->context, topic.text) : NULL;
    const ColonCommand *command = topic.text.length ? find_command(topic.text) : NULL;
    Suggestion near = {.wanted = topic.text};
    if (!topic.text.length)
        print_overview();
    else if (command)
        printf("%s %s: %s\n", command->name, command->arguments, command->summary);
    else if (info && !(info->def->traits & OP_INTERNAL))
        describe_op(session, info);
    else if (!list_ops(session, topic.text, &near))
        return refuse_at(session, topic, topic.text.data, "there is no op or dialect '%.*s'%s",
                         TEXT_ARG(topic.text), hint_text(session->context, "", &near));
    return NULL;
}
