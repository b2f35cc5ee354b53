// The OpenGL context's limits and its fixed-function state. This folder is the only one that calls OpenGL.
//
// The environment variable PICKWIRE_GL holds words for testing: "minimum" uses no more than OpenGL 3.3 promises,
// "debug" makes any message from the driver about an error or undefined behaviour fatal, and "hardware" treats a
// software driver as if it were a GPU.
#pragma once
#include "base/depth_test.h"
#include "base/error.h"
#include "gpu/trash.h"

#include <stdint.h>

typedef struct PwDevice {
    char name[128];
    uint32_t max_texels; // In a buffer texture.
    int max_image_side, max_target_side;
    float max_point_size;
    size_t point_memory; // The bytes in which it may keep the points of large clouds.
    int samples;         // For each pixel of a multisampled target; 0 where that is too slow or cannot be done well.
    float snap;          // The pitch, in pixels, of the grid that vertices are rounded to.
    bool software;       // Triangles cost CPU time, and waiting for the driver costs next to none.
    PwTrash *trash;
} PwDevice;

typedef void (*PwGlFunction)(void);
typedef PwGlFunction (*PwGlLoader)(const char *name);

// The context must be current.
bool pw_device_open(PwDevice *device, PwGlLoader loader, PwError *err);
void pw_device_close(PwDevice *device);
// Has the driver start on all that has been asked for.
void pw_device_flush(void);
// Waits until all that has been asked for is drawn.
void pw_device_finish(void);

// Zeroed: no test, write, blending or culling.
typedef struct PwRasterState {
    bool depth_tested, depth_written, blended, culled; // Colours are premultiplied; clockwise faces are culled.
    bool encoded;                                      // The shader writes sRGB, not linear light.
    uint8_t depth_test;                                // PwDepthTest.
    float bias; // Toward the viewer, in multiples of the change in depth over one pixel.
} PwRasterState;

static inline bool pw_raster_states_are_equal(PwRasterState a, PwRasterState b) {
    return a.depth_tested == b.depth_tested && a.depth_written == b.depth_written && a.blended == b.blended &&
           a.culled == b.culled && a.encoded == b.encoded && a.depth_test == b.depth_test && a.bias == b.bias;
}

void pw_device_apply(PwRasterState state);
// While it is off, draws and clears change only depth.
void pw_device_write_color(bool on);
// Blends by a fixed weight instead of by alpha, until the next pw_device_apply.
void pw_device_mix(float weight);
