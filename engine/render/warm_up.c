#include "render/warm_up.h"

#include "geometry/primitives.h"
#include "render/state.h"

static void add_shape(PwScene *scene, PwPrimitive shape, double scale) {
    PwError err;
    PwMeshData data;
    PwSlot slot = pw_scene_create(scene, &err);
    if (!slot || !pw_primitive_build(&data, shape, &(PwPrimitiveDesc){0}, &err)) return;
    PwGeometry *geometry = pw_geometry_new(&data);
    PwProps *props = pw_scene_edit(scene, slot);
    props->mesh = pw_mesh_new(geometry);
    props->scale = pw_vec3(scale, scale, scale);
    pw_release(geometry);
    pw_scene_attach(scene, slot);
}

void pw_renderer_warm_up(PwRenderer *renderer, PwCanvas canvas, const atomic_bool *stop) {
    PwScene *real = renderer->scene, *scene = pw_scene_new();
    renderer->drawer.scene = renderer->scene = scene;
    scene->canvas = canvas;
    scene->canvas.antialias = false;
    PwError err; // A failure here will come up again, when there is someone to tell.
    bool changed = false, ok = true;
    add_shape(scene, PW_BOX, 1);
    if (!*stop) ok = pw_renderer_draw(renderer, false, &changed, &err);
    if (ok && !*stop && changed) {
        PwRect middle = {renderer->view.width / 2, renderer->view.height / 2, renderer->view.width / 2 + 1,
                         renderer->view.height / 2 + 1};
        ok = pw_ids_update(&renderer->ids, &renderer->drawer, &renderer->view, middle, (PwFilter){0}, &err);
    }
    add_shape(scene, PW_SPHERE, 3);
    if (ok && !*stop) pw_renderer_draw(renderer, false, &changed, &err);

    renderer->drawer.scene = renderer->scene = real;
    renderer->canvas = (PwCanvas){0}; // So that nothing of that picture is kept.
    renderer->frames = renderer->picture.triangles = 0;
    pw_ties_free(&renderer->drawer.ties);
    pw_scene_free(scene);
}
