#include "formats/write/flat.h"

#include "formats/write/writers.h"

#include <float.h>
#include <string.h>

void pw_flat_free(PwFlat *flat) {
    free(flat->parts.items);
    free(flat->vertices);
    free(flat->faces);
}

static bool blends_corners(const PwMeshData *data) {
    for (uint32_t face = 0; data->colors && data->colors_by_corner && face < data->faces.count; face++)
        for (uint32_t k = pw_lists_start(&data->faces, face) + 1; k < pw_lists_start(&data->faces, face + 1); k++)
            if (data->colors[k] != data->colors[k - 1]) return true;
    return false;
}

bool pw_flatten_parts(PwFlat *flat, const PwModel *model, PwError *err) {
    *flat = (PwFlat){.is_cloud = true};
    PwTransform *transforms = pw_model_transforms(model);
    uint64_t vertices = 0, faces = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const PwModelNode *node = &model->nodes.items[i];
        if (node->geometry == PW_NONE || node->in_screen) continue;
        const PwGeometry *geometry = model->geometries.items[node->geometry];
        bool reversed = (pw_transform_determinant(&transforms[i]) < 0) != node->material.clockwise;
        pw_array_push(&flat->parts, (PwFlatPart){node, geometry, &geometry->data, transforms[i], reversed,
                                                 blends_corners(&geometry->data), (uint32_t)vertices});
        flat->is_cloud &= pw_geometry_is_cloud(geometry);
        vertices += geometry->data.vertex_count;
        faces += geometry->data.faces.count;
        if (vertices > PW_MAX_ELEMENTS || faces > PW_MAX_ELEMENTS) break;
    }
    free(transforms);
    flat->vertex_count = (uint32_t)vertices;
    flat->face_count = (uint32_t)faces;
    if (!vertices) return pw_fail(err, "there is no mesh in world space to write");
    return (vertices <= PW_MAX_ELEMENTS && faces <= PW_MAX_ELEMENTS) ||
           pw_fail(err, "this format takes at most %u vertices and as many faces; .glb keeps instances",
                   PW_MAX_ELEMENTS);
}

// False unless the parts' face numbers are each there once, and a vertex that parts share is still in one place.
static bool place_by_number(PwFlat *flat, const PwFlatPart *part) {
    for (uint32_t i = 0; i < part->data->faces.count; i++) {
        uint32_t number = pw_number_of(part->data->face_numbers, i);
        if (number >= flat->face_count || flat->faces[number].part) return false;
        flat->faces[number] = (PwFlatElement){part, i};
    }
    for (uint32_t i = 0; i < part->data->vertex_count; i++) {
        PwFlatElement vertex = {part, i}, *place = &flat->vertices[pw_number_of(part->data->vertex_numbers, i)];
        PwVec3 at = pw_flat_position(vertex);
        if (place->part && pw_length(pw_sub(pw_flat_position(*place), at)) > FLT_EPSILON * pw_length(at)) return false;
        *place = vertex;
    }
    return true;
}

static bool keep_numbers(PwFlat *flat) {
    uint64_t count = 0;
    bool numbered = false;
    for (size_t i = 0; i < flat->parts.count; i++) {
        const PwMeshData *data = flat->parts.items[i].data;
        numbered |= data->vertex_numbers || data->face_numbers;
        if (data->vertex_count)
            count = PW_MAX(count, pw_number_of(data->vertex_numbers, data->vertex_count - 1) + 1ULL);
    }
    enum { MOST_GROWTH = 4, FREE_GAPS = 1024 }; // Keeping the numbers must not fill the file with unused vertices.
    if (!numbered || count > MOST_GROWTH * (uint64_t)flat->vertex_count + FREE_GAPS) return false;
    flat->vertices = pw_try_alloc(count, sizeof *flat->vertices);
    for (size_t i = 0; i < flat->parts.count; i++)
        if (!flat->vertices || !place_by_number(flat, &flat->parts.items[i])) return false;
    // The file's vertices that no part uses were not kept. A copy of the next holds their places.
    for (uint64_t i = count - 1; i > 0; i--)
        if (!flat->vertices[i - 1].part) flat->vertices[i - 1] = flat->vertices[i];
    flat->vertex_count = (uint32_t)count;
    return true;
}

static bool place_in_order(PwFlat *flat) {
    free(flat->vertices);
    PwFlatElement *vertex = flat->vertices = pw_try_alloc(flat->vertex_count, sizeof *vertex), *face = flat->faces;
    for (const PwFlatPart *part = flat->parts.items; vertex && part < flat->parts.items + flat->parts.count; part++) {
        for (uint32_t i = 0; i < part->data->vertex_count; i++) *vertex++ = (PwFlatElement){part, i};
        for (uint32_t i = 0; i < part->data->faces.count; i++) *face++ = (PwFlatElement){part, i};
    }
    return vertex != NULL;
}

bool pw_flatten(PwFlat *flat, const PwModel *model, PwError *err) {
    if (!pw_flatten_parts(flat, model, err)) return false;
    flat->faces = pw_try_alloc(flat->face_count, sizeof *flat->faces);
    flat->own_numbers = flat->faces && keep_numbers(flat);
    if (!flat->faces || !(flat->own_numbers || place_in_order(flat))) return pw_fail_write_memory(err);
    for (uint32_t i = 0; i < flat->vertex_count; i++) {
        PwVec3 p = pw_flat_position(flat->vertices[i]);
        if (!(fabs(p.x) + fabs(p.y) + fabs(p.z) <= PW_MAX_COORDINATE / 2)) // Well within what can be read back.
            return pw_fail(err, "a vertex lies too far out to be written");
        flat->needs_doubles |= p.x != (float)p.x || p.y != (float)p.y || p.z != (float)p.z;
    }
    return true;
}
