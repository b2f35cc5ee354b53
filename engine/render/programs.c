// All scene passes share one shader source (an uber-shader). A variant is compiled for each pass and set of features
// when it is first drawn with, by putting #defines before that source.
#include "render/programs.h"

#include "base/embedded.h"
#include "gpu/program.h"
#include "render/user_shader.h"

#include <assert.h>
#include <stdio.h>

#define VERSION "#version 330 core\n"
#define SAMPLE_EXTENSIONS "#extension GL_ARB_gpu_shader5 : require\n#extension GL_ARB_sample_shading : enable\n"

static const char *const feature_names[] = {
    "FACES",    "STROKES",     "GLYPHS",  "WIRES", "PAINT",    "TEXTURE",         "CLIP",    "FLAT_DEPTH", "DISPLACE",
    "SURFACE",  "ENCODED",     "SHADING", "LINES", "CUT_OUT",  "PEELED",          "SLAB",    "CLOUD",      "MAPPED",
    "DISCRETE", "MAP_OPTIONS", "INPUTS",  "WORLD", "RETAINED", "SHARED_VERTICES", "SAMPLES", "STREAMED"};
static const char *const pass_names[PW_PASSES] = {"COLOR", "IDS", "MASK", "PEEL"};
static const char *const effect_names[PW_EFFECTS] = {"COPY",     "TO_IMAGE",   "CLEAR",        "CLEAR_IDS",
                                                     "TILES",    "OUTLINE",    "GLOW_ACROSS",  "GLOW_DOWN",
                                                     "SHOW_IDS", "SHOW_DEPTH", "DEPTH_SHADING"};

// The files of each stage of a scene program, in the order they are joined.
static const char *const vertex_files[] = {"shaders/layout.glsl",
                                           "shaders/color.glsl",
                                           "shaders/scene.glsl",
                                           "shaders/tables.glsl",
                                           "shaders/color_map.glsl",
                                           "shaders/vertex/fetch.glsl",
                                           "shaders/vertex/fields.glsl",
                                           "shaders/vertex/faces.glsl",
                                           "shaders/vertex/strokes.glsl",
                                           "shaders/vertex/glyphs.glsl",
                                           "shaders/scene.vert",
                                           "shaders/vertex/cloud.glsl",
                                           NULL};
static const char *const fragment_files[] = {"shaders/layout.glsl", "shaders/color.glsl",     "shaders/scene.glsl",
                                             "shaders/tables.glsl", "shaders/color_map.glsl", "shaders/user.glsl",
                                             "shaders/fields.frag", "shaders/scene.frag",     NULL};

static const char *source(const char *name) { return pw_embedded_find(name)->begin; }

static void free_variants(PwVariants *variants, PwTrash *trash) {
    for (size_t i = 0; i < variants->count; i++) pw_array_push(&trash->programs, variants->items[i].program);
    pw_array_free(variants);
}

void pw_programs_free(PwPrograms *programs) {
    free_variants(&programs->variants, programs->trash);
    for (int i = 0; i < PW_EFFECTS; i++) pw_program_free(programs->effects[i]);
}

// A script's shader is compiled apart from the engine's in each stage, so its macros cannot disturb them.
static PwShaderSource scene_stage(bool fragment, const char *defines) {
    PwShaderSource stage = {fragment, {defines, fragment ? "#define VARYING in\n" : "#define VARYING out\n"}};
    const char **text = &stage.texts[2];
    for (const char *const *file = fragment ? fragment_files : vertex_files; *file; file++) *text++ = source(*file);
    return stage;
}

static const char *text_to_compile(const PwShader *shader) {
    const char *with_inputs = ((const PwShaderPrograms *)shader->gpu)->inputs.source;
    return with_inputs ? with_inputs : shader->source->chars;
}

