#include "formats/gltf/write_geometry.h"

#include "formats/gltf/saved.h"
#include "formats/gltf/shown.h"
#include "formats/gltf/write_normals.h"
#include "formats/write/writers.h"

#include <float.h>

static void save_counts(PwBytes *record, const PwMeshData *data) {
    pw_json_count(record, "vertices", data->vertex_count);
    if (data->faces.count) pw_json_count(record, "faces", data->faces.count);
    if (data->faces.count) pw_json_count(record, "faceCorners", pw_lists_total(&data->faces));
    if (data->lines.count) pw_json_count(record, "lines", data->lines.count);
    if (data->lines.count) pw_json_count(record, "lineCorners", pw_lists_total(&data->lines));
    if (data->normals_by_corner) pw_json_raw(record, "normalsByCorner", "true");
    if (data->uvs_by_corner) pw_json_raw(record, "uvsByCorner", "true");
    if (data->colors_by_corner) pw_json_raw(record, "colorsByCorner", "true");
    if (pw_length(data->origin) != 0) pw_json_doubles(record, "origin", data->origin.v, 3);
    if (pw_grid_exists(&data->grid)) pw_json_doubles(record, "gridStep", data->grid.step.v, 3);
    if (pw_grid_exists(&data->grid)) pw_json_doubles(record, "gridOffset", data->grid.offset.v, 3);
}

static void save_data(PwGlb *glb, PwBytes *record, const PwMeshData *data, PwDomain domain) {
    if (data->file_counts[domain]) pw_json_count(record, pw_saved_count_key(domain), data->file_counts[domain]);
    if (!pw_mesh_data_count(data, domain) || !pw_fields_any(data->fields, domain)) return;
    pw_json_raw(record, pw_saved_data_key(domain), "[");
    for (uint32_t i = 0; i < data->fields->count; i++) {
        const PwField *field = data->fields->items[i];
        if (field->domain != domain) continue;
        char *name = pw_escape(field->name->chars, false);
        pw_json_raw(record, NULL, "{");
        pw_json_string(record, "name", name);
        if (field->numbers->type != PW_F64) pw_json_string(record, "type", pw_scalar_name(field->numbers->type));
        if (field->numbers->width != 1) pw_json_count(record, "width", field->numbers->width);
        pw_json_count(record, "values", pw_glb_view(glb, field->numbers->values, pw_numbers_size(field->numbers), 0));
        pw_put_text(record, "}");
        free(name);
    }
    pw_put_text(record, "]");
}

PwGlbSavedViews pw_glb_save_geometry(PwGlb *glb, const PwGeometry *geometry, PwBytes *out) {
    static const int targets[PW_SAVED_ARRAY_COUNT] = {
        [PW_SAVED_POSITIONS] = PW_GL_ARRAY_BUFFER, [PW_SAVED_FACE_INDICES] = PW_GL_ELEMENT_ARRAY_BUFFER};
    PwMeshData data = geometry->data;
    pw_json_raw(out, NULL, "{");
    save_counts(out, &data);
    PwSavedArray arrays[PW_SAVED_ARRAY_COUNT];
    uint32_t views[PW_SAVED_ARRAY_COUNT];
    pw_saved_arrays(&data, pw_lists_total(&data.faces), pw_lists_total(&data.lines), arrays);
    for (size_t i = 0; i < PW_COUNT(arrays); i++) {
        const void *values;
        memcpy(&values, arrays[i].field, sizeof values);
        views[i] = PW_NONE;
        if (!values || !arrays[i].count) continue;
        views[i] = pw_glb_view(glb, values, arrays[i].count * arrays[i].size, targets[i]);
        pw_json_count(out, arrays[i].name, views[i]);
        // Several accessors may share a view only if it states its stride.
        if (i == PW_SAVED_POSITIONS) pw_json_count(&glb->lists[PW_GLTF_VIEWS], "byteStride", arrays[i].size);
    }
    save_data(glb, out, &data, PW_VERTEX);
    save_data(glb, out, &data, PW_FACE);
    if (data.las_envelope && data.las_envelope->length) {
        pw_json_count(out, "lasEnvelopeBytes", data.las_envelope->length);
        pw_json_count(out, "lasEnvelope", pw_glb_view(glb, data.las_envelope->chars, data.las_envelope->length, 0));
    }
    pw_put_text(out, "}");
    return (PwGlbSavedViews){views[PW_SAVED_POSITIONS], views[PW_SAVED_FACE_INDICES]};
}

