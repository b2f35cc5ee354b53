#include "render/hardware/index_buffer.h"

#include "render/layout.h"

enum { AT_ONCE = 1024 }; // Clusters.

void pw_index_buffers_free(PwIndexBuffers *all) {
    pw_map_free(&all->by_key);
    pw_array_free(&all->requests);
    pw_array_free(&all->owners);
    pw_buffer_writes_free(&all->indices);
    pw_buffer_writes_free(&all->packets);
    free(all->words);
}

PwIndexBuffer *pw_index_buffer_get(PwIndexBuffers *all, uint64_t key, bool shares_vertices) {
    PwIndexBuffer *buffer = key ? pw_map_pointer(&all->by_key, key) : NULL;
    if (!buffer) {
        buffer = pw_alloc(1, sizeof *buffer);
        buffer->key = key;
        buffer->shares_vertices = shares_vertices;
        if (key) pw_map_set_pointer(&all->by_key, key, buffer);
    }
    buffer->users++;
    return buffer;
}

static void free_buffer(PwIndexBuffers *all, PwIndexBuffer *buffer) {
    for (size_t i = 0; i < buffer->meshlets.count; i++)
        if (buffer->meshlets.items[i].address) pw_meshlet_cache_unpin(all->cache, buffer->meshlets.items[i].address);
    all->full &= buffer->failed;
    if (buffer->key) pw_map_remove(&all->by_key, buffer->key);
    pw_array_free(&buffer->parts);
    pw_array_free(&buffer->meshlets);
    pw_texels_free(&buffer->packets);
    pw_buffer_free(&buffer->indices);
    free(buffer);
}

static void drop_coarse(PwIndexBuffers *all, PwIndexBuffer *buffer) {
    for (int i = 0; i < PW_COARSE_BUFFERS; i++) {
        if (buffer->coarse[i].buffer) free_buffer(all, buffer->coarse[i].buffer);
        buffer->coarse[i].buffer = NULL;
        buffer->coarse[i].tolerance = 0;
    }
    buffer->simplifying = false;
}

void pw_index_buffer_release(PwIndexBuffers *all, PwIndexBuffer *buffer) {
    if (!buffer || --buffer->users) return;
    drop_coarse(all, buffer);
    free_buffer(all, buffer);
}

// A segment is a quad, and a point a triangle around its disc.
static uint32_t indices_for(uint8_t kind, uint32_t elements) { return elements * (kind == PW_SEGMENTS ? 6 : 3); }

void pw_index_buffer_add(PwIndexBuffer *buffer, PwMeshPart part) {
    const PwClusters *clusters = part.geometry->clusters[part.kind];
    part.first_packet = (uint32_t)buffer->meshlets.count;
    part.first_index = buffer->count;
    part.contents = UINT64_MAX;
    pw_array_push(&buffer->parts, part);
    for (uint32_t i = 0; i < part.clusters; i++) pw_array_push(&buffer->meshlets, (PwPinnedMeshlet){0});
    buffer->count += indices_for(part.kind, PW_MIN(part.clusters * clusters->size,
                                                   clusters->element_count - part.first_cluster * clusters->size));
    buffer->due = true;
}

// Writes the packet and the indices of one cluster.
static void write_cluster(PwIndexBuffers *all, const PwIndexBuffer *buffer, const PwMeshPart *part,
                          const PwMeshletRequest *request, const uint32_t *words) {
    uint32_t along = request->cluster - part->first_cluster, packet = part->first_packet + along, elements;
    pw_texels_add(&all->packets, packet,
                  &(PwTexel){.bits = {request->meshlet->address, part->row, words[0] & ELEMENT_PAINTED}}, 1);

    pw_cluster_elements(part->geometry->clusters[part->kind], request->cluster, &elements);
    uint32_t first = part->first_index + indices_for(part->kind, along * pw_cluster_size(part->kind));
    uint32_t count = indices_for(part->kind, elements), step = part->kind == PW_POINTS ? 2 : 1;
    uint32_t *next = pw_buffer_writes_add(&all->indices, first * sizeof *next, count * sizeof *next);
    for (uint32_t triangle = 0; triangle < count / 3; triangle++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = step * triangle << INDEX_CORNER_BITS | k;
            if (buffer->shares_vertices)
                vertex = (words[triangle] >> 8 * (part->swapped && k ? 3 - k : k) & 255) |
                         (words[triangle] & ELEMENT_OWN_COLOR ? INDEX_OWN_COLOR : 0);
            *next++ = packet << INDEX_PACKET_SHIFT | vertex;
        }
    }
}

