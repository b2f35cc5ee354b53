#include "geometry/planes.h"

#include "geometry/closed.h"

#include <float.h>
#include <string.h>

#define NEAR 1e-5         // Points this close to a plane lie in it, as a share of the mesh's size.
#define PARALLEL 1e-6     // Normals whose cosine is this close to 1 are the same.
#define CLEARLY_MORE 1.01 // A plane displaces the smallest kept one only if it has this many times its area.
#define FACET_SHARE 256   // A plane with less than this part of the whole area may be a facet of a curved surface.

typedef struct Finder {
    PwPlane kept[PW_MOST_PLANES];
    uint32_t count, smallest;
    double whole_area, tolerance;
    // The plane at hand: its triangles' normals and centres, both weighted by area.
    PwVec3 normals, centres;
    double area;
    PwBoxF box;
} Finder;

static double size_of(const PwGeometry *geometry) { return 2 * pw_box_radius(pw_box_of(&geometry->bounds)); }

// Faces that lie in one plane need not follow each other in the file.
static bool join_plane(Finder *finder, const PwPlane *plane) {
    for (PwPlane *kept = finder->kept; kept < finder->kept + finder->count; kept++) {
        if (pw_dot(pw_vec3_of(kept->normal), pw_vec3_of(plane->normal)) < 1 - PARALLEL ||
            fabs((double)kept->offset - plane->offset) > finder->tolerance)
            continue;
        pw_boxf_add(&kept->box, plane->box.min, plane->box.max);
        kept->area = fminf(kept->area + plane->area, FLT_MAX);
        return true;
    }
    return false;
}

static void keep_plane(Finder *finder) {
    PwVec3 n = pw_normalize(finder->normals);
    double offset = pw_dot(n, finder->centres) / finder->area;
    PwPlane plane = {finder->box,
                     {(float)n.x, (float)n.y, (float)n.z},
                     (float)PW_CLAMP(offset, -FLT_MAX, FLT_MAX),
                     (float)PW_MIN(finder->area, FLT_MAX)};
    if (!join_plane(finder, &plane))
        finder->kept[finder->count < PW_MOST_PLANES ? finder->count++ : finder->smallest] = plane;
    for (uint32_t i = 0; finder->count == PW_MOST_PLANES && i < PW_MOST_PLANES; i++)
        if (finder->kept[i].area < finder->kept[finder->smallest].area) finder->smallest = i;
}

static void finish_plane(Finder *finder) {
    double least = finder->count == PW_MOST_PLANES ? finder->kept[finder->smallest].area : 0;
    if (finder->area > CLEARLY_MORE * least) keep_plane(finder);
    finder->whole_area += finder->area;
    finder->normals = finder->centres = pw_vec3(0, 0, 0);
    finder->area = 0;
    finder->box = pw_boxf_empty();
}

static void add_triangle(Finder *finder, const PwGeometry *geometry, uint32_t triangle) {
    PwVec3 p[3], normal = pw_geometry_corners(geometry, triangle, p);
    PwVec3 centre = pw_scale(pw_add(p[0], pw_add(p[1], p[2])), 1.0 / 3);
    double area = pw_length(normal), sum = finder->area;
    if (area == 0) return;
    if (pw_dot(normal, finder->normals) < (1 - PARALLEL) * area * sum ||
        fabs(pw_dot(finder->normals, pw_sub(pw_scale(centre, sum), finder->centres))) > finder->tolerance * sum * sum)
        finish_plane(finder);
    finder->normals = pw_add(finder->normals, normal);
    finder->centres = pw_add(finder->centres, pw_scale(centre, area));
    finder->area += area;
    for (int k = 0; k < 3; k++) {
        const float corner[3] = {(float)p[k].x, (float)p[k].y, (float)p[k].z};
        pw_boxf_add(&finder->box, corner, corner);
    }
}

static void add_strokes(Finder *finder, const PwGeometry *geometry) {
    int axis = pw_geometry_flat_axis(geometry);
    if (axis < 0) return;
    PwPlane *plane = &finder->kept[finder->count++];
    *plane = (PwPlane){.box = geometry->bounds, .offset = geometry->bounds.min[axis]};
    plane->normal[axis] = 1;
}

// A mesh that fills the list is likely curved, and an arbitrary few of its facets would be of no use.
static void drop_facets(Finder *finder) {
    finder->count = 0;
    for (int i = 0; i < PW_MOST_PLANES; i++)
        if (finder->kept[i].area >= finder->whole_area / FACET_SHARE) finder->kept[finder->count++] = finder->kept[i];
}

