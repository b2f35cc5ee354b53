// The colours of a PLY element's rows, under whichever names and in whichever type its header gives them.
#pragma once
#include "formats/ply/header.h"
#include "formats/read/colors.h"

// Start it zeroed. It stays so if the element has no colours.
typedef struct PwPlyColors {
    PwRgba *packed;
    PwRawColor *raw; // Where the channels go first, unless they are binary bytes.
    PwScalar type;
    uint32_t count;
    bool is_opaque; // Whatever is in the place of alpha.
} PwPlyColors;

// Directs the element's colour properties into `colors`.
void pw_ply_bind_colors(PwPlyColors *colors, const PwSource *source, const PwPlyHeader *header,
                        const PwPlyElement *element);
// Once the rows are read: their 16-bit channels as a new reference, if bytes would round them; or else NULL.
PwNumbers *pw_ply_deep_colors(const PwPlyColors *colors, const PwSource *source);
// Once the rows are read: their colours to free(), or NULL. A row whose colour is NaN gets `fallback`.
// Colours whose alpha is zero throughout are meant to be seen, unless `as_written`. Otherwise zero alpha gives 0.
PwRgba *pw_ply_take_colors(PwPlyColors *colors, PwRgba fallback, bool as_written);
void pw_ply_free_colors(PwPlyColors *colors);
