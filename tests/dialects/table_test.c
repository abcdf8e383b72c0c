#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/core/text/syntax.h"
#include "dialects/core/text/syntax_tree.h"
#include "dialects/core/text/upgrader.h"
#include "dialects/registry.h"
#include "dialects/upgrade/upgrade.h"

#include <criterion/criterion.h>

static void with_context(Status (*work)(void *context)) {
    Context *context = context_create(NULL, built_in_registry(), "table", text_of(""));
    cr_assert_eq(context_guard(context, work, context), STATUS_OK);
    context_destroy(context);
}

static void check_memory(const OpInfo *info, const MemoryAccess *memory) {
    const Parts *groups = &info->parts[PART_OPERAND];
    const uint8_t singles[] = {memory->base, memory->lane_offsets, memory->mask, memory->stored};
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        cr_expect(!singles[i] || (singles[i] <= groups->count &&
                                  groups->items[singles[i] - 1].arity != ARITY_ANY),
                  "%s: part %zu of its access is not one operand", info->name, i);
    cr_expect(!memory->pattern ||
                  (memory->base && memory->indices && memory->indices <= groups->count),
              "%s has a pattern, and needs a base and indices", info->name);
}

static void check_interfaces(const OpInfo *info) {
    const OpDef *def = info->def;
    if (def->memory)
        check_memory(info, def->memory);
    if (def->loop)
        cr_expect(def->traits & OP_LOOP && def->flow &&
                      def->loop->is_parallel == (def->flow->control != CONTROL_FOR),
                  "%s: its traits, flow and loop disagree", def->name);
    if (def->bufferize)
        cr_expect(def->bufferize->destination <= info->parts[PART_OPERAND].count &&
                      !(def->bufferize->replace && def->bufferize->adapt),
                  "%s has no such destination, or two ways to convert", def->name);
}

static void check_row(const OpInfo *info) {
    const OpDef *def = info->def;
    check_interfaces(info);
    cr_expect_null(info->row_error, "%s: %s", def->name, info->row_error);
    cr_expect_null(syntax_error(info), "%s: %s", def->name, syntax_error(info));
    cr_expect_not_null(def->summary, "%s has no summary", def->name);
    cr_expect(def->syntax || !def->parse == !def->print, "%s has one hook alone", def->name);
    const Parts *attributes = &info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < attributes->count; i++)
        cr_expect(!attributes->items[i].default_text || default_attr(info, &attributes->items[i]),
                  "%s: the default of %s does not parse", def->name, attributes->items[i].name);
}

static Status check_rows(void *context) {
    Registry registry = built_in_registry();
    for (size_t id = 0; id < registry.count; id++) {
        cr_expect_gt(registry.dialects[id]->op_count, 0);
        for (size_t row = 0; row < registry.dialects[id]->op_count; row++)
            check_row(op_info(context, (OpCode)(FIRST_CODE(id) + row)));
    }
    return STATUS_OK;
}

Test(table, every_row_and_syntax_string_compiles) { with_context(check_rows); }

static Status check_spellings(void *context) {
    for (const Spelling *it = older_spellings.spellings; it->name; it++) {
        cr_expect(it->code || it->rewrite, "nothing becomes of %s", it->name);
        if (it->syntax)
            cr_expect_null(compile_syntax(op_info(context, it->code), it->syntax)->error, "%s",
                           it->name);
    }
    return STATUS_OK;
}

Test(table, every_older_spelling_leads_to_an_op) { with_context(check_spellings); }

static Status check_faults(void *context) {
    static const char *const faults[][2] = {
        {"$callee $nothing", "no part 'nothing'"},
        {"(`(` $operands `)`)?", "needs an anchor"},
        {"custom<Missing>($operands)", "no directive 'Missing'"},
        {"type($callee)", "only operands and results have types"},
        {"$results", "can only appear in type"},
        {"`open", "expected '`'"},
    };
    const OpInfo *call = find_op_info(context, text_of("func.call"));
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *error = compile_syntax(call, faults[i][0])->error;
        cr_expect(error && strstr(error, faults[i][1]), "%s gave %s", faults[i][0], error);
    }
    return STATUS_OK;
}

Test(table, a_faulty_syntax_string_says_what_is_wrong) { with_context(check_faults); }
