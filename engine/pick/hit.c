// The ID buffer only names an element. The position, normal and uv come from intersecting the pixel's ray with that
// element (the Möller-Trumbore test), so they are far more precise than the depth buffer.
#include "pick/hit.h"

#include "render/labels.h"

#include <assert.h>

static PwHit bare_hit(PwSlot slot) {
    return (PwHit){.slot = slot,
                   .face = PW_NONE,
                   .vertex = PW_NONE,
                   .edge = {PW_NONE, PW_NONE},
                   .site = {.face = PW_NONE, .corners = {PW_NONE, PW_NONE, PW_NONE}},
                   .front = true};
}

void pw_hit_set_between(PwHit *hit, const uint32_t ends[2], double t) {
    hit->site = (PwHitSite){hit->face, {ends[0], ends[1], ends[1]}, ends[t > 0.5], {1 - t, t, 0}};
}

uint32_t pw_id_element(const PwGeometry *geometry, PwId id) {
    assert(pw_id_kind(id) != ID_LABEL);
    if (pw_id_is_vertex(geometry, id)) return pw_id_place(id);
    return geometry->clusters[pw_id_kind(id)]->elements[pw_id_place(id)];
}

void pw_perimeter_of(const PwGeometry *geometry, PwElementKind kind, uint32_t element, PwPerimeter *perimeter) {
    if (kind == PW_TRIANGLES) {
        uint32_t face = pw_geometry_face_of(geometry, element);
        perimeter->vertices = &geometry->data.faces.indices[pw_lists_start(&geometry->data.faces, face)];
        perimeter->count = perimeter->edges = pw_lists_size(&geometry->data.faces, face);
    } else {
        pw_geometry_vertices(geometry, kind, element, perimeter->own);
        perimeter->vertices = perimeter->own;
        perimeter->edges = kind == PW_SEGMENTS;
        perimeter->count = perimeter->edges + 1;
    }
}

static double nearest_along(PwVec3 a, PwVec3 b, PwVec3 to, double *distance) {
    PwVec3 along = pw_sub(b, a);
    double length = pw_dot(along, along), t = length > 0 ? pw_dot(pw_sub(to, a), along) / length : 0;
    t = PW_CLAMP(t, 0, 1);
    *distance = pw_length(pw_sub(pw_mix(a, b, t), to));
    return t;
}

double pw_nearest_on_screen(const PwLens *lens, PwVec3 a, PwVec3 b, const double place[2], double *distance) {
    double near = -lens->near, from = 0, to = 1;
    *distance = INFINITY;
    if (a.z > near && b.z > near) return 0;
    if (a.z > near) from = (near - a.z) / (b.z - a.z);
    if (b.z > near) to = (near - a.z) / (b.z - a.z);
    PwVec3 first = pw_mix(a, b, from), last = pw_mix(a, b, to), p = pw_lens_project(lens, first),
           q = pw_lens_project(lens, last);
    p.z = q.z = 0;
    double t = nearest_along(p, q, pw_vec3(place[0], place[1], 0), distance);
    double near_part = t * pw_lens_w(lens, first.z); // Perspective: halfway on screen is not halfway in space.
    return from + (to - from) * near_part / (near_part + (1 - t) * pw_lens_w(lens, last.z));
}

// Distances are taken on screen if there is a lens, and else in space.
typedef struct Metric {
    const PwTransform *frame;
    const PwLens *lens;
    PwVec3 place;
} Metric;

static double distance_to_point(const Metric *metric, PwVec3 point) {
    if (metric->lens && point.z > -metric->lens->near) return INFINITY;
    if (metric->lens) {
        point = pw_lens_project(metric->lens, point);
        point.z = 0;
    }
    return pw_length(pw_sub(point, metric->place));
}

static double distance_to_edge(const Metric *metric, PwVec3 a, PwVec3 b) {
    double distance;
    if (metric->lens)
        pw_nearest_on_screen(metric->lens, a, b, metric->place.v, &distance);
    else
        nearest_along(a, b, metric->place, &distance);
    return distance;
}

