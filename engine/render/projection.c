// View space is relative to the eye, and transforms to it are composed in doubles (camera-relative rendering), so the
// floats that the shaders get stay precise far from the origin. Footprints and frustums are conservative: they allow
// for all that those floats and the rasteriser can round.
#include "render/projection.h"

#include "render/depth_range.h"

#include <assert.h>
#include <float.h>

static void set_depth(PwProjection *projection, double near, double far) {
    PwLens *lens = &projection->world;
    bool perspective = pw_lens_is_perspective(lens);
    projection->unit = exp2(round(log2(perspective ? sqrt(near * far) : far)));
    for (int i = 0; i < 3; i++)
        projection->rotation.rows[i] = pw_scale(projection->rotation.rows[i], 1 / projection->unit);
    projection->nearest /= projection->unit;
    projection->farthest /= projection->unit;
    lens->near = near /= projection->unit;
    lens->far = far /= projection->unit;
    lens->depth[0] = (perspective ? far + near : 2) / (near - far);
    lens->depth[1] = (perspective ? 2 * far * near : far + near) / (near - far);
    if (!perspective) lens->zoom *= projection->unit;
}

PwProjection pw_projection_of(const PwScene *scene, const PwViewDesc *view) {
    assert(pw_scene_is_up_to_date(scene));
    const PwCamera *camera = &view->camera;
    const PwCanvas *canvas = &view->canvas;
    PwProjection projection = {.rules = view->rules,
                               .background = canvas->background,
                               .left = pw_canvas_pixels(canvas, canvas->left),
                               .top = pw_canvas_pixels(canvas, canvas->top),
                               .width = pw_canvas_pixels(canvas, canvas->width),
                               .height = pw_canvas_pixels(canvas, canvas->height),
                               .scale = canvas->scale,
                               .eye = camera->position,
                               .rotation = pw_camera_rotation(camera),
                               .unit = 1,
                               .depth_shading = canvas->depth_shading && view->rules.world &&
                                                scene->placements.census[PW_CENSUS_CLOUDS]};
    projection.screen = (PwLens){.zoom = 1,
                                 .centre = {projection.width / 2.0, projection.height / 2.0},
                                 .depth = {0, PW_SCREEN_DEPTH - 1},
                                 .w = {0, 1},
                                 .near = -INFINITY,
                                 .far = INFINITY};
    projection.world = pw_camera_lens(camera, canvas);
    projection.world.zoom *= canvas->scale;
    projection.world.centre[0] = canvas->width * canvas->scale / 2;
    projection.world.centre[1] = projection.height - canvas->height * canvas->scale / 2;

    projection.setback = pw_fit_setback(scene, camera, &projection);
    projection.eye = pw_add(projection.eye, pw_scale(projection.rotation.rows[2], projection.setback));
    pw_fit_depth_range(scene, camera, &projection, &projection.nearest, &projection.farthest);
    bool has_near = camera->near >= PW_LEAST_NEAR;
    double near = has_near ? camera->near : projection.nearest,
           far = camera->far > 0 ? camera->far + projection.setback : projection.farthest;
    if (far <= near && has_near) far = 2 * near;
    if (far <= near) near = far / 2;
    set_depth(&projection, near, far);
    return projection;
}

PwProjection pw_projection_jittered(PwProjection projection, double x, double y) {
    PwLens *lenses[] = {&projection.world, &projection.screen};
    for (int i = 0; i < 2; i++) {
        lenses[i]->centre[0] += x;
        lenses[i]->centre[1] += y;
    }
    projection.jittered = 1;
    return projection;
}

PwProjection pw_projection_multisampled(PwProjection projection) {
    projection.world.spread = projection.screen.spread = 0.5;
    return projection;
}

static inline PwTransform from_origin(const PwProjection *projection, bool screen, PwVec3 origin) {
    double s = projection->scale;
    if (screen)
        return (PwTransform){{pw_vec3(s, 0, 0), pw_vec3(0, -s, 0), pw_vec3(0, 0, s)},
                             pw_vec3(origin.x * s - projection->left - projection->width / 2.0,
                                     projection->top + projection->height / 2.0 - origin.y * s, origin.z * s)};
    PwTransform t = projection->rotation;
    t.shift = pw_transform_vector(&t, pw_sub(origin, projection->eye));
    return t;
}

PwTransform pw_view_space_from(const PwProjection *projection, bool screen, PwVec3 origin) {
    return from_origin(projection, screen, origin);
}

void pw_view_space_from_object(const PwProjection *projection, const PwScene *scene, PwSlot slot, const PwVec3 *origin,
                               PwTransform *restrict out) {
    const PwInherited *inherited = &pw_scene_placement(scene, slot)->inherited;
    const PwVec3 *pivot =
        &pw_scene_placement(scene, inherited->anchor ? inherited->anchor : slot)->inherited.world.shift;
    PwTransform outer = from_origin(projection, inherited->screen, *pivot);
    if (inherited->anchor) {
        double per_point = PW_MAX(pw_lens_w(&projection->world, outer.shift.z), 0) * projection->scale /
                           projection->world.zoom * projection->unit;
        for (int i = 0; i < 3; i++) outer.rows[i] = pw_scale(outer.rows[i], per_point);
    }
    const PwTransform *world = &inherited->world;
    PwVec3 shift = pw_add(pw_transform_vector(world, *origin), pw_sub(world->shift, *pivot));
    for (int i = 0; i < 3; i++) {
        PwVec3 row = outer.rows[i];
        for (int k = 0; k < 3; k++)
            out->rows[i].v[k] = world->rows[0].v[k] * row.x + world->rows[1].v[k] * row.y + world->rows[2].v[k] * row.z;
        out->shift.v[i] = pw_dot(row, shift) + outer.shift.v[i];
    }
}