// The glTF vertices of a primitive.
typedef struct Vertices {
    PwGlb *glb;
    const PwMeshData *data;
    PwShadedVertices shaded;
} Vertices;

// Where one of the mesh's arrays has the value of a glTF vertex.
static uint32_t value_index(const Vertices *v, uint32_t i, bool by_corner) {
    if (v->shaded.vertices) return v->shaded.vertices[i];
    return v->shaded.by_corner && !by_corner ? v->data->faces.indices[i] : i;
}

static bool are_own(const Vertices *v) { return !v->shaded.by_corner && !v->shaded.vertices; }

static uint32_t add_accessor(PwGlb *glb, uint32_t view, int type, const char *shape, size_t count) {
    uint32_t index;
    PwBytes *accessor = pw_glb_add(glb, PW_GLTF_ACCESSORS, &index);
    pw_json_count(accessor, "bufferView", view);
    pw_json_count(accessor, "componentType", (uint64_t)type);
    pw_json_count(accessor, "count", count);
    pw_json_string(accessor, "type", shape);
    return index;
}

static uint32_t add_attribute(const Vertices *v, const void *values, size_t size, int type, const char *shape) {
    return add_accessor(v->glb, pw_glb_view(v->glb, values, v->shaded.count * size, PW_GL_ARRAY_BUFFER), type, shape,
                        v->shaded.count);
}

static uint32_t add_positions(const Vertices *v, uint32_t own_view) {
    float(*copy)[3] = !are_own(v) || own_view == PW_NONE ? pw_glb_alloc(v->glb, v->shaded.count, sizeof *copy) : NULL;
    PwBoxF box = pw_boxf_empty();
    for (uint32_t i = 0; i < v->shaded.count; i++) {
        const float *position = v->data->positions[value_index(v, i, false)];
        pw_boxf_add(&box, position, position);
        if (copy) memcpy(copy[i], position, sizeof *copy);
    }
    uint32_t accessor = copy ? add_attribute(v, copy, sizeof *copy, PW_GL_FLOAT, "VEC3")
                             : add_accessor(v->glb, own_view, PW_GL_FLOAT, "VEC3", v->shaded.count);
    pw_json_floats(&v->glb->lists[PW_GLTF_ACCESSORS], "min", box.min, 3);
    pw_json_floats(&v->glb->lists[PW_GLTF_ACCESSORS], "max", box.max, 3);
    return accessor;
}

static uint32_t add_normals(const Vertices *v) {
    float(*normals)[3] = pw_glb_alloc(v->glb, v->shaded.count, sizeof *normals);
    for (uint32_t i = 0; normals && i < v->shaded.count; i++) {
        pw_unpack_normal(v->shaded.normals[i], normals[i]);
        PwVec3 unit = pw_normalize(pw_vec3_of(normals[i]));
        for (int axis = 0; axis < 3; axis++) normals[i][axis] = (float)unit.v[axis];
    }
    return add_attribute(v, normals, sizeof *normals, PW_GL_FLOAT, "VEC3");
}

static uint32_t add_uvs(const Vertices *v) {
    float(*uvs)[2] = pw_glb_alloc(v->glb, v->shaded.count, sizeof *uvs);
    for (uint32_t i = 0; uvs && i < v->shaded.count; i++) {
        const float *uv = v->data->uvs[value_index(v, i, v->data->uvs_by_corner)];
        uvs[i][0] = uv[0];
        uvs[i][1] = 1 - uv[1];
    }
    return add_attribute(v, uvs, sizeof *uvs, PW_GL_FLOAT, "VEC2");
}

