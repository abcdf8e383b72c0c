/* The CPUs that kiln compiles for. LLVM aborts on a name that it does not know, so only these and
 * the host's own reach it. Nothing outside this file assumes an architecture. */
#include "jit/cpu.h"

#include "dialects/core/support/suggest.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <unistd.h>

#define V1 "+sse2"
#define V2 V1 ",+cx16,+popcnt,+sahf,+sse3,+sse4.1,+sse4.2,+ssse3"
#define V3 V2 ",+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe"
#define V4 V3 ",+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl"
#define ICE_LAKE V4 ",+avx512vnni,+avx512vbmi,+avx512vbmi2,+avx512vpopcntdq,+avx512bitalg"

/* A named CPU is tuned for, but uses only the instructions listed here, so that whether the host
 * can run its code is known exactly. */
static const struct Model {
    const char *name, *features;
} models[] = {
    {"x86-64", V1},
    {"x86-64-v2", V2},
    {"x86-64-v3", V3},
    {"x86-64-v4", V4},
    {"nehalem", V2},
    {"westmere", V2},
    {"sandybridge", V2 ",+avx"},
    {"ivybridge", V2 ",+avx,+f16c"},
    {"haswell", V3},
    {"broadwell", V3},
    {"skylake", V3},
    {"alderlake", V3 ",+avxvnni"},
    {"raptorlake", V3 ",+avxvnni"},
    {"meteorlake", V3 ",+avxvnni"},
    {"skylake-avx512", V4},
    {"cascadelake", V4 ",+avx512vnni"},
    {"icelake-client", ICE_LAKE},
    {"icelake-server", ICE_LAKE},
    {"tigerlake", ICE_LAKE},
    {"sapphirerapids", ICE_LAKE ",+avx512bf16,+avx512fp16,+avxvnni"},
    {"emeraldrapids", ICE_LAKE ",+avx512bf16,+avx512fp16,+avxvnni"},
    {"graniterapids", ICE_LAKE ",+avx512bf16,+avx512fp16,+avxvnni"},
    {"znver1", V3},
    {"znver2", V3},
    {"znver3", V3},
    {"znver4", ICE_LAKE ",+avx512bf16"},
    {"znver5", ICE_LAKE ",+avx512bf16,+avxvnni"},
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

/* Takes the first item off a list that is separated by commas. */
static Text take_feature(const char **list) {
    Text feature = {*list, strcspn(*list, ",")};
    *list += feature.length + (feature.data[feature.length] == ',');
    return feature;
}

static bool has_feature(const char *list, Text wanted) {
    while (*list)
        if (text_equal(take_feature(&list), wanted))
            return true;
    return false;
}

static int64_t cache_size(int which, int64_t if_unknown) {
    long bytes = sysconf(which);
    return bytes > 0 ? bytes : if_unknown;
}

static Target target_with(const char *name, const char *features) {
    const struct VectorUnit *unit = vector_units;
    while (unit->feature && !has_feature(features, text_of(unit->feature)))
        unit++;
    return (Target){
        .vector_bytes = unit->bytes,
        .light_vector_bytes = unit->light_bytes,
        .vector_registers = unit->registers,
        .l1_bytes = cache_size(_SC_LEVEL1_DCACHE_SIZE, 32 << 10),
        .l2_bytes = cache_size(_SC_LEVEL2_CACHE_SIZE, 512 << 10),
        .far_byte_cycles = 0.1,
        .least_masked_bytes = unit->least_masked_bytes,
        .has_fma =
            has_feature(features, text_of("+fma")) || has_feature(features, text_of("+neon")),
        .follows_streams = strncmp(name, "znver", strlen("znver")) == 0,
        .has_cheap_masks = unit->has_cheap_masks,
    };
}

static Cpu cpu_with(const char *name, const char *base, const char *features) {
    bool is_arm = has_feature(features, text_of("+neon"));
    return (Cpu){
        .name = name,
        .features = features,
        .base = base,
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

static Status unknown_cpu(Context *context, const char *name) {
    Suggestion near = {.wanted = text_of(name)};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        suggest(&near, text_of(models[i].name));
    if (near.best.data)
        return error_at(context, STATUS_UNSUPPORTED, (Location){0},
                        "unknown CPU '%s'; did you mean '%.*s'?", name, TEXT_ARG(near.best));
    return error_at(context, STATUS_UNSUPPORTED, (Location){0},
                    "unknown CPU '%s'; try native, x86-64, x86-64-v2, x86-64-v3 or x86-64-v4",
                    name);
}

static Status find_model(Context *context, const char *name, Cpu *out) {
    const char *host = ask_llvm(context, LLVMGetHostCPUName);
    const char *host_features = ask_llvm(context, LLVMGetHostCPUFeatures);
    if (!name || strcmp(name, "native") == 0 || strcmp(name, "host") == 0 ||
        strcmp(name, host) == 0) {
        *out = cpu_with(host, host, host_features);
        return STATUS_OK;
    }
    const struct Model *model = models, *end = models + COUNT_OF(models);
    while (model < end && strcmp(model->name, name) != 0)
        model++;
    if (model == end)
        return unknown_cpu(context, name);
    if (!has_feature(host_features, text_of(V1)))
        return error_at(context, STATUS_UNSUPPORTED, (Location){0},
                        "CPU '%s' is not of this machine's architecture", name);

    *out = cpu_with(model->name, models[0].name, model->features);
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
