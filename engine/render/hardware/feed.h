// Packets as instances, for what a graphics card is sent anew in each frame.
#pragma once
#include "render/batcher.h"

// A PwFeed. All instances of one draw call have the same length, and shorter packets are padded to it. So this picks
// the length that wastes least, and cuts longer packets into several, which keeps them in their order.
uint32_t pw_feed_instances(const PwWantedPacket *packets, size_t count, PwPackets *stream);
