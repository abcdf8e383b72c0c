#include "jit/link/relocations.h"

#include <elf.h>

/* clang-format off */
static const RelocationKind x86_64[] = {
    /*                                                          shift bits first */
    {R_X86_64_64,                   TO_SYMBOL,   AS_ADDRESS,    0,    64,  0,    false},
    {R_X86_64_PC32,                 TO_SYMBOL,   AS_DISTANCE,   0,    32,  0,    false},
    {R_X86_64_PLT32,                TO_FUNCTION, AS_DISTANCE,   0,    32,  0,    false},
    {R_X86_64_GOTPCREL,             TO_SLOT,     AS_DISTANCE,   0,    32,  0,    false},
    {R_X86_64_GOTPCRELX,            TO_SLOT,     AS_DISTANCE,   0,    32,  0,    false},
    {R_X86_64_REX_GOTPCRELX,        TO_SLOT,     AS_DISTANCE,   0,    32,  0,    false},
};

static const RelocationKind aarch64[] = {
    {R_AARCH64_ABS64,               TO_SYMBOL,   AS_ADDRESS,    0,    64,  0,    false},
    {R_AARCH64_PREL32,              TO_SYMBOL,   AS_DISTANCE,   0,    32,  0,    false},
    {R_AARCH64_CALL26,              TO_FUNCTION, AS_DISTANCE,   2,    26,  0,    false},
    {R_AARCH64_JUMP26,              TO_FUNCTION, AS_DISTANCE,   2,    26,  0,    false},
    {R_AARCH64_CONDBR19,            TO_FUNCTION, AS_DISTANCE,   2,    19,  5,    false},
    {R_AARCH64_TSTBR14,             TO_FUNCTION, AS_DISTANCE,   2,    14,  5,    false},
    {R_AARCH64_LD_PREL_LO19,        TO_SYMBOL,   AS_DISTANCE,   2,    19,  5,    false},
    {R_AARCH64_ADR_PREL_LO21,       TO_SYMBOL,   AS_DISTANCE,   0,    21,  5,    true},
    {R_AARCH64_ADR_PREL_PG_HI21,    TO_SYMBOL,   AS_PAGES,      12,   21,  5,    true},
    {R_AARCH64_ADD_ABS_LO12_NC,     TO_SYMBOL,   AS_LOW_BITS,   0,    12,  10,   false},
    {R_AARCH64_LDST8_ABS_LO12_NC,   TO_SYMBOL,   AS_LOW_BITS,   0,    12,  10,   false},
    {R_AARCH64_LDST16_ABS_LO12_NC,  TO_SYMBOL,   AS_LOW_BITS,   1,    12,  10,   false},
    {R_AARCH64_LDST32_ABS_LO12_NC,  TO_SYMBOL,   AS_LOW_BITS,   2,    12,  10,   false},
    {R_AARCH64_LDST64_ABS_LO12_NC,  TO_SYMBOL,   AS_LOW_BITS,   3,    12,  10,   false},
    {R_AARCH64_LDST128_ABS_LO12_NC, TO_SYMBOL,   AS_LOW_BITS,   4,    12,  10,   false},
    {R_AARCH64_ADR_GOT_PAGE,        TO_SLOT,     AS_PAGES,      12,   21,  5,    true},
    {R_AARCH64_LD64_GOT_LO12_NC,    TO_SLOT,     AS_LOW_BITS,   3,    12,  10,   false},
};

static const LinkRules all_rules[] = {
    [ARCH_X86_64] = {"x86-64,x86-64-v3,x86-64-v4", x86_64, COUNT_OF(x86_64),
        {"\xff\x25\0\0\0\0"  /* jmp *slot(%rip) */
         "\xcc\xcc", 8},
        {{R_X86_64_GOTPCREL, 2, -4}}},
    [ARCH_AARCH64] = {"armv8-a,neoverse-n1", aarch64, COUNT_OF(aarch64),
        {"\x10\x00\x00\x90"  /* adrp x16, slot */
         "\x10\x02\x40\xf9"  /* ldr x16, [x16, :lo12:slot] */
         "\x00\x02\x1f\xd6"  /* br x16 */, 12},
        {{R_AARCH64_ADR_GOT_PAGE, 0, 0}, {R_AARCH64_LD64_GOT_LO12_NC, 4, 0}}},
};
/* clang-format on */

const LinkRules *link_rules(Architecture architecture) {
    return architecture < COUNT_OF(all_rules) ? &all_rules[architecture] : NULL;
}

const RelocationKind *find_relocation(const LinkRules *rules, uint32_t type) {
    for (size_t i = 0; i < rules->kind_count; i++)
        if (rules->kinds[i].type == type)
            return &rules->kinds[i];
    return NULL;
}

static uint32_t with_field(uint32_t word, int first_bit, int bits, int64_t value) {
    uint32_t mask = (uint32_t)(((uint64_t)1 << bits) - 1) << first_bit;
    return (word & ~mask) | ((uint32_t)value << first_bit & mask);
}

bool relocate(const RelocationKind *kind, char *bytes, int64_t place, int64_t target) {
    enum { PAGE = 4096 };
    int64_t value = kind->measure == AS_DISTANCE ? target - place
                    : kind->measure == AS_PAGES  ? (target & -PAGE) - (place & -PAGE)
                                                 : target & (PAGE - 1);
    int64_t unit = (int64_t)1 << kind->shift, reach = (int64_t)1 << (kind->bits - 1);
    if (value % unit)
        return false;
    value /= unit;
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    word = kind->is_split ? with_field(with_field(word, 29, 2, value), kind->first_bit,
                                       kind->bits - 2, value >> 2)
                          : with_field(word, kind->first_bit, kind->bits, value);
    memcpy(bytes, &word, sizeof word);
    return kind->measure == AS_LOW_BITS || (value >= -reach && value < reach);
}
