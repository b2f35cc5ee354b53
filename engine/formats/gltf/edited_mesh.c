#include "formats/gltf/edited_mesh.h"

#include "formats/gltf/shown.h"
#include "geometry/normals.h"

#define FLOAT_ROUNDING 2e-7   // The relative error of a position that has been through floats.
#define SAME_DIRECTION 0.9999 // The cosine of 0.8 degrees.

// A slot is where the saved mesh can have a value of its own: a face corner or, if it has no faces, a vertex.
typedef struct Merge {
    PwEditedMesh *mesh;
    PwReader *reader;
    PwGeometry *saved;
    const PwMeshData *shown; // The first piece, which has the faces if there are any.
    uint32_t slots;
    uint32_t *shown_vertex; // For each slot, or PW_NONE.
    PwVec3 *vertices;       // The saved mesh's, where the glTF mesh has them now.
    bool *placed;
} Merge;

// False if the glTF mesh has torn the vertex apart.
static bool place(Merge *m, uint32_t vertex, const PwMeshData *shown, uint32_t shown_vertex) {
    PwVec3 position = pw_mesh_data_vertex(shown, shown_vertex);
    if (m->placed[vertex])
        return pw_length(pw_sub(m->vertices[vertex], position)) <= FLOAT_ROUNDING * pw_length(position);
    m->vertices[vertex] = position;
    return m->placed[vertex] = true;
}

static bool shares_positions(const PwEditedMesh *mesh) {
    PwItem attributes = pw_item_get(pw_item_at(pw_item_array(mesh->item, "primitives"), 0), "attributes");
    return pw_item_count(pw_item_follow(attributes, "POSITION", PW_GLTF_ACCESSORS), "bufferView", PW_NONE) ==
           pw_item_count(mesh->record, "positions", 0);
}

// The writer gives polygons the mesh's own vertices, or else one for each corner. That is matched by number, since a
// polygon whose vertices have moved may be cut into other triangles than the file has.
static bool match_polygons(Merge *m) {
    const PwIndexLists *faces = &m->saved->data.faces;
    bool by_vertex = shares_positions(m->mesh), ok = true;
    uint32_t *face_of = pw_alloc(m->shown->vertex_count, sizeof *face_of);
    for (uint32_t face = 0, triangle = 0; ok && face < faces->count; face++) {
        for (uint32_t i = pw_lists_start(faces, face); ok && i < pw_lists_start(faces, face + 1); i++) {
            uint32_t number = by_vertex ? faces->indices[i] : i;
            m->shown_vertex[i] = pw_index_of(m->shown->vertex_numbers, m->shown->vertex_count, number);
            if (m->shown_vertex[i] != PW_NONE) face_of[m->shown_vertex[i]] = face + 1;
        }
        for (; ok && triangle < pw_geometry_first_triangle(m->saved, face + 1); triangle++)
            for (int k = 0; k < 3; k++) ok &= face_of[m->shown->faces.indices[3 * (size_t)triangle + k]] == face + 1;
    }
    free(face_of);
    return ok;
}

static bool match_faces(Merge *m) {
    const PwIndexLists *faces = &m->saved->data.faces;
    if (!m->saved->triangle_corners)
        memcpy(m->shown_vertex, m->shown->faces.indices, m->slots * sizeof *m->shown_vertex);
    else if (!match_polygons(m))
        return false;
    for (uint32_t i = 0; i < m->slots; i++)
        if (m->shown_vertex[i] != PW_NONE && !place(m, faces->indices[i], m->shown, m->shown_vertex[i])) return false;
    return true;
}

static bool match_others(Merge *m, const PwGeometry *shown, PwElementKind kind) {
    if (pw_geometry_count(shown, kind) != pw_geometry_count(m->saved, kind)) return false;
    for (uint32_t i = 0, own[3], theirs[3]; i < pw_geometry_count(shown, kind); i++) {
        pw_geometry_vertices(m->saved, kind, i, own);
        pw_geometry_vertices(shown, kind, i, theirs);
        for (int k = 0; k < 2; k++) {
            if (!place(m, own[k], &shown->data, theirs[k])) return false;
            if (!m->saved->triangle_count) m->shown_vertex[own[k]] = theirs[k];
        }
    }
    return true;
}

// Whether the pieces have the saved mesh's elements. Lines among faces are the last piece.
static bool match(Merge *m) {
    const PwPartPieces *pieces = &m->mesh->pieces;
    const PwGeometry *first = pieces->items->geometry, *last = pieces->items[pieces->count - 1].geometry;
    bool has_both = m->saved->triangle_count && m->saved->segment_count;
    if (pieces->count > 1U + has_both || first->triangle_count != m->saved->triangle_count) return false;
    if (first != last && (last->triangle_count || first->segment_count)) return false;
    memset(m->shown_vertex, 0xFF, m->slots * sizeof *m->shown_vertex);
    if (pw_geometry_is_cloud(m->saved)) return pw_geometry_is_cloud(first) && match_others(m, first, PW_POINTS);
    return (!first->triangle_count || match_faces(m)) && match_others(m, last, PW_SEGMENTS);
}

