#include "render/labels.h"

PwVec3 pw_label_anchor(const PwDrawable *drawable) {
    PwVec3 origin = drawable->geometry ? drawable->geometry->data.origin : pw_vec3(0, 0, 0);
    return pw_transform_point(&drawable->to_view, pw_scale(origin, -1));
}

static int to_pixel(double place) { return (int)floor(PW_CLAMP(place, -PW_MAX_PIXEL, PW_MAX_PIXEL) + 0.5); }

int pw_label_padding(const PwDrawable *drawable, int axis) {
    double ems = !pw_label_has_plate(drawable) ? 0 : axis ? 0.15 : 0.4;
    return to_pixel(ems * pw_rare(drawable->props)->font_size * drawable->projection->scale);
}

bool pw_label_is_square_on(const PwDrawable *drawable) {
    const PwVec3 *rows = drawable->to_view.rows;
    for (int i = 0; i < 3; i++)
        if (fabs(rows[0].v[i]) + fabs(rows[1].v[i]) < 1e-9 * fabs(rows[2].v[i])) return true;
    return false;
}

PwFootprint pw_label_footprint(const PwDrawable *drawable) {
    const PwProjection *projection = drawable->projection;
    PwLens lens = *drawable->lens; // Without the jitter, or the label would hop.
    for (int i = 0; i < 2; i++) lens.centre[i] = (i ? projection->height : projection->width) / 2.0;
    PwVec3 anchor = pw_label_anchor(drawable);
    if (!(-anchor.z >= lens.near && -anchor.z <= lens.far)) return (PwFootprint){0};

    PwVec3 at = pw_lens_project(&lens, anchor);
    double width = drawable->label_size[0] * projection->scale + 2 * pw_label_padding(drawable, 0);
    double height = drawable->label_size[1] * projection->scale + 2 * pw_label_padding(drawable, 1);
    int column = pw_rare(drawable->props)->align % 3, row = pw_rare(drawable->props)->align / 3;
    int left = to_pixel(at.x - width * column / 2),
        top = projection->height - to_pixel(projection->height - at.y - height * row / 2);
    PwFootprint footprint = {.pixels = {left, top - to_pixel(height), left + to_pixel(width), top}};
    if (drawable->inherited->screen) return footprint;

    // Held a little toward the camera, so that the surface it is pinned to does not cut into it.
    double toward = PW_MIN(PW_MAX(width, height), 4 * pw_rare(drawable->props)->font_size * projection->scale);
    double distance = -anchor.z;
    anchor.z = PW_MIN(anchor.z + toward * pw_lens_w(&lens, anchor.z) / lens.zoom, -lens.near);
    footprint.depth = (float)PW_CLAMP(pw_lens_project(&lens, anchor).z, 0, 1);
    footprint.closest = footprint.distant = (float)(pw_label_is_square_on(drawable) ? distance : -anchor.z);
    return footprint;
}
