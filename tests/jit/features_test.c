#include "engine/engine.h"
#include "jit/runtime/features.h"

#include <criterion/criterion.h>
#include <stdio.h>

/* LLVM asks the same questions of the hardware. */
Test(features, are_detected_as_llvm_detects_them) {
    kiln_engine *engine;
    cr_assert_null(kiln_engine_create(NULL, &engine));
    size_t count = 0;
    for (const char *rest = engine->cpu.features; *rest;) {
        Text feature = take_feature(&rest);
        char name[64];
        (void)snprintf(name, sizeof name, "+%.*s", (int)feature.length - 1, feature.data + 1);
        if (!can_detect(text_of(name)))
            continue;
        cr_assert_eq(!cpu_lacks(name).data, feature.data[0] == '+', "%s", name);
        count++;
    }
    cr_assert_geq(count, 2);
    kiln_engine_destroy(engine);
}