const PwPlanes *pw_planes_of(PwGeometry *geometry) {
    if (geometry->planes) return geometry->planes;
    Finder finder = {.box = pw_boxf_empty(), .tolerance = NEAR * size_of(geometry)};
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++)
        add_triangle(&finder, geometry, triangle);
    finish_plane(&finder);
    if (!geometry->triangle_count) add_strokes(&finder, geometry);
    if (finder.count == PW_MOST_PLANES) drop_facets(&finder);
    geometry->planes = pw_alloc(1, sizeof(PwPlanes) + finder.count * sizeof(PwPlane));
    geometry->planes->count = finder.count;
    geometry->planes->open = finder.count && !pw_is_closed(geometry);
    memcpy(geometry->planes->items, finder.kept, finder.count * sizeof(PwPlane));
    return geometry->planes;
}

static PwVec3 point_of(const PwPlane *plane) {
    PwVec3 centre = pw_box_centre(pw_box_of(&plane->box)), normal = pw_vec3_of(plane->normal);
    return pw_add(centre, pw_scale(normal, plane->offset - pw_dot(normal, centre)));
}

// Along how many axes two boxes have some length in common; -1 if they are apart.
static int shared_axes(PwBox a, PwBox b, double tolerance) {
    int axes = 0;
    for (int i = 0; i < 3; i++) {
        double common = PW_MIN(a.max.v[i], b.max.v[i]) - PW_MAX(a.min.v[i], b.min.v[i]);
        if (common < -tolerance) return -1;
        axes += common > tolerance;
    }
    return axes;
}

static double size_in_world(const PwWorldGeometry *mesh) {
    return 2 * pw_length(pw_transform_extent(&mesh->to_world, pw_box_half(pw_box_of(&mesh->geometry->bounds))));
}

// The two are compared in a frame that is turned with `b`, where its boxes are tight, but not stretched with it.
static PwTransform frame_of(const PwWorldGeometry *b) {
    PwVec3 x = pw_normalize(pw_transform_vector(&b->to_world, pw_vec3(1, 0, 0)));
    PwVec3 z = pw_normalize(pw_cross(x, pw_transform_vector(&b->to_world, pw_vec3(0, 1, 0))));
    PwTransform frame = pw_dot(z, z) > 0 ? (PwTransform){.rows = {x, pw_cross(z, x), z}} : pw_transform_identity();
    frame.shift = pw_scale(pw_transform_vector(&frame, b->to_world.shift), -1);
    return frame;
}

typedef struct Turned {
    PwBox box;
    PwVec3 normal, point;
    double size;
} Turned;

// Those of a geometry's planes that reach `within`. Returns how many.
static uint32_t turn_planes(const PwWorldGeometry *mesh, const PwTransform *t, PwBox within, double tolerance, int axes,
                            Turned turned[PW_MOST_PLANES]) {
    const PwPlanes *planes = pw_planes_of(mesh->geometry);
    uint32_t count = 0;
    for (const PwPlane *plane = planes->items; plane < planes->items + planes->count; plane++) {
        PwBox box = pw_transform_box(t, pw_box_of(&plane->box));
        if (shared_axes(box, within, tolerance) < axes) continue;
        PwVec3 normal = pw_normalize(pw_transform_normal(t, pw_vec3_of(plane->normal)));
        turned[count++] = (Turned){box, pw_scale(normal, mesh->clockwise ? -1 : 1),
                                   pw_transform_point(t, point_of(plane)), pw_box_radius(box)};
    }
    return count;
}

bool pw_lie_flush(const PwWorldGeometry *a, const PwWorldGeometry *b, bool either_way) {
    if (!pw_planes_of(a->geometry)->count || !pw_planes_of(b->geometry)->count) return false;
    const PwWorldGeometry *both[2] = {a, b};
    PwTransform frame = frame_of(b), t[2];
    PwBox bounds[2];
    for (int i = 0; i < 2; i++) {
        t[i] = pw_transform_compose(&frame, &both[i]->to_world);
        bounds[i] = pw_transform_box(&t[i], pw_box_of(&both[i]->geometry->bounds));
    }
    double tolerance = NEAR * (size_in_world(a) + size_in_world(b));
    int axes = a->geometry->triangle_count && b->geometry->triangle_count ? 2 : 0; // Lines and points have no area.
    if (shared_axes(bounds[0], bounds[1], tolerance) < axes) return false;

    Turned first[PW_MOST_PLANES], second[PW_MOST_PLANES];
    uint32_t firsts = turn_planes(a, &t[0], bounds[1], tolerance, axes, first);
    uint32_t seconds = firsts ? turn_planes(b, &t[1], bounds[0], tolerance, axes, second) : 0;
    for (const Turned *p = first; p < first + firsts; p++) {
        for (const Turned *q = second; q < second + seconds; q++) {
            double cosine = pw_dot(p->normal, q->normal);
            if ((either_way ? fabs(cosine) : cosine) < 1 - PARALLEL) continue;
            PwVec3 surer = p->size > q->size ? p->normal : q->normal;
            if (fabs(pw_dot(surer, pw_sub(p->point, q->point))) <= tolerance &&
                shared_axes(p->box, q->box, tolerance) >= axes)
                return true;
        }
    }
    return false;
}
