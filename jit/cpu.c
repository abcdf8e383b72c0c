/* The CPUs that kiln compiles for. LLVM aborts on a name that it does not know, so only these and
 * the host's own reach it. */
#include "jit/cpu.h"

#include "dialects/core/support/suggest.h"
#include "jit/runtime/features.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <unistd.h>

#define V1 "+sse2"
#define V2 V1 ",+cx16,+popcnt,+sahf,+sse3,+sse4.1,+sse4.2,+ssse3"
#define V3 V2 ",+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe"
#define V4 V3 ",+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl"
#define ICE_LAKE V4 ",+avx512vnni,+avx512vbmi,+avx512vbmi2,+avx512vpopcntdq,+avx512bitalg"
#define ARMV8 "+neon,+fp-armv8"
#define ARMV8_2 ARMV8 ",+lse,+fullfp16,+dotprod"

/* A named CPU is tuned for, but uses only the instructions listed here, so that whether the host
 * can run its code is known exactly. */
static const struct Model {
    const char *name, *features;
    int64_t l1_kib, l2_kib; /* 0 for the host's */
} models[] = {
    {"x86-64", V1, 0, 0},
    {"x86-64-v2", V2, 0, 0},
    {"x86-64-v3", V3, 0, 0},
    {"x86-64-v4", V4, 0, 0},
    {"nehalem", V2, 0, 0},
    {"westmere", V2, 0, 0},
    {"sandybridge", V2 ",+avx", 0, 0},
    {"ivybridge", V2 ",+avx,+f16c", 0, 0},
    {"haswell", V3, 0, 0},
    {"broadwell", V3, 0, 0},
    {"skylake", V3, 0, 0},
    {"alderlake", V3 ",+avxvnni", 0, 0},
    {"raptorlake", V3 ",+avxvnni", 0, 0},
    {"meteorlake", V3 ",+avxvnni", 0, 0},
    {"skylake-avx512", V4, 0, 0},
    {"cascadelake", V4 ",+avx512vnni", 0, 0},
    {"icelake-client", ICE_LAKE, 0, 0},
    {"icelake-server", ICE_LAKE, 0, 0},
    {"tigerlake", ICE_LAKE, 0, 0},
    {"sapphirerapids", ICE_LAKE ",+avx512bf16,+avx512fp16,+avxvnni", 0, 0},
    {"emeraldrapids", ICE_LAKE ",+avx512bf16,+avx512fp16,+avxvnni", 0, 0},
    {"graniterapids", ICE_LAKE ",+avx512bf16,+avx512fp16,+avxvnni", 0, 0},
    {"znver1", V3, 0, 0},
    {"znver2", V3, 0, 0},
    {"znver3", V3, 0, 0},
    {"znver4", ICE_LAKE ",+avx512bf16", 0, 0},
    {"znver5", ICE_LAKE ",+avx512bf16,+avxvnni", 0, 0},
    {"armv8-a", ARMV8, 32, 512},
    {"cortex-a53", ARMV8, 32, 256},
    {"cortex-a55", ARMV8_2, 32, 256},
    {"cortex-a72", ARMV8, 32, 512},
    {"cortex-a76", ARMV8_2, 64, 512},
    {"cortex-a78", ARMV8_2, 32, 512},
    {"neoverse-n1", ARMV8_2, 64, 1024},
    {"neoverse-n2", ARMV8_2, 64, 1024},
    {"neoverse-v1", ARMV8_2, 64, 1024},
    {"neoverse-v2", ARMV8_2, 64, 1024},
    {"apple-m1", ARMV8_2, 128, 2048},
    {"apple-m2", ARMV8_2, 128, 2048},
};

/* A CPU is of the first architecture whose feature it has. */
static const struct ArchitectureRow {
    const char *feature, *name, *triple, *base;
} architectures[] = {
    [ARCH_X86_64] = {V1, "x86-64", "x86_64-unknown-linux-gnu", "x86-64"},
    [ARCH_AARCH64] = {"+neon", "AArch64", "aarch64-unknown-linux-gnu", "generic"},
    [ARCH_OTHER] = {.triple = LLVM_HOST_TRIPLE},
};

/* The first row whose feature a CPU has describes its vectors. */
static const struct VectorUnit {
    const char *feature;
    int64_t bytes, light_bytes, registers, least_masked_bytes;
    bool has_cheap_masks;
} vector_units[] = {
    {"+avx512vbmi2", 64, 64, 32, 1, true}, {"+avx512vl", 64, 32, 32, 1, true},
    {"+avx", 32, 32, 16, 4, false},        {"+neon", 16, 16, 32, INT64_MAX, false},
    {NULL, 16, 16, 16, INT64_MAX, false},
};

static bool has_feature(const char *list, Text wanted) {
    while (*list)
        if (text_equal(take_feature(&list), wanted))
            return true;
    return false;
}

static Architecture architecture_of(const char *features) {
    Architecture found = 0;
    while (found != ARCH_OTHER && !has_feature(features, text_of(architectures[found].feature)))
        found++;
    return found;
}

static const struct Model *model_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (strcmp(models[i].name, name) == 0)
            return &models[i];
    return NULL;
}

static int64_t cache_size(int64_t listed_kib, int which, int64_t if_unknown) {
    long bytes = listed_kib ? listed_kib << 10 : sysconf(which);
    return bytes > 0 ? bytes : if_unknown;
}

