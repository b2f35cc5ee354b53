#include "render/hardware/plan.h"

#include "base/hash.h"
#include "geometry/cloud/cloud.h"
#include "render/draw_list.h"
#include "render/fins.h"
#include "render/lod.h"

#include <float.h>

// With no other features, the vertex shader needs nothing of a vertex's triangle.
enum {
    PER_VERTEX_FEATURES = PW_FEATURE_FACES | PW_FEATURE_PAINT | PW_FEATURE_TEXTURE | PW_FEATURE_CUT_OUT |
                          PW_FEATURE_CLIP | PW_FEATURE_DISPLACE | PW_FEATURE_ENCODED | PW_FEATURE_SHADING |
                          PW_FEATURE_MAPPED | PW_FEATURE_MAP_OPTIONS
};

PwProjection pw_world_projection(const PwProjection *view, PwVec3 origin) {
    return (PwProjection){.rules = view->rules,
                          .background = view->background,
                          .scale = view->scale,
                          .eye = origin,
                          .rotation.rows = {pw_vec3(1, 0, 0), pw_vec3(0, 1, 0), pw_vec3(0, 0, 1)},
                          .unit = 1,
                          .depth_shading = view->depth_shading,
                          .world = {.zoom = 1, .w = {0, 1}}};
}

void pw_plan(PwPlan *plan, const PwScene *scene, const PwProjection *world, PwSlot slot) {
    const PwPlacement *placement = pw_scene_placement(scene, slot);
    plan->count = 0;
    plan->fins.kind = PW_SUBPASS_FACES;
    plan->listed = placement->partition == PW_PARTITION_WORLD && pw_view_shows(scene, &world->rules, slot);
    if (!plan->listed) return;
    PwDrawable *drawable = &plan->drawable;
    pw_drawable_init(drawable, scene, world, slot);
    if (!drawable->geometry || pw_plane_axis(drawable) >= 0) return;
    drawable->lowered = pw_coplanar_bias(scene->coplanar, slot);
    drawable->near_plane = PW_NEAR_PLANE_CLEAR;
    plan->listed = placement->inherited.outline || placement->inherited.glow;
    for (int i = 0, count = pw_drawable_subpasses(drawable, plan->subpasses); i < count; i++) {
        PwSubpass subpass = plan->subpasses[i];
        if (subpass.phase == PW_PHASE_SOLID && !pw_is_shaded_cloud(drawable, subpass) &&
            !(subpass.kind == PW_SUBPASS_POINTS && pw_has_many_points(drawable->geometry)))
            plan->subpasses[plan->count++] = subpass;
        else if (subpass.phase == PW_PHASE_FINS && plan->fins.kind != PW_SUBPASS_FINS)
            plan->fins = subpass;
        else
            plan->listed = true;
    }
    plan->listed |= !plan->count;
}

static PwElementKind kind_of(const PwPlan *plan, int subpass) {
    return pw_element_kind_of(plan->subpasses[subpass].kind);
}

static uint32_t count_clusters(const PwPlan *plan, int subpass) {
    PwElementKind kind = kind_of(plan, subpass);
    return (pw_geometry_count(plan->drawable.geometry, kind) - 1) / pw_cluster_size(kind) + 1;
}

uint32_t pw_plan_sections(const PwPlan *plan, int subpass) {
    return (count_clusters(plan, subpass) - 1) / PW_SECTION_CLUSTERS + 1;
}

static void write_transform(const PwTransform *to_world, PwTexel constants[CONSTANTS_TEXELS]) {
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) constants[i].numbers[k] = (float)to_world->rows[i].v[k];
        pw_split_double(to_world->shift.v[i], &constants[i].numbers[3], &constants[CONSTANTS_LOW].numbers[1 + i]);
    }
}

