#include "render/hardware/feed.h"

#include "geometry/clusters.h"

enum { INSTANCE_COST = 1 }; // Starting an instance costs about as much as this many triangles.

// `counts` has the number of packets of each length.
static uint32_t best_length(const size_t counts[PW_CLUSTER_TRIANGLES + 1]) {
    uint32_t lengths[PW_CLUSTER_TRIANGLES], kinds = 0, best = 1;
    for (uint32_t length = 1; length <= PW_CLUSTER_TRIANGLES; length++)
        if (counts[length]) lengths[kinds++] = length;
    size_t least = SIZE_MAX;
    for (uint32_t i = 0; i < kinds; i++) {
        size_t instances = 0;
        for (uint32_t k = 0; k < kinds; k++) instances += counts[lengths[k]] * ((lengths[k] - 1) / lengths[i] + 1);
        if (instances * (lengths[i] + INSTANCE_COST) >= least) continue;
        least = instances * (lengths[i] + INSTANCE_COST);
        best = lengths[i];
    }
    return best;
}

uint32_t pw_feed_instances(const PwWantedPacket *packets, size_t count, PwPackets *stream) {
    size_t counts[PW_CLUSTER_TRIANGLES + 1] = {0};
    for (size_t i = 0; i < count; i++) counts[pw_packet_triangles(packets[i].packet)]++;
    uint32_t length = best_length(counts);
    for (size_t i = 0; i < count; i++)
        for (uint32_t first = 0, all = pw_packet_triangles(packets[i].packet); first < all; first += length)
            pw_array_push(stream, pw_packet_part(packets[i].packet, first, PW_MIN(length, all - first)));
    return length;
}
