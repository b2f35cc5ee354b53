// A saved scene says most things twice: in the glTF proper, which other programs show and edit, and exactly, in the
// extras. Here the glTF proper decides. The exact value is used wherever the glTF still says what the writer made of
// it, and what only the extras hold (tags, data, styles, labels) stays with its node, wherever that has been moved.
// Version 1 has no checksum to show that it is untouched, so it is always read this way.
#include "formats/gltf/edited.h"

#include "formats/gltf/edited_mesh.h"
#include "formats/gltf/saved.h"
#include "formats/gltf/shear.h"
#include "formats/gltf/shown.h"
#include "formats/write/json.h"

#define DEFAULT_CREASE_ANGLE 30 // Of an object whose properties leave it out.

typedef struct NodeState {
    uint32_t visit;
    bool done;    // It is in the model, or is one of the nodes that the writer adds for other programs.
    bool unshown; // It is hidden or on the screen, so the glTF proper never had its mesh.
} NodeState;

typedef struct Edited {
    PwGltfScene *scene;
    PwGltf *gltf;
    NodeState *nodes;
    uint32_t first_geometry, geometry_count; // The exact ones in the model. None if the buffer has been rearranged.
    PwItem records;                          // The JSON of each of those.
    PwInterner merge_keys, ids;              // A saved geometry with the mesh that shows it; the objects' "$id".
    PwIndices merged, geometry_of_id;        // The model's geometry for each of those.
    uint32_t lost_meshes, lost_details;      // Counts of objects,
    const char *first_lost_mesh, *first_lost_detail; // and the first one's name.
} Edited;

bool pw_gltf_was_saved(PwGltf *gltf) {
    bool found = pw_saved_file_record(gltf).json;
    for (uint32_t i = 0; !found && i < pw_gltf_count(gltf, PW_GLTF_NODES); i++)
        found = pw_saved_record(pw_gltf_item(gltf, PW_GLTF_NODES, i)).json;
    return found;
}

static PwGltfVisit *visit_of(const Edited *e, PwItem node) {
    return &e->scene->visits.items[e->nodes[node.index].visit];
}
static PwPose pose_of(const Edited *e, PwItem node) { return pw_gltf_node(e->scene, visit_of(e, node)).pose; }

static bool is_near(PwVec3 a, PwVec3 b) { return pw_length(pw_sub(a, b)) <= PW_FILE_ROUNDING * pw_length(b); }

static bool same_turn(PwVec3 a, PwVec3 b) {
    PwQuat p = pw_quat_from_euler(a), q = pw_quat_from_euler(b);
    return fabs(p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w) > 1 - 1e-12;
}

static bool same_pose(PwPose a, PwPose b) {
    return is_near(a.position, b.position) && is_near(a.scale, b.scale) && same_turn(a.rotation, b.rotation);
}

static size_t child_count(PwItem node) { return pw_item_length(pw_item_array(node, "children")); }

// The first child that is no object of the saved scene, as the nodes that the writer adds are not.
static PwItem added_child(PwItem node) {
    PwItem children = pw_item_array(node, "children");
    for (size_t i = 0; i < pw_item_length(children); i++) {
        PwItem child = pw_item_require(pw_item_at(children, i), NULL, PW_GLTF_NODES);
        if (!pw_saved_record(child).json) return child;
    }
    return pw_item_with(node, NULL);
}

// Makes a node that the writer added stand for the object that is added next.
static void fold(Edited *e, PwItem node) {
    e->nodes[node.index].done = true;
    visit_of(e, node)->added = (uint32_t)e->gltf->reader->model->nodes.count;
}

// Returns the node that holds the object's mesh and children, which a shear puts two levels down.
static PwItem settle_pose(Edited *e, PwItem item, PwItem record, PwPose *pose) {
    PwPose exact = {.scale = pose->scale};
    pw_saved_pose(record, &exact);
    if (same_turn(pose->rotation, exact.rotation)) pose->rotation = exact.rotation;
    PwVec3 factor;
    if (pw_item_numbers(record, "scaleFactor", factor.v, 3)) {
        for (int axis = 0; axis < 3; axis++) pose->scale.v[axis] /= factor.v[axis];
        if (is_near(pose->scale, exact.scale)) pose->scale = exact.scale;
    }
    if (pw_length(exact.shear) == 0 || pw_length(pose->shear) != 0 || pw_item_get(item, "mesh").json) return item;
    PwPose stretch, turn;
    pw_factor_shear(exact.shear, &stretch, &turn);
    PwItem outer = added_child(item), inner = added_child(outer);
    if (!inner.json || !same_pose(pose_of(e, outer), stretch) || !same_pose(pose_of(e, inner), turn)) return item;
    bool holds_more = child_count(item) > 1 || child_count(outer) > 1;
    if (holds_more || pw_item_get(outer, "mesh").json) return item;
    pose->shear = exact.shear;
    fold(e, outer);
    fold(e, inner);
    return inner;
}

