#include "formats/gltf/scene.h"

#include "formats/gltf/accessor.h"
#include "formats/gltf/mesh.h"
#include "platform/os/jobs.h"

static void visit_all(PwGltfScene *scene, PwItem holder, const char *key, uint32_t parent) {
    PwItem nodes = pw_item_array(holder, key);
    for (size_t i = 0; i < pw_item_length(nodes); i++) {
        PwItem node = pw_item_require(pw_item_at(nodes, i), NULL, PW_GLTF_NODES);
        if (!node.json) return;
        if (scene->visited[node.index]) pw_item_fail(node, "it has more than one parent, or is its own ancestor");
        scene->visited[node.index] = true;
        pw_array_push(&scene->visits, (PwGltfVisit){.node = node.index, .parent = parent});
    }
}

// A file with no scene is a library of parts: it shows every node that is no other's child.
static void visit_orphans(PwGltfScene *scene) {
    uint32_t count = pw_gltf_count(scene->gltf, PW_GLTF_NODES);
    for (uint32_t i = 0; i < count; i++) visit_all(scene, pw_gltf_item(scene->gltf, PW_GLTF_NODES, i), "children", i);
    scene->visits.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        scene->visited[i] = !scene->visited[i];
        if (scene->visited[i]) pw_array_push(&scene->visits, (PwGltfVisit){.node = i, .parent = PW_NONE});
    }
}

static bool list_nodes(PwGltfScene *scene) {
    PwGltf *gltf = scene->gltf;
    PwItem chosen = pw_item_follow(pw_gltf_root(gltf), "scene", PW_GLTF_SCENES);
    if (pw_gltf_count(gltf, PW_GLTF_SCENES))
        visit_all(scene, chosen.json ? chosen : pw_gltf_item(gltf, PW_GLTF_SCENES, 0), "nodes", PW_NONE);
    else
        visit_orphans(scene);
    for (uint32_t i = 0; i < scene->visits.count && pw_gltf_ok(gltf); i++) {
        PwItem node = pw_gltf_item(gltf, PW_GLTF_NODES, scene->visits.items[i].node);
        PwItem mesh = pw_item_follow(node, "mesh", PW_GLTF_MESHES);
        if (mesh.json) scene->mesh_used[mesh.index] = true;
        visit_all(scene, node, "children", i);
    }
    return pw_gltf_ok(gltf);
}

static void read_mesh_range(void *context, size_t begin, size_t end) {
    PwGltfScene *scene = context;
    bool all = !pw_gltf_count(scene->gltf, PW_GLTF_NODES);
    for (uint32_t i = (uint32_t)begin; i < end && pw_gltf_ok(scene->gltf); i++)
        if (all || scene->mesh_used[i])
            pw_gltf_read_mesh(pw_gltf_item(scene->gltf, PW_GLTF_MESHES, i), &scene->materials, &scene->meshes[i]);
}

static bool read_meshes(PwGltfScene *scene) {
    uint32_t count = pw_gltf_count(scene->gltf, PW_GLTF_MESHES);
    pw_parallel_for(count, count / 256 + 1, read_mesh_range, scene);
    for (uint32_t i = 0; i < count; i++) pw_reader_keep_pieces(scene->gltf->reader, &scene->meshes[i]);
    return pw_gltf_ok(scene->gltf);
}

// One attribute of EXT_mesh_gpu_instancing as floats, to free(); NULL if it is absent. Lowers *count to its length.
static float *read_instance_values(PwItem attributes, const char *name, uint32_t size, uint32_t *count) {
    PwItem item = pw_item_follow(attributes, name, PW_GLTF_ACCESSORS);
    PwAccessor accessor;
    if (!item.json || !pw_accessor_open(&accessor, item, size, size)) return NULL;
    float *values = pw_item_alloc(item, accessor.count, size * sizeof *values);
    if (values) pw_accessor_read(&accessor, 0, accessor.count, PW_F32, values);
    *count = PW_MIN(*count, accessor.count);
    return values;
}