static bool serve_requests(PwIndexBuffers *all, PwIndexBuffer *buffer) {
    size_t count = all->requests.count;
    all->requests.count = all->owners.count = 0;
    if (!all->words) all->words = pw_alloc(AT_ONCE, sizeof *all->words);
    bool ok = pw_meshlet_cache_require(all->cache, all->requests.items, count, all->words, &(PwError){0});
    for (size_t i = 0; ok && i < count; i++) {
        const PwMeshletRequest *request = &all->requests.items[i];
        const PwMeshPart *part = all->owners.items[i];
        ok = pw_meshlet_cache_pin(all->cache, request->meshlet->address);
        if (!ok) break;
        PwPinnedMeshlet *pinned = &buffer->meshlets.items[part->first_packet + request->cluster - part->first_cluster];
        if (pinned->address) pw_meshlet_cache_unpin(all->cache, pinned->address);
        *pinned = (PwPinnedMeshlet){request->meshlet->address, request->meshlet->version};
        buffer->painted |= request->meshlet->painted;
        write_cluster(all, buffer, part, request, all->words[i]);
    }
    pw_buffer_write(&buffer->packets.buffer, &all->packets);
    pw_buffer_write(&buffer->indices, &all->indices);
    return ok;
}

static bool update_part(PwIndexBuffers *all, PwIndexBuffer *buffer, const PwMeshPart *part) {
    const PwCluster *clusters = pw_clusters_of(part->geometry, part->kind)->items + part->first_cluster;
    const PwPinnedMeshlet *pinned = &buffer->meshlets.items[part->first_packet];
    bool same_meshlets = part->contents >> 32 == pw_contents_of(part->geometry) >> 32;
    for (uint32_t i = 0; i < part->clusters; i++) {
        if (same_meshlets && pinned[i].address && pinned[i].version == clusters[i].version) continue;
        pw_array_push(&all->requests, (PwMeshletRequest){.geometry = part->geometry,
                                                         .cluster = part->first_cluster + i,
                                                         .crease_angle = part->crease_angle,
                                                         .kind = part->kind});
        pw_array_push(&all->owners, part);
        if (all->requests.count >= PW_MIN(AT_ONCE, pw_meshlet_cache_limit(all->cache)) && !serve_requests(all, buffer))
            return false;
    }
    return true;
}

// A buffer that is added to after its first upload gets room for more.
static bool make_room(PwIndexBuffer *buffer) {
    uint32_t packets = (uint32_t)buffer->meshlets.count, capacity = buffer->packets.capacity;
    size_t bytes = buffer->count * sizeof(uint32_t), size = buffer->indices.size;
    return (packets <= capacity ||
            pw_texels_grow(&buffer->packets, PW_UNIT_PACKETS, PW_MAX(packets, capacity + capacity / 2))) &&
           (bytes <= size || pw_buffer_grow(&buffer->indices, PW_MAX(bytes, size + size / 2)));
}

void pw_index_buffer_update(PwIndexBuffers *all, PwIndexBuffer *buffer) {
    if (!buffer->due || buffer->failed) return;
    buffer->due = false;
    bool ok = make_room(buffer), changed = false;
    PwMeshPart *parts = buffer->parts.items, *end = parts + buffer->parts.count;
    for (const PwMeshPart *part = parts; ok && part < end; part++) {
        if (!part->geometry || part->contents == pw_contents_of(part->geometry)) continue;
        ok = update_part(all, buffer, part);
        changed = true;
    }
    ok = ok && serve_requests(all, buffer);
    for (PwMeshPart *part = parts; part < end; part++)
        if (part->geometry) part->contents = pw_contents_of(part->geometry);
    if (changed) drop_coarse(all, buffer);
    buffer->failed = !ok;
    all->full |= !ok;
    all->failures += !ok;
}
