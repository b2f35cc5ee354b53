#include "formats/read/parts.h"

#include "formats/read/subset.h"

void pw_whole_free(PwWhole *whole) {
    pw_mesh_data_free(&whole->data);
    pw_array_free(&whole->points);
    pw_array_free(&whole->ranges);
}

bool pw_whole_add_range(const PwSource *source, PwWhole *whole, PwElementRange range) {
    if (range.begin == range.end) return true;
    if (!whole->ranges.count) return pw_source_push(source, &whole->ranges, range);
    PwElementRange *last = &whole->ranges.items[whole->ranges.count - 1];
    if (last->end != range.begin || last->kind != range.kind || last->part != range.part ||
        last->material != range.material)
        return pw_source_push(source, &whole->ranges, range);
    last->end = range.end;
    return true;
}

static PwFileMaterial material_of(const PwWhole *whole, const PwElementRange *range) {
    return range->material == PW_NONE ? (PwFileMaterial){NULL, pw_material_default()}
                                      : whole->materials[range->material];
}

typedef struct GroupedRange {
    PwElementRange range;
    uint32_t group; // Ranges of one group can be shown by one object.
} GroupedRange;

static uint32_t group_of(PwInterner *groups, const PwWhole *whole, const PwElementRange *range) {
    PwMaterial material = material_of(whole, range).material;
    // Lines and points have no corners to colour, so another colour does make them another piece.
    bool faces = range->kind == PW_RANGE_FACES;
    PwRangeKind kind = range->kind == PW_RANGE_LINES && !material.colored ? PW_RANGE_FACES : range->kind;
    uint32_t key[] = {range->part,
                      kind,
                      material.image,
                      material.alpha,
                      material.unlit,
                      material.one_sided,
                      material.color.a < 1,
                      (uint32_t)(material.alpha_cutoff * PW_CUTOFF_STEPS),
                      faces || !material.colored ? 0 : pw_color_pack(material.color)};
    return pw_intern(groups, key, sizeof key);
}

static int compare_ranges(const void *left, const void *right) {
    const GroupedRange *a = left, *b = right;
    if (a->range.part != b->range.part) return a->range.part < b->range.part ? -1 : 1;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->range.kind != b->range.kind) return a->range.kind < b->range.kind ? -1 : 1;
    return (a->range.begin > b->range.begin) - (a->range.begin < b->range.begin);
}

// Sorts the ranges by group, and returns them with their groups.
static GroupedRange *group_ranges(const PwSource *source, PwWhole *whole) {
    size_t count = whole->ranges.count;
    GroupedRange *ranges = pw_source_alloc(source, count, sizeof *ranges);
    if (!ranges || count == 1) return ranges;
    PwInterner groups = {0};
    for (size_t i = 0; i < count; i++) {
        ranges[i] = (GroupedRange){whole->ranges.items[i], group_of(&groups, whole, &whole->ranges.items[i])};
        if (ranges[i].group == PW_NONE) pw_source_fail_memory(source);
    }
    pw_interner_free(&groups);
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < count; i++) whole->ranges.items[i] = ranges[i].range;
    return ranges;
}

static bool has_one_color(const PwWhole *whole, const PwElementRange *ranges, size_t count) {
    PwMaterial first = material_of(whole, ranges).material;
    for (size_t i = 1; i < count; i++) {
        PwMaterial material = material_of(whole, &ranges[i]).material;
        if (material.colored != first.colored || pw_color_pack(material.color) != pw_color_pack(first.color))
            return false;
    }
    return true;
}

