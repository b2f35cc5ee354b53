#include "render/id_buffer.h"

#include "render/effects.h"

#include <assert.h>
#include <string.h>

enum { TILE = 4 };

void pw_ids_free(PwIdBuffer *buffer) {
    pw_target_free(&buffer->target);
    pw_occlusion_free(&buffer->depth);
    pw_readback_free(&buffer->late.readback);
    pw_array_free(&buffer->late.ids);
    pw_array_free(&buffer->late.depths);
    free(buffer->ids);
    free(buffer->tiles);
    *buffer = (PwIdBuffer){0};
}

static PwRect tiles_of(PwRect rect) { return pw_tiles_of(rect, TILE); }

static void stamp(PwIdBuffer *buffer, PwRect tiles, uint32_t generation) {
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++) buffer->tiles[y * buffer->tile_columns + x] = generation;
}

void pw_ids_forget(PwIdBuffer *buffer, PwRect rect) {
    if (buffer->tiles && !pw_rect_is_empty(rect)) stamp(buffer, tiles_of(rect), 0);
    buffer->late.outdated |= !pw_rect_is_empty(pw_rect_intersect(rect, buffer->late.region));
}

void pw_ids_forget_all(PwIdBuffer *buffer) {
    buffer->late.outdated = true;
    if (!buffer->tiles || ++buffer->generation) return;
    memset(buffer->tiles, 0, buffer->tile_count * sizeof *buffer->tiles);
    buffer->generation = 1;
}

static bool allocate(PwIdBuffer *buffer, const PwProjection *projection, PwError *err) {
    PwRect tiles = tiles_of(pw_projection_rect(projection));
    *buffer = (PwIdBuffer){.ids = pw_try_alloc_sparse(pw_rect_area(pw_projection_rect(projection)), sizeof(PwId)),
                           .tiles = pw_try_alloc(pw_rect_area(tiles), sizeof(uint32_t)),
                           .generation = 1,
                           .width = projection->width,
                           .tile_columns = tiles.x1,
                           .tile_count = tiles.x1 * tiles.y1};
    if (!buffer->ids || !buffer->tiles)
        pw_fail(err, "not enough memory to pick in %d x %d pixels", projection->width, projection->height);
    else if (pw_target_ensure(&buffer->target,
                              &(PwTargetDesc){.format = PW_FORMAT_IDS,
                                              .width = projection->width,
                                              .height = projection->height,
                                              .with_depth = true},
                              err))
        return true;
    pw_ids_free(buffer);
    return false;
}

static PwRect stale_tiles(const PwIdBuffer *buffer, PwRect tiles) {
    PwRect stale = {0};
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++)
            if (buffer->tiles[y * buffer->tile_columns + x] != buffer->generation)
                stale = pw_rect_union(stale, (PwRect){x, y, x + 1, y + 1});
    return stale;
}

static bool exists(const PwScene *scene, PwId id) {
    if (id.slot >= scene->objects.count || pw_scene_placement(scene, id.slot)->partition == PW_PARTITION_NONE)
        return false;
    const PwProps *props = &pw_scene_object(scene, id.slot)->props;
    if (pw_id_kind(id) == ID_LABEL) return props->text;
    if (props->mesh && pw_id_is_vertex(props->mesh->geometry, id))
        return pw_id_place(id) < props->mesh->geometry->data.vertex_count;
    const PwClusters *clusters = props->mesh ? props->mesh->geometry->clusters[pw_id_kind(id)] : NULL;
    return clusters && pw_id_place(id) < clusters->element_count;
}

// A change forgets the tiles within the object's bounds. But a shader can draw farther than its `reach` has promised,
// and so can floats at the ends of their range. What is left there must not be taken for an element.
static bool has_dangling_ids(const PwIdBuffer *buffer, const PwScene *scene, PwRect region) {
    PwId last = {0};
    for (int y = region.y0; y < region.y1; y++) {
        for (int x = region.x0; x < region.x1; x++) {
            if (buffer->tiles[y / TILE * buffer->tile_columns + x / TILE] != buffer->generation) continue;
            PwId id = pw_ids_at(buffer, x, y);
            if (id.slot && (id.slot != last.slot || id.element != last.element) && !exists(scene, id)) return true;
            last = id;
        }
    }
    return false;
}

// A driver that has lost its context, or that draws nothing, hands back whatever its memory held.
static void clear_unknown_ids(PwIdBuffer *buffer, const PwScene *scene, PwRect region) {
    PwId known = {0};
    for (int y = region.y0; y < region.y1; y++) {
        PwId *row = &buffer->ids[(size_t)y * buffer->width];
        for (int x = region.x0; x < region.x1; x++) {
            if (!row[x].slot || (row[x].slot == known.slot && row[x].element == known.element)) continue;
            if (exists(scene, row[x]))
                known = row[x];
            else
                row[x] = (PwId){0};
        }
    }
}

// Translucent things write depth here, so that the nearest is picked, but not in the picture. Objects that are drawn
// last by a depth test of their own must meet the picture's depth, so for them it is drawn again without those.
static bool draw_ids(PwGpu *gpu, const PwTarget *target, PwDrawDesc desc, PwError *err) {
    PwDrawn drawn = {0};
    desc.last = gpu->scene->placements.census[PW_CENSUS_PICKED_BY_OWN_DEPTH] ? PW_PHASE_SORTED : PW_PHASE_SCREEN;
    bool ok = pw_draw(gpu, target, &desc, &drawn, err);
    if (!ok || desc.last == PW_PHASE_SCREEN) return ok;
    if (drawn.totals.translucent) {
        PwDrawDesc opaque = desc;
        opaque.opaque_only = true;
        pw_device_write_color(false);
        ok = pw_clear_region(gpu, target, desc.region, 0, err) && pw_draw(gpu, target, &opaque, &drawn, err);
        pw_device_write_color(true);
    }
    desc.first = PW_PHASE_LAST;
    desc.last = PW_PHASE_SCREEN;
    return ok && pw_draw(gpu, target, &desc, &drawn, err);
}

