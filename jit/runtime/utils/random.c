/* Random numbers: for a seed, the sequence that upstream gives when it is built with libstdc++.
 * A generator is a Mersenne Twister in one of the call's buffers, and its address is its handle. */
#include "jit/runtime/buffers.h"
#include "jit/runtime/utils/utils.h"

enum { STATE_WORDS = 624, TWIST_DISTANCE = 397 };

typedef struct Generator {
    uint32_t words[STATE_WORDS];
    uint32_t next;
} Generator;

static uint32_t next_word(Generator *g) {
    uint32_t i = g->next % STATE_WORDS;
    g->next = (i + 1) % STATE_WORDS;
    uint32_t joined = (g->words[i] & 0x80000000U) | (g->words[g->next] & 0x7fffffffU);
    uint32_t word = g->words[(i + TWIST_DISTANCE) % STATE_WORDS] ^ (joined >> 1) ^
                    (joined & 1 ? 0x9908b0dfU : 0);
    g->words[i] = word;
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680U;
    word ^= (word << 15) & 0xefc60000U;
    return word ^ (word >> 18);
}

/* Uniform in [0, most], by rejection. */
static uint64_t next_up_to(Generator *g, uint64_t most) {
    if (most == UINT32_MAX)
        return next_word(g);
    for (;;) {
        if (most > UINT32_MAX) {
            uint64_t high = next_up_to(g, most >> 32) << 32, number = high + next_word(g);
            if (number <= most)
                return number;
            continue;
        }
        uint32_t range = (uint32_t)most + 1;
        uint64_t scaled = (uint64_t)next_word(g) * range;
        if ((uint32_t)scaled >= -range % range)
            return scaled >> 32;
    }
}

static int generator_argument(const BuiltinCall *call, size_t index, Generator **out) {
    *out = (Generator *)(uintptr_t)integer_argument(call, index);
    const Allocation *buffer = *out ? buffer_of(call->context, *out) : NULL;
    if (buffer && buffer->bytes == sizeof(Generator))
        return 0;
    return fail_call(call->context, KILN_BAD_ARGUMENT, call->site,
                     "%s needs a generator that rtsrand made in this call", call->builtin->name);
}

int run_seed(const BuiltinCall *call) {
    Generator *g =
        rt_allocate(call->context, call->site, sizeof(Generator), _Alignof(Generator), true);
    if (!g)
        return STATUS_TRAPPED;
    g->next = 0;
    g->words[0] = (uint32_t)integer_argument(call, 0);
    for (uint32_t i = 1; i < STATE_WORDS; i++)
        g->words[i] = 1812433253U * (g->words[i - 1] ^ (g->words[i - 1] >> 30)) + i;
    return return_integer(call, (int64_t)(uintptr_t)g);
}

int run_random(const BuiltinCall *call) {
    Generator *g;
    RT_TRY(generator_argument(call, 0, &g));
    return return_integer(call, (int64_t)next_up_to(g, (uint64_t)integer_argument(call, 1)));
}

int run_drop_generator(const BuiltinCall *call) {
    Generator *g;
    RT_TRY(generator_argument(call, 0, &g));
    return rt_free(call->context, call->site, g);
}

/* One step of the inside-out Fisher-Yates shuffle. */
static void place(uint64_t *items, uint64_t item, uint64_t position) {
    items[item] = items[position];
    items[position] = item;
}

/* Fills the array with a permutation of its indices. In a short one, a draw serves two steps. */
int run_shuffle(const BuiltinCall *call) {
    ArrayView array;
    Generator *g;
    RT_TRY(dense_row_argument(call, 0, &array));
    RT_TRY(check_writable(call, 0));
    RT_TRY(generator_argument(call, 1, &g));
    uint64_t *items = (uint64_t *)first_element(&array), count = (uint64_t)array.sizes[0];
    for (uint64_t i = 0; i < count; i++) {
        if (i == 0) {
            items[0] = 0;
        } else if (count > UINT16_MAX || (count - i) % 2 == 1) {
            place(items, i, next_up_to(g, i));
        } else {
            uint64_t pair = next_up_to(g, (i + 1) * (i + 2) - 1);
            place(items, i, pair / (i + 2));
            place(items, i + 1, pair % (i + 2));
            i++;
        }
    }
    return 0;
}