// Leaves in m->vertices the exact position of each that is where it was, and the new one of the others.
static bool vertices_changed(Merge *m) {
    const PwMeshData *data = &m->saved->data;
    bool changed = false;
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        PwVec3 exact = pw_mesh_data_vertex(data, i), now = pw_add(m->vertices[i], m->mesh->shift);
        double rounding = 3e-7 * pw_length(m->vertices[i]) + 1e-15 * pw_length(exact);
        bool moved = m->placed[i] && pw_length(pw_sub(now, exact)) > rounding;
        m->vertices[i] = moved ? now : exact;
        changed |= moved;
    }
    return changed;
}

static uint32_t value_at(const Merge *m, uint32_t slot, bool by_corner) {
    return m->saved->triangle_count && !by_corner ? m->saved->data.faces.indices[slot] : slot;
}

static uint32_t next_face(const Merge *m, uint32_t face, uint32_t slot) {
    if (!m->saved->triangle_count) return PW_NONE;
    return slot == pw_lists_start(&m->saved->data.faces, face + 1) ? face + 1 : face;
}

static bool points_along(const float a[3], const float b[3]) {
    return pw_dot(pw_normalize(pw_vec3_of(a)), pw_normalize(pw_vec3_of(b))) > SAME_DIRECTION;
}

// Version 1 wrote only a mesh's own normals, and later ones write those that it is shaded with.
static bool normals_changed(const Merge *m) {
    const PwMeshData *data = &m->saved->data;
    if (!m->shown->normals || !m->saved->triangle_count) return false;
    PwNormals normals;
    pw_normals_prepare(m->saved, m->mesh->crease_angle);
    pw_normals_init(&normals, m->saved, m->mesh->crease_angle);
    for (uint32_t i = 0, face = 0; i < m->slots; i++) {
        face = next_face(m, face, i);
        if (m->shown_vertex[i] == PW_NONE) continue;
        const float *now = m->shown->normals[m->shown_vertex[i]];
        if (data->normals && points_along(now, data->normals[value_at(m, i, data->normals_by_corner)])) continue;
        float shaded[3];
        pw_unpack_normal(pw_corner_normal(&normals, face, i), shaded);
        if (!points_along(now, shaded)) return true;
    }
    return false;
}

static bool uvs_changed(const Merge *m) {
    const PwMeshData *data = &m->saved->data;
    if (!m->saved->triangle_count) return false;
    if (!data->uvs || !m->shown->uvs) return data->uvs || m->shown->uvs;
    for (uint32_t i = 0; i < m->slots; i++) {
        const float *was = data->uvs[value_at(m, i, data->uvs_by_corner)];
        for (int k = 0; k < 2 && m->shown_vertex[i] != PW_NONE; k++)
            if (fabsf(m->shown->uvs[m->shown_vertex[i]][k] - was[k]) > 1e-6F * (1 + fabsf(was[k]))) return true;
    }
    return false;
}

static bool colors_changed(const Merge *m) {
    const PwMeshData *data = &m->saved->data;
    if (data->colors_by_corner && !m->saved->triangle_count) return false; // It has no corners to colour.
    if (!m->shown->colors) return data->colors || data->face_colors;
    // Face colours would hide the colour that their material has been given.
    if (data->face_colors && pw_color_pack(m->mesh->pieces.items->material.color) != UINT32_MAX) return true;
    PwRgba tint = pw_color_pack(pw_shown_material(m->mesh->material, m->saved).color);
    for (uint32_t i = 0, face = 0; i < m->slots; i++) {
        face = next_face(m, face, i);
        if (m->shown_vertex[i] == PW_NONE) continue;
        float was[4];
        pw_shown_color(data, face, value_at(m, i, data->colors_by_corner), tint, was);
        PwRgba now = m->shown->colors[m->shown_vertex[i]];
        for (int k = 0; k < 4; k++, now >>= 8)
            if (fabsf((float)(now & 255) - 255 * (k < 3 ? pw_linear_to_srgb(was[k]) : was[k])) > 1) return true;
    }
    return false;
}

// Whether an attribute is the saved field, as floats.
static bool shows_field(const Merge *m, const PwNumbers *shown, const PwField *saved) {
    if (!saved || saved->numbers->width != shown->width) return false;
    for (uint32_t i = 0; i < m->slots; i++)
        for (size_t k = 0; k < shown->width && m->shown_vertex[i] != PW_NONE; k++)
            if ((float)pw_numbers_get(saved->numbers, value_at(m, i, false), k) !=
                pw_numbers_get(shown, m->shown_vertex[i], k))
                return false;
    return true;
}

