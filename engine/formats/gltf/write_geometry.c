// A geometry in a GLB file: once exactly, for Pickwire, and once as primitives, sharing the bytes that both can use.
#include "formats/gltf/builder.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/saved.h"
#include "formats/write/writers.h"

static void save_counts(cJSON *record, const PwMeshData *data) {
    pw_json_set_count(record, "vertices", data->vertex_count);
    if (data->faces.count) pw_json_set_count(record, "faces", data->faces.count);
    if (data->faces.count) pw_json_set_count(record, "faceCorners", pw_lists_total(&data->faces));
    if (data->lines.count) pw_json_set_count(record, "lines", data->lines.count);
    if (data->lines.count) pw_json_set_count(record, "lineCorners", pw_lists_total(&data->lines));
    if (data->normals_by_corner) pw_json_set(record, "normalsByCorner", cJSON_CreateTrue());
    if (data->uvs_by_corner) pw_json_set(record, "uvsByCorner", cJSON_CreateTrue());
    if (data->colors_by_corner) pw_json_set(record, "colorsByCorner", cJSON_CreateTrue());
    if (pw_length(data->origin) != 0) pw_json_set_doubles(record, "origin", data->origin.v, 3);
}

cJSON *pw_glb_save_geometry(PwGlb *glb, const PwGeometry *geometry, PwGlbSavedViews *views) {
    PwMeshData data = geometry->data;
    cJSON *record = cJSON_CreateObject();
    save_counts(record, &data);
    PwSavedArray arrays[PW_SAVED_ARRAY_COUNT];
    uint32_t view[PW_SAVED_ARRAY_COUNT];
    const int targets[PW_SAVED_ARRAY_COUNT] = {PW_GL_ARRAY_BUFFER, PW_GL_ELEMENT_ARRAY_BUFFER};
    pw_saved_arrays(&data, pw_lists_total(&data.faces), pw_lists_total(&data.lines), arrays);
    for (size_t i = 0; i < PW_COUNT(arrays); i++) {
        const void *values;
        memcpy(&values, arrays[i].field, sizeof values);
        view[i] = values && arrays[i].count ? pw_glb_view(glb, values, arrays[i].count * arrays[i].size, targets[i])
                                            : PW_NONE;
        if (view[i] == PW_NONE) continue;
        pw_json_set_count(record, arrays[i].name, view[i]);
        if (i == PW_SAVED_POSITIONS) pw_glb_set_stride(glb, arrays[i].size);
    }
    for (uint32_t i = 0; data.faces.count && i < data.face_data_count; i++) {
        cJSON *column = cJSON_CreateObject();
        char *name = pw_escape(data.face_data[i].name, false);
        pw_json_set(column, "name", cJSON_CreateString(name));
        free(name);
        pw_json_set_count(column, "values",
                          pw_glb_view(glb, data.face_data[i].values, data.faces.count * sizeof(double), 0));
        pw_json_append(record, "faceData", column);
    }
    *views = (PwGlbSavedViews){view[PW_SAVED_POSITIONS], view[PW_SAVED_FACE_INDICES]};
    return record;
}

// The glTF vertices of a primitive: the mesh's own, or its face corners where some value differs between those.
typedef struct Vertices {
    PwGlb *glb;
    const PwMeshData *data;
    bool corners;
    uint32_t count;
    cJSON *attributes;
} Vertices;

static uint32_t value_index(const Vertices *v, uint32_t i, bool by_corner) {
    return v->corners && !by_corner ? v->data->faces.indices[i] : i;
}

static cJSON *add_accessor(PwGlb *glb, cJSON *user, const char *key, uint32_t view, int type, const char *shape,
                           size_t count) {
    uint32_t index;
    cJSON *accessor = pw_glb_add(glb, PW_GLTF_ACCESSORS, &index);
    pw_json_set_count(accessor, "bufferView", view);
    pw_json_set_count(accessor, "componentType", (uint64_t)type);
    pw_json_set_count(accessor, "count", count);
    pw_json_set(accessor, "type", cJSON_CreateStringReference(shape));
    pw_json_set_count(user, key, index);
    return accessor;
}

static cJSON *add_attribute(const Vertices *v, const char *name, const void *values, size_t size, int type,
                            const char *shape) {
    uint32_t view = pw_glb_view(v->glb, values, v->count * size, PW_GL_ARRAY_BUFFER);
    return add_accessor(v->glb, v->attributes, name, view, type, shape, v->count);
}

static void add_positions(const Vertices *v, uint32_t own_view) {
    float(*copy)[3] = v->corners ? pw_glb_alloc(v->glb, v->count, sizeof *copy) : NULL;
    PwBoxF box = pw_boxf_empty();
    for (uint32_t i = 0; i < v->count; i++) {
        const float *position = v->data->positions[value_index(v, i, false)];
        pw_boxf_add(&box, position, position);
        if (copy) memcpy(copy[i], position, sizeof *copy);
    }
    cJSON *accessor = copy ? add_attribute(v, "POSITION", copy, sizeof *copy, PW_GL_FLOAT, "VEC3")
                           : add_accessor(v->glb, v->attributes, "POSITION", own_view, PW_GL_FLOAT, "VEC3", v->count);
    pw_json_set_floats(accessor, "min", box.min, 3);
    pw_json_set_floats(accessor, "max", box.max, 3);
}

