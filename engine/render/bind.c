#include "render/bind.h"

#include "gpu/program.h"
#include "scene/clip.h"

#include <stb_image_resize.h>
#include <string.h>

typedef struct ImageTexture {
    PwShared shared;
    PwTexture texture;
} ImageTexture;

static void destroy_texture(void *value) { pw_texture_free(&((ImageTexture *)value)->texture); }

// An image larger than the driver takes is scaled down to fit.
static PwTexture upload(const PwDevice *device, const PwImage *image) {
    int width = PW_MIN(image->width, device->max_image_side), height = PW_MIN(image->height, device->max_image_side);
    if (width == image->width && height == image->height)
        return pw_texture_new(PW_FORMAT_COLOR, width, height, image->pixels);
    uint8_t *smaller = pw_try_alloc((size_t)width * height, 4);
    bool scaled = smaller && stbir_resize_uint8_srgb(image->pixels, image->width, image->height, 0, smaller, width,
                                                     height, 0, 4, 3, 0);
    PwTexture texture = scaled ? pw_texture_new(PW_FORMAT_COLOR, width, height, smaller) : (PwTexture){0};
    free(smaller);
    return texture;
}

static bool bind_image(const PwDevice *device, PwImage *image, PwError *err) {
    if (!image->gpu) {
        PwTexture texture = upload(device, image);
        if (!texture.name)
            return pw_fail(err, "not enough graphics memory for a texture of %d x %d", image->width, image->height);
        pw_texture_smooth(&texture, true, (int[]){(int)image->wrap[0], (int)image->wrap[1]});
        ImageTexture *own = pw_shared_new(sizeof *own, destroy_texture);
        own->texture = texture;
        image->gpu = &own->shared;
    }
    pw_texture_bind(&((ImageTexture *)image->gpu)->texture, PW_UNIT_IMAGE);
    return true;
}

static void set_lens(const PwDevice *device, const PwView *view, const PwMaterial *material, unsigned program) {
    const PwLens *lens = pw_view_lens(view, material->screen);
    double x = view->width / 2.0, y = view->height / 2.0, lift = 2 * PW_LIFT_DEPTH * material->raster.lift;
    const double values[12] = {lens->zoom / x,
                               lens->zoom / y,
                               lens->centre[0] / x - 1,
                               lens->centre[1] / y - 1,
                               lens->depth[0] - lift * lens->w[0],
                               lens->depth[1] - lift * lens->w[1],
                               lens->w[0],
                               lens->w[1],
                               x,
                               y,
                               view->scale,
                               !device->software};
    float floats[12];
    for (int i = 0; i < 12; i++) floats[i] = (float)values[i];
    pw_uniform_vec4(program, "pw_lens", floats, 3);
}

static bool set_planes(const PwScene *scene, const PwView *view, const PwMaterial *material, unsigned program,
                       PwError *err) {
    float planes[MAX_CLIP_PLANES][4];
    int count = 0;
    for (PwSlot owner = material->clip; owner; owner = pw_next_clip(scene, owner)) {
        const PwClip *clip = pw_scene_object(scene, owner)->props.clip;
        for (uint32_t i = 0; i < clip->count; i++, count++) {
            if (count == MAX_CLIP_PLANES)
                return pw_fail(err, "an object and its ancestors have more than %d clip planes", MAX_CLIP_PLANES);
            PwTransform to_view = pw_view_from(view, material->screen, clip->planes[i].point);
            PwVec3 normal = pw_normalize(pw_transform_vector(&to_view, pw_normalize(clip->planes[i].normal)));
            for (int k = 0; k < 3; k++) planes[count][k] = (float)normal.v[k];
            // A hair outwards, so that a face which lies in the plane stays whole.
            planes[count][3] =
                (float)(-pw_dot(normal, to_view.shift) - (material->screen ? 1e-3 : 2e-6 * view->farthest));
        }
    }
    pw_uniform_vec4(program, "pw_planes", planes[0], count);
    pw_uniform_int(program, "pw_plane_count", count);
    return true;
}

static void look_up_uniform(const void *context, const char *name, float values[16]) {
    const PwUniforms *uniforms = context;
    for (uint32_t i = 0; uniforms && i < uniforms->count; i++)
        if (strcmp(uniforms->items[i].name->chars, name) == 0)
            memcpy(values, uniforms->items[i].values, uniforms->items[i].size * sizeof *values);
}

static void set_user_values(const PwView *view, const PwMaterial *material, unsigned program) {
    PwTransform to_world = pw_view_to_world(view, material->screen);
    float rows[3][4];
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++) rows[row][i] = (float)(i < 3 ? to_world.rows[row].v[i] : to_world.shift.v[row]);
    pw_uniform_vec4(program, "pw_to_world", rows[0], 3);
    pw_uniforms_fill(program, look_up_uniform, material->uniforms);
}

bool pw_bind_material(const PwDevice *device, const PwScene *scene, const PwView *view, const PwMaterial *material,
                      unsigned program, PwError *err) {
    pw_program_use(program);
    pw_device_apply(material->raster);
    set_lens(device, view, material, program);
    if (material->shader) set_user_values(view, material, program);
    if (material->clip && !set_planes(scene, view, material, program, err)) return false;
    return !material->texture || bind_image(device, material->texture, err);
}
