// The constants that the renderer and its shaders agree on, from the one file that both read.
#pragma once
#include "../../shaders/layout.glsl"
#include "gpu/stream.h"

#define PW_MAX_RECORDS (1U << RUN_RECORD_BITS)

// For a kind that is drawn as quads, `first` and `count` are twice the number of elements.
static inline PwRun pw_run(uint32_t kind, uint32_t address, uint32_t record, uint32_t first, uint32_t count) {
    return (PwRun){{address, record | first << RUN_FIRST_SHIFT | count << RUN_COUNT_SHIFT | kind << RUN_KIND_SHIFT}};
}

// 16 bits each.
static inline void pw_pack_channels(const float color[4], uint32_t words[2]) {
    for (size_t i = 0; i < 2; i++)
        words[i] = (uint32_t)(color[2 * i] * 65535 + 0.5F) | (uint32_t)(color[2 * i + 1] * 65535 + 0.5F) << 16;
}