static uint32_t add_colors(const Vertices *v, bool vertex_colors, PwRgba tint) {
    const PwMeshData *data = v->data;
    uint16_t(*colors)[4] = pw_glb_alloc(v->glb, v->shaded.count, sizeof *colors);
    for (uint32_t i = 0, face = v->shaded.by_corner ? 0 : PW_NONE; colors && i < v->shaded.count; i++) {
        if (v->shaded.by_corner && i == pw_lists_start(&data->faces, face + 1)) face++;
        float color[4];
        pw_shown_color(data, face, vertex_colors ? value_index(v, i, data->colors_by_corner) : PW_NONE, tint, color);
        for (int k = 0; k < 4; k++) colors[i][k] = (uint16_t)lrintf(PW_MIN(color[k], 1) * UINT16_MAX);
    }
    uint32_t accessor = add_attribute(v, colors, sizeof *colors, PW_GL_UNSIGNED_SHORT, "VEC4");
    pw_json_raw(&v->glb->lists[PW_GLTF_ACCESSORS], "normalized", "true");
    return accessor;
}

// Whether glTF can hold it as an attribute: at most four numbers, all of them finite floats.
static bool can_show(const PwField *field) {
    const PwNumbers *numbers = field->numbers;
    if (field->domain != PW_VERTEX || numbers->width > 4) return false;
    for (size_t i = 0; !pw_scalar_is_whole(numbers->type) && i < numbers->count * numbers->width; i++)
        if (!(fabs(pw_numbers_get(numbers, 0, i)) <= FLT_MAX)) return false;
    return true;
}

static uint32_t add_field(const Vertices *v, const PwNumbers *numbers) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    size_t width = numbers->width;
    float *values = pw_glb_alloc(v->glb, v->shaded.count, width * sizeof *values);
    for (uint32_t i = 0; values && i < v->shaded.count; i++)
        for (size_t k = 0; k < width; k++)
            values[i * width + k] = (float)pw_numbers_get(numbers, value_index(v, i, false), k);
    return add_attribute(v, values, width * sizeof *values, PW_GL_FLOAT, shapes[width - 1]);
}

static void add_vertex_data(const Vertices *v, PwGlbPrimitive *primitive) {
    const PwFields *fields = v->data->fields;
    uint32_t *accessors = fields ? pw_glb_alloc(v->glb, fields->count, sizeof *accessors) : NULL;
    if (!accessors) return;
    for (uint32_t i = 0; i < fields->count; i++)
        accessors[i] = can_show(fields->items[i]) ? add_field(v, fields->items[i]->numbers) : PW_NONE;
    primitive->fields = fields;
    primitive->data = accessors;
}

static PwGlbPrimitive add_primitive(Vertices v, uint32_t mode, uint32_t indices, uint32_t own_positions, PwRgba tint) {
    const PwMeshData *data = v.data;
    PwGlbPrimitive primitive = {.mode = mode,
                                .indices = indices,
                                .positions = add_positions(&v, own_positions),
                                .normals = PW_NONE,
                                .uvs = PW_NONE,
                                .colors = PW_NONE};
    if (v.shaded.normals) primitive.normals = add_normals(&v);
    if (data->uvs && mode == PW_GL_TRIANGLES) primitive.uvs = add_uvs(&v);
    bool colors = data->colors && (v.shaded.by_corner || !data->colors_by_corner);
    if (colors || data->face_colors) primitive.colors = add_colors(&v, colors, tint);
    add_vertex_data(&v, &primitive);
    return primitive;
}

