// Binary STL: triangles in floats, and nothing else.
#include "formats/write/flat.h"
#include "formats/write/writers.h"

static void write_triangle(FILE *file, const PwFlatPart *part, uint32_t triangle) {
    uint32_t vertices[3];
    pw_geometry_vertices(part->geometry, PW_TRIANGLES, triangle, vertices);
    PwVec3 rows[4];
    for (int k = 0; k < 3; k++)
        rows[1 + k] = pw_flat_position((PwFlatElement){part, vertices[part->reversed ? (3 - k) % 3 : k]});
    rows[0] = pw_normalize(pw_cross(pw_sub(rows[2], rows[1]), pw_sub(rows[3], rows[1])));
    float facet[13] = {0}; // The last one's first two bytes are the unused attribute.
    for (int i = 0; i < 12; i++) facet[i] = (float)rows[i / 3].v[i % 3];
    fwrite(facet, 50, 1, file);
}

static bool write_facets(FILE *file, const PwFlat *flat, PwError *err) {
    uint64_t total = 0;
    for (size_t i = 0; i < flat->parts.count; i++) total += flat->parts.items[i].geometry->triangle_count;
    if (!total || total > UINT32_MAX)
        return pw_fail(err, "STL holds only faces, and there are %s", total ? "too many" : "none");
    const char header[80] = "Binary STL written by Pickwire";
    fwrite(header, sizeof header, 1, file);
    fwrite(&(uint32_t){(uint32_t)total}, sizeof(uint32_t), 1, file);
    for (const PwFlatElement *face = flat->faces; face < flat->faces + flat->face_count; face++) {
        uint32_t end = pw_geometry_first_triangle(face->part->geometry, face->index + 1);
        for (uint32_t i = pw_geometry_first_triangle(face->part->geometry, face->index); i < end; i++)
            write_triangle(file, face->part, i);
    }
    return true;
}

bool pw_write_stl(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    (void)destination;
    PwFlat flat;
    bool ok = pw_flatten(&flat, model, err) && write_facets(file, &flat, err);
    pw_flat_free(&flat);
    return ok;
}
