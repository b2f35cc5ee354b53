// A few rectangles that together hold all that has to be drawn again.
#pragma once
#include "base/rect.h"

#define PW_DAMAGE_RECTS 6

// Zeroed, it is empty.
typedef struct PwDamageRects {
    PwRect rects[PW_DAMAGE_RECTS];
    int count;
} PwDamageRects;

void pw_damage_add(PwDamageRects *damage, PwRect rect);
