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

PwOverlap pw_clip_box(const PwClipPlanes *planes, const PwTransform *to_view, PwBox box) {
    PwVec3 half = pw_box_half(box), centre = pw_transform_point(to_view, pw_box_centre(box));
    double slack = 1e-5 * pw_length(pw_largest_terms(to_view, box));
    PwOverlap overlap = PW_INSIDE;
    for (int i = 0; i < planes->count; i++) {
        PwVec3 normal = planes->items[i].normal;
        double reach = pw_dot(pw_abs(pw_normal_from_view(to_view, normal)), half) + slack;
        if (pw_dot(normal, centre) - reach > planes->items[i].offset) return PW_OUTSIDE;
        if (pw_dot(normal, centre) + reach > planes->items[i].offset) overlap = PW_CROSSING;
    }
    return overlap;
}
