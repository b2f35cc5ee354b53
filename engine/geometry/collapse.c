// It works in passes. Each finds the cheapest collapse of every vertex, and then does the cheaper of those in order,
// leaving out the ones next to a vertex that has just moved.
#include "geometry/collapse.h"

#include "base/sort.h"
#include "geometry/paint_error.h"

#include <meshoptimizer.h>

#define SEAM_SHARE 0.25 // Of a seam's squared distance: it may move twice as far as the surface.
// How much of the way that a vertex has come is added to its cost, so that triangles stay of a size.
#define REACH_COST 0.05
#define EVEN_REACH_COST 0.5
#define EVEN_REACH_ERROR 0.15 // And how much of it counts as an error, where the colours are not known.
// The same on a seam. A triangle keeps its face colour however far it is stretched, which a mean hides.
#define SEAM_REACH_ERROR 0.1
#define LEAST_COSINE 0.2 // Between a triangle's normals before and after a collapse.

enum { MOST_TRIANGLES = 48 }; // Around a vertex that may move.

typedef struct Collapse {
    uint32_t to; // PW_NONE if there is none.
    float cost, error, reach;
} Collapse;

typedef struct Vertex {
    PwVec3 position; // From the mesh's centre, in units of its size.
    PwQuadric shape, seams;
    float reach; // The longest way that any vertex has come to get here.
    Collapse best;
    bool locked, stale; // It is stale from when a neighbour moves until `best` is found again.
} Vertex;

// The corners at one vertex that have the same paint.
typedef struct Wedge {
    PwPaintQuadric quadric;
    PwPaint paint;
    uint32_t corner;
} Wedge;

struct PwCollapser {
    PwCollapsed *result;
    bool even, has_face_colors;
    double size;
    uint32_t vertex_count;
    Vertex *vertices;
    Wedge *wedges;
    uint32_t *wedge_of;        // By corner of the result.
    uint32_t *starts, *around; // The corners at each vertex, as of the start of a pass.
    PwKeyed *order;
};

void pw_collapsed_free(PwCollapsed *collapsed) {
    free(collapsed->vertices);
    free(collapsed->corners);
    free(collapsed->triangles);
}

void pw_collapser_free(PwCollapser *c) {
    if (!c) return;
    void *arrays[] = {c->vertices, c->wedges, c->wedge_of, c->starts, c->around, c->order, c};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
}

