#include "render/bind.h"

#include "render/clip_planes.h"
#include "render/fields.h"
#include "render/images.h"

#include <string.h>

static void set_vec4(unsigned program, const char *name, double x, double y, double z, double w) {
    pw_uniform_vec4(program, name, (const float[]){(float)x, (float)y, (float)z, (float)w}, 1);
}

// scene.glsl says what each of these holds.
static void set_projection(const PwBatcher *batcher, const PwPipeline *pipeline, unsigned program) {
    const PwProjection *projection = batcher->projection;
    const PwLens *lens = pw_projection_lens(projection, pipeline->screen);
    double middle[2] = {projection->width / 2.0, projection->height / 2.0};
    double x = middle[0] + batcher->viewport_margin, y = middle[1] + batcher->viewport_margin;
    double bias = 2 * BIAS_CONSTANT * pipeline->raster.bias / BIAS_SLOPE;
    set_vec4(program, "pw_clip_xy", lens->zoom / x, lens->zoom / y, (lens->centre[0] - middle[0]) / x,
             (lens->centre[1] - middle[1]) / y);
    set_vec4(program, "pw_clip_zw", lens->depth[0] - bias * lens->w[0], lens->depth[1] - bias * lens->w[1], lens->w[0],
             lens->w[1]);
    set_vec4(program, "pw_viewport", x, y, middle[0], middle[1]);
    set_vec4(program, "pw_settings", projection->scale, !batcher->device->software,
             pw_projection_is_multisampled(projection) ? -1 : (double)projection->jittered, pipeline->raster.bias < 0);
}

// fetch.glsl says what this holds.
static void set_camera(const PwBatcher *batcher) {
    float camera[5][4] = {0};
    PwVec3 eye = pw_sub(batcher->projection->eye, batcher->origin);
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) camera[i][k] = (float)batcher->projection->rotation.rows[i].v[k];
        pw_split_double(eye.v[i], &camera[3][i], &camera[4][i]);
    }
    pw_uniform_vec4(batcher->program, "pw_camera", camera[0], 5);
}

static bool set_planes(const PwBatcher *batcher, PwSlot clip, PwError *err) {
    PwClipPlanes planes;
    if (!pw_clip_planes(batcher->scene, batcher->projection, clip, &planes))
        return pw_fail(err, "an object and its ancestors have more than %d clip planes", MAX_CLIP_PLANES);
    float rows[MAX_CLIP_PLANES][4] = {0};
    for (int i = 0; i < planes.count; i++)
        for (int k = 0; k < 4; k++) rows[i][k] = (float)(k < 3 ? planes.items[i].normal.v[k] : -planes.items[i].offset);
    pw_uniform_vec4_at(batcher->planes_location, rows[0], MAX_CLIP_PLANES);
    return true;
}

static void look_up_uniform(const void *context, const char *name, float values[16]) {
    const PwUniforms *uniforms = context;
    for (uint32_t i = 0; uniforms && i < uniforms->count; i++)
        if (strcmp(uniforms->items[i].name->chars, name) == 0)
            memcpy(values, uniforms->items[i].values, uniforms->items[i].size * sizeof *values);
}

static void set_way_to_world(const PwProjection *projection, const PwPipeline *pipeline, unsigned program) {
    PwTransform to_world = pw_view_space_to_world(projection, pipeline->screen);
    float rows[3][4];
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++) rows[row][i] = (float)(i < 3 ? to_world.rows[row].v[i] : to_world.shift.v[row]);
    pw_uniform_vec4(program, "pw_to_world", rows[0], 3);
}

// Multisampling smooths only the edges of triangles, and tests only their depths for each sample. Where the fragment
// shader makes the edge or the depth, it has to run for each.
static bool needs_samples(uint32_t features) {
    return features & (PW_FEATURE_STROKES | PW_FEATURE_FLAT_DEPTH | PW_FEATURE_CLIP | PW_FEATURE_CUT_OUT) ||
           (features & PW_FEATURE_WIRES && !(features & (PW_FEATURE_ENCODED | PW_FEATURE_SURFACE)));
}

static bool use_program(PwBatcher *batcher, const PwPipeline *pipeline, PwError *err) {
    uint32_t features = pipeline->features;
    if (pw_projection_is_multisampled(batcher->projection) && batcher->pass != PW_PASS_PEEL && needs_samples(features))
        features |= PW_FEATURE_SAMPLES;
    batcher->program = pw_scene_program(&batcher->programs, batcher->pass, features, pipeline->shader, err);
    if (!batcher->program) return false;
    pw_program_use(batcher->program);
    if (pipeline->features & PW_FEATURE_WORLD) set_camera(batcher);
    if (pipeline->features & PW_FEATURE_CLIP)
        batcher->planes_location = pw_uniform_location(batcher->program, "pw_planes");
    return !pipeline->shader || pw_user_uniforms_find(batcher->program, &batcher->user_uniforms, err);
}

bool pw_bind_pipeline(PwBatcher *batcher, const PwPipeline *pipeline, const PwPipeline *before, PwError *err) {
    if (!before || !pw_raster_states_are_equal(before->raster, pipeline->raster)) pw_device_apply(pipeline->raster);
    bool fresh = !before || before->features != pipeline->features || before->shader != pipeline->shader;
    if (fresh && !use_program(batcher, pipeline, err)) return false;
    if (fresh || before->screen != pipeline->screen || before->raster.bias != pipeline->raster.bias) {
        set_projection(batcher, pipeline, batcher->program);
        if (pipeline->shader) set_way_to_world(batcher->projection, pipeline, batcher->program);
    }
    if (pipeline->shader && (fresh || before->uniforms != pipeline->uniforms))
        pw_user_uniforms_set(&batcher->user_uniforms, look_up_uniform, pipeline->uniforms);
    if (pipeline->clip && (fresh || before->clip != pipeline->clip) && !set_planes(batcher, pipeline->clip, err))
        return false;
    bool same_data = !fresh && before->mesh == pipeline->mesh && before->color_by == pipeline->color_by;
    if (pipeline->mesh && !same_data && !pw_bind_fields(batcher->device, pipeline, batcher->program, err)) return false;
    if (!fresh && before->texture == pipeline->texture && before->alpha_ignored == pipeline->alpha_ignored) return true;
    if (pipeline->shader && !pipeline->texture)
        pw_texture_bind(&(PwTexture){0}, PW_UNIT_IMAGE); // No texture reads as black.
    return !pipeline->texture || pw_bind_image(batcher->device, pipeline->texture, pipeline->alpha_ignored, err);
}
