#include "render/bind.h"

#include "gpu/program.h"
#include "render/clip_planes.h"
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
    set_vec4(program, "pw_settings", projection->scale, !batcher->device->software, (double)projection->jittered,
             pipeline->raster.bias < 0);
}

static bool set_planes(const PwScene *scene, const PwProjection *projection, const PwPipeline *pipeline,
                       unsigned program, PwError *err) {
    PwClipPlanes planes;
    if (!pw_clip_planes(scene, projection, pipeline->clip, &planes))
        return pw_fail(err, "an object and its ancestors have more than %d clip planes", MAX_CLIP_PLANES);
    float rows[MAX_CLIP_PLANES][4] = {0};
    for (int i = 0; i < planes.count; i++)
        for (int k = 0; k < 4; k++) rows[i][k] = (float)(k < 3 ? planes.items[i].normal.v[k] : -planes.items[i].offset);
    pw_uniform_vec4(program, "pw_planes", rows[0], MAX_CLIP_PLANES);
    return true;
}

static void look_up_uniform(const void *context, const char *name, float values[16]) {
    const PwUniforms *uniforms = context;
    for (uint32_t i = 0; uniforms && i < uniforms->count; i++)
        if (strcmp(uniforms->items[i].name->chars, name) == 0)
            memcpy(values, uniforms->items[i].values, uniforms->items[i].size * sizeof *values);
}

static void set_user_values(const PwProjection *projection, const PwPipeline *pipeline, unsigned program) {
    PwTransform to_world = pw_view_space_to_world(projection, pipeline->screen);
    float rows[3][4];
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++) rows[row][i] = (float)(i < 3 ? to_world.rows[row].v[i] : to_world.shift.v[row]);
    pw_uniform_vec4(program, "pw_to_world", rows[0], 3);
    pw_uniforms_fill(program, look_up_uniform, pipeline->uniforms, &(PwError){0});
}

bool pw_bind_pipeline(const PwBatcher *batcher, const PwPipeline *pipeline, unsigned program, PwError *err) {
    const PwProjection *projection = batcher->projection;
    pw_program_use(program);
    pw_device_apply(pipeline->raster);
    set_projection(batcher, pipeline, program);
    if (pipeline->shader) set_user_values(projection, pipeline, program);
    if (pipeline->clip && !set_planes(batcher->scene, projection, pipeline, program, err)) return false;
    if (pipeline->shader && !pipeline->texture)
        pw_texture_bind(&(PwTexture){0}, PW_UNIT_IMAGE); // No texture reads as black.
    return !pipeline->texture || pw_bind_image(batcher->device, pipeline->texture, pipeline->alpha_ignored, err);
}
