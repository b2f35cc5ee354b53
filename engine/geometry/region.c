#include "geometry/region.h"

#include <math.h>

// A face that has been reached, and the normal of the surface there.
typedef struct Front {
    uint32_t face;
    PwVec3 normal;
} Front;

// Zero for a face with no area.
static PwVec3 unit_normal(const PwGeometry *geometry, uint32_t face) {
    float normal[3];
    pw_geometry_face_normal(geometry, face, normal);
    return pw_normalize(pw_vec3_of(normal));
}

// The least dot product of two normals within the angle. The slack lets rounding pass, so 0 takes a whole plane.
static double least_dot(double degrees) { return cos(degrees * PW_PI / 180) - 1e-9; }

static bool have_same_row(const PwNumbers *values, uint32_t face, uint32_t other) {
    for (size_t k = 0; values && k < values->width; k++) {
        double a = pw_numbers_get(values, face, k), b = pw_numbers_get(values, other, k);
        if (a != b && !(isnan(a) && isnan(b))) return false;
    }
    return true;
}

void pw_flood_faces(PwGeometry *geometry, uint32_t first, const PwFloodLimits *limits, PwIndices *out) {
    double crease = least_dot(limits->crease), spread = least_dot(limits->spread);
    bool *reached = pw_alloc(geometry->data.faces.count, sizeof *reached);
    PwVec3 start = unit_normal(geometry, first);
    PW_ARRAY(Front) fronts = {0};
    pw_array_push(&fronts, (Front){first, start});
    reached[first] = true;
    while (fronts.count) {
        Front from = fronts.items[--fronts.count];
        pw_face_neighbours(geometry, from.face, out);
        for (size_t i = 0; i < out->count; i++) {
            uint32_t face = out->items[i];
            if (reached[face] || !have_same_row(limits->values, face, first)) continue;
            // Scans have faces with no area. They carry the normal on, so they neither stop a flood nor let it leak.
            PwVec3 normal = unit_normal(geometry, face);
            if (pw_dot(normal, normal) == 0) normal = from.normal;
            if (pw_dot(start, start) == 0) start = normal;
            bool turns = pw_dot(normal, from.normal) < crease || pw_dot(normal, start) < spread;
            if (turns && pw_dot(normal, normal) > 0 && pw_dot(from.normal, from.normal) > 0) continue;
            reached[face] = true;
            pw_array_push(&fronts, (Front){face, normal});
        }
    }
    out->count = 0;
    for (uint32_t face = 0; face < geometry->data.faces.count; face++)
        if (reached[face]) pw_array_push(out, face);
    free(fronts.items);
    free(reached);
}

double pw_face_area(const PwGeometry *geometry, uint32_t face) {
    double area = 0;
    uint32_t end = pw_geometry_first_triangle(geometry, face + 1);
    for (uint32_t triangle = pw_geometry_first_triangle(geometry, face); triangle < end; triangle++) {
        uint32_t v[3];
        pw_geometry_vertices(geometry, PW_TRIANGLES, triangle, v);
        PwVec3 a = pw_mesh_data_vertex(&geometry->data, v[0]), b = pw_mesh_data_vertex(&geometry->data, v[1]),
               c = pw_mesh_data_vertex(&geometry->data, v[2]);
        area += pw_length(pw_cross(pw_sub(b, a), pw_sub(c, a))) / 2;
    }
    return area;
}
