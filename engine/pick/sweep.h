// The part of an area selection that goes by geometry: for what is hidden, or too small to own a pixel.
#pragma once
#include "pick/select.h"
#include "pick/visibility.h"

#define PW_RECENT_BITS 9
#define PW_RECENT (1 << PW_RECENT_BITS)

typedef struct PwSweep {
    const PwScene *scene;
    const PwAreaQuery *query;
    const PwArea *area;
    const PwVisibility *visibility; // NULL if what is hidden counts too.
    PwFinds *finds;
    uint64_t *tried; // NULL, or PW_RECENT vertices and edges of one object that need no second try.
} PwSweep;

// Adds what the query finds in one object, or in one of its elements.
void pw_sweep_object(const PwSweep *sweep, const PwDrawable *drawable);
void pw_sweep_element(const PwSweep *sweep, const PwDrawable *drawable, PwElementKind kind, uint32_t element);
// False if what the drawable has in that box of its positions lies outside the area, or is hidden.
bool pw_sweep_may_find(const PwSweep *sweep, const PwDrawable *drawable, const PwBoxF *box);

// Whether all of an object, or all of one face, lies in the area.
bool pw_object_is_inside(const PwArea *area, const PwDrawable *drawable);
bool pw_face_is_inside(const PwArea *area, const PwDrawable *drawable, uint32_t face);
