// What scripts can set on the window, on a view and on a view's camera.
#pragma once
#include "scene/camera.h"
#include "scene/document/views/settings.h"

typedef struct PwWindowValues {
    PwGiven given;
    PwCanvas canvas;
    PwMargins margins;
    PwString *title;
    uint8_t cursor, display;
} PwWindowValues;

typedef struct PwViewValues {
    PwGiven given;
    PwString *name, *tag;
    PwFloatRect area, size;
    PwOptionalColor background;
    uint8_t style;
    bool visible, removed;
} PwViewValues;

enum { PW_CONTROLS_ORBIT, PW_CONTROLS_PAN, PW_CONTROLS_FLY, PW_CONTROLS_NONE };

typedef struct PwCameraValues {
    PwGiven given;
    PwCamera camera;
    uint8_t controls;

    // The rest is what framing.c remembers.
    double sound_near, sound_far;       // The last pair in which near was less than far.
    PwBox framed;                       // What the camera was last fitted to...
    double framed_width, framed_height; // ...and the size of its canvas then.
    bool fitted;                        // That was by pw_framing_fit, and not automatic.
    bool has_been_used;                 // If not, automatic framing is still due.
    bool height_given;                  // Since the projection last changed.
    bool height_in_use;                 // The present orthographic view has been drawn or picked.
    bool zoomed;                        // Its height has changed since then.
} PwCameraValues;

// The first rows of the camera's table, as bits, and of the view's.
enum { PW_CAMERA_POSITION = 1, PW_CAMERA_TARGET = 2, PW_CAMERA_HEIGHT = 4, PW_CAMERA_PROJECTION = 8 };
enum { PW_VIEW_NAME, PW_VIEW_REMOVED };

extern const PwSettingsType pw_window_settings, pw_view_settings, pw_camera_settings;
