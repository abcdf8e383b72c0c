#include "jit/runtime/features.h"

#include <pthread.h>

#ifdef __x86_64__
#include <cpuid.h>

enum { EAX, EBX, ECX, EDX };
/* The registers that the system must save for it, as bits of XCR0. */
enum { YMM = 0x6, ZMM = 0xe6 };

static const struct Leaf {
    unsigned number, subleaf;
} leaves[] = {{1, 0}, {7, 0}, {7, 1}, {0x80000001, 0}};
enum { BASIC, MORE, YET_MORE, AMD };

static const struct Feature {
    const char *name;
    unsigned leaf, word, bit, registers;
} known[] = {
    {"+sse2", BASIC, EDX, bit_SSE2, 0},
    {"+sse3", BASIC, ECX, bit_SSE3, 0},
    {"+ssse3", BASIC, ECX, bit_SSSE3, 0},
    {"+sse4.1", BASIC, ECX, bit_SSE4_1, 0},
    {"+sse4.2", BASIC, ECX, bit_SSE4_2, 0},
    {"+sse4a", AMD, ECX, bit_SSE4a, 0},
    {"+cx16", BASIC, ECX, bit_CMPXCHG16B, 0},
    {"+popcnt", BASIC, ECX, bit_POPCNT, 0},
    {"+sahf", AMD, ECX, bit_LAHF_LM, 0},
    {"+movbe", BASIC, ECX, bit_MOVBE, 0},
    {"+lzcnt", AMD, ECX, bit_LZCNT, 0},
    {"+bmi", MORE, EBX, bit_BMI, 0},
    {"+bmi2", MORE, EBX, bit_BMI2, 0},
    {"+avx", BASIC, ECX, bit_AVX, YMM},
    {"+f16c", BASIC, ECX, bit_F16C, YMM},
    {"+fma", BASIC, ECX, bit_FMA, YMM},
    {"+avx2", MORE, EBX, bit_AVX2, YMM},
    {"+avxvnni", YET_MORE, EAX, bit_AVXVNNI, YMM},
    {"+avx512f", MORE, EBX, bit_AVX512F, ZMM},
    {"+avx512bw", MORE, EBX, bit_AVX512BW, ZMM},
    {"+avx512cd", MORE, EBX, bit_AVX512CD, ZMM},
    {"+avx512dq", MORE, EBX, bit_AVX512DQ, ZMM},
    {"+avx512vl", MORE, EBX, bit_AVX512VL, ZMM},
    {"+avx512vnni", MORE, ECX, bit_AVX512VNNI, ZMM},
    {"+avx512vbmi", MORE, ECX, bit_AVX512VBMI, ZMM},
    {"+avx512vbmi2", MORE, ECX, bit_AVX512VBMI2, ZMM},
    {"+avx512vpopcntdq", MORE, ECX, bit_AVX512VPOPCNTDQ, ZMM},
    {"+avx512bitalg", MORE, ECX, bit_AVX512BITALG, ZMM},
    {"+avx512bf16", YET_MORE, EAX, bit_AVX512BF16, ZMM},
    {"+avx512fp16", MORE, EDX, bit_AVX512FP16, ZMM},
};

typedef struct Answers {
    unsigned words[COUNT_OF(leaves)][4], registers;
} Answers;

static Answers ask_cpu(void) {
    Answers answers = {0};
    for (size_t i = 0; i < COUNT_OF(leaves); i++) {
        unsigned *word = answers.words[i];
        __get_cpuid_count(leaves[i].number, leaves[i].subleaf, &word[EAX], &word[EBX], &word[ECX],
                          &word[EDX]);
    }
    if (answers.words[BASIC][ECX] & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(answers.registers) : "c"(0) : "edx");
    return answers;
}

static bool is_present(const Answers *answers, const struct Feature *feature) {
    return answers->words[feature->leaf][feature->word] & feature->bit &&
           (answers->registers & feature->registers) == feature->registers;
}

#else
#include <sys/auxv.h>

static const struct Feature {
    const char *name;
    unsigned long bits;
} known[] = {
#ifdef __aarch64__
    {"+fp-armv8", HWCAP_FP},     {"+neon", HWCAP_ASIMD},
    {"+lse", HWCAP_ATOMICS},     {"+fullfp16", HWCAP_FPHP | HWCAP_ASIMDHP},
    {"+dotprod", HWCAP_ASIMDDP},
#else
    {"", 0},
#endif
};

typedef unsigned long Answers;

static Answers ask_cpu(void) { return getauxval(AT_HWCAP); }

static bool is_present(const Answers *answers, const struct Feature *feature) {
    return (*answers & feature->bits) == feature->bits;
}
#endif

Text take_feature(const char **list) {
    Text feature = {*list, strcspn(*list, ",")};
    *list += feature.length + (feature.data[feature.length] == ',');
    return feature;
}

static const struct Feature *find_feature(Text name) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_is(name, known[i].name))
            return &known[i];
    return NULL;
}

bool can_detect(Text feature) { return find_feature(feature) != NULL; }

/* Asking is slow in a virtual machine, so it is done once. */
static Answers kept_answers;
static void keep_answers(void) { kept_answers = ask_cpu(); }

Text cpu_lacks(const char *features) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_answers);
    while (*features) {
        Text name = take_feature(&features);
        const struct Feature *feature = find_feature(name);
        if (name.length && (!feature || !is_present(&kept_answers, feature)))
            return (Text){name.data + 1, name.length - 1};
    }
    return (Text){0};
}
