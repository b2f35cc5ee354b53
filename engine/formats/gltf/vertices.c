#include "formats/gltf/vertices.h"

enum { LARGE_ACCESSOR = 1024 };

// Reads an attribute's values for the block's range, unless the block lacks it. Returns its number of components.
static uint32_t read_attribute(const PwVertexBlock *block, PwItem item, uint32_t least, uint32_t most, float *out) {
    PwAccessor accessor;
    if (!item.json || !pw_accessor_open(&accessor, item, least, most)) return 0;
    if (accessor.count < block->end) return pw_item_fail(item, "it has fewer values than there are positions");
    accessor.normalized |= most == 4; // Integer colours are always normalised, whatever the file says.
    if (!pw_accessor_read(&accessor, block->begin, block->end - block->begin, PW_F32, out)) return 0;
    for (size_t i = 0; i < (size_t)(block->end - block->begin) * accessor.components; i++) out[i] = pw_tame(out[i]);
    return accessor.components;
}

static void read_uvs(const PwVertexBlock *block, float (*uvs)[2]) {
    if (!read_attribute(block, block->uvs, 2, 2, uvs[0])) return;
    for (uint32_t i = 0; i < block->end - block->begin; i++) {
        double u = uvs[i][0], v = uvs[i][1];
        for (int k = 0; block->mapping && k < 2; k++)
            uvs[i][k] =
                pw_tame(block->mapping->rows[k][0] * u + block->mapping->rows[k][1] * v + block->mapping->rows[k][2]);
        uvs[i][1] = 1 - uvs[i][1]; // glTF counts from the image's top.
    }
}

static void read_colors(const PwVertexBlock *block, PwRgba *colors) {
    size_t count = block->end - block->begin;
    memset(colors, 0xFF, count * sizeof *colors);
    float *linear = block->colors.json ? pw_item_alloc(block->colors, count, sizeof(float[4])) : NULL;
    uint32_t channels = linear ? read_attribute(block, block->colors, 3, 4, linear) : 0;
    for (size_t i = 0; channels && i < count; i++) {
        const float *c = linear + i * channels;
        colors[i] = pw_color_pack((PwColor){pw_linear_to_srgb(c[0]), pw_linear_to_srgb(c[1]), pw_linear_to_srgb(c[2]),
                                            channels == 4 ? c[3] : 1});
    }
    free(linear);
}

static bool allocate(PwItem mesh, PwVertexBlock *blocks, size_t count, PwMeshData *data) {
    uint64_t total = 0, numbered = 0;
    bool normals = false, uvs = false, colors = false;
    for (PwVertexBlock *block = blocks; block < blocks + count; block++) {
        if (block->positions.count < LARGE_ACCESSOR || block->end - block->begin > block->positions.count / 2) {
            block->begin = 0;
            block->end = block->positions.count;
        }
        block->base = (uint32_t)total;
        total += block->end - block->begin;
        numbered += block->positions.count;
        normals |= block->normals.json != NULL;
        uvs |= block->uvs.json != NULL;
        colors |= block->colors.json != NULL;
    }
    if (total > PW_MAX_ELEMENTS || numbered >= PW_NONE)
        return pw_item_fail(mesh, "it has over %u vertices", PW_MAX_ELEMENTS);
    data->vertex_count = (uint32_t)total;
    data->positions = pw_item_alloc(mesh, total, sizeof *data->positions);
    if (total != numbered) data->file_counts[PW_VERTEX] = (uint32_t)numbered;
    if (normals) data->normals = pw_item_alloc(mesh, total, sizeof *data->normals);
    if (uvs) data->uvs = pw_item_alloc(mesh, total, sizeof *data->uvs);
    if (colors) data->colors = pw_item_alloc(mesh, total, sizeof *data->colors);
    if (total != numbered) data->vertex_numbers = pw_item_alloc(mesh, total, sizeof *data->vertex_numbers);
    return pw_gltf_ok(mesh.gltf);
}

bool pw_gltf_read_vertices(PwItem mesh, PwVertexBlock *blocks, size_t count, PwMeshData *data) {
    if (!allocate(mesh, blocks, count, data)) return false;
    uint32_t first_number = 0;
    for (const PwVertexBlock *block = blocks; block < blocks + count && pw_gltf_ok(mesh.gltf); block++) {
        uint32_t size = block->end - block->begin;
        pw_accessor_read(&block->positions, block->begin, size, PW_F32, data->positions + block->base);
        if (data->normals) read_attribute(block, block->normals, 3, 3, (float *)(data->normals + block->base));
        if (data->uvs) read_uvs(block, data->uvs + block->base);
        if (data->colors) read_colors(block, data->colors + block->base);
        for (uint32_t i = 0; data->vertex_numbers && i < size; i++)
            data->vertex_numbers[block->base + i] = first_number + block->begin + i;
        first_number += block->positions.count;
    }
    return pw_gltf_ok(mesh.gltf);
}
