// How much has been asked of OpenGL. Unlike times, these counts are the same on every machine, so tests can hold them.
#pragma once
#include <stdint.h>

typedef struct PwGlCounts {
    uint64_t calls;
    uint64_t uploaded_bytes; // Into buffers and textures.
    uint64_t vertices;       // As the draw calls ask for them: one for each index, in each instance.
    uint64_t waits;          // Calls that return only when the driver has drawn all that came before.
} PwGlCounts;

// The totals for this thread. Calls are counted by the loader; the rest by the function in this folder that makes them.
extern _Thread_local PwGlCounts pw_gl_counts;

// Call it before OpenGL's functions are loaded.
void pw_gl_count_calls(void);
// What has been added to the totals since they were `start`.
PwGlCounts pw_gl_counts_since(PwGlCounts start);
