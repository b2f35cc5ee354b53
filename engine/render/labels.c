#include "render/labels.h"

PwVec3 pw_label_anchor(const PwSubject *subject) {
    PwVec3 origin = subject->geometry ? subject->geometry->data.origin : pw_vec3(0, 0, 0);
    return pw_transform_point(&subject->to_view, pw_scale(origin, -1));
}

static int to_pixel(double place) { return (int)floor(PW_CLAMP(place, -PW_MAX_PIXEL, PW_MAX_PIXEL) + 0.5); }

int pw_label_padding(const PwSubject *subject, int axis) {
    double ems = !pw_label_has_plate(subject) ? 0 : axis ? 0.15 : 0.4;
    return to_pixel(ems * subject->props->font_size * subject->view->scale);
}

bool pw_label_is_square_on(const PwSubject *subject) {
    const PwVec3 *rows = subject->to_view.rows;
    for (int i = 0; i < 3; i++)
        if (fabs(rows[0].v[i]) + fabs(rows[1].v[i]) < 1e-9 * fabs(rows[2].v[i])) return true;
    return false;
}

PwFootprint pw_label_footprint(const PwSubject *subject) {
    const PwView *view = subject->view;
    PwLens lens = *subject->lens; // Without the jitter, or the label would hop.
    for (int i = 0; i < 2; i++) lens.centre[i] = (i ? view->height : view->width) / 2.0;
    PwVec3 anchor = pw_label_anchor(subject);
    if (!(-anchor.z >= lens.near && -anchor.z <= lens.far)) return (PwFootprint){0};

    PwVec3 at = pw_lens_project(&lens, anchor);
    double width = subject->label_size[0] * view->scale + 2 * pw_label_padding(subject, 0);
    double height = subject->label_size[1] * view->scale + 2 * pw_label_padding(subject, 1);
    int column = subject->props->align % 3, row = subject->props->align / 3;
    int left = to_pixel(at.x - width * column / 2),
        top = view->height - to_pixel(view->height - at.y - height * row / 2);
    PwFootprint footprint = {.pixels = {left, top - to_pixel(height), left + to_pixel(width), top}};
    if (subject->is->screen) return footprint;

    // Held a little toward the camera, so that the surface it is pinned to does not cut into it.
    double toward = PW_MIN(PW_MAX(width, height), 4 * subject->props->font_size * view->scale);
    double distance = -anchor.z;
    anchor.z = PW_MIN(anchor.z + toward * pw_lens_w(&lens, anchor.z) / lens.zoom, -lens.near);
    footprint.depth = (float)PW_CLAMP(pw_lens_project(&lens, anchor).z, 0, 1);
    footprint.closest = footprint.distant = (float)(pw_label_is_square_on(subject) ? distance : -anchor.z);
    return footprint;
}
