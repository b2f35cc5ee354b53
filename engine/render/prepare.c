#include "render/prepare.h"

#include "geometry/clusters.h"
#include "geometry/normals.h"

enum { LARGE = 100000 }; // Triangles.

static void prepare(const PwScene *scene, PwSlot slot, uint32_t least_triangles) {
    const PwMesh *mesh = scene->placed.meshes.items[slot];
    if (!mesh || mesh->geometry->triangle_count < least_triangles || pw_scene_placement(scene, slot)->is.hidden) return;
    pw_clusters_of(mesh->geometry, PW_TRIANGLES);
    pw_normals_prepare(mesh->geometry, pw_scene_object(scene, slot)->props.crease_angle);
}

void pw_prepare_meshes(PwScene *scene, const atomic_bool *ready) {
    pw_scene_update(scene);
    for (PwSlot slot = 1; slot < scene->placed.meshes.count; slot++) prepare(scene, slot, LARGE);
    for (PwSlot slot = 1; slot < scene->placed.meshes.count && !*ready; slot++) prepare(scene, slot, 1);
}