static Target target_with(const char *name, const char *features) {
    const struct VectorUnit *unit = vector_units;
    while (unit->feature && !has_feature(features, text_of(unit->feature)))
        unit++;
    const struct Model *model = model_named(name);
    bool has_neon = has_feature(features, text_of("+neon"));
    return (Target){
        .vector_bytes = unit->bytes,
        .light_vector_bytes = unit->light_bytes,
        .vector_registers = unit->registers,
        .l1_bytes = cache_size(model ? model->l1_kib : 0, _SC_LEVEL1_DCACHE_SIZE, 32 << 10),
        .l2_bytes = cache_size(model ? model->l2_kib : 0, _SC_LEVEL2_CACHE_SIZE, 512 << 10),
        .far_byte_cycles = 0.1,
        .least_masked_bytes = unit->least_masked_bytes,
        .has_fma = has_neon || has_feature(features, text_of("+fma")),
        .follows_streams = strncmp(name, "znver", strlen("znver")) == 0,
        .has_cheap_masks = unit->has_cheap_masks,
        .multiplies_by_lane = has_neon,
        .has_byte_dot = has_feature(features, text_of("+dotprod")),
        .has_mixed_dot =
            has_feature(features, text_of(unit->bytes == 64 ? "+avx512vnni" : "+avxvnni")),
        .has_pair_dot = has_feature(features, text_of(V1)),
    };
}

static Cpu cpu_with(const char *name, const char *features) {
    Architecture architecture = architecture_of(features);
    const struct ArchitectureRow *row = &architectures[architecture];
    bool is_arm = architecture == ARCH_AARCH64;
    return (Cpu){
        .name = name,
        .features = features,
        .architecture = architecture,
        .triple = row->triple,
        .base = row->base ? row->base : name,
        .tuning = strcmp(name, "armv8-a") == 0 ? row->base : name,
        .target = target_with(name, features),
        .has_avx512 = has_feature(features, text_of("+avx512vl")) &&
                      has_feature(features, text_of("+avx512dq")),
        .has_rounding = is_arm || has_feature(features, text_of("+sse4.1")),
        .has_nan_minmax = is_arm,
    };
}

/* Allocates first, so that an arena that unwinds cannot leak the answer. */
static const char *ask_llvm(Context *context, char *(*ask)(void)) {
    enum { ROOM = 8192 };
    char *copy = NEW_ARRAY(context->arena, char, ROOM), *answer = ask();
    strncpy(copy, answer, ROOM - 1);
    LLVMDisposeMessage(answer);
    return copy;
}

#ifdef __aarch64__
/* LLVM's answer leaves out some that kiln uses, and holds SVE, which kiln's code is not made for.
 */
static const char *find_host_features(Context *context) {
    Buffer found = {.arena = context->arena};
    for (const char *rest = ARMV8_2; *rest;) {
        const char *feature = arena_string(context->arena, take_feature(&rest));
        if (!cpu_lacks(feature).data)
            buffer_printf(&found, "%s%s", found.length ? "," : "", feature);
    }
    return buffer_text(&found).data;
}
#else
static const char *find_host_features(Context *context) {
    return ask_llvm(context, LLVMGetHostCPUFeatures);
}
#endif

static Status unknown_cpu(Context *context, const char *name) {
    Suggestion near = {.wanted = text_of(name)};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        suggest(&near, text_of(models[i].name));
    if (near.best.data)
        return error_at(context, STATUS_UNSUPPORTED, (Location){0},
                        "unknown CPU '%s'; did you mean '%.*s'?", name, TEXT_ARG(near.best));
    return error_at(context, STATUS_UNSUPPORTED, (Location){0},
                    "unknown CPU '%s'; try native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4, "
                    "armv8-a or neoverse-n1",
                    name);
}

static Status find_model(Context *context, const char *name, Cpu *out) {
    const char *host = ask_llvm(context, LLVMGetHostCPUName);
    const char *host_features = find_host_features(context);
    if (names_this_cpu(name) || strcmp(name, host) == 0) {
        *out = cpu_with(host, host_features);
        return STATUS_OK;
    }
    const struct Model *model = model_named(name);
    if (!model)
        return unknown_cpu(context, name);
    *out = cpu_with(model->name, model->features);
    if (out->architecture != HOST_ARCHITECTURE)
        out->lacking = arena_printf(context->arena, "the %s instruction set",
                                    architectures[out->architecture].name);
    for (const char *rest = model->features; *rest && !out->lacking;) {
        Text feature = take_feature(&rest);
        if (!has_feature(host_features, feature))
            out->lacking = arena_string(context->arena, feature) + 1;
    }
    return STATUS_OK;
}

/* Tests add a suffix to a name, so that small arrays are tiled as large ones are. */
Status find_cpu(Context *context, const char *name, Cpu *out) {
    const char *suffix = name ? strchr(name, '+') : NULL;
    if (!suffix || strcmp(suffix, "+tiny-caches") != 0)
        return find_model(context, name, out);
    Text model = {name, (size_t)(suffix - name)};
    TRY(find_model(context, arena_string(context->arena, model), out));
    out->target.l1_bytes = 512;
    out->target.l2_bytes = 2048;
    out->target.far_byte_cycles = 50;
    return STATUS_OK;
}
