// Offscreen framebuffers.
#pragma once
#include "base/error.h"
#include "gpu/texture.h"

// Zeroed, it is no target.
typedef struct PwTarget {
    unsigned framebuffer;
    unsigned color_framebuffer; // Without the depth, if the target owns one.
    PwTexture color, depth;
    bool owns_depth;
    int samples; // 0 unless it is multisampled. It cannot then be read, but copying from it averages its colours.
    // The viewport reaches this many pixels past each side. Triangles that cross the target's edge then need no
    // clipping, which in Mesa's software drivers slows down all the triangles around them too.
    int margin;
} PwTarget;

typedef struct PwTargetDesc {
    PwFormat format;
    int width, height;
    int samples;
    bool with_depth;
    const PwTarget *depth_of; // Shares that target's depth, and must not outlive it.
} PwTargetDesc;

// Does nothing if the target exists already at that size. Otherwise its contents are undefined.
bool pw_target_ensure(PwTarget *target, const PwTargetDesc *desc, PwError *err);
void pw_target_free(PwTarget *target);

// Directs drawing to `region` of the target. The viewport is always the same, so that a pixel comes out the
// same whatever region it is drawn in.
void pw_target_begin(const PwTarget *target, PwRect region);
// The same for colour alone. Shaders may then read the target's depth, which is undefined while it is attached.
void pw_target_begin_color(const PwTarget *target, PwRect region);
// Clears all of the target: to a colour as it is stored (IDs to zero), and the depth, if it owns one, to the far plane.
void pw_target_clear(const PwTarget *target, const float color[4]);

// Copies the colours in `region` of `from` bit for bit, moved right by `x` and up by `y`. A NULL `to` is the window.
void pw_target_copy(const PwTarget *from, const PwTarget *to, PwRect region, int x, int y);
// Of a multisampled target's depths, as of its integers, a copy takes one for each pixel.
void pw_target_copy_depth(const PwTarget *from, const PwTarget *to, PwRect region);
// Reads the colour or the depth. `first` receives the region's bottom left pixel, and rows are `stride` pixels apart.
void pw_target_read(const PwTarget *target, bool depth, PwRect region, void *first, int stride);
// The same for readback.h, into the pixel buffer that it has bound, where `first` is an offset. That does not wait.
void pw_target_pack(const PwTarget *target, bool depth, PwRect region, void *first, int stride);
