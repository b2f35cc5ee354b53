#include "scene/fields/warp.h"

#include "base/hash.h"
#include "platform/os/jobs.h"

enum { VERTICES_PER_TASK = 32768 };

static void destroy(void *value) { pw_release(((PwWarp *)value)->data); }

PwWarp *pw_warp_new(const char *data, double scale) {
    PwWarp *warp = pw_shared_new(sizeof *warp, destroy);
    warp->data = pw_string_new(data, strlen(data));
    warp->scale = scale;
    warp->spec.fingerprint = pw_hash_bytes(pw_hash_bytes(0, data, strlen(data)), &scale, sizeof scale);
    return warp;
}

PwField *pw_warp_field(const PwWarp *warp, const PwMesh *mesh) {
    PwField *field = warp && mesh ? pw_mesh_field(mesh, PW_VERTEX, warp->data->chars) : NULL;
    return field && (field->numbers->width == 2 || field->numbers->width == 3) ? field : NULL;
}

typedef struct Moving {
    const PwMeshData *from;
    const PwNumbers *vectors;
    double scale;
    PwNumbers *to;
} Moving;

// A vertex stays where it is if its vector has a NaN, or would take it beyond what can be drawn.
static void move_vertices(void *context, size_t begin, size_t end) {
    const Moving *job = context;
    for (size_t i = begin; i < end; i++) {
        PwVec3 rest = pw_mesh_data_vertex(job->from, (uint32_t)i), moved = rest;
        for (size_t axis = 0; axis < job->vectors->width; axis++)
            moved.v[axis] += job->scale * pw_numbers_get(job->vectors, i, axis);
        if (!(fabs(moved.x) + fabs(moved.y) + fabs(moved.z) < PW_MAX_COORDINATE / 4)) moved = rest;
        for (size_t axis = 0; axis < 3; axis++) pw_numbers_set(job->to, i, axis, moved.v[axis]);
    }
}

// NULL if memory is short. The vertices are doubles only where the source's need to be.
static PwVertices *moved_vertices(const PwMeshData *from, const PwNumbers *vectors, double scale) {
    bool precise = from->exact || pw_length(from->origin) != 0;
    Moving job = {from, vectors, scale, pw_numbers_new(precise ? PW_F64 : PW_F32, from->vertex_count, 3)};
    if (!job.to) return NULL;
    pw_parallel_for(from->vertex_count, VERTICES_PER_TASK, move_vertices, &job);
    PwVertices *vertices = pw_vertices_new(job.to->type, from->vertex_count, 3, job.to->values, &(PwError){0});
    pw_release(job.to);
    return vertices;
}

static PwMesh *copy_shape(const PwGeometry *source) {
    PwMeshData shape = source->data;
    shape.fields = NULL;
    shape = pw_mesh_data_copy(&shape);
    PwGeometry *geometry = pw_geometry_new(&shape);
    PwMesh *mesh = pw_mesh_new(geometry);
    pw_release(geometry);
    return mesh;
}

// Passes on an edit that has changed nothing but face colours, as a highlight under the pointer does.
static void copy_face_colors(PwMesh *copy, const PwMeshData *from) {
    for (uint32_t face = 0; from->face_colors && face < from->faces.count; face++)
        pw_mesh_set_face_color(copy, face, from->face_colors[face]);
}

bool pw_warped_update(PwWarped *warped, const PwWarp *warp, const PwMesh *source) {
    const PwGeometry *geometry = source->geometry;
    const PwField *field = pw_warp_field(warp, source);
    bool is_new = !warped->mesh || warped->serial != geometry->shared.serial;
    bool edited = is_new || warped->version != geometry->version;
    bool moves = is_new || (edited && (source->moved || source->replaced)) || warped->field_version != field->version ||
                 warped->scale != warp->scale;
    if (is_new) {
        pw_release(warped->mesh);
        warped->mesh = copy_shape(geometry);
    } else if (edited) {
        copy_face_colors(warped->mesh, &geometry->data);
    }
    PwVertices *vertices = moves ? moved_vertices(&geometry->data, field->numbers, warp->scale) : NULL;
    if (vertices) pw_mesh_swap_vertices(warped->mesh, vertices);
    pw_release(vertices);
    *warped = (PwWarped){warped->mesh, field->version, warp->scale, geometry->shared.serial, geometry->version};
    return edited || moves;
}

void pw_warped_free(PwWarped *warped) {
    pw_release(warped->mesh);
    *warped = (PwWarped){0};
}
