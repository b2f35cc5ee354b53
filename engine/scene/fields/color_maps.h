// Colour maps: lists of evenly spaced colours, between which a value's colour is interpolated in sRGB.
#pragma once
#include "base/color.h"

#define PW_MAX_MAP_COLORS 1024 // The least width that OpenGL 3.3 promises a texture.

typedef struct PwColorMap {
    uint32_t count;
    PwRgba colors[PW_MAX_MAP_COLORS];
} PwColorMap;

// The default comes first, and NULL last.
extern const char *const pw_color_map_names[];

// A name in any case, with "_r" after it for the map reversed. False if there is no such map.
bool pw_color_map_named(const char *name, PwColorMap *map);
// `count` evenly spaced colours of the map, its two ends among them. A single one is from its middle.
void pw_color_map_resample(const PwColorMap *map, uint32_t count, PwRgba *colors);