static void find_nearest_parts(PwHit *hit, const PwGeometry *geometry, PwElementKind kind, uint32_t element,
                               const Metric *metric) {
    PwPerimeter perimeter;
    pw_perimeter_of(geometry, kind, element, &perimeter);
    double to_vertex = INFINITY, to_edge = INFINITY;
    PwVec3 a = pw_transform_point(metric->frame, pw_local_vertex(geometry, perimeter.vertices[0]));
    for (uint32_t i = 0; i < perimeter.count; i++) {
        uint32_t from = perimeter.vertices[i], to = perimeter.vertices[i + 1 < perimeter.count ? i + 1 : 0];
        PwVec3 b = pw_transform_point(metric->frame, pw_local_vertex(geometry, to));
        double distance = distance_to_point(metric, a);
        if (!i || distance < to_vertex) {
            to_vertex = distance;
            hit->vertex = from;
        }
        distance = distance_to_edge(metric, a, b);
        if (i < perimeter.edges && (!i || distance < to_edge)) {
            to_edge = distance;
            hit->edge[0] = from;
            hit->edge[1] = to;
        }
        a = b;
    }
}

// Outside 0 to 1 where the ray misses, and not finite where it runs along the plane.
static PwVec3 barycentric_of(const PwVec3 corners[3], PwRay ray) {
    PwVec3 u = pw_sub(corners[1], corners[0]), v = pw_sub(corners[2], corners[0]),
           from = pw_sub(ray.origin, corners[0]);
    PwVec3 across = pw_cross(ray.direction, v);
    double inverse = 1 / pw_dot(u, across), b = pw_dot(from, across) * inverse,
           c = pw_dot(ray.direction, pw_cross(from, u)) * inverse;
    return pw_vec3(1 - b - c, b, c);
}

// A pixel can be covered though its centre's ray just misses, and a wire reaches past its face.
static PwVec3 keep_inside(PwVec3 weights, const PwVec3 corners[3], const Metric *metric) {
    if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && isfinite(weights.x)) return weights;
    double least = INFINITY, distance;
    weights = pw_vec3(1, 0, 0);
    for (int k = 0; k < 3; k++) {
        PwVec3 a = corners[k], b = corners[(k + 1) % 3];
        double t = metric->lens ? pw_nearest_on_screen(metric->lens, a, b, metric->place.v, &distance)
                                : nearest_along(a, b, metric->place, &distance);
        if (!(distance < least)) continue;
        least = distance;
        weights = pw_vec3(0, 0, 0);
        weights.v[k] = 1 - t;
        weights.v[(k + 1) % 3] = t;
    }
    return weights;
}

static PwVec3 blend(const PwVec3 corners[3], PwVec3 weights) {
    return pw_add(pw_scale(corners[0], weights.x),
                  pw_add(pw_scale(corners[1], weights.y), pw_scale(corners[2], weights.z)));
}

// The hit has its face and its barycentric coordinates.
static void set_site(PwHit *hit, const PwGeometry *geometry, uint32_t triangle, const PwVec3 corners[3]) {
    PwHitSite *site = &hit->site;
    site->face = hit->face;
    pw_geometry_vertices(geometry, PW_TRIANGLES, triangle, site->corners);
    PwVec3 point = blend(corners, hit->barycentric);
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        PwVec3 offset = pw_sub(corners[k], point);
        site->weights[k] = hit->barycentric.v[k];
        if (k && !(pw_dot(offset, offset) < least)) continue;
        least = pw_dot(offset, offset);
        site->nearest = site->corners[k];
    }
}

