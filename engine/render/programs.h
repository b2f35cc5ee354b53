// Shader programs, compiled from the embedded sources when a pass first needs them.
#pragma once
#include "base/array.h"
#include "render/shader_inputs.h"
#include "render/subpass.h"

typedef enum PwEffect {
    PW_EFFECT_COPY,
    PW_EFFECT_TO_IMAGE,
    PW_EFFECT_CLEAR,
    PW_EFFECT_CLEAR_IDS,
    PW_EFFECT_TILES,
    PW_EFFECT_OUTLINE,
    PW_EFFECT_GLOW_ACROSS,
    PW_EFFECT_GLOW_DOWN,
    PW_EFFECT_SHOW_IDS,
    PW_EFFECT_SHOW_DEPTH,
    PW_EFFECT_DEPTH_SHADING,
    PW_EFFECTS,
} PwEffect;

// These are drawn tile by tile, and the others over their whole region.
static inline bool pw_effect_is_tiled(PwEffect effect) {
    return effect >= PW_EFFECT_OUTLINE && effect <= PW_EFFECT_GLOW_DOWN;
}

typedef struct PwVariant {
    unsigned key, program;
} PwVariant;

typedef PW_ARRAY(PwVariant) PwVariants;

typedef struct PwPrograms {
    PwTrash *trash; // The device's.
    PwVariants variants;
    unsigned effects[PW_EFFECTS];
} PwPrograms;

void pw_programs_free(PwPrograms *programs);

// Both return 0 on failure. `shader` is a script's, checked by pw_shader_prepare, or NULL.
unsigned pw_scene_program(PwPrograms *programs, PwPass pass, unsigned features, PwShader *shader, PwError *err);
unsigned pw_effect_program(PwPrograms *programs, PwEffect effect, PwError *err);

// Finds out what a script's shader defines and compiles it once. An error names the shader's file and line.
bool pw_shader_prepare(PwPrograms *programs, PwShader *shader, PwError *err);

typedef struct PwShaderPrograms {
    PwShared shared;
    PwTrash *trash;
    unsigned features; // PW_FEATURE_DISPLACE, PW_FEATURE_SURFACE or both; and PW_FEATURE_INPUTS if it has some.
    PwShaderInputs inputs;
    PwVariants variants;
} PwShaderPrograms;

// 0 for NULL.
static inline unsigned pw_shader_features(const PwShader *shader) {
    return shader && shader->gpu ? ((const PwShaderPrograms *)shader->gpu)->features : 0;
}
