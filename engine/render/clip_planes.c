#include "render/clip_planes.h"

#include "scene/clip.h"

_Static_assert(MAX_CLIP_PLANES == PW_MAX_FAMILY_PLANES, "the shaders take all the planes that a scene allows");

bool pw_clip_planes(const PwScene *scene, const PwProjection *projection, PwSlot owner, PwClipPlanes *planes) {
    for (planes->count = 0; owner; owner = pw_next_clip(scene, owner)) {
        const PwClip *clip = pw_scene_object(scene, owner)->props.clip;
        bool screen = pw_scene_placement(scene, owner)->inherited.screen;
        for (uint32_t i = 0; i < clip->count; i++) {
            if (planes->count == MAX_CLIP_PLANES) return false;
            PwTransform to_view = pw_view_space_from(projection, screen, clip->planes[i].point);
            PwVec3 normal = pw_normalize(pw_transform_vector(&to_view, pw_normalize(clip->planes[i].normal)));
            planes->items[planes->count].normal = normal;
            // A hair outwards, so that a face which lies in the plane stays whole.
            planes->items[planes->count++].offset =
                pw_dot(normal, to_view.shift) + (screen ? 1e-3 : 2e-6 * projection->farthest);
        }
    }
    return true;
}

bool pw_clips_away(const PwClipPlanes *planes, const PwTransform *to_view, PwBox box) {
    if (!planes->count) return false;
    PwVec3 middle = pw_box_centre(box), half = pw_box_half(box), centre = pw_transform_point(to_view, middle);
    PwVec3 largest = pw_add(pw_transform_extent(to_view, pw_add(pw_abs(middle), half)), pw_abs(to_view->shift));
    for (int i = 0; i < planes->count; i++) {
        PwVec3 normal = planes->items[i].normal, local = pw_vec3(0, 0, 0);
        for (int k = 0; k < 3; k++) local = pw_add(local, pw_scale(to_view->rows[k], normal.v[k]));
        double reach = pw_dot(pw_abs(local), half) + 1e-5 * pw_length(largest);
        if (pw_dot(normal, centre) - reach > planes->items[i].offset) return true;
    }
    return false;
}