void pw_plan_row(PwPlannedRow *row, const PwPlan *plan, const PwScene *scene, int subpass, uint32_t section) {
    const PwDrawable *drawable = &plan->drawable;
    PwPipeline pipeline = pw_subpass_apply(scene, drawable, plan->subpasses[subpass], PW_PASS_COLOR, row->constants);
    write_transform(&drawable->to_view, row->constants);
    bool shares_vertices = !(pipeline.features & ~PER_VERTEX_FEATURES);
    pipeline.features |= PW_FEATURE_WORLD | PW_FEATURE_RETAINED | (shares_vertices ? PW_FEATURE_SHARED_VERTICES : 0);
    row->state = (PwChunkState){pipeline, plan->subpasses[subpass].kind,
                                pw_may_simplify(drawable->props, plan->subpasses[subpass])};

    uint32_t first = section * PW_SECTION_CLUSTERS;
    PwMeshPart *part = &row->part;
    *part = (PwMeshPart){.geometry = drawable->geometry,
                         .first_cluster = first,
                         .clusters = PW_MIN(count_clusters(plan, subpass) - first, PW_SECTION_CLUSTERS),
                         .crease_angle = drawable->props->crease_angle,
                         .kind = kind_of(plan, subpass),
                         .swapped = shares_vertices && row->constants[CONSTANTS_MAIN].bits[2] & DRAW_SWAPPED};
    if (row->state.may_simplify) part->lod = pw_lod_request(drawable->props, drawable->inherited, part->kind);
    // The key has all that the indices and their levels of detail depend on. `first` leaves its low bits free.
    uint64_t form = first | part->lod.by_data << 6 | row->state.may_simplify << 5 | part->lod.textured << 4 |
                    part->kind << 2 | part->swapped << 1 | shares_vertices;
    row->mesh_key = pw_hash(pw_hash(pw_hash(0, (uintptr_t)part->geometry), part->geometry->shared.serial),
                            form << 32 | pw_float_key(part->crease_angle));
    if (part->kind == PW_SEGMENTS) row->mesh_key = pw_hash_bytes(row->mesh_key, part->lod.axes, sizeof part->lod.axes);
}

// A float that is beyond `value` in that direction by more than the shader's own rounding.
static float round_out(double value, double direction, double size) {
    return (float)PW_CLAMP(value + direction * (4 * FLT_EPSILON * (fabs(value) + size) + FLT_MIN), -1e37, 1e37);
}

static PwBoxF box_of(const PwDrawable *drawable, PwElementKind kind, uint32_t section) {
    const PwClusters *clusters = drawable->geometry->clusters[kind];
    const PwBoxF *own = clusters->count > PW_SECTION_CLUSTERS ? &clusters->bvh.boxes[PW_SECTION_LEVEL][section]
                                                              : &drawable->geometry->bounds;
    PwBox box = pw_transform_box(&drawable->to_view, pw_displaced_box(drawable->props, own));
    PwBoxF rounded;
    for (int i = 0; i < 3; i++) {
        rounded.min[i] = round_out(box.min.v[i], -1, fabs(drawable->to_view.shift.v[i]));
        rounded.max[i] = round_out(box.max.v[i], 1, fabs(drawable->to_view.shift.v[i]));
    }
    return rounded;
}

PwReach pw_plan_reach(const PwPlan *plan, int subpass, uint32_t section) {
    const PwDrawable *drawable = &plan->drawable;
    PwReach reach = {.box = box_of(drawable, kind_of(plan, subpass), section),
                     .margin = (float)pw_subpass_margin(drawable, plan->subpasses[subpass]),
                     .stretch = (float)pw_drawable_stretch(drawable)};
    if (plan->fins.kind == PW_SUBPASS_FINS) {
        reach.fin_size = (float)(1.001 * pw_fin_size(drawable, plan->fins));
        reach.margin = PW_MAX(reach.margin, (float)pw_subpass_margin(drawable, plan->fins));
    }
    return reach;
}

bool pw_plan_move(PwRow *row, PwTexel constants[CONSTANTS_TEXELS], const PwScene *scene, const PwProjection *world) {
    const PwPlacement *placement = pw_scene_placement(scene, row->slot);
    PwDrawable drawable;
    drawable.props = &pw_scene_object(scene, row->slot)->props;
    drawable.geometry = drawable.props->mesh->geometry;
    drawable.to_view = pw_positions_to_world(&placement->inherited.world, drawable.geometry);
    drawable.to_view.shift = pw_sub(drawable.to_view.shift, world->eye);
    // Mirroring swaps the corners of faces, and the levels of detail of lines depend on their proportions. A row with
    // no stretch is new, or was scaled to nothing, so its fin size cannot be scaled either.
    if (placement->partition != PW_PARTITION_WORLD || row->mirrored != (pw_drawable_handedness(&drawable) < 0) ||
        (row->kind == PW_SUBPASS_SEGMENTS && row->chunk->state.may_simplify) || !(row->reach.stretch > 0))
        return false;
    write_transform(&drawable.to_view, constants);
    float stretch = (float)pw_drawable_stretch(&drawable);
    if (isfinite(row->reach.fin_size)) row->reach.fin_size *= stretch / row->reach.stretch;
    row->reach.stretch = stretch;
    row->reach.box = box_of(&drawable, pw_element_kind_of(row->kind), row->section);
    return row->rewritten = true;
}