// Fills in all but position, normal and distance. Returns the place among the geometry's positions, and in *normal the
// face's normal there, on the side that the ray comes from.
static PwVec3 solve_face(PwHit *hit, const PwProps *props, uint32_t triangle, PwRay ray, Metric metric,
                         PwVec3 *normal) {
    const PwGeometry *geometry = props->mesh->geometry;
    const PwMeshData *data = &geometry->data;
    uint32_t corners[3];
    PwVec3 local[3], seen[3];
    pw_geometry_triangle(geometry, triangle, corners);
    for (int k = 0; k < 3; k++) {
        local[k] = pw_local_vertex(geometry, data->faces.indices[corners[k]]);
        seen[k] = pw_transform_point(metric.frame, local[k]);
    }
    PwVec3 weights = barycentric_of(seen, ray), u = pw_sub(local[1], local[0]), v = pw_sub(local[2], local[0]);
    if (!metric.lens) metric.place = blend(seen, weights);
    hit->barycentric = weights = keep_inside(weights, seen, &metric);
    hit->face = pw_geometry_face_of(geometry, triangle);
    set_site(hit, geometry, triangle, seen);
    hit->has_uv = data->uvs;
    for (int k = 0; data->uvs && k < 3; k++)
        for (int i = 0; i < 2; i++)
            hit->uv[i] +=
                weights.v[k] * data->uvs[data->uvs_by_corner ? corners[k] : data->faces.indices[corners[k]]][i];

    *normal = pw_cross(u, v);
    bool counter_clockwise = pw_dot(pw_transform_normal(metric.frame, *normal), ray.direction) <= 0;
    hit->front = (counter_clockwise ? 1 : -1) == pw_facing_of_front(props);
    if (!counter_clockwise) *normal = pw_scale(*normal, -1);
    return pw_add(local[0], pw_add(pw_scale(u, weights.y), pw_scale(v, weights.z)));
}

static void set_distance(PwHit *hit, const PwDrawable *drawable, PwVec3 seen) {
    double distance = pw_lens_is_perspective(drawable->lens) ? pw_length(seen) : -seen.z;
    hit->distance =
        drawable->inherited->screen ? 0 : distance * drawable->projection->unit - drawable->projection->setback;
}

void pw_hit_move(PwHit *hit, const PwDrawable *drawable, PwVec3 seen) {
    PwTransform to_world = pw_view_space_to_world(drawable->projection, drawable->inherited->screen);
    hit->position = pw_transform_point(&to_world, seen);
    set_distance(hit, drawable, seen);
}

// Going by the object's own transform keeps round numbers round: a hit on the plane z = 0 has z exactly 0.
static void place_hit(PwHit *hit, const PwDrawable *drawable, PwVec3 local) {
    PwVec3 seen = pw_transform_point(&drawable->to_view, local);
    if (drawable->inherited->anchor) {
        pw_hit_move(hit, drawable, seen);
    } else {
        hit->position = pw_transform_point(&drawable->inherited->world, pw_add(local, drawable->geometry->data.origin));
        set_distance(hit, drawable, seen);
    }
}

static PwVec3 toward_viewer(const PwDrawable *drawable, PwRay ray) {
    PwTransform to_world = pw_view_space_to_world(drawable->projection, drawable->inherited->screen);
    return pw_normalize(pw_transform_vector(&to_world, pw_scale(ray.direction, -1)));
}

// Only the shader knows where it has moved a surface to, so here the depth buffer has to do.
static void follow_displacement(PwHit *hit, PwView *view, const PwDrawable *drawable, const int pixel[2]) {
    // For objects with their own depth test, the ID pass draws the depth again without what is translucent.
    bool depth_redrawn =
        drawable->props->color.a < 1 &&
        (pw_has_own_depth(drawable->props) || view->scene->placements.census[PW_CENSUS_PICKED_BY_OWN_DEPTH]);
    if (!drawable->inherited->screen && (!drawable->props->depth_write || depth_redrawn))
        return; // The depth is not its own.
    // The four pixels of a square at even coordinates are always drawn together.
    PwRect square = {pixel[0] & ~1, pixel[1] & ~1, (pixel[0] | 1) + 1, (pixel[1] | 1) + 1};
    pw_ids_read_depth(&view->ids, square = pw_rect_intersect(square, pw_projection_rect(drawable->projection)));
    PwVec3 seen[3];
    for (int i = 0; i < 3; i++) {
        int x = pixel[0] ^ (i == 1), y = pixel[1] ^ (i == 2);
        if (x >= square.x1 || y >= square.y1 || pw_ids_at(&view->ids, x, y).slot != hit->slot) return;
        PwRay ray = pw_lens_ray(drawable->lens, x + 0.5, y + 0.5);
        double distance = drawable->inherited->screen
                              ? 0
                              : pw_lens_distance(drawable->lens, pw_occlusion_depth(&view->ids.depth, x, y));
        seen[i] = pw_add(ray.origin, pw_scale(ray.direction, distance));
        if (!i) pw_hit_move(hit, drawable, seen[0]);
    }
    PwTransform to_world = pw_view_space_to_world(drawable->projection, drawable->inherited->screen);
    PwVec3 normal = pw_cross(pw_sub(seen[1], seen[0]), pw_sub(seen[2], seen[0]));
    hit->normal = pw_normalize(pw_transform_vector(&to_world, pw_scale(normal, (pixel[0] ^ pixel[1]) & 1 ? -1 : 1)));
}

