#include "formats/gltf/mesh.h"

#include "formats/gltf/attributes.h"

#include <stdio.h>

// One primitive's entries in the faces, the lines or the points. They count from its block's first vertex at first.
typedef struct Span {
    PwRangeKind kind;
    size_t begin, end;
    uint32_t block;
} Span;

typedef struct Mesh {
    bool has_one_primitive;
    const PwSource *source;
    const PwGltfMaterials *materials;
    PwWhole whole;
    PwListBuilder faces, lines;
    PwInterner attribute_sets;
    PW_ARRAY(PwVertexBlock) blocks;
    PW_ARRAY(Span) spans;
} Mesh;

// PW_NONE for a primitive with no positions, which draws nothing, and on failure.
static uint32_t find_block(Mesh *mesh, PwItem primitive, uint32_t material) {
    PwItem attributes = pw_item_get(primitive, "attributes");
    const PwUvMapping *mapping = material == PW_NONE ? &(PwUvMapping){0} : &mesh->materials->mappings[material];
    char uv_set[32] = "TEXCOORD_0";
    if (mapping->set) snprintf(uv_set, sizeof uv_set, "TEXCOORD_%u", mapping->set);
    PwItem positions = pw_item_follow(attributes, "POSITION", PW_GLTF_ACCESSORS);
    PwVertexBlock block = {.attributes = attributes,
                           .normals = pw_item_follow(attributes, "NORMAL", PW_GLTF_ACCESSORS),
                           .uvs = pw_item_follow(attributes, uv_set, PW_GLTF_ACCESSORS),
                           .colors = pw_item_follow(attributes, "COLOR_0", PW_GLTF_ACCESSORS),
                           .mapping = mapping->transformed ? &mesh->materials->mappings[material] : NULL};
    if (!positions.json || !pw_accessor_open(&block.positions, positions, 3, 3)) return PW_NONE;
    uint32_t key[] = {positions.index,
                      block.normals.index,
                      block.uvs.index,
                      block.colors.index,
                      mapping->transformed ? material : PW_NONE,
                      pw_gltf_data_key(attributes)};
    uint32_t number = mesh->has_one_primitive ? 0 : pw_intern(&mesh->attribute_sets, key, sizeof key);
    if (number == PW_NONE) pw_source_fail_memory(mesh->source);
    if (number == mesh->blocks.count) pw_array_push(&mesh->blocks, block);
    return number;
}

// The primitive's vertex indices, to free(); or NULL. Widens the block's range to hold them.
static uint32_t *read_indices(PwItem primitive, PwVertexBlock *block, uint32_t *count) {
    PwItem item = pw_item_follow(primitive, "indices", PW_GLTF_ACCESSORS);
    PwAccessor accessor = block->positions;
    if (item.json && !pw_accessor_open(&accessor, item, 1, 1)) return NULL;
    uint32_t size = *count = accessor.count, *indices = pw_item_alloc(primitive, size, sizeof *indices);
    for (uint32_t i = 0; indices && !item.json && i < size; i++) indices[i] = i;
    if (indices && (!item.json || pw_accessor_read(&accessor, 0, size, PW_U32, indices))) {
        uint32_t low = block->end ? block->begin : PW_NONE, high = block->end ? block->end - 1 : 0;
        for (uint32_t i = 0; i < size; i++) {
            low = PW_MIN(low, indices[i]);
            high = PW_MAX(high, indices[i]);
        }
        if (!size) return indices;
        block->begin = low;
        block->end = high + 1;
        if (high < block->positions.count) return indices;
        pw_item_fail(item, "the vertex index %u is out of range: there are %u vertices", high, block->positions.count);
    }
    free(indices);
    return NULL;
}

static bool add_triangles(Mesh *mesh, uint32_t mode, const uint32_t *v, uint32_t count) {
    for (uint32_t i = 0; i + 2 < count; i += mode == PW_GL_TRIANGLES ? 3 : 1) {
        uint32_t *face = pw_lists_append(mesh->source, &mesh->faces, 3), turn = mode == PW_GL_STRIP ? i % 2 : 0;
        if (!face) return false;
        face[0] = v[mode == PW_GL_FAN ? i + 1 : i];
        face[1] = v[mode == PW_GL_FAN ? i + 2 : i + 1 + turn];
        face[2] = v[mode == PW_GL_FAN ? 0 : i + 2 - turn];
    }
    return true;
}

static bool add_lines(Mesh *mesh, uint32_t mode, const uint32_t *v, uint32_t count) {
    uint32_t size = mode == PW_GL_LINES ? 2 : count;
    for (uint32_t i = 0; i + 1 < count; i += size) {
        uint32_t *line = pw_lists_append(mesh->source, &mesh->lines, size + (mode == PW_GL_LINE_LOOP));
        if (!line) return false;
        memcpy(line, v + i, size * sizeof *line);
        if (mode == PW_GL_LINE_LOOP) line[size] = v[0];
    }
    return true;
}