// The node with the object's mesh: `holder`, or the child that moves the mesh to its origin.
static PwItem find_mesh_node(const Edited *e, PwItem holder) {
    PwItem child = added_child(holder);
    if (pw_item_get(holder, "mesh").json || !pw_item_get(child, "mesh").json) return holder;
    PwPose pose = pose_of(e, child);
    bool only_moves = same_pose(pose, (PwPose){.position = pose.position, .scale = pw_vec3(1, 1, 1)});
    return only_moves && !child_count(child) && !pw_item_get(child, "extensions").json ? child : holder;
}

static bool says(const json_t *properties, const char *name, const char *value) {
    const char *text = json_string_value(json_object_get(properties, name));
    return text && strcmp(text, value) == 0;
}

static bool same_color(PwColor a, PwColor b) {
    return PW_MAX(PW_MAX(fabsf(a.r - b.r), fabsf(a.g - b.g)), PW_MAX(fabsf(a.b - b.b), fabsf(a.a - b.a))) <= 1 / 255.0F;
}

// Drops a saved property, so that the value in the standard glTF applies.
static void forget(PwItem properties, const char *name) { json_object_del(properties.json, name); }

// What reading would make of the material that the object was written with, if that has the alpha mode `stated`.
static PwMaterial material_as_written(PwMaterial material, PwItem properties, const PwGeometry *geometry,
                                      PwAlphaMode stated) {
    static const char *const modes[] = {"auto", "opaque", "mask", "blend"};
    for (size_t mode = 0; mode < PW_COUNT(modes); mode++)
        if (says(properties.json, "alpha_mode", modes[mode])) material.alpha = (PwAlphaMode)mode;
    if (stated == PW_ALPHA_MASK) material.alpha_cutoff = (float)pw_item_number(properties, "alpha_cutoff", 0.5);
    material.one_sided = says(properties.json, "cull", "back");
    material = pw_shown_material(material, geometry);
    // Version 1 wrote a faded object with its own alpha mode, and later ones write it as blended.
    if (material.alpha != PW_ALPHA_AUTO && material.color.a < 1 && stated == PW_ALPHA_BLEND) material.alpha = stated;
    if (geometry->data.face_colors) material.color = pw_material_default().color;
    return material.alpha == PW_ALPHA_AUTO ? material : pw_gltf_fold_alpha(material);
}

// `material` comes with the saved colour, texture and winding, and gets what another program has changed in `stated`.
static void settle_material(PwMaterial *material, PwItem properties, const PwGeometry *geometry, PwMaterial stated) {
    if (geometry->data.uvs && geometry->triangle_count) material->image = stated.image;
    PwMaterial written = material_as_written(*material, properties, geometry, stated.alpha);
    bool same_cutoff = stated.alpha != PW_ALPHA_MASK || fabsf(stated.alpha_cutoff - written.alpha_cutoff) < 1e-6F;
    if (!same_color(stated.color, written.color) ||
        (stated.alpha != PW_ALPHA_BLEND && material->color.a < 1 && stated.alpha != written.alpha)) {
        material->color = stated.color;
        material->colored = stated.colored;
    }
    if (stated.one_sided != written.one_sided) {
        material->one_sided = stated.one_sided;
        forget(properties, "cull");
    }
    if (stated.alpha != written.alpha) forget(properties, "alpha_mode");
    if (!same_cutoff) {
        material->alpha_cutoff = stated.alpha_cutoff;
        forget(properties, "alpha_cutoff");
    }
    forget(properties, "lit");
    material->alpha = stated.alpha; // Once the images are decoded, it is left to the engine if that comes to the same.
    material->unlit = stated.unlit;
}

static void note_loss(uint32_t *count, const char **first, const PwModelNode *node) {
    if (!(*count)++) *first = node->name;
}

