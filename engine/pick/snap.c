// The candidates are the vertices or edges of every element that the ID buffer has near the pointer. The nearest one on
// screen that passes the visibility test wins.
#include "pick/snap.h"

#include "pick/visibility.h"
#include "render/fins.h"

typedef struct Search {
    PwVisibility visibility;
    const double *pointer;
    bool edges;
    double least; // Pixels from the pointer.
    int pixel[2]; // Where the best one's element shows.
    uint32_t ends[2];
    double along;
} Search;

// Tries an edge, or a vertex if both ends are the same.
static void try_ends(Search *search, const PwDrawable *drawable, uint32_t from, uint32_t to, int x, int y) {
    PwVec3 a = pw_seen_vertex(drawable, from), b = pw_seen_vertex(drawable, to);
    double distance, t = pw_nearest_on_screen(drawable->lens, a, b, search->pointer, &distance);
    if (!(distance < search->least) || !pw_is_visible(&search->visibility, drawable, pw_mix(a, b, t))) return;
    *search = (Search){search->visibility, search->pointer, search->edges, distance, {x, y}, {from, to}, t};
}

static void try_feature_edges(Search *search, const PwDrawable *drawable, uint32_t face, int x, int y) {
    const PwGeometry *geometry = drawable->geometry;
    uint32_t end = pw_geometry_first_triangle(geometry, face + 1), v[3];
    for (uint32_t triangle = pw_geometry_first_triangle(geometry, face); triangle < end; triangle++) {
        pw_geometry_vertices(geometry, PW_TRIANGLES, triangle, v);
        for (int k = 0; k < 3; k++)
            if (pw_geometry_real_edges(geometry, triangle) >> k & 1 && pw_is_feature_edge(drawable, triangle, k))
                try_ends(search, drawable, v[k], v[(k + 1) % 3], x, y);
    }
}

// Tries the vertices or edges of the element that shows at a pixel.
static void consider(Search *search, const PwDrawable *drawable, PwId id, int x, int y) {
    uint32_t element = pw_id_element(drawable->geometry, id);
    if (search->edges && pw_id_kind(id) == PW_TRIANGLES && drawable->props->edges == PW_EDGES_FEATURE) {
        try_feature_edges(search, drawable, pw_geometry_face_of(drawable->geometry, element), x, y);
        return;
    }
    PwPerimeter perimeter;
    pw_perimeter_of(drawable->geometry, pw_id_kind(id), element, &perimeter);
    for (uint32_t i = 0; i < (search->edges ? perimeter.edges : perimeter.count); i++)
        try_ends(search, drawable, perimeter.vertices[i], perimeter.vertices[(i + search->edges) % perimeter.count], x,
                 y);
}

static bool is_same(PwId a, PwId b) { return a.slot == b.slot && a.element == b.element; }

static void place_on(PwHit *hit, const PwDrawable *drawable, const Search *search) {
    const PwMeshData *data = &drawable->geometry->data;
    pw_hit_move(
        hit, drawable,
        pw_mix(pw_seen_vertex(drawable, search->ends[0]), pw_seen_vertex(drawable, search->ends[1]), search->along));
    PwVec3 local =
        pw_mix(pw_mesh_data_vertex(data, search->ends[0]), pw_mesh_data_vertex(data, search->ends[1]), search->along);
    if (!drawable->inherited->anchor)
        hit->position = pw_transform_point(&drawable->inherited->world, local); // Exactly on it.
    hit->vertex = search->ends[search->along > 0.5];
    pw_hit_set_between(hit, search->ends, search->along);
    if (!search->edges) return;
    hit->edge[0] = search->ends[0];
    hit->edge[1] = search->ends[1];
}

bool pw_snap(PwView *view, const PwPointQuery *query, PwRect region, const double pointer[2], PwHit *hit,
             PwError *err) {
    Search search = {.pointer = pointer,
                     .edges = query->element == PW_CHOOSE_EDGE,
                     .least = query->radius * view->projection.scale + 1e-6,
                     .pixel = {-1}};
    region = pw_rect_intersect(pw_rect_grow(region, 2),
                               pw_projection_rect(&view->projection)); // A sharp corner's first pixel lies further in.
    if (!pw_visibility_open(&search.visibility, view, region, query->filter, err)) return false;
    PwDrawable drawable = {0};
    for (int y = region.y0; y < region.y1; y++) {
        for (int x = region.x0; x < region.x1; x++) {
            PwId id = pw_ids_at(&view->ids, x, y);
            if (!id.slot || pw_id_kind(id) == ID_LABEL ||
                (x > region.x0 && is_same(id, pw_ids_at(&view->ids, x - 1, y))) ||
                (y > region.y0 && is_same(id, pw_ids_at(&view->ids, x, y - 1))))
                continue;
            if (drawable.slot != id.slot) drawable = pw_view_drawable(view, id.slot);
            consider(&search, &drawable, id, x, y);
        }
    }
    if (search.pixel[0] < 0) return true;
    *hit = pw_hit_at_pixel(view, search.pixel, pointer);
    drawable = pw_view_drawable(view, hit->slot);
    place_on(hit, &drawable, &search);
    return true;
}
