#include "render/meshlet.h"

#include "geometry/normals.h"

#include <assert.h>
#include <string.h>

enum { BUCKETS = 512 };

typedef struct Packer {
    const PwMeshData *data;
    const uint32_t *rows; // Of the named data, by vertex; NULL if they are the vertices' own numbers.
    PwTexel *vertices;
    uint32_t stride, count;
    PwRgba last_color;
    uint32_t last_packed[2];
    bool curved;                                // Some triangle's corners have different normals.
    uint32_t sources[3 * PW_CLUSTER_TRIANGLES]; // The mesh's vertex that each one stands for.
    uint8_t buckets[BUCKETS];                   // One more than the number of the last vertex with that hash.
} Packer;

static PwTexel paint_texel(Packer *packer, const float uv[2], PwRgba rgba) {
    if (rgba != packer->last_color) {
        float channels[4] = {[3] = (float)(rgba >> 24) / 255};
        for (int i = 0; i < 3; i++) channels[i] = pw_byte_to_linear((uint8_t)(rgba >> 8 * i));
        pw_pack_channels(channels, packer->last_packed);
        packer->last_color = rgba;
    }
    PwTexel texel = {.numbers = {uv ? uv[0] : 0, uv ? uv[1] : 0}};
    memcpy(&texel.bits[2], packer->last_packed, sizeof packer->last_packed);
    return texel;
}

// `corner` is PW_NONE for a vertex that is no face's. Returns the vertex's number in the meshlet.
static inline uint32_t add_vertex(Packer *packer, uint32_t vertex, uint32_t corner, uint32_t normal,
                                  PwRgba face_color) {
    const PwMeshData *data = packer->data;
    PwTexel paint = {0};
    if (packer->stride > 1) {
        uint32_t uv = data->uvs_by_corner ? corner : vertex, color = data->colors_by_corner ? corner : vertex;
        PwRgba rgba = face_color ? face_color : data->colors && color != PW_NONE ? data->colors[color] : UINT32_MAX;
        paint = paint_texel(packer, data->uvs && uv != PW_NONE ? data->uvs[uv] : NULL, rgba);
    }
    uint8_t *bucket = &packer->buckets[(vertex * 0x9E3779B1U + normal * 0x85EBCA6BU) >> 23];
    if (*bucket && packer->sources[*bucket - 1] == vertex) {
        const PwTexel *old = &packer->vertices[(size_t)(*bucket - 1) * packer->stride];
        if (old->bits[3] == normal && (packer->stride == 1 || memcmp(old[1].bits, paint.bits, sizeof paint) == 0))
            return *bucket - 1;
    }
    PwTexel *fresh = &packer->vertices[(size_t)packer->count * packer->stride];
    memcpy(fresh->numbers, data->positions[vertex], sizeof *data->positions);
    fresh->bits[3] = normal;
    if (packer->stride > 1) fresh[1] = paint;
    packer->sources[packer->count] = vertex;
    *bucket = (uint8_t)++packer->count;
    return packer->count - 1;
}

// `flat` is the normal of all three corners, or NULL.
static uint32_t pack_triangle(Packer *packer, PwNormals *normals, uint32_t triangle, const PwPackedNormal *flat) {
    const PwMeshData *data = packer->data;
    uint32_t corners[3], face = pw_geometry_face_of(normals->geometry, triangle);
    pw_geometry_triangle(normals->geometry, triangle, corners);
    PwRgba face_color = data->face_colors ? data->face_colors[face] : 0;
    uint32_t word = pw_geometry_real_edges(normals->geometry, triangle) << ELEMENT_EDGES_SHIFT;
    if (pw_lists_size(&data->faces, face) > 4) word |= ELEMENT_NGON;
    if (face_color) word |= ELEMENT_OWN_COLOR;
    PwPackedNormal first = 0;
    for (int k = 0; k < 3; k++) {
        PwPackedNormal normal = flat ? *flat : pw_corner_normal(normals, face, corners[k]);
        first = k ? first : normal;
        packer->curved |= normal != first;
        word |= add_vertex(packer, data->faces.indices[corners[k]], corners[k], normal, face_color) << 8 * k;
    }
    return word;
}

// It has no normal, and keeps its row of the named data in that place.
static uint32_t add_stroke_vertex(Packer *packer, uint32_t vertex) {
    return add_vertex(packer, vertex, PW_NONE, pw_number_of(packer->rows, vertex), 0);
}

static uint32_t pack_stroke(Packer *packer, PwSegment segment) {
    uint32_t word = add_stroke_vertex(packer, segment.from);
    if (segment.to == segment.from && segment.before == segment.from) return word * 0x010101;
    word |= add_stroke_vertex(packer, segment.to) << 8;
    return word | add_stroke_vertex(packer, segment.before) << 16;
}

static void put_word(PwPackedMeshlet *out, uint32_t place, uint32_t word) {
    out->texels[out->lead - 1 - place / 4].bits[place % 4] = word;
}

void pw_pack_meshlet(const PwGeometry *geometry, PwElementKind kind, float crease_angle, uint32_t cluster,
                     PwPackedMeshlet *out) {
    const PwClusters *clusters = geometry->clusters[kind];
    assert(cluster < clusters->count);
    uint32_t count;
    const uint32_t *elements = pw_cluster_elements(clusters, cluster, &count);
    pw_prefetch_elements(geometry, kind, elements, count);
    out->painted =
        geometry->data.colors || (kind == PW_TRIANGLES && pw_geometry_has_face_colors(geometry, elements, count));
    bool two_texels = out->painted || geometry->data.uvs;
    bool numbered = kind == PW_TRIANGLES && geometry->numbered;
    out->lead = numbered ? MESHLET_NUMBERED_LEAD : (count + 3) / 4;
    memset(out->texels, 0, out->lead * sizeof *out->texels);
    out->texels[out->lead] = (PwTexel){.bits = {cluster * clusters->size}};
    Packer packer = {.data = &geometry->data,
                     .rows = geometry->source_vertices,
                     .vertices = &out->texels[out->lead + 1],
                     .stride = two_texels ? 2 : 1};
    PwNormals normals;
    if (kind == PW_TRIANGLES) pw_normals_init(&normals, geometry, crease_angle);
    PwPackedNormal flat[PW_CLUSTER_TRIANGLES];
    bool is_flat = kind == PW_TRIANGLES && crease_angle <= 0;
    if (is_flat) pw_flat_normals(geometry, elements, count, flat);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t element = elements[i], word;
        if (kind == PW_TRIANGLES)
            word = pack_triangle(&packer, &normals, element, is_flat ? &flat[i] : NULL);
        else
            word = pack_stroke(&packer, kind == PW_SEGMENTS ? geometry->segments[element]
                                                            : (PwSegment){element, element, element});
        put_word(out, i, word | (two_texels ? ELEMENT_PAINTED : 0));
        if (numbered)
            put_word(out, MESHLET_FACE_ROWS + i,
                     pw_number_of(geometry->source_faces, pw_geometry_face_of(geometry, element)));
    }
    for (uint32_t i = 0; numbered && i < packer.count; i++)
        put_word(out, MESHLET_VERTEX_ROWS + i, pw_number_of(packer.rows, packer.sources[i]));
    out->faceted = !packer.curved;
    out->size = out->lead + 1 + packer.count * packer.stride;
}