// The index in the model of the geometry that the pieces show, or PW_NONE if it takes several objects to show them.
static uint32_t merge_geometry(Edited *e, const PwModelNode *node, PwEditedMesh *mesh) {
    struct {
        uint32_t geometry, mesh;
        PwVec3 shift;
    } key = {node->geometry, mesh->item.index, mesh->shift};
    uint32_t number = pw_intern(&e->merge_keys, &key, sizeof key);
    if (number == PW_NONE) pw_source_fail_memory(&e->gltf->reader->source);
    if (number == e->merged.count) {
        pw_array_push(&e->merged, pw_merge_edited_mesh(mesh));
        if (mesh->lost_details) note_loss(&e->lost_details, &e->first_lost_detail, node);
    }
    return number == PW_NONE ? PW_NONE : e->merged.items[number];
}

// `node` comes with the saved geometry and material. Returns the pieces if they must become children.
static PwPartPieces settle_mesh(Edited *e, PwItem holder, PwItem record, PwModelNode *node) {
    PwItem properties = pw_item_get(record, "properties"), mesh_node = find_mesh_node(e, holder);
    PwEditedMesh mesh = {.item = pw_item_follow(mesh_node, "mesh", PW_GLTF_MESHES),
                         .saved = node->geometry,
                         .material = node->material,
                         .crease_angle = (float)pw_item_number(properties, "crease_angle", DEFAULT_CREASE_ANGLE)};
    PwGeometry **geometries = e->gltf->reader->model->geometries.items;
    if (!mesh.item.json || !e->scene->meshes[mesh.item.index].count) {
        if (node->geometry != PW_NONE && geometries[node->geometry]->data.vertex_count) node->geometry = PW_NONE;
        return (PwPartPieces){0};
    }
    mesh.pieces = e->scene->meshes[mesh.item.index];
    if (mesh_node.json != holder.json) mesh.shift = pose_of(e, mesh_node).position;
    uint32_t index = pw_item_count(record, "geometry", PW_NONE);
    mesh.record = pw_item_with(record, pw_item_at(e->records, index).json);
    node->geometry = merge_geometry(e, node, &mesh);
    if (node->geometry == PW_NONE) return mesh_node.json == holder.json ? mesh.pieces : (PwPartPieces){0};
    if (mesh_node.json != holder.json) fold(e, mesh_node);
    settle_material(&node->material, properties, e->gltf->reader->model->geometries.items[node->geometry],
                    mesh.pieces.items->material);
    return (PwPartPieces){0};
}

// Objects go on sharing a Mesh only if they still have the same geometry.
static void settle_sharing(Edited *e, PwItem properties, uint32_t geometry) {
    uint32_t own = pw_item_count(properties, "$id", PW_NONE), other = pw_item_count(properties, "$mesh", PW_NONE);
    uint32_t number = e->ids.count ? pw_interner_find(&e->ids, &other, sizeof other) : PW_NONE;
    if (number == PW_NONE || e->geometry_of_id.items[number] != geometry) forget(properties, "$mesh");
    if (own == PW_NONE) return;
    if (pw_intern(&e->ids, &own, sizeof own) == e->geometry_of_id.count)
        pw_array_push(&e->geometry_of_id, geometry);
    else
        forget(properties, "$id"); // A copy of another node.
}

// The properties' JSON, to free(), with any extras of another program as their member "$extras".
static char *join_extras(PwItem item, json_t *properties) {
    json_t *extras = pw_item_get(item, "extras").json;
    json_t *joined = json_is_object(properties) ? json_incref(properties) : json_object();
    json_object_del(extras, PW_SAVED_KEY); // This frees the record, but for its properties.
    if (extras && (json_object_size(extras) || !json_is_object(extras))) json_object_set(joined, "$extras", extras);
    char *text = json_object_size(joined) ? pw_json_text(joined) : NULL;
    json_decref(joined);
    return text;
}

static void add_object(Edited *e, PwItem item, PwItem record, PwModelNode node) {
    PwItem properties = pw_item_get(record, "properties"), holder = settle_pose(e, item, record, &node.pose);
    uint32_t geometry = pw_item_count(record, "geometry", PW_NONE);
    NodeState *state = &e->nodes[item.index];
    state->unshown |= pw_item_flag(record, "unshown") || json_is_false(json_object_get(properties.json, "visible")) ||
                      says(properties.json, "space", "screen");
    e->nodes[holder.index].unshown = state->unshown;
    node.name = (char *)pw_item_string(item, "name");
    if (node.name) forget(properties, "name");
    node.material = pw_saved_material(record, e->geometry_count ? &e->scene->materials : NULL);
    node.geometry = geometry < e->geometry_count ? e->first_geometry + geometry : PW_NONE;
    PwPartPieces pieces = {0};
    if (pw_item_get(holder, "mesh").json || (geometry != PW_NONE && !state->unshown))
        pieces = settle_mesh(e, holder, record, &node);
    else if (geometry != PW_NONE && node.geometry == PW_NONE)
        note_loss(&e->lost_meshes, &e->first_lost_mesh, &node);
    settle_sharing(e, properties, node.geometry);
    node.extras = join_extras(item, properties.json);
    if (pw_item_spend(item, sizeof node * pieces.count))
        visit_of(e, item)->added = pw_reader_add_part(e->gltf->reader, node, pieces.items, pieces.count);
    free(node.extras);
}