// A new reference to the saved mesh's named data, with the attributes that have been added or changed in it.
static PwFields *merge_fields(const Merge *m) {
    PwFields *fields = pw_retain(m->saved->data.fields);
    for (uint32_t f = 0; f < pw_fields_count(m->shown->fields); f++) {
        const char *name = m->shown->fields->items[f]->name->chars;
        const PwNumbers *shown = m->shown->fields->items[f]->numbers;
        if (shows_field(m, shown, pw_fields_find(fields, PW_VERTEX, name))) continue;
        size_t count = m->saved->data.vertex_count, size = pw_numbers_row_size(shown);
        PwNumbers *numbers =
            pw_numbers_adopt(shown->type, count, shown->width, pw_source_alloc(&m->reader->source, count, size));
        for (uint32_t i = 0; numbers && i < m->slots; i++)
            if (m->shown_vertex[i] != PW_NONE)
                memcpy(pw_numbers_at(numbers, value_at(m, i, false), 0), pw_numbers_at(shown, m->shown_vertex[i], 0),
                       size);
        pw_fields_put(&fields, PW_VERTEX, name, numbers);
    }
    return fields;
}

// Frees `old`, and returns the glTF mesh's values for each slot in its place; NULL if there are none.
static void *take_values(const Merge *m, void *old, const void *values, size_t size, bool *by_corner) {
    free(old);
    char *taken = values ? pw_source_alloc(&m->reader->source, m->slots, size) : NULL;
    for (size_t i = 0; taken && i < m->slots; i++)
        if (m->shown_vertex[i] != PW_NONE)
            memcpy(taken + i * size, (const char *)values + m->shown_vertex[i] * size, size);
    *by_corner = taken && m->saved->triangle_count;
    return taken;
}

// Takes `data` over, and any `vertices` that it is to have instead of its own.
static uint32_t keep(PwReader *reader, PwMeshData data, PwVec3 *vertices) {
    if (vertices) {
        free(data.positions);
        free(data.exact);
    }
    bool ok = !vertices || pw_reader_take_vertices(reader, &data, vertices, data.vertex_count);
    PwGeometry *geometry = ok ? pw_reader_geometry(reader, &data) : NULL;
    pw_mesh_data_free(&data);
    return geometry ? pw_reader_keep(reader, geometry) : PW_NONE;
}

static uint32_t merge(Merge *m) {
    bool moved = vertices_changed(m), normals = normals_changed(m), uvs = uvs_changed(m), colors = colors_changed(m);
    PwFields *fields = merge_fields(m);
    bool changed = moved || normals || uvs || colors || fields != m->saved->data.fields;
    PwMeshData data = changed ? pw_mesh_data_copy(&m->saved->data) : (PwMeshData){0};
    if (changed) pw_fields_assign(&data.fields, fields);
    pw_release(fields);
    if (!changed) return m->mesh->saved;
    if (normals)
        data.normals = take_values(m, data.normals, m->shown->normals, sizeof *data.normals, &data.normals_by_corner);
    if (uvs) data.uvs = take_values(m, data.uvs, m->shown->uvs, sizeof *data.uvs, &data.uvs_by_corner);
    if (colors) {
        data.colors = take_values(m, data.colors, m->shown->colors, sizeof *data.colors, &data.colors_by_corner);
        m->mesh->lost_details = data.face_colors;
        free(data.face_colors);
        data.face_colors = NULL;
    }
    PwVec3 *vertices = moved ? m->vertices : NULL;
    if (moved) m->vertices = NULL;
    return keep(m->reader, data, vertices);
}

static uint32_t take_piece(PwEditedMesh *mesh) {
    static const char *const details[] = {"faceStarts", "faceColors", "faceData", "vertexData", "exact"};
    for (size_t i = 0; i < PW_COUNT(details); i++)
        mesh->lost_details |= json_object_get(mesh->record.json, details[i]) != NULL;
    if (mesh->pieces.count > 1) return PW_NONE;
    if (pw_length(mesh->shift) == 0) return mesh->pieces.items->index;
    const PwMeshData *data = &mesh->pieces.items->geometry->data;
    PwVec3 *vertices = pw_item_alloc(mesh->item, data->vertex_count, sizeof *vertices);
    if (!vertices) return PW_NONE;
    for (uint32_t i = 0; i < data->vertex_count; i++) vertices[i] = pw_add(pw_mesh_data_vertex(data, i), mesh->shift);
    return keep(mesh->item.gltf->reader, pw_mesh_data_copy(data), vertices);
}

uint32_t pw_merge_edited_mesh(PwEditedMesh *mesh) {
    if (mesh->saved == PW_NONE) return take_piece(mesh);
    Merge m = {.mesh = mesh, .reader = mesh->item.gltf->reader, .shown = &mesh->pieces.items->geometry->data};
    m.saved = m.reader->model->geometries.items[mesh->saved];
    uint32_t count = m.saved->data.vertex_count;
    m.slots = m.saved->triangle_count ? pw_lists_total(&m.saved->data.faces) : count;
    m.shown_vertex = pw_item_alloc(mesh->item, m.slots, sizeof *m.shown_vertex);
    m.vertices = pw_item_alloc(mesh->item, count, sizeof *m.vertices);
    m.placed = pw_item_alloc(mesh->item, count, sizeof *m.placed);
    uint32_t index = !pw_gltf_ok(mesh->item.gltf) ? PW_NONE : match(&m) ? merge(&m) : take_piece(mesh);
    free(m.shown_vertex);
    free(m.vertices);
    free(m.placed);
    return index;
}