static uint32_t next(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static uint32_t previous(uint32_t corner) { return corner % 3 ? corner - 1 : corner + 2; }
static uint32_t valence(const PwCollapser *c, uint32_t vertex) { return c->starts[vertex + 1] - c->starts[vertex]; }
static PwVec3 place_of(const PwCollapser *c, uint32_t corner) {
    return c->vertices[c->result->vertices[corner]].position;
}

// Drops the triangles that have lost a side, and lists the corners at each vertex.
static void tidy(PwCollapser *c) {
    PwCollapsed *result = c->result;
    uint32_t *vertices = result->vertices, corners = 0;
    memset(c->starts, 0, (c->vertex_count + 2) * sizeof *c->starts);
    for (uint32_t i = 0; i < 3 * result->count; i += 3) {
        if (vertices[i] == vertices[i + 1] || vertices[i + 1] == vertices[i + 2] || vertices[i + 2] == vertices[i])
            continue;
        result->triangles[corners / 3] = result->triangles[i / 3];
        for (uint32_t k = i; k < i + 3; k++, corners++) {
            c->starts[(vertices[corners] = vertices[k]) + 2]++;
            c->wedge_of[corners] = c->wedge_of[k];
        }
    }
    result->count = corners / 3;
    for (uint32_t i = 0; i < c->vertex_count; i++) c->starts[i + 2] += c->starts[i + 1];
    for (uint32_t i = 0; i < corners; i++) c->around[c->starts[vertices[i] + 1]++] = i;
}

static void find_wedges(PwCollapser *c, const PwMeshData *mesh) {
    size_t count = 3 * (size_t)mesh->faces.count;
    struct Key {
        uint32_t vertex;
        PwPaint paint;
    } *keys = pw_alloc(count, sizeof *keys);
    for (uint32_t i = 0; i < count; i++) keys[i] = (struct Key){mesh->faces.indices[i], pw_paint_at(mesh, i)};
    c->wedge_of = pw_alloc(count, sizeof *c->wedge_of);
    c->wedges =
        pw_alloc(meshopt_generateVertexRemap(c->wedge_of, NULL, count, keys, count, sizeof *keys), sizeof(Wedge));
    for (uint32_t i = 0; i < count; i++) {
        c->wedges[c->wedge_of[i]].paint = keys[i].paint;
        c->wedges[c->wedge_of[i]].corner = i;
    }
    free(keys);
}

// The corner that starts the same edge in the neighbouring triangle, the other way; or PW_NONE.
static uint32_t opposite_of(const PwCollapser *c, uint32_t corner) {
    const uint32_t *vertices = c->result->vertices;
    uint32_t from = vertices[corner], to = vertices[next(corner)];
    uint32_t quieter = valence(c, from) < valence(c, to) ? from : to;
    for (uint32_t i = 0; i < PW_MIN(valence(c, quieter), MOST_TRIANGLES); i++) {
        uint32_t other = c->around[c->starts[quieter] + i];
        if (quieter == from) other = previous(other);
        if (vertices[other] == to && vertices[next(other)] == from) return other;
    }
    return PW_NONE;
}

static uint32_t source_corner(const PwCollapser *c, uint32_t corner) {
    return 3 * c->result->triangles[corner / 3] + corner % 3;
}

// An edge on the border is locked. One on a seam gets a plane through it that stands upright on its triangle.
static void measure_edge(PwCollapser *c, const PwMeshData *mesh, uint32_t corner, PwVec3 normal) {
    Vertex *ends[] = {&c->vertices[c->result->vertices[corner]], &c->vertices[c->result->vertices[next(corner)]]};
    uint32_t other = opposite_of(c, corner);
    if (other == PW_NONE) {
        ends[0]->locked = ends[1]->locked = true;
        return;
    }
    double strength = PW_MAX(pw_seam_strength(mesh, source_corner(c, corner), source_corner(c, next(other))),
                             pw_seam_strength(mesh, source_corner(c, next(corner)), source_corner(c, other)));
    if (strength <= 0) return;
    PwVec3 along = pw_sub(ends[1]->position, ends[0]->position), across = pw_normalize(pw_cross(along, normal));
    PwQuadric seam = {.weight = strength * pw_length(along)};
    pw_quadric_add_plane(&seam, across, -pw_dot(across, ends[0]->position),
                         seam.weight * strength * strength * SEAM_SHARE);
    for (int k = 0; k < 2; k++) pw_quadric_add(&ends[k]->seams, &seam);
}

static void measure_triangle(PwCollapser *c, const PwMeshData *mesh, uint32_t first) {
    PwVec3 corners[3];
    PwPaint paints[3];
    for (uint32_t k = 0; k < 3; k++) {
        corners[k] = place_of(c, first + k);
        paints[k] = c->wedges[c->wedge_of[first + k]].paint;
    }
    PwVec3 normal = pw_cross(pw_sub(corners[1], corners[0]), pw_sub(corners[2], corners[0]));
    PwQuadric plane = {.weight = pw_length(normal)};
    normal = pw_normalize(normal);
    pw_quadric_add_plane(&plane, normal, -pw_dot(normal, corners[0]), plane.weight);
    for (uint32_t corner = first; corner < first + 3; corner++) {
        pw_quadric_add(&c->vertices[c->result->vertices[corner]].shape, &plane);
        measure_edge(c, mesh, corner, normal);
    }
    if (!mesh->uvs && !mesh->colors) return;
    PwPaintQuadric paint = pw_paint_quadric(corners, paints);
    for (uint32_t k = 0; k < 3; k++) pw_paint_quadric_add(&c->wedges[c->wedge_of[first + k]].quadric, &paint);
}

PwCollapser *pw_collapser_new(const PwGeometry *mesh, bool even, PwCollapsed *result) {
    const PwMeshData *data = &mesh->data;
    size_t corners = 3 * (size_t)data->faces.count;
    *result = (PwCollapsed){.count = data->faces.count,
                            .vertices = pw_copy(data->faces.indices, corners, sizeof(uint32_t)),
                            .corners = pw_alloc(corners, sizeof(uint32_t)),
                            .triangles = pw_alloc(data->faces.count, sizeof(uint32_t))};
    PwBox box = pw_box_of(&mesh->bounds);
    PwCollapser *c = pw_alloc(1, sizeof *c);
    *c = (PwCollapser){.result = result,
                       .even = even,
                       .has_face_colors = data->face_colors,
                       .size = PW_MAX(pw_box_radius(box), 1e-100),
                       .vertex_count = data->vertex_count,
                       .vertices = pw_alloc(data->vertex_count, sizeof(Vertex)),
                       .starts = pw_alloc(data->vertex_count + 2, sizeof(uint32_t)),
                       .around = pw_alloc(corners, sizeof(uint32_t)),
                       .order = pw_alloc(data->vertex_count, sizeof(PwKeyed))};
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        c->vertices[i].position = pw_scale(pw_sub(pw_vec3_of(data->positions[i]), pw_box_centre(box)), 1 / c->size);
        c->vertices[i].stale = true;
    }
    for (uint32_t i = 0; i < result->count; i++) result->triangles[i] = i;
    find_wedges(c, data);
    tidy(c);
    for (uint32_t i = 0; i < result->count; i++) measure_triangle(c, data, 3 * i);
    return c;
}

