// What lies in an area of the window: objects, or their faces, edges or vertices.
#pragma once
#include "pick/area.h"
#include "pick/point.h"

typedef struct PwAreaQuery {
    PwAreaDesc area;
    PwElementChoice element;
    bool through; // What is hidden counts too.
    bool inside;  // Only what lies wholly in the area counts.
    bool exact;   // Only elements that own a pixel count.
    PwFilter filter;
} PwAreaQuery;

typedef struct PwFound {
    PwSlot slot;
    uint32_t first, second; // A face or a vertex, and 0; an edge's vertices, the lower first; or zeros.
} PwFound;

// It is a PW_ARRAY, with one member more. The vertices of a large cloud may be millions, so they are a single find,
// whose `first` is PW_NONE and whose `second` is its place in `lists`.
typedef struct PwFinds {
    PwFound *items;
    size_t count, capacity;
    PW_ARRAY(PwNumbers *) lists; // Of ascending vertices, as PW_U32.
} PwFinds;

void pw_finds_free(PwFinds *finds);
// Takes over `vertices`.
void pw_add_vertex_list(PwFinds *finds, PwSlot slot, uint32_t *vertices, size_t count);

// Fills an empty `finds`, by the objects' age and then by number, with nothing twice.
bool pw_pick_area(PwView *view, const PwAreaQuery *query, PwFinds *finds, PwError *err);
