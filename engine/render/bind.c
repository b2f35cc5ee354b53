#include "render/bind.h"

#include "gpu/program.h"
#include "gpu/target.h"
#include "render/clip_planes.h"
#include "render/images.h"

#include <string.h>

static void set_lens(const PwDevice *device, const PwProjection *projection, const PwPipeline *pipeline,
                     unsigned program) {
    const PwLens *lens = pw_projection_lens(projection, pipeline->screen);
    int margin = pw_viewport_margin(projection->width, projection->height);
    double middle[2] = {projection->width / 2.0, projection->height / 2.0}, x = middle[0] + margin,
           y = middle[1] + margin;
    double bias = 2 * BIAS_CONSTANT * pipeline->raster.bias / BIAS_SLOPE;
    const double rows[4][4] = {
        {lens->zoom / x, lens->zoom / y, (lens->centre[0] - middle[0]) / x, (lens->centre[1] - middle[1]) / y},
        {lens->depth[0] - bias * lens->w[0], lens->depth[1] - bias * lens->w[1], lens->w[0], lens->w[1]},
        {x, y, projection->scale, !device->software},
        {(double)projection->jittered, pipeline->raster.bias < 0, middle[0], middle[1]},
    };
    float floats[16];
    for (int i = 0; i < 16; i++) floats[i] = (float)rows[i / 4][i % 4];
    pw_uniform_vec4(program, "pw_lens", floats, 4);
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

bool pw_bind_pipeline(const PwDevice *device, const PwScene *scene, const PwProjection *projection,
                      const PwPipeline *pipeline, unsigned program, PwError *err) {
    pw_program_use(program);
    pw_device_apply(pipeline->raster);
    set_lens(device, projection, pipeline, program);
    if (pipeline->shader) set_user_values(projection, pipeline, program);
    if (pipeline->clip && !set_planes(scene, projection, pipeline, program, err)) return false;
    if (pipeline->shader && !pipeline->texture) pw_texture_bind(&(PwTexture){0}, PW_UNIT_IMAGE); // It reads as black.
    return !pipeline->texture || pw_bind_image(device, pipeline->texture, pipeline->alpha_ignored, err);
}
