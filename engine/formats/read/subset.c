#include "formats/read/subset.h"

#include "base/sort.h"

typedef struct Subset {
    const PwSource *source;
    const PwWhole *whole;
    uint32_t *local; // For each vertex of the whole: 0 if it is unused, else its index in the subset + 1.
    PwIndices vertices, faces, corners; // Those picked, as positions in the whole's arrays.
    PwListBuilder face_lists, line_lists;
} Subset;

static bool use_vertex(Subset *subset, uint32_t vertex) {
    if (subset->local[vertex]) return true;
    if (!pw_source_push(subset->source, &subset->vertices, vertex)) return false;
    subset->local[vertex] = 1;
    return true;
}

static bool pick_list(Subset *subset, const PwIndexLists *from, uint32_t i, PwListBuilder *to) {
    uint32_t start = pw_lists_start(from, i), size = pw_lists_size(from, i);
    uint32_t *entries = pw_lists_append(subset->source, to, size);
    if (!entries) return false;
    memcpy(entries, from->indices + start, size * sizeof *entries);
    for (uint32_t k = 0; k < size; k++)
        if (!use_vertex(subset, entries[k])) return false;
    return true;
}

static bool pick_face(Subset *subset, uint32_t face) {
    const PwMeshData *data = &subset->whole->data;
    if (data->normals_by_corner || data->uvs_by_corner || data->colors_by_corner)
        for (uint32_t k = pw_lists_start(&data->faces, face); k < pw_lists_start(&data->faces, face + 1); k++)
            if (!pw_source_push(subset->source, &subset->corners, k)) return false;
    return pw_source_push(subset->source, &subset->faces, face) &&
           pick_list(subset, &data->faces, face, &subset->face_lists);
}

static bool pick_range(Subset *subset, const PwElementRange *range) {
    for (uint32_t i = range->begin; i < range->end; i++) {
        bool ok = range->kind == PW_RANGE_FACES ? pick_face(subset, i)
                  : range->kind == PW_RANGE_LINES
                      ? pick_list(subset, &subset->whole->data.lines, i, &subset->line_lists)
                      : use_vertex(subset, subset->whole->points.items[i]);
        if (!ok) return false;
    }
    return true;
}

// Puts the vertices in the file's order, and numbers them. A part's vertices mostly lie together, which spares a sort.
static void number_vertices(Subset *subset) {
    uint32_t *vertices = subset->vertices.items, low = PW_NONE, high = 0;
    size_t count = subset->vertices.count;
    for (size_t i = 0; i < count; i++) {
        low = PW_MIN(low, vertices[i]);
        high = PW_MAX(high, vertices[i]);
    }
    enum { SCANS_PER_SORTED = 32 }; // Scanning so many vertices costs about as much as sorting one.
    if (high - low < SCANS_PER_SORTED * count) {
        for (uint32_t vertex = low; vertex <= high; vertex++)
            if (subset->local[vertex]) *vertices++ = vertex;
    } else if (count) {
        qsort(vertices, count, sizeof *vertices, pw_compare_uint32);
    }
    for (size_t i = 0; i < count; i++) subset->local[subset->vertices.items[i]] = (uint32_t)i + 1;
}

static PwIndexLists take_renumbered(const Subset *subset, PwListBuilder *lists) {
    for (size_t i = 0; i < lists->indices.count; i++)
        lists->indices.items[i] = subset->local[lists->indices.items[i]] - 1;
    return pw_lists_take(lists);
}

// NULL if there is nothing to gather, or with a failure recorded.
static void *gather(const Subset *subset, const void *values, size_t size, const PwIndices *picks) {
    char *out = values && picks->count ? pw_source_alloc(subset->source, picks->count, size) : NULL;
    for (size_t i = 0; out && i < picks->count; i++)
        memcpy(out + i * size, (const char *)values + picks->items[i] * size, size);
    return out;
}

// NULL if the numbers are the indices.
static uint32_t *take_numbers(PwIndices *picks, const uint32_t *numbers) {
    for (size_t i = 0; i < picks->count; i++) picks->items[i] = pw_number_of(numbers, picks->items[i]);
    return pw_take_numbers(picks);
}

static void gather_attributes(const Subset *subset, PwMeshData *out) {
    const PwMeshData *data = &subset->whole->data;
    out->normals = gather(subset, data->normals, sizeof *data->normals,
                          data->normals_by_corner ? &subset->corners : &subset->vertices);
    out->uvs = gather(subset, data->uvs, sizeof *data->uvs, data->uvs_by_corner ? &subset->corners : &subset->vertices);
    out->colors = gather(subset, data->colors, sizeof *data->colors,
                         data->colors_by_corner ? &subset->corners : &subset->vertices);
    out->face_colors = gather(subset, data->face_colors, sizeof *data->face_colors, &subset->faces);
    if (!pw_fields_gather(&out->fields, data->fields, PW_VERTEX, subset->vertices.items, subset->vertices.count) ||
        !pw_fields_gather(&out->fields, data->fields, PW_FACE, subset->faces.items, subset->faces.count))
        pw_source_fail_memory(subset->source);
    out->file_counts[PW_VERTEX] = PW_MAX(data->file_counts[PW_VERTEX], data->vertex_count);
    out->file_counts[PW_FACE] = PW_MAX(data->file_counts[PW_FACE], data->faces.count);
    out->normals_by_corner = out->normals && data->normals_by_corner;
    out->uvs_by_corner = out->uvs && data->uvs_by_corner;
    out->colors_by_corner = out->colors && data->colors_by_corner;
}

// Each piece gets an origin of its own.
static bool gather_positions(const PwReader *reader, const Subset *subset, PwMeshData *out) {
    PwVec3 *vertices = pw_source_alloc(subset->source, subset->vertices.count, sizeof *vertices);
    if (!vertices) return false;
    for (size_t i = 0; i < subset->vertices.count; i++)
        vertices[i] = pw_mesh_data_vertex(&subset->whole->data, subset->vertices.items[i]);
    return pw_reader_take_vertices(reader, out, vertices, subset->vertices.count);
}

bool pw_whole_subset(const PwReader *reader, const PwWhole *whole, const PwElementRange *ranges, size_t count,
                     uint32_t *scratch, PwMeshData *out) {
    Subset subset = {.source = &reader->source, .whole = whole, .local = scratch};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) ok = pick_range(&subset, &ranges[i]);
    number_vertices(&subset);
    if (ok && gather_positions(reader, &subset, out)) {
        out->faces = take_renumbered(&subset, &subset.face_lists);
        out->lines = take_renumbered(&subset, &subset.line_lists);
        gather_attributes(&subset, out);
    }
    for (size_t i = 0; i < subset.vertices.count; i++) scratch[subset.vertices.items[i]] = 0;
    out->vertex_numbers = take_numbers(&subset.vertices, whole->data.vertex_numbers);
    out->face_numbers = take_numbers(&subset.faces, whole->data.face_numbers);
    free(subset.vertices.items);
    free(subset.faces.items);
    free(subset.corners.items);
    pw_lists_free(&subset.face_lists);
    pw_lists_free(&subset.line_lists);
    return !subset.source->failure->failed;
}