static void add_node(Edited *e, PwGltfVisit *visit) {
    PwItem item = pw_gltf_item(e->gltf, PW_GLTF_NODES, visit->node), record = pw_saved_record(item);
    NodeState *state = &e->nodes[visit->node];
    if (state->done) return;
    state->done = true;
    state->unshown = visit->parent != PW_NONE && e->nodes[e->scene->visits.items[visit->parent].node].unshown;
    PwModelNode node = pw_gltf_node(e->scene, visit);
    if (pw_item_flag(record, "label") && !child_count(item)) return; // The glyphs of its parent's label.
    if (record.json && !pw_item_extension(item, "EXT_mesh_gpu_instancing").json) {
        add_object(e, item, record, node);
        return;
    }
    PwItem properties = pw_item_get(record, "properties");
    forget(properties, "$mesh");
    node.extras = join_extras(item, properties.json);
    pw_gltf_add_node(e->scene, visit, node);
    free(node.extras);
}

// In the file's order, which settles what is drawn on top, except that a parent goes before its children.
static void add_nodes(Edited *e) {
    PwGltfVisit *visits = e->scene->visits.items;
    PwIndices waiting = {0};
    for (uint32_t i = 0; i < e->scene->visits.count; i++) e->nodes[visits[i].node].visit = i;
    for (uint32_t i = 0; i < pw_gltf_count(e->gltf, PW_GLTF_NODES) && pw_gltf_ok(e->gltf); i++) {
        uint32_t at = e->scene->visited[i] ? e->nodes[i].visit : PW_NONE;
        for (; at != PW_NONE && !e->nodes[visits[at].node].done; at = visits[at].parent) pw_array_push(&waiting, at);
        while (waiting.count && pw_gltf_ok(e->gltf)) add_node(e, &visits[waiting.items[--waiting.count]]);
    }
    free(waiting.items);
}

static void warn_of_loss(PwReader *reader, const char *what, uint32_t count, const char *first) {
    char others[32] = "";
    if (count > 1) snprintf(others, sizeof others, " and %u more", count - 1);
    if (count)
        pw_reader_warn(reader, "another program has changed it, so %s are left out: '%.80s'%s", what,
                       first ? first : "an object with no name", others);
}

static bool has_one_top(const PwModel *model) {
    size_t tops = 0;
    for (size_t i = 0; i < model->nodes.count; i++) tops += model->nodes.items[i].parent == PW_NONE;
    return tops == 1;
}

bool pw_read_edited(PwGltfScene *scene) {
    PwGltf *gltf = scene->gltf;
    PwModel *model = gltf->reader->model;
    Edited e = {.scene = scene,
                .gltf = gltf,
                .nodes = pw_source_alloc(&gltf->reader->source, pw_gltf_count(gltf, PW_GLTF_NODES), sizeof *e.nodes),
                .first_geometry = (uint32_t)model->geometries.count};
    if (!e.nodes) return false;
    PwItem record = pw_saved_file_record(gltf);
    e.records = pw_item_array(record, "geometries");
    if (pw_saved_open(record)) e.geometry_count = (uint32_t)model->geometries.count - e.first_geometry;
    if (pw_gltf_ok(gltf)) add_nodes(&e);
    model->rooted &= has_one_top(model);
    warn_of_loss(gltf->reader, "the meshes of hidden and screen objects", e.lost_meshes, e.first_lost_mesh);
    warn_of_loss(gltf->reader, "the polygons, vertex data, face colours, face data or exact coordinates of meshes",
                 e.lost_details, e.first_lost_detail);
    pw_interner_free(&e.merge_keys);
    pw_interner_free(&e.ids);
    free(e.merged.items);
    free(e.geometry_of_id.items);
    free(e.nodes);
    return pw_gltf_ok(gltf);
}
