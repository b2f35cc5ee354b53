// Reads pixels without waiting for the card: they go to a pixel buffer, and a fence tells when they are there.
#pragma once
#include "gpu/target.h"

// Zeroed, it is ready.
typedef struct PwReadback {
    unsigned buffer;
    void *fence; // NULL unless a read is under way.
    size_t color_bytes, depth_bytes;
} PwReadback;

void pw_readback_free(PwReadback *readback);

// Starts to read the colour and the depth of a target of IDs. A read that is still under way is given up.
void pw_readback_start(PwReadback *readback, const PwTarget *target, PwRect region);
void pw_readback_cancel(PwReadback *readback);
// False if no read has ended since the last call. The rows follow each other from the bottom up, without gaps.
bool pw_readback_take(PwReadback *readback, void *colors, float *depths);
