// The constants that the renderer and its shaders agree on, from the one file that both read.
#pragma once
#include "../../shaders/layout.glsl"
#include "gpu/stream.h"

#include <float.h>

#define PW_MAX_QUEUED (1U << PACKET_ITEM_BITS)

// For a kind that is drawn as quads, `first` and `count` are twice the number of elements.
static inline PwPacket pw_packet(uint32_t kind, uint32_t address, uint32_t constants, uint32_t first, uint32_t count) {
    return (PwPacket){
        {address, constants | first << PACKET_FIRST_SHIFT | count << PACKET_COUNT_SHIFT | kind << PACKET_KIND_SHIFT}};
}

static inline uint32_t pw_packet_triangles(PwPacket packet) {
    return packet.words[1] >> PACKET_COUNT_SHIFT & PACKET_TRIANGLES_MASK;
}

// Some of a packet's triangles, counted from its first.
static inline PwPacket pw_packet_part(PwPacket packet, uint32_t first, uint32_t count) {
    packet.words[1] += (first << PACKET_FIRST_SHIFT) + ((count - pw_packet_triangles(packet)) << PACKET_COUNT_SHIFT);
    return packet;
}

// A double as the sum of two floats, which together hold 47 of its bits. The first is cut off by its bits, because GCC
// 12 drops a conversion to float and back when it vectorises it, and would leave nothing for the second.
static inline void pw_split_double(double value, float *high, float *low) {
    uint64_t bits;
    double cut;
    memcpy(&bits, &value, sizeof bits);
    bits &= UINT64_MAX << (DBL_MANT_DIG - FLT_MANT_DIG);
    memcpy(&cut, &bits, sizeof cut);
    *high = (float)cut;
    *low = (float)(value - cut);
}

// Packs a colour into two words, with 16 bits for each channel.
static inline void pw_pack_channels(const float color[4], uint32_t words[2]) {
    for (size_t i = 0; i < 2; i++)
        words[i] = (uint32_t)(color[2 * i] * 65535 + 0.5F) | (uint32_t)(color[2 * i + 1] * 65535 + 0.5F) << 16;
}
