// The steps around a format's reader that are the same for all of them.
#include "formats/read/reader.h"

static bool is_identity(const PwTransform *t) {
    PwTransform identity = pw_transform_identity();
    for (int i = 0; i < 3; i++)
        if (pw_length(pw_sub(t->rows[i], identity.rows[i])) != 0) return false;
    return pw_length(t->shift) == 0;
}

static void turn_normals(PwMeshData *data, const PwTransform *t) {
    uint32_t count = data->normals_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    for (uint32_t i = 0; data->normals && i < count; i++) {
        PwVec3 normal = pw_normalize(pw_transform_normal(t, pw_vec3_of(data->normals[i])));
        for (int axis = 0; axis < 3; axis++) data->normals[i][axis] = pw_tame(normal.v[axis]);
    }
}

static bool bake(PwReader *reader, PwModelNode *node, const PwTransform *t) {
    PwGeometry **geometry = &reader->model->geometries.items[node->geometry];
    uint32_t count = (*geometry)->data.vertex_count;
    PwVec3 *vertices = pw_source_alloc(&reader->source, count, sizeof *vertices);
    if (!vertices) return false;
    PwMeshData data = pw_mesh_data_copy(&(*geometry)->data);
    for (uint32_t i = 0; i < count; i++) vertices[i] = pw_transform_point(t, pw_mesh_data_vertex(&data, i));
    free(data.positions);
    free(data.exact);
    turn_normals(&data, t);
    node->material.clockwise ^= pw_transform_determinant(t) < 0;
    PwGeometry *baked =
        pw_reader_take_vertices(reader, &data, vertices, count) ? pw_reader_geometry(reader, &data) : NULL;
    pw_mesh_data_free(&data);
    if (!baked) return false;
    pw_release(*geometry);
    *geometry = baked;
    return true;
}

// A model of one part is that part. The transforms above it go into its vertices, so that the position, rotation and
// scale that a script gives the model act on it as they do on a model of many parts.
static bool make_root(PwReader *reader, size_t index) {
    PwModel *model = reader->model;
    PwModelNode *part = &model->nodes.items[index];
    PwTransform *transforms = pw_model_transforms(model), transform = transforms[index];
    free(transforms);
    if (!is_identity(&transform) && !bake(reader, part, &transform)) return false;
    PwModelNode root = pw_model_node(part->name, PW_NONE);
    root.extras = part->extras;
    root.geometry = part->geometry;
    root.material = part->material;
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (i == index) continue;
        free(model->nodes.items[i].name);
        free(model->nodes.items[i].extras);
    }
    model->nodes.items[0] = root;
    model->nodes.count = 1;
    model->rooted = true;
    return true;
}

static void drop_missing_images(PwModel *model) {
    uint32_t *moved = pw_alloc(model->images.count, sizeof *moved), kept = 0;
    for (size_t i = 0; i < model->images.count; i++) {
        moved[i] = model->images.items[i] ? kept : PW_NONE;
        if (model->images.items[i]) model->images.items[kept++] = model->images.items[i];
    }
    model->images.count = kept;
    for (size_t i = 0; i < model->nodes.count; i++) {
        PwMaterial *material = &model->nodes.items[i].material;
        if (material->image != PW_NONE) material->image = moved[material->image];
    }
    free(moved);
}

// An opaque material is only said to be so where alpha would show, so that a script can still fade the part.
static void settle_alpha(const PwModel *model, PwModelNode *node) {
    bool has_alpha =
        (node->material.image != PW_NONE && model->images.items[node->material.image]->alpha != PW_IMAGE_OPAQUE) ||
        (node->geometry != PW_NONE && model->geometries.items[node->geometry]->translucent);
    if (node->material.alpha == PW_ALPHA_OPAQUE && !has_alpha) node->material.alpha = PW_ALPHA_AUTO;
    // A saved scene's materials state the mode even where it was left to the engine.
    if (model->saved && node->geometry != PW_NONE &&
        node->material.alpha_cutoff == pw_material_default().alpha_cutoff &&
        node->material.alpha == pw_model_auto_alpha(model, model->geometries.items[node->geometry], &node->material))
        node->material.alpha = PW_ALPHA_AUTO;
}

static bool finish(PwReader *reader) {
    PwModel *model = reader->model;
    pw_reader_load_images(reader);
    if (reader->source.progress->cancelled) return pw_source_fail(&reader->source, "reading was cancelled");
    drop_missing_images(model);
    pw_reader_attach_notes(reader);
    size_t parts = 0, last_part = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        settle_alpha(model, &model->nodes.items[i]);
        if (model->nodes.items[i].geometry == PW_NONE) continue;
        parts++;
        last_part = i;
    }
    if (model->saved) return true;
    if (!parts) return pw_source_fail(&reader->source, "it holds no faces, lines or points");
    return parts > 1 || make_root(reader, last_part);
}

static void close_reader(PwReader *reader) {
    pw_source_close(&reader->source);
    for (size_t i = 0; i < reader->images.count; i++) {
        free(reader->images.items[i].name);
        free(reader->images.items[i].bytes);
    }
    free(reader->images.items);
    free(reader->comments.items);
    free(reader->left_out.items);
    free(reader->image_of_file.items);
    pw_interner_free(&reader->image_paths);
    pw_interner_free(&reader->image_files);
}

bool pw_reader_run(bool (*read)(PwReader *), PwModel *model, const char *path, const PwReadOptions *options,
                   PwError *err) {
    PwProgress unwatched = {0};
    PwFailure failure = {0};
    *model = (PwModel){0};
    PwReader reader = {.model = model, .options = *options};
    reader.source = (PwSource){.path = path,
                               .progress = options->progress ? options->progress : &unwatched,
                               .failure = &failure,
                               .bytes = options->bytes,
                               .size = options->size};
    if (options->bytes || pw_source_open(&reader.source)) {
        if (!reader.source.size)
            pw_source_fail(&reader.source, "the file is empty");
        else if (read(&reader) && !failure.failed)
            finish(&reader);
        else
            pw_source_fail(&reader.source, "the file is corrupt"); // Kept only if the reader named no cause.
    }
    close_reader(&reader);
    if (!failure.failed) return true;
    PwStrings side_files = model->side_files;
    model->side_files = (PwStrings){0};
    pw_model_free(model);
    model->side_files = side_files;
    *err = failure.error;
    return false;
}
