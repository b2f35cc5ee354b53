// glTF and GLB: a saved scene, or any other file's nodes in their rest pose.
#include "formats/gltf/edited.h"
#include "formats/gltf/left_out.h"
#include "formats/gltf/saved.h"

static bool add_plain_nodes(PwGltfScene *scene) {
    PwGltf *gltf = scene->gltf;
    gltf->reader->model->meters_per_unit = 1; // A saved scene is in whatever unit and axes its script chose.
    gltf->reader->model->up = pw_vec3(0, 1, 0);
    for (size_t i = 0; i < scene->visits.count && pw_gltf_ok(gltf); i++) {
        PwGltfVisit *visit = &scene->visits.items[i];
        PwModelNode node = pw_gltf_node(scene, visit);
        json_t *extras = pw_item_get(pw_gltf_item(gltf, PW_GLTF_NODES, visit->node), "extras").json;
        if (extras) node.extras = pw_json_text(extras);
        pw_gltf_add_node(scene, visit, node);
        free(node.extras);
    }
    for (uint32_t i = 0; !pw_gltf_count(gltf, PW_GLTF_NODES) && i < pw_gltf_count(gltf, PW_GLTF_MESHES); i++) {
        PwModelNode node = pw_model_node(pw_item_string(pw_gltf_item(gltf, PW_GLTF_MESHES, i), "name"), PW_NONE);
        pw_reader_add_part(gltf->reader, node, scene->meshes[i].items, scene->meshes[i].count);
    }
    return pw_gltf_ok(gltf);
}

static bool read_scene(PwGltf *gltf) {
    PwGltfScene scene;
    gltf->reader->model->edited = pw_gltf_was_saved(gltf);
    bool ok = pw_gltf_open_scene(&scene, gltf) && (pw_gltf_was_saved(gltf) ? pw_read_edited : add_plain_nodes)(&scene);
    if (ok) pw_gltf_warn_of_left_out(&scene);
    pw_gltf_close_scene(&scene);
    return ok;
}

bool pw_read_gltf(PwReader *reader) {
    PwGltf gltf;
    bool ok = pw_gltf_open(&gltf, reader) && pw_saved_check_version(&gltf) &&
              (pw_saved_is_untouched(&gltf) ? pw_read_saved : read_scene)(&gltf);
    pw_gltf_close(&gltf);
    return ok;
}