static PwRect pixels_of(PwRect tiles, const PwProjection *projection) {
    return pw_rect_intersect((PwRect){tiles.x0 * TILE, tiles.y0 * TILE, tiles.x1 * TILE, tiles.y1 * TILE},
                             pw_projection_rect(projection));
}

// `ids` no longer goes with the target there.
static bool draw_tiles(PwIdBuffer *buffer, PwGpu *gpu, const PwProjection *projection, PwRect tiles, PwFilter filter,
                       PwError *err) {
    PwDrawDesc desc = {
        .projection = projection, .region = pixels_of(tiles, projection), .pass = PW_PASS_IDS, .filter = filter};
    stamp(buffer, tiles, 0);
    return pw_clear_region(gpu, &buffer->target, desc.region, 0, err) && draw_ids(gpu, &buffer->target, desc, err);
}

bool pw_ids_update(PwIdBuffer *buffer, PwGpu *gpu, const PwProjection *projection, PwRect region, PwFilter filter,
                   PwError *err) {
    assert(!pw_rect_is_empty(region) &&
           pw_rect_area(pw_rect_intersect(region, pw_projection_rect(projection))) == pw_rect_area(region));
    if (!buffer->tiles && !allocate(buffer, projection, err)) return false;
    buffer->late.in_use = false;
    if (!filter.accepts && has_dangling_ids(buffer, gpu->scene, region)) pw_ids_forget_all(buffer);
    PwRect tiles = filter.accepts ? tiles_of(region) : stale_tiles(buffer, tiles_of(region));
    if (pw_rect_is_empty(tiles)) return true;
    if (!draw_tiles(buffer, gpu, projection, tiles, filter, err)) return false;
    region = pixels_of(tiles, projection);
    pw_target_read(&buffer->target, false, region, &buffer->ids[(size_t)region.y0 * buffer->width + region.x0],
                   buffer->width);
    clear_unknown_ids(buffer, gpu->scene, region);
    if (!filter.accepts) stamp(buffer, tiles, buffer->generation);
    return true;
}

static void aim_late_ids(PwLateIds *late, PwRect region, uint64_t ticket) {
    if (late->ticket == ticket) region = pw_rect_union(region, late->region);
    if (late->ticket == ticket && pw_rect_area(region) == pw_rect_area(late->region)) return;
    pw_readback_cancel(&late->readback);
    late->ticket = ticket;
    late->region = region;
    late->known = false;
    late->outdated = true;
    pw_array_reserve(&late->ids, pw_rect_area(region));
    pw_array_reserve(&late->depths, pw_rect_area(region));
}

// Since the read, an object may have become unpickable, or left its slot to a new one.
static void copy_late_ids(PwIdBuffer *buffer, const PwScene *scene) {
    const PwLateIds *late = &buffer->late;
    const PwId *id = late->ids.items;
    if (late->readback.fence) stamp(buffer, tiles_of(late->region), 0); // They are not current.
    for (int y = late->region.y0; y < late->region.y1; y++) {
        for (int x = late->region.x0; x < late->region.x1; x++, id++) {
            bool holds = late->known && id->slot && exists(scene, *id) &&
                         pw_scene_object(scene, id->slot)->order <= late->newest &&
                         !pw_scene_placement(scene, id->slot)->inherited.unpickable;
            buffer->ids[(size_t)y * buffer->width + x] = holds ? *id : (PwId){0};
        }
    }
}

bool pw_ids_update_late(PwIdBuffer *buffer, PwGpu *gpu, const PwProjection *projection, PwRect region,
                        PwLateQuery *query, PwError *err) {
    if (gpu->device.software) return pw_ids_update(buffer, gpu, projection, region, (PwFilter){0}, err);
    if (!buffer->tiles && !allocate(buffer, projection, err)) return false;
    PwLateIds *late = &buffer->late;
    aim_late_ids(late, pixels_of(tiles_of(region), projection), query->ticket);
    if (pw_readback_take(&late->readback, late->ids.items, late->depths.items)) {
        late->known = true;
        late->newest = late->coming_newest;
    }
    if (late->outdated && !late->readback.fence) {
        PwRect stale = stale_tiles(buffer, tiles_of(late->region));
        if (!pw_rect_is_empty(stale) && !draw_tiles(buffer, gpu, projection, stale, (PwFilter){0}, err)) return false;
        pw_readback_start(&late->readback, &buffer->target, late->region);
        late->coming_newest = gpu->scene->last_order;
        late->outdated = false;
    }
    copy_late_ids(buffer, gpu->scene);
    late->in_use = true;
    query->lateness = PW_MAX(query->lateness, !late->known ? PW_UNKNOWN : late->readback.fence ? PW_OLD : PW_CURRENT);
    return true;
}

const PwOcclusion *pw_ids_read_depth(PwIdBuffer *buffer, PwRect region) {
    const PwLateIds *late = &buffer->late;
    PwOcclusion *depth = &buffer->depth;
    if (!late->in_use) {
        pw_occlusion_read(depth, &buffer->target, region);
        return depth;
    }
    depth->stride = buffer->width;
    pw_array_reserve(&depth->pixels, (size_t)buffer->width * late->region.y1);
    const float *next = late->depths.items;
    for (int y = late->region.y0; y < late->region.y1; y++)
        for (int x = late->region.x0; x < late->region.x1; x++)
            depth->pixels.items[(size_t)y * depth->stride + x] = late->known ? *next++ : 1;
    return depth;
}