// The triangles around a vertex.
typedef struct Fan {
    uint32_t vertex, count, wedge_count;
    const uint32_t *corners;
    uint32_t wedges[MOST_TRIANGLES]; // The distinct ones.
    struct Side {
        uint32_t vertices[2], wedges[2]; // Of the other two corners.
        uint32_t own;                    // The place in `wedges` of the corner at the vertex.
    } sides[MOST_TRIANGLES];
} Fan;

static void gather_fan(const PwCollapser *c, uint32_t vertex, Fan *fan) {
    fan->vertex = vertex;
    fan->count = valence(c, vertex);
    fan->corners = &c->around[c->starts[vertex]];
    fan->wedge_count = 0;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t corner = fan->corners[i], a = next(corner), b = previous(corner), own = 0;
        while (own < fan->wedge_count && fan->wedges[own] != c->wedge_of[corner]) own++;
        if (own == fan->wedge_count) fan->wedges[fan->wedge_count++] = c->wedge_of[corner];
        fan->sides[i] =
            (struct Side){{c->result->vertices[a], c->result->vertices[b]}, {c->wedge_of[a], c->wedge_of[b]}, own};
    }
}

// Finds what each wedge of the fan becomes at the vertex `to`: the wedge that it shares a triangle with there, or else
// itself, which stretches its paint. False if a seam starts along this edge, so that one would have to become two.
static bool match_wedges(const Fan *fan, uint32_t to, uint32_t matches[MOST_TRIANGLES]) {
    for (uint32_t i = 0; i < fan->wedge_count; i++) matches[i] = fan->wedges[i];
    for (const struct Side *side = fan->sides; side < fan->sides + fan->count; side++) {
        if (side->vertices[0] != to && side->vertices[1] != to) continue;
        uint32_t match = side->wedges[side->vertices[1] == to];
        if (matches[side->own] != fan->wedges[side->own] && matches[side->own] != match) return false;
        matches[side->own] = match;
    }
    return true;
}

static bool turns_a_triangle_over(const PwCollapser *c, const Fan *fan, uint32_t to) {
    for (const struct Side *side = fan->sides; side < fan->sides + fan->count; side++) {
        if (side->vertices[0] == to || side->vertices[1] == to) continue;
        PwVec3 a = c->vertices[side->vertices[0]].position, edge = pw_sub(c->vertices[side->vertices[1]].position, a);
        PwVec3 before = pw_cross(edge, pw_sub(c->vertices[fan->vertex].position, a)),
               after = pw_cross(edge, pw_sub(c->vertices[to].position, a));
        double agreement = pw_dot(before, after);
        if (agreement * fabs(agreement) < LEAST_COSINE * LEAST_COSINE * pw_dot(before, before) * pw_dot(after, after))
            return true;
    }
    return false;
}

// The mean squared error, or INFINITY if the collapse is not allowed.
static double paint_error(const PwCollapser *c, const Fan *fan, uint32_t to) {
    uint32_t matches[MOST_TRIANGLES];
    if (!match_wedges(fan, to, matches)) return INFINITY;
    double sum = 0, weight = 0;
    for (uint32_t i = 0; i < fan->wedge_count; i++) {
        const PwPaintQuadric *quadric = &c->wedges[fan->wedges[i]].quadric;
        if (quadric->position.weight <= 0) continue;
        sum += pw_paint_quadric_sum(quadric, c->vertices[to].position, &c->wedges[matches[i]].paint);
        weight += quadric->position.weight;
    }
    return weight > 0 ? sum / weight : 0;
}