// `data` holds the faces of `ranges`, in their order.
static bool color_corners(const PwSource *source, PwMeshData *data, const PwWhole *whole, const PwElementRange *ranges,
                          size_t count) {
    PwRgba *colors = pw_source_alloc(source, pw_lists_total(&data->faces), sizeof *colors);
    if (!colors) return false;
    uint32_t face = 0, corner = 0;
    for (const PwElementRange *range = ranges; range < ranges + count && range->kind == PW_RANGE_FACES; range++) {
        PwMaterial material = material_of(whole, range).material;
        PwRgba plain = pw_material_rgba(&material);
        face += range->end - range->begin;
        for (uint32_t end = pw_lists_start(&data->faces, face); corner < end; corner++) {
            uint32_t at = data->colors_by_corner ? corner : data->faces.indices[corner];
            colors[corner] = data->colors ? pw_material_tint(&material, data->colors[at]) : plain;
        }
    }
    free(data->colors);
    data->colors = colors;
    data->colors_by_corner = true;
    return true;
}

static bool add_piece(const PwReader *reader, PwMeshData *data, const PwWhole *whole, const PwElementRange *ranges,
                      size_t count, PwPartPieces *pieces) {
    PwFileMaterial material = material_of(whole, ranges);
    PwPartPiece piece = {.part = ranges->part, .name = material.name, .material = material.material};
    if (!has_one_color(whole, ranges, count)) {
        piece.material.color = pw_material_default().color;
        if (!reader->options.ignore_material_colors && !color_corners(&reader->source, data, whole, ranges, count))
            return false;
    }
    piece.geometry = pw_reader_geometry(reader, data);
    if (piece.geometry) pw_array_push(pieces, piece);
    return piece.geometry != NULL;
}

static bool is_all_points(const PwWhole *whole) {
    for (size_t i = 0; i < whole->points.count; i++)
        if (whole->points.items[i] != i) return false;
    return whole->points.count == whole->data.vertex_count;
}

static bool cut_groups(const PwReader *reader, PwWhole *whole, const GroupedRange *grouped, PwPartPieces *pieces) {
    const PwElementRange *ranges = whole->ranges.items;
    size_t count = whole->ranges.count;
    if (!whole->has_spare_vertices && grouped[0].group == grouped[count - 1].group &&
        (ranges->kind != PW_RANGE_POINTS || is_all_points(whole)))
        return add_piece(reader, &whole->data, whole, ranges, count, pieces);
    uint32_t *scratch = pw_source_alloc(&reader->source, whole->data.vertex_count, sizeof *scratch);
    bool ok = scratch != NULL;
    for (size_t begin = 0, end = 0; ok && begin < count; begin = end) {
        while (end < count && grouped[end].group == grouped[begin].group) end++;
        PwMeshData data = {0};
        ok = pw_whole_subset(reader, whole, ranges + begin, end - begin, scratch, &data) &&
             add_piece(reader, &data, whole, ranges + begin, end - begin, pieces);
        pw_mesh_data_free(&data);
    }
    free(scratch);
    return ok;
}

bool pw_whole_cut(const PwReader *reader, PwWhole *whole, PwPartPieces *pieces) {
    GroupedRange *grouped = group_ranges(&reader->source, whole);
    bool ok = grouped && !reader->source.failure->failed &&
              (!whole->ranges.count || cut_groups(reader, whole, grouped, pieces));
    free(grouped);
    pw_whole_free(whole);
    return ok;
}

void pw_reader_keep_pieces(PwReader *reader, PwPartPieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++)
        pieces->items[i].index = pw_reader_keep(reader, pieces->items[i].geometry);
}

static PwModelNode showing(PwModelNode node, const PwPartPiece *piece) {
    node.geometry = piece->index;
    node.material = piece->material;
    return node;
}

uint32_t pw_reader_add_part(PwReader *reader, PwModelNode node, const PwPartPiece *pieces, size_t count) {
    PwModel *model = reader->model;
    PwError err;
    if (count == 1) node = showing(node, pieces);
    bool ok = pw_model_add_node(model, node, &err);
    uint32_t index = (uint32_t)model->nodes.count - 1;
    for (size_t i = 0; ok && count > 1 && i < count; i++)
        ok = pw_model_add_node(model, showing(pw_model_node(pieces[i].name, index), &pieces[i]), &err);
    if (!ok) pw_source_fail(&reader->source, "%s", err.message);
    return ok ? index : PW_NONE;
}
