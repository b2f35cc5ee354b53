#include "render/rims.h"

#include "geometry/clusters.h"
#include "geometry/normals.h"
#include "geometry/topology.h"

#define MAX_INK 0.45 // The share of a cluster's area that its feature edges may cover before they thin out.

// Pixels for each unit of the geometry's positions, at the near end of `box`.
static double magnification(const PwSubject *subject, const PwBoxF *box) {
    PwBox seen = pw_transform_box(&subject->to_view, pw_box_of(box));
    double distance = PW_MAX(-seen.max.z, subject->lens->near);
    return subject->lens->zoom / pw_lens_w(subject->lens, isfinite(distance) ? -distance : 0);
}

static double diagonal_pixels(const PwSubject *subject, const PwBoxF *box) {
    PwVec3 half = pw_box_half(pw_box_of(box));
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        PwVec3 row = subject->to_view.rows[i], scaled = pw_vec3(row.x * half.x, row.y * half.y, row.z * half.z);
        sum += pw_dot(scaled, scaled);
    }
    return 2 * sqrt(sum) * magnification(subject, box);
}

static bool is_unfading(const PwSubject *subject, PwCoat coat) {
    return subject->props->edges == PW_EDGES_FEATURE || coat.style == PW_STYLE_POINTS;
}

// Rims come in as the faces, of that grain and in `box`, grow past the size at which wires stop fading.
static double strength_of(const PwSubject *subject, const PwBoxF *box, double grain) {
    const PwGeometry *geometry = subject->geometry;
    // On a closed mesh a thin wire's rims are only silhouettes, which are not missed until the faces are larger still.
    // By Euler's formula, a mesh with fewer triangles than this is not closed.
    bool may_be_open = geometry->triangle_count + 4 < 2 * (uint64_t)geometry->data.vertex_count;
    double width = 2 * pw_wire_radius(subject), point = subject->view->scale;
    double least =
        may_be_open || width >= 2 * point ? PW_MIN(3 * width + point, width + 5 * point) : 2 * width + 9 * point;
    if (subject->props->edges == PW_EDGES_POLYGON)
        grain *= sqrt(PW_MAX(0.5 * geometry->triangle_count / geometry->data.faces.count, 1));
    return PW_MIN(2 * (grain * pw_subject_stretch(subject) * magnification(subject, box) / least - 1), 1);
}

bool pw_rims_possible(const PwSubject *subject, PwCoat coat, const PwBoxF *box) {
    const PwClusters *clusters = subject->geometry->clusters[PW_TRIANGLES];
    return is_unfading(subject, coat) || !clusters || strength_of(subject, box, clusters->coarsest) > 0;
}

double pw_rim_strength(const PwSubject *subject, PwCoat coat, uint32_t cluster) {
    const PwClusters *clusters = subject->geometry->clusters[PW_TRIANGLES];
    return is_unfading(subject, coat)
               ? 1
               : strength_of(subject, &clusters->bvh.boxes[0][cluster], clusters->items[cluster].grain);
}

typedef struct Finder {
    const PwSubject *subject;
    PwViewer viewer;
    int facing;
    double zoom, crease_cosine;
    double length; // Of the rims found, in pixels.
} Finder;

typedef struct Triangle {
    uint32_t number, face;
    PwVec3 corners[3], normal;
    double facing; // Positive if it is counter-clockwise to the viewer.
} Triangle;

static Triangle triangle_of(const Finder *finder, uint32_t number) {
    const PwGeometry *geometry = finder->subject->geometry;
    Triangle t = {.number = number, .face = pw_geometry_face_of(geometry, number)};
    t.normal = pw_geometry_corners(geometry, number, t.corners);
    t.facing = pw_dot(t.normal, pw_toward_viewer(&finder->viewer, t.corners[0]));
    return t;
}

// Whether a polygon is so wide on screen, across this edge and along it, that its wires are at full strength.
static bool is_roomy(const Finder *finder, const Triangle *t, PwVec3 edge) {
    const PwSubject *subject = finder->subject;
    float area[3];
    pw_geometry_face_normal(subject->geometry, t->face, area);
    PwVec3 sight = pw_normalize(pw_toward_viewer(&finder->viewer, t->corners[0]));
    PwVec3 seen = pw_transform_normal(&subject->to_view, pw_vec3_of(area));
    double pixels = fabs(pw_dot(seen, pw_normalize(pw_transform_vector(&subject->to_view, sight)))) / 2 * finder->zoom *
                    finder->zoom;
    double along = pw_length(pw_transform_vector(&subject->to_view, edge)) * finder->zoom,
           ample = 8 * pw_wire_radius(subject);
    bool many_sided = pw_lists_size(&subject->geometry->data.faces, t->face) > 4;
    return pixels > ample * PW_MAX(along, ample) && (many_sided || along > ample);
}

