// The depths at the four pixel centres around a point settle most cases. Where they do not (at a silhouette, or just
// under another surface) a ray does.
#include "pick/visibility.h"

#include "pick/ray.h"
#include "scene/clip.h"

// In the distance that one pixel spans at the point.
#define ON_SURFACE 0.02 // This close behind a surface is on it.
#define WELL_BEHIND 2.0
#define SMOOTH 8.0 // Four depths within this of each other are one surface.

bool pw_visibility_open(PwVisibility *visibility, PwView *view, PwRect region, PwFilter filter, PwError *err) {
    *visibility = (PwVisibility){view, filter, &view->ids.depth};
    region = pw_rect_intersect(pw_rect_grow(region, 1), pw_projection_rect(&view->projection));
    if (!pw_view_update_ids(view, region, filter, err)) return false;
    pw_ids_read_depth(&view->ids, region);
    return true;
}

bool pw_is_present(const PwScene *scene, const PwDrawable *drawable, PwVec3 seen) {
    if (!(-seen.z >= drawable->lens->near && -seen.z <= drawable->lens->far)) return false;
    if (!drawable->inherited->clip) return true;
    PwTransform to_world = pw_view_space_to_world(drawable->projection, drawable->inherited->screen);
    return !pw_is_clipped(scene, drawable->slot, pw_transform_point(&to_world, seen));
}

static bool can_hide(const void *context, PwSlot slot) {
    const PwVisibility *visibility = context;
    const PwScene *scene = visibility->view->scene;
    const PwViewRules *rules = &visibility->view->desc.rules;
    return pw_style_fills(pw_style_in_view(scene, rules, slot)) && pw_view_shows(scene, rules, slot) &&
           (!visibility->filter.accepts || visibility->filter.accepts(visibility->filter.context, slot));
}

static bool is_in_plain_sight(const PwVisibility *visibility, const PwDrawable *drawable, PwVec3 seen, PwVec3 place,
                              double pixel) {
    PwTransform to_world = pw_view_space_to_world(drawable->projection, false);
    PwRay ray = pw_lens_ray(drawable->lens, place.x, place.y);
    PwVec3 start = pw_add(ray.origin, pw_scale(ray.direction, drawable->lens->near));
    double distance = (pw_length(pw_sub(seen, start)) - ON_SURFACE * pixel) * drawable->projection->unit;
    ray = (PwRay){pw_transform_point(&to_world, start), pw_normalize(pw_transform_vector(&to_world, ray.direction))};
    return !pw_ray_is_blocked(visibility->view->scene, ray, distance, (PwFilter){can_hide, visibility});
}

// On the screen only order hides: the point shows if its object does at one of the pixels around it.
static bool shows_nearby(const PwVisibility *visibility, const PwDrawable *drawable, PwRect around) {
    bool covered = true;
    for (int y = around.y0; y < around.y1; y++) {
        for (int x = around.x0; x < around.x1; x++) {
            if (pw_ids_at(&visibility->view->ids, x, y).slot == drawable->slot) return true;
            covered &= pw_occlusion_depth(visibility->depth, x, y) <= PW_SCREEN_DEPTH;
        }
    }
    return drawable->inherited->screen && !covered;
}

bool pw_is_visible(const PwVisibility *visibility, const PwDrawable *drawable, PwVec3 seen) {
    if (!pw_is_present(visibility->view->scene, drawable, seen)) return false;
    const PwLens *lens = drawable->lens;
    PwVec3 place = pw_lens_project(lens, seen);
    PwRect known = visibility->depth->known;
    if (!(place.x >= known.x0 && place.x < known.x1 && place.y >= known.y0 && place.y < known.y1)) return false;
    int x = (int)(place.x + 0.5), y = (int)(place.y + 0.5);
    PwRect around = pw_rect_intersect((PwRect){x - 1, y - 1, x + 1, y + 1}, known);
    if (drawable->inherited->screen || drawable->props->depth_test != PW_DEPTH_LEQUAL)
        return shows_nearby(visibility, drawable, around);
    if (pw_occlusion_depth(visibility->depth, (int)place.x, (int)place.y) <= PW_SCREEN_DEPTH) return false;

    float least = 1, most = 0;
    double between = 0;
    for (int i = 0; i < 4; i++) {
        int column = x - 1 + i % 2, row = y - 1 + i / 2;
        float depth = pw_occlusion_depth(visibility->depth, PW_CLAMP(column, around.x0, around.x1 - 1),
                                         PW_CLAMP(row, around.y0, around.y1 - 1));
        least = PW_MIN(least, depth);
        most = PW_MAX(most, depth);
        between += depth * (1 - fabs(column + 0.5 - place.x)) * (1 - fabs(row + 0.5 - place.y));
    }
    double pixel = pw_lens_w(lens, seen.z) / lens->zoom, nearest = pw_lens_distance(lens, least),
           farthest = pw_lens_distance(lens, most);
    if (-seen.z <= nearest + ON_SURFACE * pixel) return true;
    double spread = farthest - nearest, curving = 5 * ON_SURFACE * pixel + spread / 4;
    if (spread < SMOOTH * pixel && -seen.z <= pw_lens_distance(lens, between) + curving) return true;
    // Strokes are drawn toward the camera by their radius, and so would hide their own vertices.
    bool stroked = !drawable->geometry->triangle_count || drawable->style != PW_STYLE_SOLID;
    double lead = stroked ? 2 * PW_MAX(pw_wire_radius(drawable), pw_point_radius(drawable)) : 0;
    if (most < 1 && -seen.z > farthest + PW_MIN(spread, SMOOTH * pixel) + (WELL_BEHIND + lead) * pixel) return false;
    return is_in_plain_sight(visibility, drawable, seen, place, pixel);
}