static Collapse cheapest_collapse(const PwCollapser *c, uint32_t from) {
    const Vertex *vertex = &c->vertices[from];
    Collapse best = {.to = PW_NONE, .cost = INFINITY};
    if (vertex->locked || valence(c, from) > MOST_TRIANGLES) return best;
    Fan fan;
    gather_fan(c, from, &fan);
    for (uint32_t i = 0; i < fan.count; i++) {
        uint32_t to = fan.sides[i].vertices[0];
        PwVec3 place = c->vertices[to].position;
        double reach = vertex->reach + pw_length(pw_sub(place, vertex->position));
        double toll = reach * (c->even ? EVEN_REACH_COST : REACH_COST);
        double square = pw_quadric_mean(&vertex->shape, place) + pw_quadric_mean(&vertex->seams, place);
        if (vertex->seams.weight > 0 && c->has_face_colors) square = PW_MAX(square, pow(reach * SEAM_REACH_ERROR, 2));
        if (sqrt(square) + toll >= best.cost) continue;
        double error = sqrt(square + paint_error(c, &fan, to));
        if (!(error + toll < best.cost) || turns_a_triangle_over(c, &fan, to)) continue;
        if (c->even) error = PW_MAX(error, reach * EVEN_REACH_ERROR);
        best = (Collapse){.to = to, .cost = (float)(error + toll), .error = (float)error, .reach = (float)reach};
    }
    return best;
}

// Returns how many triangles go.
static uint32_t collapse_vertex(PwCollapser *c, uint32_t from) {
    Vertex *vertex = &c->vertices[from];
    uint32_t to = vertex->best.to, matches[MOST_TRIANGLES], gone = 0;
    Fan fan;
    gather_fan(c, from, &fan);
    match_wedges(&fan, to, matches);
    for (uint32_t i = 0; i < fan.wedge_count; i++)
        if (matches[i] != fan.wedges[i])
            pw_paint_quadric_add(&c->wedges[matches[i]].quadric, &c->wedges[fan.wedges[i]].quadric);
    for (uint32_t i = 0; i < fan.count; i++) {
        const struct Side *side = &fan.sides[i];
        c->result->vertices[fan.corners[i]] = to;
        c->wedge_of[fan.corners[i]] = matches[side->own];
        c->vertices[side->vertices[0]].stale = c->vertices[side->vertices[1]].stale = true;
        gone += side->vertices[0] == to || side->vertices[1] == to;
    }
    pw_quadric_add(&c->vertices[to].shape, &vertex->shape);
    pw_quadric_add(&c->vertices[to].seams, &vertex->seams);
    c->vertices[to].reach = PW_MAX(c->vertices[to].reach, vertex->best.reach);
    c->result->error = PW_MAX(c->result->error, (float)(vertex->best.error * c->size));
    return gone;
}

static void run_pass(PwCollapser *c, uint32_t excess) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->vertex_count; i++) {
        if (!valence(c, i)) continue;
        Vertex *vertex = &c->vertices[i];
        if (vertex->stale) vertex->best = cheapest_collapse(c, i);
        vertex->stale = false;
        if (vertex->best.to != PW_NONE) c->order[count++] = (PwKeyed){pw_float_key(vertex->best.cost), i};
    }
    pw_sort_keyed(c->order, count);
    // The dearer ones wait, since the cheap ones that are left out now may be enough.
    for (uint32_t i = 0, gone = 0; i < (count + 1) / 2 && gone < excess; i++)
        if (!c->vertices[c->order[i].value].stale) gone += collapse_vertex(c, c->order[i].value);
    tidy(c);
}

void pw_collapse(PwCollapser *c, uint32_t wanted) {
    PwCollapsed *result = c->result;
    // Where passes do next to nothing, the mesh is nearly all border, and they would take quadratic time.
    for (uint32_t before = UINT32_MAX; result->count > wanted && before - result->count > result->count / 128;) {
        before = result->count;
        run_pass(c, result->count - wanted);
    }
    for (uint32_t i = 0; i < 3 * result->count; i++) result->corners[i] = c->wedges[c->wedge_of[i]].corner;
}
