// The colours that programs put in the 16 spare bits of a binary STL's facets: five bits a channel, in three
// conventions.
#pragma once
#include "formats/model.h"

enum { PW_STL_TITLE_SIZE = 80 };

typedef struct PwStlColors {
    uint32_t own_flag; // The top bit of the attribute of a facet that has a colour of its own.
    bool red_is_low;
    PwRgba rest; // The colour of the other facets, or 0.
} PwStlColors;

PwStlColors pw_stl_colors_of(const char title[PW_STL_TITLE_SIZE]);

// Turns each facet's attribute into its face colour, in place. If all facets have the same colour, that goes into the
// material instead, where a script can change it, and the result is false. `attributes` is NULL if all are zero, which
// means none in every convention.
bool pw_stl_color_faces(const PwStlColors *custom, PwRgba *attributes, uint32_t count, PwMaterial *material);