PwTransform pw_view_space_to_world(const PwProjection *projection, bool screen) {
    PwTransform t = pw_view_space_from(projection, screen, screen ? pw_vec3(0, 0, 0) : projection->eye);
    pw_transform_invert(&t, &t);
    if (!screen) t.shift = projection->eye;
    return t;
}

double pw_projection_margin(const PwProjection *projection, PwPartition partition, double points) {
    if (partition != PW_PARTITION_SCREEN) points += projection->rules.stroke_margin;
    double pixels = points > 0 ? points * projection->scale + 1 : 0;
    if (partition != PW_PARTITION_PINNED || !pw_lens_is_perspective(&projection->world)) return pixels;
    // A ball of that radius looks larger off the axis, and without bound as it comes to hold the camera.
    double slope = hypot(projection->width, projection->height) / 2 / projection->world.zoom,
           nearer = 1 - pixels / projection->world.zoom;
    return nearer > 0.01 ? pixels * hypot(1, slope) / nearer : PW_MAX_PIXEL;
}

// The first pixel whose centre is at `place` or past it, give or take a millionth. Quicker than a call to ceil.
static int first_pixel_nearly(double place) {
    return (int)(PW_MAX_PIXEL + 1.5 - 1e-6 + PW_CLAMP(place, -PW_MAX_PIXEL, PW_MAX_PIXEL)) - (int)PW_MAX_PIXEL - 1;
}

PwFootprint pw_footprint(const PwLens *lens, const PwTransform *to_view, PwBox box, double margin, double toward) {
    PwVec3 middle = pw_box_centre(box), size = pw_box_half(box);
    PwVec3 centre = pw_transform_point(to_view, middle), half = pw_transform_extent(to_view, size);
    half = pw_add(half, pw_scale(pw_largest_terms(to_view, box), PW_ROUNDING));
    PwFootprint footprint = {.closest = (float)PW_CLAMP(-centre.z - half.z, -FLT_MAX, FLT_MAX),
                             .distant = (float)PW_CLAMP(-centre.z + half.z, -FLT_MAX, FLT_MAX)};
    double closest = PW_MAX(-centre.z - half.z, lens->near), distant = -centre.z + half.z;
    if (!(closest <= distant) || closest > lens->far) return footprint;

    double most = lens->zoom / pw_lens_w(lens, -closest), least = lens->zoom / pw_lens_w(lens, -distant);
    int edges[2][2];
    margin += lens->spread + 0.07; // The last is the coarsest snapping of vertices that OpenGL allows.
    for (int i = 0; i < 2; i++) {
        double low = centre.v[i] - half.v[i], high = centre.v[i] + half.v[i];
        edges[i][0] = first_pixel_nearly(PW_MIN(low * most, low * least) + lens->centre[i] - margin);
        edges[i][1] = first_pixel_nearly(PW_MAX(high * most, high * least) + lens->centre[i] + margin);
    }
    footprint.pixels = (PwRect){edges[0][0], edges[1][0], edges[0][1], edges[1][1]};
    if (toward == INFINITY) return footprint;
    if (toward > 0) closest = PW_MAX(closest - toward / least, lens->near);
    double depth = 0.5 + 0.5 * (lens->depth[1] - lens->depth[0] * closest) / pw_lens_w(lens, -closest);
    footprint.depth = (float)(depth - BIAS_CONSTANT);
    return footprint;
}

static void add_plane(PwFrustum *frustum, const PwTransform *to_view, PwVec3 normal, double offset, PwVec3 slack) {
    PwVec3 sum = pw_vec3(0, 0, 0);
    for (int i = 0; i < 3; i++) sum = pw_add(sum, pw_scale(to_view->rows[i], normal.v[i]));
    frustum->planes[frustum->count].normal = sum;
    frustum->planes[frustum->count++].offset = offset + pw_dot(normal, to_view->shift) + pw_dot(pw_abs(normal), slack);
}

PwFrustum pw_frustum(const PwLens *lens, const PwTransform *to_view, PwRect region, double margin, double size) {
    PwFrustum frustum = {0};
    PwVec3 slack = pw_vec3(0, 0, 0);
    if (size > 0)
        slack = pw_scale(pw_add(pw_transform_extent(to_view, pw_vec3(size, size, size)), pw_abs(to_view->shift)),
                         PW_ROUNDING);
    const double sides[2][2] = {{region.x0, region.x1}, {region.y0, region.y1}};
    margin += lens->spread - 0.4; // Only the places that are sampled count.
    for (int axis = 0; axis < 2; axis++) {
        for (int end = 0; end < 2; end++) {
            double sign = end ? -1 : 1, limit = sign * (sides[axis][end] - lens->centre[axis]) - margin;
            PwVec3 normal = pw_vec3(0, 0, -limit * lens->w[0]);
            normal.v[axis] = sign * lens->zoom;
            add_plane(&frustum, to_view, normal, -limit * lens->w[1], slack);
        }
    }
    if (isfinite(lens->near)) add_plane(&frustum, to_view, pw_vec3(0, 0, -1), -lens->near, slack);
    return frustum;
}
