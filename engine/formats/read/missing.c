#include "formats/read/missing.h"

#include "formats/read/named.h"

#include <float.h>
#include <stdio.h>

static inline bool is_missing(PwVec3 v) {
    return !(fabs(v.x) <= DBL_MAX && fabs(v.y) <= DBL_MAX && fabs(v.z) <= DBL_MAX);
}

bool pw_whole_add_full_ranges(const PwSource *source, PwWhole *whole) {
    const PwMeshData *data = &whole->data;
    return pw_whole_add_range(source, whole, (PwElementRange){PW_RANGE_FACES, 0, data->faces.count, 0, PW_NONE}) &&
           pw_whole_add_range(source, whole, (PwElementRange){PW_RANGE_LINES, 0, data->lines.count, 0, PW_NONE}) &&
           pw_whole_add_range(source, whole,
                              (PwElementRange){PW_RANGE_POINTS, 0, (uint32_t)whole->points.count, 0, PW_NONE});
}

static bool uses_missing(const PwWhole *whole, PwRangeKind kind, uint32_t element, const PwVec3 *vertices) {
    if (kind == PW_RANGE_POINTS) return is_missing(vertices[whole->points.items[element]]);
    const PwIndexLists *lists = kind == PW_RANGE_FACES ? &whole->data.faces : &whole->data.lines;
    for (uint32_t k = pw_lists_start(lists, element); k < pw_lists_start(lists, element + 1); k++)
        if (is_missing(vertices[lists->indices[k]])) return true;
    return false;
}

// Counts the faces and lines that are cut out. The points that stay close ranks, so that their range stays in one
// piece.
static bool cut_ranges(const PwSource *source, PwWhole *whole, const PwVec3 *vertices, uint32_t *lost) {
    PwWhole kept = {0};
    uint32_t points = 0;
    bool ok = true;
    for (size_t r = 0; r < whole->ranges.count; r++) {
        PwElementRange range = whole->ranges.items[r];
        for (uint32_t i = range.begin; ok && i < range.end; i++) {
            if (uses_missing(whole, range.kind, i, vertices)) {
                *lost += range.kind != PW_RANGE_POINTS;
                continue;
            }
            uint32_t at = range.kind == PW_RANGE_POINTS ? points++ : i;
            if (range.kind == PW_RANGE_POINTS) whole->points.items[at] = whole->points.items[i];
            ok =
                pw_whole_add_range(source, &kept, (PwElementRange){range.kind, at, at + 1, range.part, range.material});
        }
    }
    free(whole->ranges.items);
    whole->ranges = kept.ranges;
    whole->points.count = points;
    return ok;
}

static bool leave_out(PwReader *reader, PwWhole *whole, PwVec3 *vertices, size_t count) {
    const PwSource *source = &reader->source;
    uint32_t lost = 0;
    bool is_cloud = !whole->ranges.count && !whole->data.faces.count && !whole->data.lines.count;
    for (uint32_t i = 0; is_cloud && i < count; i++)
        if (!pw_source_push(source, &whole->points, i)) return false;
    if (!whole->ranges.count && !pw_whole_add_full_ranges(source, whole)) return false;
    if (!cut_ranges(source, whole, vertices, &lost)) return false;
    if (!whole->ranges.count)
        return pw_source_fail(source, "nothing can be shown: its vertices' positions are NaN or infinite");
    size_t good = 0, missing = 0;
    while (is_missing(vertices[good])) good++;
    for (size_t i = 0; i < count; i++) {
        if (!is_missing(vertices[i])) continue;
        vertices[i] = vertices[good]; // No piece will have this vertex, so any position within the bounds will do.
        missing++;
    }
    whole->has_spare_vertices = true;
    char elements[64] = "";
    if (lost) snprintf(elements, sizeof elements, ", and the faces or lines that use them: %u", lost);
    pw_reader_warn(reader, "vertices whose position is NaN or infinite are left out: %zu of %zu%s", missing, count,
                   elements);
    return true;
}

bool pw_whole_take_vertices(PwReader *reader, PwWhole *whole, PwVec3 *vertices, size_t count) {
    size_t first = 0;
    while (first < count && !is_missing(vertices[first])) first++;
    if (first == count || leave_out(reader, whole, vertices, count))
        return pw_reader_take_vertices(reader, &whole->data, vertices, count);
    free(vertices);
    return false;
}

bool pw_whole_drop_missing(PwReader *reader, PwWhole *whole) {
    PwVec3 *vertices = pw_reader_take_positions(reader, &whole->data);
    return vertices && pw_whole_take_vertices(reader, whole, vertices, whole->data.vertex_count);
}

bool pw_whole_take_positions(PwReader *reader, PwWhole *whole, PwNumbers *positions) {
    size_t count = positions->count;
    if (positions->type == PW_F64) return pw_whole_take_vertices(reader, whole, pw_take_values(positions), count);
    const float *values = positions->values;
    uint32_t missing = 0;
    for (size_t i = 0; i < 3 * count; i++) missing |= !(fabsf(values[i]) <= FLT_MAX);
    whole->data.positions = pw_take_values(positions);
    whole->data.vertex_count = (uint32_t)count;
    return !missing || pw_whole_drop_missing(reader, whole);
}

bool pw_reader_add_only_whole(PwReader *reader, PwWhole *whole, PwMaterial material) {
    if (!whole->ranges.count) return pw_reader_add_only_part(reader, &whole->data, material);
    PwPartPieces pieces = {0};
    bool ok = pw_whole_cut(reader, whole, &pieces);
    pw_reader_keep_pieces(reader, &pieces);
    for (size_t i = 0; i < pieces.count; i++) pieces.items[i].material = material;
    ok = ok && pw_reader_add_part(reader, pw_model_node(NULL, PW_NONE), pieces.items, pieces.count) != PW_NONE;
    free(pieces.items);
    return ok;
}