static unsigned link_variant(PwPass pass, unsigned features, const PwShader *shader, PwError *err) {
    char defines[1024];
    int length = snprintf(defines, sizeof defines, VERSION "%s#define %s\n",
                          features & PW_FEATURE_SAMPLES ? SAMPLE_EXTENSIONS : "", pass_names[pass]);
    for (size_t i = 0; i < PW_COUNT(feature_names); i++)
        if (features >> i & 1)
            length += snprintf(defines + length, sizeof defines - length, "#define %s\n", feature_names[i]);
    const char *user = source("shaders/user.glsl");
    PwUserText text = shader ? pw_user_text(text_to_compile(shader)) : (PwUserText){0};
    PwShaderSource sources[4];
    size_t count = 0;
    if (features & PW_FEATURE_DISPLACE)
        sources[count++] = (PwShaderSource){false, {VERSION "#define USER_VERTEX_STAGE\n", user, text.line, text.body}};
    if (features & PW_FEATURE_SURFACE) sources[count++] = (PwShaderSource){true, {VERSION, user, text.line, text.body}};
    sources[count++] = scene_stage(false, defines);
    sources[count++] = scene_stage(true, defines);
    unsigned program = pw_program_link(sources, count, err);
    if (!program && shader) pw_user_explain(shader, err);
    return program;
}

unsigned pw_scene_program(PwPrograms *programs, PwPass pass, unsigned features, PwShader *shader, PwError *err) {
    assert(!shader || shader->gpu);
    PwVariants *variants = shader ? &((PwShaderPrograms *)shader->gpu)->variants : &programs->variants;
    unsigned key = features * PW_PASSES + pass;
    for (size_t i = 0; i < variants->count; i++)
        if (variants->items[i].key == key) return variants->items[i].program;
    unsigned program = link_variant(pass, features, shader, err);
    if (program) pw_array_push(variants, (PwVariant){key, program});
    return program;
}

unsigned pw_effect_program(PwPrograms *programs, PwEffect effect, PwError *err) {
    if (programs->effects[effect]) return programs->effects[effect];
    const char *name = effect_names[effect], *layout = source("shaders/layout.glsl");
    const char *vertex = source(pw_effect_is_tiled(effect) ? "shaders/tiles.vert" : "shaders/cover.vert");
    const PwShaderSource sources[] = {
        {false, {VERSION, "#define ", name, "\n", layout, vertex}},
        {true,
         {VERSION, "#define ", name, "\n", layout, source("shaders/color.glsl"), source("shaders/effects.frag")}}};
    return programs->effects[effect] = pw_program_link(sources, PW_COUNT(sources), err);
}

static void destroy(void *value) {
    PwShaderPrograms *own = value;
    free_variants(&own->variants, own->trash);
    free(own->inputs.source);
    pw_release(own->trash);
}

bool pw_shader_prepare(PwPrograms *programs, PwShader *shader, PwError *err) {
    if (shader->gpu) return true;
    unsigned features = (pw_user_defines(shader, "displace") ? PW_FEATURE_DISPLACE : 0) |
                        (pw_user_defines(shader, "surface") ? PW_FEATURE_SURFACE : 0);
    shader->displaces = features & PW_FEATURE_DISPLACE;
    if (!features)
        return pw_fail(err, "%s: defines neither `vec3 displace(vec3 position)` nor `vec4 surface(Surface s)`",
                       shader->path->chars);
    PwShaderInputs inputs;
    if (!pw_shader_inputs_find(shader, &inputs, err)) return false;
    shader->reads_data = inputs.count;
    if (inputs.count) features |= PW_FEATURE_INPUTS;
    PwShaderPrograms *own = pw_shared_new(sizeof *own, destroy);
    own->inputs = inputs;
    own->features = features;
    own->trash = pw_retain(programs->trash);
    shader->gpu = &own->shared;
    if (features & PW_FEATURE_SURFACE) features |= PW_FEATURE_PAINT | PW_FEATURE_WIRES;
    if (pw_scene_program(programs, PW_PASS_COLOR, features | PW_FEATURE_FACES | PW_FEATURE_SHADING, shader, err))
        return true;
    pw_release(own);
    shader->gpu = NULL;
    return false;
}
