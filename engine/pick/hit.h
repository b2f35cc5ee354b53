// What lies at a place on an element, worked out in doubles from the mesh itself.
#pragma once
#include "render/view.h"

// Where on its mesh a hit lies, for looking named data up there. Indices are PW_NONE where there is no such thing.
typedef struct PwHitSite {
    uint32_t face, corners[3]; // The vertices of the triangle. A segment or a point repeats its last.
    uint32_t nearest;          // The one of them that is nearest in space, whose class the picture shows.
    double weights[3];
} PwHitSite;

// Indices into the geometry, and PW_NONE where the element has no such thing.
typedef struct PwHit {
    PwSlot slot;   // 0: nothing was hit.
    PwViewId view; // The one that it was picked in; 0 for a ray, or outside all views.
    uint32_t face, vertex, edge[2];
    PwVec3 position, normal; // World, or window points for a screen object. The normal faces the viewer.
    PwVec3 barycentric;      // In the triangle that was hit, if it was a face.
    double uv[2];
    double distance;
    PwHitSite site;
    bool front, has_uv;
} PwHit;

// A vertex, relative to the geometry's origin, with all the precision there is.
static inline PwVec3 pw_local_vertex(const PwGeometry *geometry, uint32_t vertex) {
    const PwMeshData *data = &geometry->data;
    return pw_mesh_data_is_rounded(data) ? pw_sub(pw_mesh_data_vertex(data, vertex), data->origin)
                                         : pw_vec3_of(data->positions[vertex]);
}

static inline PwVec3 pw_seen_vertex(const PwDrawable *drawable, uint32_t vertex) {
    return pw_transform_point(&drawable->to_view, pw_local_vertex(drawable->geometry, vertex));
}

// The element that an ID stands for. Not for a label.
uint32_t pw_id_element(const PwGeometry *geometry, PwId id);

// The vertices around an element's face, or its own one or two.
typedef struct PwPerimeter {
    const uint32_t *vertices;
    uint32_t count, edges; // Edge i runs from vertex i to the next, or around to the first.
    uint32_t own[3];
} PwPerimeter;

void pw_perimeter_of(const PwGeometry *geometry, PwElementKind kind, uint32_t element, PwPerimeter *perimeter);

// How far along a view-space segment, from 0 to 1, it comes nearest on screen to a place in pixels; and how near.
double pw_nearest_on_screen(const PwLens *lens, PwVec3 a, PwVec3 b, const double place[2], double *distance);

// What the ID buffer has at a pixel. `pointer`, in pixels, decides the nearest vertex and edge.
PwHit pw_hit_at_pixel(PwView *view, const int pixel[2], const double pointer[2]);
// Puts a hit's site at `t`, from 0 to 1, of the way between two vertices.
void pw_hit_set_between(PwHit *hit, const uint32_t ends[2], double t);
// Moves a hit to a point, in view space, of its object.
void pw_hit_move(PwHit *hit, const PwDrawable *drawable, PwVec3 seen);
// Where a world ray meets a triangle that it is known to meet.
PwHit pw_hit_along_ray(const PwScene *scene, PwSlot slot, uint32_t triangle, PwRay ray);