PwHit pw_hit_at_pixel(PwView *view, const int pixel[2], const double pointer[2]) {
    PwId id = pw_ids_at(&view->ids, pixel[0], pixel[1]);
    PwHit hit = bare_hit(id.slot);
    if (!id.slot) return hit;
    hit.view = view->desc.rules.id;
    PwDrawable drawable = pw_view_drawable(view, id.slot);
    Metric metric = {&drawable.to_view, drawable.lens, pw_vec3(pixel[0] + 0.5, pixel[1] + 0.5, 0)};
    PwRay ray = pw_lens_ray(drawable.lens, metric.place.x, metric.place.y);
    if (pw_id_kind(id) == ID_LABEL) {
        hit.normal = toward_viewer(&drawable, ray);
        pw_hit_move(&hit, &drawable, pw_add(ray.origin, pw_scale(ray.direction, -pw_label_anchor(&drawable).z)));
        return hit;
    }

    PwElementKind kind = pw_id_kind(id);
    uint32_t element = pw_id_element(drawable.geometry, id), ends[3];
    if (kind == PW_TRIANGLES) {
        place_hit(&hit, &drawable, solve_face(&hit, drawable.props, element, ray, metric, &hit.normal));
        hit.normal = pw_normalize(pw_transform_normal(&drawable.inherited->world, hit.normal));
    } else {
        double distance;
        pw_geometry_vertices(drawable.geometry, kind, element, ends);
        double t = pw_nearest_on_screen(drawable.lens, pw_seen_vertex(&drawable, ends[0]),
                                        pw_seen_vertex(&drawable, ends[1]), metric.place.v, &distance);
        pw_hit_set_between(&hit, ends, t);
        place_hit(&hit, &drawable,
                  pw_mix(pw_local_vertex(drawable.geometry, ends[0]), pw_local_vertex(drawable.geometry, ends[1]), t));
    }
    if (pw_dot(hit.normal, hit.normal) == 0) hit.normal = toward_viewer(&drawable, ray);
    if (pw_shader_features(drawable.props->shader) & PW_FEATURE_DISPLACE)
        follow_displacement(&hit, view, &drawable, pixel);
    metric.place = pw_vec3(pointer[0], pointer[1], 0);
    find_nearest_parts(&hit, drawable.geometry, kind, element, &metric);
    return hit;
}

PwHit pw_hit_along_ray(const PwScene *scene, PwSlot slot, uint32_t triangle, PwRay ray) {
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    const PwGeometry *geometry = props->mesh->geometry;
    const PwTransform *world = &pw_scene_placement(scene, slot)->inherited.world;
    PwTransform frame = pw_positions_to_world(world, geometry);
    frame.shift = pw_sub(frame.shift, ray.origin);
    PwHit hit = bare_hit(slot);
    Metric metric = {.frame = &frame};
    PwVec3 local = solve_face(&hit, props, triangle, (PwRay){.direction = ray.direction}, metric, &hit.normal);
    metric.place = pw_transform_point(&frame, local);
    hit.position = pw_transform_point(world, pw_add(local, geometry->data.origin));
    hit.normal = pw_normalize(pw_transform_normal(world, hit.normal));
    hit.distance = pw_length(metric.place);
    find_nearest_parts(&hit, geometry, PW_TRIANGLES, triangle, &metric);
    return hit;
}
