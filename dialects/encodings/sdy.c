/* Shardy's attributes, which JAX's artifacts hold beside VHLO. kiln keeps them as text. */
#include "dialects/encodings/encodings.h"

/* `{"x", ?}p1` */
static void spell_dimension(Decoder *d, Buffer *out) {
    spell_fields(d, "#sdy.dimension_sharding<{$0", "*o", out);
    if (!read_byte(d))
        buffer_puts(out, out->data[out->length - 1] == '{' ? "?" : ", ?");
    buffer_putc(out, '}');
    uint64_t priority = read_unsigned(d); /* its lowest bit says whether there is one */
    if (priority & 1)
        buffer_printf(out, "p%" PRIu64, priority >> 1);
    buffer_putc(out, '>');
}

#define SHARDING "#sdy.sharding<$0, [$1]`, replicated={$2}`"
#define PER_VALUE {"#sdy.sharding_per_value<[$0]>", .fields = "*O"}

static const StoredForm attributes[] = {
    {"#sdy<manual_axes{$0}>", .fields = "*a"},
    {"#sdy.mesh_axis<$0=$1>", .fields = "si"},
    {"#sdy.mesh<[$0]`, device_ids=[$1]`>", .fields = "*o*i"},
    {"#sdy.sub_axis_info<($0)$1>", .fields = "ii"},
    {"#sdy.axis_ref<$0`:$1`>", .fields = "s?o"},
    {.spell = spell_dimension},
    {SHARDING ">", .fields = "n*o*o"},
    PER_VALUE,
    [10] = {.read_attr = read_ignored_attr}, /* how an op's dimensions may be split */
    [15] = {SHARDING ", unreduced={$3}>", .fields = "n*o*o*o"},
    PER_VALUE,
};

const Encoding sdy_encoding = {"sdy", .attributes = FORMS(attributes)};
