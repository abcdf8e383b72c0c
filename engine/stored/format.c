#include "engine/stored/format.h"

static void move_fixed_value(Archive *archive, kiln_value *value) {
    MOVE(archive, value->kind, KILN_SCALAR, KILN_ARRAY);
    MOVE(archive, value->element, KILN_OTHER, ELEMENT_COUNT - 1);
    MOVE(archive, value->rank, 0, MAX_RANK);
    for (int d = 0; d < value->rank; d++)
        MOVE_ANY(archive, value->sizes[d]);
    int64_t bits[2];
    memcpy(bits, &value->scalar, sizeof bits);
    MOVE_ANY(archive, bits[0]);
    MOVE_ANY(archive, bits[1]);
    memcpy(&value->scalar, bits, sizeof bits);
}

static void move_preset(Archive *archive, Preset *preset) {
    move_text(archive, &preset->key.name);
    if (MOVE_FLAG(archive, preset->is_argument)) {
        MOVE_FLAG(archive, preset->has_value);
        move_fixed_value(archive, &preset->value);
    }
    if (MOVE_FLAG(archive, preset->is_stored))
        move_block(archive, AREA_DATA, &preset->contents);
}

void move_manifest(Archive *archive, Manifest *manifest) {
    MOVE_FLAG(archive, manifest->settings.strict_fp);
    MOVE_FLAG(archive, manifest->settings.refuses_raw_accesses);
    MOVE_FLAG(archive, manifest->settings.profile);
    MOVE_LIST(archive, manifest->presets, move_preset);
    MOVE(archive, manifest->level_count, 1, INT64_MAX);
}

void move_level_heading(Archive *archive, CpuLevel *level) {
    move_string(archive, &level->name);
    move_string(archive, &level->features);
}

void move_level_body(Archive *archive, Version *draft, size_t text_offsets[2]) {
    move_description(archive, draft);
    text_offsets[0] = move_prelinked(archive, &draft->code.prelinked);
    text_offsets[1] = move_prelinked(archive, &draft->load_code.prelinked);
}
