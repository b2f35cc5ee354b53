// Binary STL: triangles in floats, and nothing else.
#include "formats/write/bytes.h"
#include "formats/write/flat.h"
#include "formats/write/writers.h"

static void put_triangle(PwBytes *out, const PwFlatPart *part, uint32_t triangle) {
    uint32_t vertices[3];
    pw_geometry_vertices(part->geometry, PW_TRIANGLES, triangle, vertices);
    PwVec3 rows[4];
    for (int k = 0; k < 3; k++)
        rows[1 + k] = pw_flat_position((PwFlatElement){part, vertices[part->reversed ? (3 - k) % 3 : k]});
    rows[0] = pw_normalize(pw_cross(pw_sub(rows[2], rows[1]), pw_sub(rows[3], rows[1])));
    for (int k = 0; k < 4; k++) pw_put(out, (float[]){(float)rows[k].x, (float)rows[k].y, (float)rows[k].z}, 12);
    pw_put(out, &(uint16_t){0}, 2); // The attribute, which has no agreed use.
}

static void put_faces(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const PwFlat *flat = context;
    for (const PwFlatElement *face = flat->faces + begin; face < flat->faces + end; face++) {
        uint32_t after = pw_geometry_first_triangle(face->part->geometry, face->index + 1);
        for (uint32_t i = pw_geometry_first_triangle(face->part->geometry, face->index); i < after; i++)
            put_triangle(out, face->part, i);
    }
}

static bool write_facets(FILE *file, const PwFlat *flat, PwError *err) {
    uint64_t total = 0;
    for (size_t i = 0; i < flat->parts.count; i++) total += flat->parts.items[i].geometry->triangle_count;
    if (!total) return pw_fail(err, "STL holds only faces, and there are none");
    if (total > PW_MAX_ELEMENTS) return pw_fail(err, "this format takes at most %u triangles", PW_MAX_ELEMENTS);
    const char header[80] = "Binary STL written by Pickwire";
    fwrite(header, sizeof header, 1, file);
    fwrite(&(uint32_t){(uint32_t)total}, sizeof(uint32_t), 1, file);
    return pw_write_rows(file, flat->face_count, put_faces, flat) || pw_fail_write_memory(err);
}

bool pw_write_stl(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    (void)destination;
    PwFlat flat;
    bool ok = pw_flatten(&flat, model, err) && write_facets(file, &flat, err);
    pw_flat_free(&flat);
    return ok;
}