static uint32_t add_indices(const Vertices *v, const PwGeometry *geometry, PwElementKind kind) {
    size_t size = kind == PW_TRIANGLES ? 3 : 2, count = pw_geometry_count(geometry, kind);
    uint32_t *indices = pw_glb_alloc(v->glb, count, size * sizeof *indices), element[3];
    for (uint32_t i = 0; indices && i < count; i++) {
        if (are_own(v))
            pw_geometry_vertices(geometry, kind, i, element);
        else
            pw_geometry_triangle(geometry, i, element);
        for (size_t k = 0; k < size; k++)
            indices[i * size + k] = v->shaded.corners ? v->shaded.corners[element[k]] : element[k];
    }
    uint32_t view = pw_glb_view(v->glb, indices, count * size * sizeof *indices, PW_GL_ELEMENT_ARRAY_BUFFER);
    return add_accessor(v->glb, view, PW_GL_UNSIGNED_INT, "SCALAR", count * size);
}

static PwGlbPrimitive add_faces(PwGlb *glb, PwGeometry *geometry, PwGlbSavedViews views, PwRgba tint,
                                float crease_angle) {
    const PwMeshData *data = &geometry->data;
    Vertices v = {.glb = glb, .data = data};
    PwGlbPrimitive primitive = {0};
    if (pw_shade_vertices(&v.shaded, geometry, crease_angle,
                          data->face_colors || data->uvs_by_corner || data->colors_by_corner)) {
        bool shares = are_own(&v) && !geometry->triangle_corners && views.indices != PW_NONE;
        uint32_t indices =
            shares ? add_accessor(glb, views.indices, PW_GL_UNSIGNED_INT, "SCALAR", pw_lists_total(&data->faces))
                   : add_indices(&v, geometry, PW_TRIANGLES);
        primitive = add_primitive(v, PW_GL_TRIANGLES, indices, views.positions, tint);
    } else {
        glb->exhausted = true;
    }
    pw_shaded_vertices_free(&v.shaded);
    return primitive;
}

PwGlbShape pw_glb_show_geometry(PwGlb *glb, PwGeometry *geometry, PwGlbSavedViews views, PwColor color,
                                float crease_angle) {
    const PwMeshData *data = &geometry->data;
    PwGlbShape shape = {0};
    PwRgba tint = pw_color_pack(color);
    Vertices own = {.glb = glb, .data = data, .shaded.count = data->vertex_count};
    if (geometry->triangle_count) shape.primitives[shape.count++] = add_faces(glb, geometry, views, tint, crease_angle);
    if (geometry->segment_count) {
        uint32_t indices = add_indices(&own, geometry, PW_SEGMENTS);
        shape.primitives[shape.count++] = add_primitive(own, PW_GL_LINES, indices, views.positions, tint);
    }
    if (pw_geometry_is_cloud(geometry) && data->vertex_count)
        shape.primitives[shape.count++] = add_primitive(own, PW_GL_POINTS, PW_NONE, views.positions, tint);
    return shape;
}

void pw_glb_put_primitive(PwBytes *out, const PwGlbPrimitive *primitive, uint32_t material) {
    pw_json_raw(out, NULL, "{\"attributes\":{");
    pw_json_count(out, "POSITION", primitive->positions);
    if (primitive->normals != PW_NONE) pw_json_count(out, "NORMAL", primitive->normals);
    if (primitive->uvs != PW_NONE) pw_json_count(out, "TEXCOORD_0", primitive->uvs);
    if (primitive->colors != PW_NONE) pw_json_count(out, "COLOR_0", primitive->colors);
    for (uint32_t i = 0; i < pw_fields_count(primitive->fields); i++) {
        if (primitive->data[i] == PW_NONE) continue;
        char *name = pw_escape(primitive->fields->items[i]->name->chars, false);
        size_t size = strlen(name) + 2;
        char *key = pw_alloc(size, 1);
        snprintf(key, size, "_%s", name);
        pw_json_string(out, NULL, key);
        pw_put_count(out, ":", primitive->data[i]);
        free(key);
        free(name);
    }
    pw_put_text(out, "}");
    if (primitive->mode != PW_GL_TRIANGLES) pw_json_count(out, "mode", primitive->mode);
    if (primitive->indices != PW_NONE) pw_json_count(out, "indices", primitive->indices);
    pw_json_count(out, "material", material);
    pw_put_text(out, "}");
}
