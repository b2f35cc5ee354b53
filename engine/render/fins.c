#include "render/fins.h"

#include "geometry/clusters.h"
#include "geometry/normals.h"
#include "geometry/topology.h"

#define MAX_INK 0.45 // The share of a cluster's area that its feature edges may cover before they thin out.

// Pixels for each unit of the geometry's positions, at the near end of `box`.
static double magnification(const PwDrawable *drawable, const PwBoxF *box) {
    PwBox seen = pw_transform_box(&drawable->to_view, pw_box_of(box));
    double distance = PW_MAX(-seen.max.z, drawable->lens->near);
    return drawable->lens->zoom / pw_lens_w(drawable->lens, isfinite(distance) ? -distance : 0);
}

static double diagonal_pixels(const PwDrawable *drawable, const PwBoxF *box) {
    PwVec3 half = pw_box_half(pw_box_of(box));
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        PwVec3 row = drawable->to_view.rows[i], scaled = pw_vec3(row.x * half.x, row.y * half.y, row.z * half.z);
        sum += pw_dot(scaled, scaled);
    }
    return 2 * sqrt(sum) * magnification(drawable, box);
}

static bool is_unfading(const PwDrawable *drawable, PwSubpass subpass) {
    return drawable->props->edges == PW_EDGES_FEATURE || subpass.style == PW_STYLE_POINTS;
}

// Wires fade on small faces. Fins grow from nothing as triangles pass the size in pixels where that ends. Returns how
// many times that size a triangle is, at one pixel for each unit of view space.
static double share_of_least(const PwDrawable *drawable, double triangle_size) {
    const PwGeometry *geometry = drawable->geometry;
    // On a closed mesh a thin wire's fins are only silhouettes, which are not missed until the faces are larger still.
    // By Euler's formula, a mesh with fewer triangles than this is not closed.
    bool may_be_open = geometry->triangle_count + 4 < 2 * (uint64_t)geometry->data.vertex_count;
    double width = 2 * pw_wire_radius(drawable), point = drawable->projection->scale;
    double least =
        may_be_open || width >= 2 * point ? PW_MIN(3 * width + point, width + 5 * point) : 2 * width + 9 * point;
    if (drawable->props->edges == PW_EDGES_POLYGON)
        triangle_size *= sqrt(PW_MAX(0.5 * geometry->triangle_count / geometry->data.faces.count, 1));
    return triangle_size * pw_drawable_stretch(drawable) / least;
}

static double strength_of(const PwDrawable *drawable, const PwBoxF *box, double triangle_size) {
    return PW_MIN(2 * (share_of_least(drawable, triangle_size) * magnification(drawable, box) - 1), 1);
}

double pw_fin_size(const PwDrawable *drawable, PwSubpass subpass) {
    const PwClusters *clusters = drawable->geometry->clusters[PW_TRIANGLES];
    return is_unfading(drawable, subpass) || !clusters ? INFINITY
                                                       : share_of_least(drawable, clusters->largest_triangle);
}

bool pw_fins_possible(const PwDrawable *drawable, PwSubpass subpass, const PwBoxF *box) {
    const PwClusters *clusters = drawable->geometry->clusters[PW_TRIANGLES];
    return is_unfading(drawable, subpass) || !clusters || strength_of(drawable, box, clusters->largest_triangle) > 0;
}

double pw_fin_strength(const PwDrawable *drawable, PwSubpass subpass, uint32_t cluster) {
    const PwClusters *clusters = drawable->geometry->clusters[PW_TRIANGLES];
    return is_unfading(drawable, subpass)
               ? 1
               : strength_of(drawable, &clusters->bvh.boxes[0][cluster], clusters->items[cluster].triangle_size);
}

typedef struct Finder {
    const PwDrawable *drawable;
    PwViewer viewer;
    int facing;
    double zoom, crease_cosine;
    double length; // Of the fins found, in pixels.
} Finder;

typedef struct Triangle {
    uint32_t number, face;
    PwVec3 corners[3], normal;
    double facing; // Positive if it is counter-clockwise to the viewer.
} Triangle;

static Triangle triangle_of(const Finder *finder, uint32_t number) {
    const PwGeometry *geometry = finder->drawable->geometry;
    Triangle t = {.number = number, .face = pw_geometry_face_of(geometry, number)};
    t.normal = pw_geometry_corners(geometry, number, t.corners);
    t.facing = pw_dot(t.normal, pw_toward_viewer(&finder->viewer, t.corners[0]));
    return t;
}

// Whether a polygon is so wide on screen, across this edge and along it, that its wires are at full strength.
static bool is_roomy(const Finder *finder, const Triangle *t, PwVec3 edge) {
    const PwDrawable *drawable = finder->drawable;
    float area[3];
    pw_geometry_face_normal(drawable->geometry, t->face, area);
    PwVec3 sight = pw_normalize(pw_toward_viewer(&finder->viewer, t->corners[0]));
    PwVec3 seen = pw_transform_normal(&drawable->to_view, pw_vec3_of(area));
    double pixels = fabs(pw_dot(seen, pw_normalize(pw_transform_vector(&drawable->to_view, sight)))) / 2 *
                    finder->zoom * finder->zoom;
    double along = pw_length(pw_transform_vector(&drawable->to_view, edge)) * finder->zoom,
           ample = 8 * pw_wire_radius(drawable);
    bool many_sided = pw_lists_size(&drawable->geometry->data.faces, t->face) > 4;
    return pixels > ample * PW_MAX(along, ample) && (many_sided || along > ample);
}

