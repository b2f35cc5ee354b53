// The inside of a renderer, for the pick layer, which shares its view and its ID buffer.
#pragma once
#include "render/id_buffer.h"
#include "render/picture.h"
#include "render/renderer.h"

struct PwRenderer {
    PwScene *scene;
    PwGpu gpu;
    PwPicture picture;
    PwIdBuffer ids;
    PwTarget diagram; // The IDs or the depth, made visible.

    // As of the last pw_renderer_sync.
    PwProjection projection;
    PwCamera camera;
    PwCanvas canvas;
    int halo_reach;
    bool camera_moved; // Since the last frame.

    // Some rows of what is on show, since each read waits for the driver.
    PW_ARRAY(PwRgba) pixels;
    PwRect pixels_known;

    int step_rows; // How many one step of refinement does.
    uint64_t frames;
    bool unshown; // Saving a picture has drawn a frame that no caller has heard of yet.
};

// Catches up with the scene: the view is current, and whatever has changed is marked in the picture and the IDs.
bool pw_renderer_sync(PwRenderer *renderer, PwError *err);
void pw_renderer_damage_all(PwRenderer *renderer);
