// Binary STL: triangles in floats, and nothing else.
#include "formats/write/bytes.h"
#include "formats/write/losses.h"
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

// How far the vertices of some faces move when they are rounded to floats, and the box that they lie in.
typedef struct Rounding {
    double error;
    PwBox box;
} Rounding;

static Rounding rounding_of(const PwFlatPart *part) {
    Rounding rounding = {0, pw_box_empty()};
    for (uint32_t i = 0; part->geometry->triangle_count && i < part->data->vertex_count; i++) {
        PwVec3 p = pw_flat_position((PwFlatElement){part, i});
        rounding.box = pw_box_add(rounding.box, p);
        for (int axis = 0; axis < 3; axis++)
            rounding.error = PW_MAX(rounding.error, fabs(p.v[axis] - (float)p.v[axis]));
    }
    return rounding;
}

static double mean_edge_length(const PwFlatPart *part) {
    double sum = 0;
    for (uint32_t i = 0; i < part->geometry->triangle_count; i++) {
        uint32_t vertices[3];
        pw_geometry_vertices(part->geometry, PW_TRIANGLES, i, vertices);
        PwVec3 corners[3];
        for (int k = 0; k < 3; k++) corners[k] = pw_flat_position((PwFlatElement){part, vertices[k]});
        for (int k = 0; k < 3; k++) sum += pw_length(pw_sub(corners[k], corners[(k + 1) % 3]));
    }
    return sum / (3.0 * part->geometry->triangle_count);
}

// Floats have seven digits, which a part far from the origin spends on its distance. Rounding that would deform its
// faces is refused, and rounding that is merely well above what a model of this size must expect is reported.
static bool check_precision(const PwFlat *flat, PwDestination *destination, PwError *err) {
    const double usual = 1e-6, notable = 1e-4, deforming = 0.01; // Of a part's radius; the model's; an edge's length.
    Rounding all = {0, pw_box_empty()};
    for (size_t i = 0; flat->needs_doubles && i < flat->parts.count; i++) {
        const PwFlatPart *part = &flat->parts.items[i];
        Rounding own = rounding_of(part);
        if (pw_box_is_empty(own.box)) continue;
        all = (Rounding){PW_MAX(all.error, own.error), pw_box_add(pw_box_add(all.box, own.box.min), own.box.max)};
        double edge = own.error > usual * pw_box_radius(own.box) ? mean_edge_length(part) : 0;
        if (edge > 0 && own.error > deforming * edge)
            return pw_fail(err,
                           "'%.80s' lies too far from the origin for the 32-bit floats of STL, which would move its "
                           "vertices by up to %.2g where its edges are %.2g long; move it nearer, or save it as "
                           ".ply, .obj or .glb",
                           part->node->name ? part->node->name : "a mesh", own.error, edge);
    }
    if (all.error > 0 && all.error > notable * pw_box_radius(all.box))
        pw_destination_warn(
            destination, "this far from the origin, the 32-bit floats of STL move vertices by up to %.2g", all.error);
    return true;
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
    PwFlat flat;
    bool ok =
        pw_flatten(&flat, model, err) && check_precision(&flat, destination, err) && write_facets(file, &flat, err);
    if (ok)
        pw_warn_of_losses(destination, model, &flat,
                          PW_LOSS_COLORS | PW_LOSS_TEXTURES | PW_LOSS_NORMALS | PW_LOSS_LINES | PW_LOSS_POINTS |
                              PW_LOSS_VERTEX_DATA | PW_LOSS_FACE_DATA | PW_LOSS_NAMES);
    pw_flat_free(&flat);
    return ok;
}