// glTF wants every normal to have unit length, so one that is left to be computed leaves them all out.
static void add_normals(const Vertices *v) {
    float(*normals)[3] = pw_glb_alloc(v->glb, v->count, sizeof *normals);
    for (uint32_t i = 0; normals && i < v->count; i++) {
        PwVec3 normal = pw_normalize(pw_vec3_of(v->data->normals[value_index(v, i, v->data->normals_by_corner)]));
        if (pw_dot(normal, normal) == 0) return;
        for (int axis = 0; axis < 3; axis++) normals[i][axis] = (float)normal.v[axis];
    }
    add_attribute(v, "NORMAL", normals, sizeof *normals, PW_GL_FLOAT, "VEC3");
}

static void add_uvs(const Vertices *v) {
    float(*uvs)[2] = pw_glb_alloc(v->glb, v->count, sizeof *uvs);
    for (uint32_t i = 0; uvs && i < v->count; i++) {
        const float *uv = v->data->uvs[value_index(v, i, v->data->uvs_by_corner)];
        uvs[i][0] = uv[0];
        uvs[i][1] = 1 - uv[1];
    }
    add_attribute(v, "TEXCOORD_0", uvs, sizeof *uvs, PW_GL_FLOAT, "VEC2");
}

static void add_colors(const Vertices *v, bool vertex_colors, PwRgba tint) {
    const PwMeshData *data = v->data;
    float linear[256];
    for (int i = 0; i < 256; i++) linear[i] = pw_srgb_to_linear((float)i / 255);
    uint16_t(*colors)[4] = pw_glb_alloc(v->glb, v->count, sizeof *colors);
    for (uint32_t i = 0, face = 0; colors && i < v->count; i++) {
        if (v->corners && i == pw_lists_start(&data->faces, face + 1)) face++;
        PwRgba own = v->corners && data->face_colors ? data->face_colors[face] : 0;
        PwRgba a = own ? own : tint;
        PwRgba b = !own && vertex_colors ? data->colors[value_index(v, i, data->colors_by_corner)] : UINT32_MAX;
        for (int k = 0; k < 4; k++, a >>= 8, b >>= 8) {
            float value = k < 3 ? linear[a & 255] * linear[b & 255] : (float)(a * b) / (255 * 255);
            colors[i][k] = (uint16_t)lrintf(PW_MIN(value, 1) * UINT16_MAX);
        }
    }
    cJSON *accessor = add_attribute(v, "COLOR_0", colors, sizeof *colors, PW_GL_UNSIGNED_SHORT, "VEC4");
    pw_json_set(accessor, "normalized", cJSON_CreateTrue());
}

static cJSON *add_primitive(Vertices v, cJSON *primitives, int mode, uint32_t own_positions, PwRgba tint) {
    const PwMeshData *data = v.data;
    cJSON *primitive = cJSON_CreateObject();
    cJSON_AddItemToArray(primitives, primitive);
    v.count = v.corners ? pw_lists_total(&data->faces) : data->vertex_count;
    v.attributes = pw_json_add_object(primitive, "attributes");
    if (mode != PW_GL_TRIANGLES) pw_json_set_count(primitive, "mode", (uint64_t)mode);
    add_positions(&v, own_positions);
    if (data->normals && mode == PW_GL_TRIANGLES) add_normals(&v);
    if (data->uvs && mode == PW_GL_TRIANGLES) add_uvs(&v);
    bool colors = data->colors && (v.corners || !data->colors_by_corner);
    if (colors || data->face_colors) add_colors(&v, colors, data->face_colors ? tint : UINT32_MAX);
    return primitive;
}

static void add_indices(PwGlb *glb, cJSON *primitive, const PwGeometry *geometry, PwElementKind kind, bool corners) {
    size_t size = kind == PW_TRIANGLES ? 3 : 2, count = pw_geometry_count(geometry, kind);
    uint32_t *indices = pw_glb_alloc(glb, count, size * sizeof *indices), element[3];
    for (uint32_t i = 0; indices && i < count; i++) {
        if (corners)
            pw_geometry_triangle(geometry, i, element);
        else
            pw_geometry_vertices(geometry, kind, i, element);
        memcpy(indices + i * size, element, size * sizeof *indices);
    }
    uint32_t view = pw_glb_view(glb, indices, count * size * sizeof *indices, PW_GL_ELEMENT_ARRAY_BUFFER);
    add_accessor(glb, primitive, "indices", view, PW_GL_UNSIGNED_INT, "SCALAR", count * size);
}

cJSON *pw_glb_show_geometry(PwGlb *glb, const PwGeometry *geometry, PwGlbSavedViews views, PwColor color) {
    const PwMeshData *data = &geometry->data;
    if (!data->vertex_count) return NULL;
    cJSON *primitives = cJSON_CreateArray();
    PwRgba tint = pw_color_pack(color);
    Vertices own = {.glb = glb, .data = data}, faces = own;
    faces.corners = data->face_colors || data->normals_by_corner || data->uvs_by_corner || data->colors_by_corner;
    if (geometry->triangle_count) {
        cJSON *primitive = add_primitive(faces, primitives, PW_GL_TRIANGLES, views.positions, tint);
        if (geometry->triangle_corners || faces.corners)
            add_indices(glb, primitive, geometry, PW_TRIANGLES, faces.corners);
        else
            add_accessor(glb, primitive, "indices", views.indices, PW_GL_UNSIGNED_INT, "SCALAR",
                         pw_lists_total(&data->faces));
    }
    if (geometry->segment_count)
        add_indices(glb, add_primitive(own, primitives, PW_GL_LINES, views.positions, tint), geometry, PW_SEGMENTS,
                    false);
    if (pw_geometry_is_cloud(geometry)) add_primitive(own, primitives, PW_GL_POINTS, views.positions, tint);
    return primitives;
}