// The form of the rim that side k of a triangle needs, or -1 for none.
static int form_of(const Finder *finder, const Triangle *t, int k) {
    const PwSubject *subject = finder->subject;
    const PwGeometry *geometry = subject->geometry;
    uint8_t edges = subject->props->edges;
    bool real = pw_geometry_real_edges(geometry, t->number) >> k & 1;
    if (!real && edges == PW_EDGES_POLYGON) return -1;
    uint32_t opposite = geometry->opposites[t->number][k];
    if (opposite == PW_NONE) return real ? (int)FORM_BOTH : -1;

    PwVec3 from = t->corners[k], edge = pw_sub(t->corners[(k + 1) % 3], from);
    PwVec3 normal = pw_cross(pw_sub(pw_vec3_of(geometry->data.positions[opposite]), from), edge);
    if (pw_dot(normal, normal) == 0) return -1;
    bool silhouette = pw_dot(normal, pw_toward_viewer(&finder->viewer, from)) * t->facing <= 0;
    if (edges == PW_EDGES_FEATURE) {
        bool crease =
            real && pw_dot(normal, t->normal) < finder->crease_cosine * pw_length(normal) * pw_length(t->normal);
        if (silhouette) return crease ? FORM_BOTH : FORM_OUTSIDE;
        return crease ? (int)FORM_INNER : -1;
    }
    if (silhouette) return FORM_BOTH;
    return edges == PW_EDGES_POLYGON && pw_lists_size(&geometry->data.faces, t->face) > 3 && is_roomy(finder, t, edge)
               ? (int)FORM_INNER
               : -1;
}

bool pw_is_feature_edge(const PwSubject *subject, uint32_t triangle, int k) {
    Finder finder = {.subject = subject, .crease_cosine = pw_crease_cosine(subject->props->crease_angle)};
    if (!pw_viewer_of(subject, &finder.viewer)) return false;
    pw_find_opposites(subject->geometry);
    Triangle t = triangle_of(&finder, triangle);
    return pw_dot(t.normal, t.normal) > 0 && form_of(&finder, &t, k) >= 0;
}

static uint32_t find_rims(Finder *finder, PwCoat coat, uint32_t cluster, PwRun *runs) {
    const PwSubject *subject = finder->subject;
    uint32_t count, found = 0;
    const uint32_t *triangles = pw_cluster_elements(subject->geometry->clusters[PW_TRIANGLES], cluster, &count);
    for (uint32_t i = 0; i < count; i++) {
        Triangle t = triangle_of(finder, triangles[i]);
        if (t.facing * finder->facing < 0 || pw_dot(t.normal, t.normal) == 0) continue;
        for (int k = 0; k < 3; k++) {
            int form = coat.style == PW_STYLE_POINTS ? (int)FORM_DOT : form_of(finder, &t, k);
            if (form < 0) continue;
            runs[found] = pw_run(KIND_RIM, 0, 0, 2 * i, form == (int)FORM_DOT ? 1 : 2);
            runs[found++].words[1] |= (uint32_t)k << RUN_EDGE_SHIFT | (uint32_t)form << RUN_FORM_SHIFT;
            finder->length +=
                pw_length(pw_transform_vector(&subject->to_view, pw_sub(t.corners[k], t.corners[(k + 1) % 3]))) *
                finder->zoom;
        }
    }
    return found;
}

// Whether a cluster is smooth, and so far from any silhouette that none of its edges can need a rim.
static bool is_bare(const Finder *finder, uint32_t index) {
    const PwSubject *subject = finder->subject;
    const PwClusters *clusters = subject->geometry->clusters[PW_TRIANGLES];
    const PwCluster *cluster = &clusters->items[index];
    if (cluster->spread > 1 || (subject->props->edges == PW_EDGES_POLYGON && subject->geometry->triangle_corners))
        return false;
    double bend = pw_cluster_bend(subject->geometry, index);
    if (bend > 1 || (subject->props->edges == PW_EDGES_FEATURE && cos(bend) < finder->crease_cosine)) return false;
    return pw_facing_of(&finder->viewer, &clusters->bvh.boxes[0][index], cluster->axis, cluster->spread + bend);
}

uint32_t pw_rims_of(const PwSubject *subject, PwCoat coat, uint32_t cluster, bool thorough, PwRun *runs) {
    const PwClusters *clusters = subject->geometry->clusters[PW_TRIANGLES];
    const PwBoxF *box = &clusters->bvh.boxes[0][cluster];
    double strength = pw_rim_strength(subject, coat, cluster);
    Finder finder = {.subject = subject,
                     .facing = pw_facing_shown(subject, coat),
                     .zoom = magnification(subject, box),
                     .crease_cosine = pw_crease_cosine(subject->props->crease_angle)};
    if (strength <= 0 || !pw_viewer_of(subject, &finder.viewer)) return 0;
    if (coat.style != PW_STYLE_POINTS && !thorough && is_bare(&finder, cluster)) return 0;
    if (coat.style != PW_STYLE_POINTS) pw_find_opposites(subject->geometry);
    uint32_t found = find_rims(&finder, coat, cluster, runs);

    double size = diagonal_pixels(subject, box), ink = finder.length * pw_wire_radius(subject) / (size * size);
    if (subject->props->edges == PW_EDGES_FEATURE && ink > MAX_INK) strength = MAX_INK / ink;
    for (uint32_t i = 0; i < found; i++)
        runs[i].words[0] = (uint32_t)ceil(strength * RUN_FULL_STRENGTH) << RUN_ADDRESS_BITS;
    return found;
}