// The form of the fin that side k of a triangle needs, or -1 for none.
static int form_of(const Finder *finder, const Triangle *t, int k) {
    const PwDrawable *drawable = finder->drawable;
    const PwGeometry *geometry = drawable->geometry;
    uint8_t edges = drawable->props->edges;
    bool real = pw_geometry_real_edges(geometry, t->number) >> k & 1;
    if (!real && edges == PW_EDGES_POLYGON) return -1;
    uint32_t opposite = geometry->opposites[t->number][k];
    if (opposite == PW_NONE) return real ? (int)FIN_BOTH : -1;

    PwVec3 from = t->corners[k], edge = pw_sub(t->corners[(k + 1) % 3], from);
    PwVec3 normal = pw_cross(pw_sub(pw_vec3_of(geometry->data.positions[opposite]), from), edge);
    if (pw_dot(normal, normal) == 0) return -1;
    bool silhouette = pw_dot(normal, pw_toward_viewer(&finder->viewer, from)) * t->facing <= 0;
    if (edges == PW_EDGES_FEATURE) {
        bool crease =
            real && pw_dot(normal, t->normal) < finder->crease_cosine * pw_length(normal) * pw_length(t->normal);
        if (silhouette) return crease ? FIN_BOTH : FIN_OUTSIDE;
        return crease ? (int)FIN_INNER : -1;
    }
    if (silhouette) return FIN_BOTH;
    return edges == PW_EDGES_POLYGON && pw_lists_size(&geometry->data.faces, t->face) > 3 && is_roomy(finder, t, edge)
               ? (int)FIN_INNER
               : -1;
}

bool pw_is_feature_edge(const PwDrawable *drawable, uint32_t triangle, int k) {
    Finder finder = {.drawable = drawable, .crease_cosine = pw_crease_cosine(drawable->props->crease_angle)};
    if (!pw_viewer_of(drawable, &finder.viewer)) return false;
    pw_find_opposites(drawable->geometry);
    Triangle t = triangle_of(&finder, triangle);
    return pw_dot(t.normal, t.normal) > 0 && form_of(&finder, &t, k) >= 0;
}

static uint32_t find_fins(Finder *finder, PwSubpass subpass, uint32_t cluster, PwPacket *packets) {
    const PwDrawable *drawable = finder->drawable;
    uint32_t count, found = 0;
    const uint32_t *triangles = pw_cluster_elements(drawable->geometry->clusters[PW_TRIANGLES], cluster, &count);
    for (uint32_t i = 0; i < count; i++) {
        Triangle t = triangle_of(finder, triangles[i]);
        if (t.facing * finder->facing < 0 || pw_dot(t.normal, t.normal) == 0) continue;
        for (int k = 0; k < 3; k++) {
            int form = subpass.style == PW_STYLE_POINTS ? (int)FIN_DOT : form_of(finder, &t, k);
            if (form < 0) continue;
            packets[found] = pw_packet(PACKET_FIN, 0, 0, 2 * i, form == (int)FIN_DOT ? 1 : 2);
            packets[found++].words[1] |= (uint32_t)k << PACKET_EDGE_SHIFT | (uint32_t)form << PACKET_FORM_SHIFT;
            finder->length +=
                pw_length(pw_transform_vector(&drawable->to_view, pw_sub(t.corners[k], t.corners[(k + 1) % 3]))) *
                finder->zoom;
        }
    }
    return found;
}

// Whether a cluster is smooth, and so far from any silhouette that none of its edges can need a fin.
static bool needs_no_fins(const Finder *finder, uint32_t index) {
    const PwDrawable *drawable = finder->drawable;
    const PwClusters *clusters = drawable->geometry->clusters[PW_TRIANGLES];
    const PwCluster *cluster = &clusters->items[index];
    if (cluster->spread > 1 || (drawable->props->edges == PW_EDGES_POLYGON && drawable->geometry->triangle_corners))
        return false;
    double bend = pw_cluster_bend(drawable->geometry, index);
    if (bend > 1 || (drawable->props->edges == PW_EDGES_FEATURE && cos(bend) < finder->crease_cosine)) return false;
    return pw_facing_of(&finder->viewer, &clusters->bvh.boxes[0][index], cluster->axis, cluster->spread + bend);
}

uint32_t pw_fins_of(const PwDrawable *drawable, PwSubpass subpass, uint32_t cluster, bool thorough, PwPacket *packets) {
    const PwClusters *clusters = drawable->geometry->clusters[PW_TRIANGLES];
    const PwBoxF *box = &clusters->bvh.boxes[0][cluster];
    double strength = pw_fin_strength(drawable, subpass, cluster);
    Finder finder = {.drawable = drawable,
                     .facing = pw_facing_shown(drawable, subpass),
                     .zoom = magnification(drawable, box),
                     .crease_cosine = pw_crease_cosine(drawable->props->crease_angle)};
    if (strength <= 0 || !pw_viewer_of(drawable, &finder.viewer)) return 0;
    if (subpass.style != PW_STYLE_POINTS && !thorough && needs_no_fins(&finder, cluster)) return 0;
    if (subpass.style != PW_STYLE_POINTS) pw_find_opposites(drawable->geometry);
    uint32_t found = find_fins(&finder, subpass, cluster, packets);

    double size = diagonal_pixels(drawable, box), ink = finder.length * pw_wire_radius(drawable) / (size * size);
    if (drawable->props->edges == PW_EDGES_FEATURE && ink > MAX_INK) strength = MAX_INK / ink;
    for (uint32_t i = 0; i < found; i++)
        packets[i].words[0] = (uint32_t)ceil(strength * PACKET_FULL_STRENGTH) << PACKET_ADDRESS_BITS;
    return found;
}