// Takes `indices` over.
static bool add_elements(Mesh *mesh, uint32_t mode, uint32_t *indices, uint32_t count) {
    if (mode == PW_GL_TRIANGLES && !mesh->faces.indices.items) {
        mesh->faces.count = count / 3;
        mesh->faces.indices.items = indices;
        mesh->faces.indices.count = mesh->faces.indices.capacity = count - count % 3;
        return true;
    }
    bool ok = mode == PW_GL_POINTS || (mode < PW_GL_TRIANGLES ? add_lines : add_triangles)(mesh, mode, indices, count);
    for (uint32_t i = 0; ok && mode == PW_GL_POINTS && i < count; i++)
        ok = pw_source_push(mesh->source, &mesh->whole.points, indices[i]);
    free(indices);
    return ok;
}

static uint32_t elements_of(const Mesh *mesh, PwRangeKind kind, size_t *entries) {
    const PwListBuilder *lists = kind == PW_RANGE_FACES ? &mesh->faces : &mesh->lines;
    *entries = kind == PW_RANGE_POINTS ? mesh->whole.points.count : lists->indices.count;
    return kind == PW_RANGE_POINTS ? (uint32_t)*entries : lists->count;
}

static bool read_primitive(Mesh *mesh, PwItem primitive) {
    uint32_t mode = pw_item_count(primitive, "mode", PW_GL_TRIANGLES), count = 0;
    if (mode > PW_GL_FAN) return pw_item_fail(primitive, "%u is not a primitive mode", mode);
    PwElementRange range = {.kind = mode == PW_GL_POINTS     ? PW_RANGE_POINTS
                                    : mode < PW_GL_TRIANGLES ? PW_RANGE_LINES
                                                             : PW_RANGE_FACES,
                            .material = pw_item_follow(primitive, "material", PW_GLTF_MATERIALS).index};
    Span span = {.kind = range.kind, .block = find_block(mesh, primitive, range.material)};
    if (span.block == PW_NONE) return pw_gltf_ok(primitive.gltf);
    uint32_t *indices = read_indices(primitive, &mesh->blocks.items[span.block], &count);
    range.begin = elements_of(mesh, range.kind, &span.begin);
    if (!indices || !add_elements(mesh, mode, indices, count)) return false;
    range.end = elements_of(mesh, range.kind, &span.end);
    pw_array_push(&mesh->spans, span);
    return pw_whole_add_range(mesh->source, &mesh->whole, range);
}

static void shift_indices(Mesh *mesh) {
    uint32_t *entries[] = {mesh->faces.indices.items, mesh->lines.indices.items, mesh->whole.points.items};
    for (size_t i = 0; i < mesh->spans.count; i++) {
        Span span = mesh->spans.items[i];
        uint32_t shift = mesh->blocks.items[span.block].base - mesh->blocks.items[span.block].begin;
        for (size_t k = span.begin; shift && k < span.end; k++) entries[span.kind][k] += shift;
    }
}

bool pw_gltf_read_mesh(PwItem item, const PwGltfMaterials *materials, PwPartPieces *pieces) {
    const PwReader *reader = item.gltf->reader;
    PwItem primitives = pw_item_array(item, "primitives");
    Mesh mesh = {.has_one_primitive = pw_item_length(primitives) == 1,
                 .source = &reader->source,
                 .materials = materials,
                 .whole.materials = materials->materials};
    bool ok = true;
    for (size_t i = 0; ok && i < pw_item_length(primitives); i++) ok = read_primitive(&mesh, pw_item_at(primitives, i));
    ok = ok &&
         (!mesh.spans.count || pw_gltf_read_vertices(item, mesh.blocks.items, mesh.blocks.count, &mesh.whole.data));
    if (ok) pw_gltf_read_data(mesh.blocks.items, mesh.blocks.count, &mesh.whole.data);
    ok = ok && pw_gltf_ok(item.gltf);
    if (ok) shift_indices(&mesh);
    mesh.whole.data.faces = pw_lists_take(&mesh.faces);
    mesh.whole.data.lines = pw_lists_take(&mesh.lines);
    ok = ok && pw_whole_cut(reader, &mesh.whole, pieces);
    for (size_t i = 0; i < pieces->count; i++) // A primitive with no material is opaque, whatever its colours' alpha.
        if (pieces->items[i].material.alpha == PW_ALPHA_AUTO) pieces->items[i].material.alpha = PW_ALPHA_OPAQUE;
    pw_whole_free(&mesh.whole);
    pw_interner_free(&mesh.attribute_sets);
    free(mesh.blocks.items);
    free(mesh.spans.items);
    return ok;
}
