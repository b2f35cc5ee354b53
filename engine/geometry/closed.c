#include "geometry/closed.h"

#include "base/hash.h"
#include "base/sort.h"

static uint64_t hash_of(const float p[3]) {
    return pw_hash(pw_hash(pw_float_key(p[0]), pw_float_key(p[1])), pw_float_key(p[2]));
}

// Needs no table of edges: each edge adds a hash of its ends to a sum, and the same edge in the other direction
// subtracts it, so the sum is 0 if all are paired.
bool pw_is_closed(const PwGeometry *geometry) {
    uint64_t unpaired = 0;
    for (uint32_t triangle = 0, vertices[3]; triangle < geometry->triangle_count; triangle++) {
        pw_geometry_vertices(geometry, PW_TRIANGLES, triangle, vertices);
        uint64_t hashes[3];
        for (int k = 0; k < 3; k++) hashes[k] = hash_of(geometry->data.positions[vertices[k]]);
        for (int k = 0; k < 3; k++)
            unpaired += pw_hash(hashes[k], hashes[(k + 1) % 3]) - pw_hash(hashes[(k + 1) % 3], hashes[k]);
    }
    return !unpaired;
}

// If a surface is closed and every triangle faces away from one point, it bounds a sum of tetrahedra none of which is
// inside out, however it may cross itself. That holds for all convex shapes and many more.
bool pw_hides_its_backs(const PwGeometry *geometry) {
    if (geometry->data.vertex_count > PW_FEW_VERTICES || geometry->triangle_count > 2 * PW_FEW_VERTICES) return false;
    PwVec3 centre = pw_box_centre(pw_box_of(&geometry->bounds));
    bool has_volume = false;
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        PwVec3 p[3], normal = pw_geometry_corners(geometry, triangle, p);
        if (pw_dot(normal, normal) == 0) continue;
        if (pw_dot(normal, pw_sub(p[0], centre)) <= 0) return false;
        has_volume = true;
    }
    return has_volume && pw_is_closed(geometry);
}