static void add_instances(PwItem attributes, PwModelNode holder, uint32_t parent, const PwPartPieces *pieces) {
    uint32_t count = PW_NONE;
    float *t = read_instance_values(attributes, "TRANSLATION", 3, &count);
    float *r = read_instance_values(attributes, "ROTATION", 4, &count);
    float *s = read_instance_values(attributes, "SCALE", 3, &count);
    for (size_t i = 0; (t || r || s) && i < count && pw_gltf_ok(attributes.gltf); i++) {
        PwModelNode node = pw_model_node(holder.name, parent);
        if (t) node.pose.position = pw_vec3_of(t + 3 * i);
        if (r) node.pose.rotation = pw_quat_to_euler((PwQuat){r[4 * i], r[4 * i + 1], r[4 * i + 2], r[4 * i + 3]});
        if (s) node.pose.scale = pw_vec3_of(s + 3 * i);
        if (pw_item_spend(attributes, sizeof node * pieces->count))
            pw_reader_add_part(attributes.gltf->reader, node, pieces->items, pieces->count);
    }
    free(t);
    free(r);
    free(s);
}

static void read_transform(PwItem item, PwModelNode *node) {
    double q[4], m[16];
    pw_item_numbers(item, "translation", node->pose.position.v, 3);
    pw_item_numbers(item, "scale", node->pose.scale.v, 3);
    if (pw_item_numbers(item, "rotation", q, 4))
        node->pose.rotation = pw_quat_to_euler((PwQuat){q[0], q[1], q[2], q[3]});
    if (!pw_item_numbers(item, "matrix", m, 16)) return;
    PwTransform matrix = {.shift = pw_vec3(m[12], m[13], m[14])};
    for (int row = 0; row < 3; row++) matrix.rows[row] = pw_vec3(m[row], m[4 + row], m[8 + row]);
    pw_model_place_node(node, &matrix);
}

PwModelNode pw_gltf_node(const PwGltfScene *scene, const PwGltfVisit *visit) {
    PwItem item = pw_gltf_item(scene->gltf, PW_GLTF_NODES, visit->node);
    PwModelNode node = pw_model_node(pw_item_string(item, "name"),
                                     visit->parent == PW_NONE ? PW_NONE : scene->visits.items[visit->parent].added);
    if (!node.name) node.name = (char *)pw_item_string(pw_item_follow(item, "mesh", PW_GLTF_MESHES), "name");
    read_transform(item, &node);
    return node;
}

void pw_gltf_add_node(PwGltfScene *scene, PwGltfVisit *visit, PwModelNode node) {
    PwGltf *gltf = scene->gltf;
    PwItem item = pw_gltf_item(gltf, PW_GLTF_NODES, visit->node), mesh = pw_item_follow(item, "mesh", PW_GLTF_MESHES);
    PwItem instances = pw_item_get(pw_item_extension(item, "EXT_mesh_gpu_instancing"), "attributes");
    PwPartPieces pieces = mesh.json ? scene->meshes[mesh.index] : (PwPartPieces){0};
    if (!pw_item_spend(item, sizeof node * pieces.count)) return;
    visit->added = pw_reader_add_part(gltf->reader, node, pieces.items, instances.json ? 0 : pieces.count);
    if (instances.json && pieces.count) add_instances(instances, node, visit->added, &pieces);
}

bool pw_gltf_open_scene(PwGltfScene *scene, PwGltf *gltf) {
    const PwSource *source = &gltf->reader->source;
    uint32_t meshes = pw_gltf_count(gltf, PW_GLTF_MESHES);
    *scene = (PwGltfScene){.gltf = gltf,
                           .visited = pw_source_alloc(source, pw_gltf_count(gltf, PW_GLTF_NODES), sizeof(bool)),
                           .mesh_used = pw_source_alloc(source, meshes, sizeof(bool)),
                           .meshes = pw_source_alloc(source, meshes, sizeof(PwPartPieces))};
    return scene->visited && scene->mesh_used && scene->meshes && list_nodes(scene) &&
           pw_gltf_read_materials(gltf, &scene->materials) && read_meshes(scene);
}

void pw_gltf_close_scene(PwGltfScene *scene) {
    for (uint32_t i = 0; scene->meshes && i < pw_gltf_count(scene->gltf, PW_GLTF_MESHES); i++)
        free(scene->meshes[i].items);
    pw_gltf_free_materials(&scene->materials);
    free(scene->meshes);
    free(scene->visited);
    free(scene->mesh_used);
    free(scene->visits.items);
}
