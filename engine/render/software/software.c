#include "render/software/software.h"

#include "render/draw.h"
#include "render/software/streamed_faces.h"
#include "render/software/triangle_filter.h"

// When to read the depth back. It is read after a group only if both thresholds are met.
typedef struct ReadSchedule {
    size_t group;       // Triangles in a group, before culling.
    size_t before_read; // At least this many triangles have been drawn since the last read...
    size_t left;        // ...and at least this many are still to come, before culling.
    size_t growth;      // Added to `group` after each read.
} ReadSchedule;

typedef struct Software {
    PwSubmitter submitter;
    ReadSchedule schedule;
    size_t triangles_at_read;
} Software;

// A small region, such as a pick's, is soon covered by the first things drawn, so it reads early: what lies behind may
// have no meshlets yet.
static ReadSchedule schedule_of(const PwDrawList *list, PwRect region) {
    bool deep_and_narrow = pw_rect_area(region) <= 128 * 128 && list->order.count >= 12;
    if (deep_and_narrow) return (ReadSchedule){.group = 3000, .before_read = 1, .left = 3000, .growth = 3000};
    return (ReadSchedule){.group = 98304, .before_read = 9000, .left = 16000};
}

static bool begin(PwSubmitter *self, PwDrawJob *job, PwError *err) {
    (void)err;
    Software *software = (Software *)self;
    PwGpu *gpu = job->gpu;
    pw_draw_list_gather(&gpu->list, gpu->scene, job->desc, NULL);
    software->schedule = schedule_of(&gpu->list, job->desc->region);
    software->triangles_at_read = 0;
    job->group = software->schedule.group;
    job->culling.filter = gpu->plain ? NULL : pw_filter_triangles;
    return true;
}

// Solids come front to back, so the depth so far hides much of what follows.
static void after_group(PwSubmitter *self, PwDrawJob *job) {
    Software *software = (Software *)self;
    PwGpu *gpu = job->gpu;
    if (gpu->plain || job->peel || job->desc->first != PW_PHASE_SOLID || job->desc->pass == PW_PASS_MASK ||
        gpu->batcher.triangles - software->triangles_at_read < software->schedule.before_read ||
        job->left < software->schedule.left)
        return;
    pw_occlusion_read(&gpu->occlusion, job->target, gpu->list.totals.covered);
    software->triangles_at_read = gpu->batcher.triangles;
    job->group += software->schedule.growth;
}

// The driver gets only the wanted triangles, with a packet for each vertex.
static uint32_t feed(const PwWantedPacket *packets, size_t count, PwPackets *stream) {
    for (const PwWantedPacket *from = packets; from < packets + count; from++) {
        uint32_t triangles = pw_packet_triangles(from->packet);
        pw_array_reserve(stream, stream->count + 3 * (size_t)triangles);
        PwPacket *next = &stream->items[stream->count];
        for (uint64_t wanted = from->wanted; wanted; wanted &= wanted - 1, next += 3)
            next[0] = next[1] = next[2] = pw_packet_part(from->packet, (uint32_t)__builtin_ctzll(wanted), 1);
        stream->count = (size_t)(next - stream->items);
    }
    return 0;
}

static void destroy(PwSubmitter *self) { free(self); }

PwSubmitter *pw_software_submitter_new(void) {
    Software *software = pw_alloc(1, sizeof *software);
    software->submitter = (PwSubmitter){.free = destroy,
                                        .begin = begin,
                                        .can_stream = pw_can_stream_faces,
                                        .stream = pw_stream_faces,
                                        .after_group = after_group,
                                        .feed = feed,
                                        .lights_vertices = true};
    return &software->submitter;
}
