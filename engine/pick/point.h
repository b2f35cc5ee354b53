// Picks at a point of the window, from the ID buffer.
#pragma once
#include "pick/hit.h"

typedef enum PwElementChoice {
    PW_CHOOSE_OBJECT,
    PW_CHOOSE_INSTANCE,
    PW_CHOOSE_FACE,
    PW_CHOOSE_EDGE,
    PW_CHOOSE_VERTEX
} PwElementChoice;

// Lengths are in window points.
typedef struct PwPointQuery {
    double x, y;
    double radius;           // With nothing at the point itself, the nearest hit within this.
    double reach;            // Lines, points and bare wires within this win over a surface that they are not behind.
    PwElementChoice element; // An edge or a vertex: the nearest visible one within `radius`, or no hit.
    PwFilter filter;
    PwLateQuery *late; // If set, the pick does not wait for a graphics card. It then has no filter and does not snap.
} PwPointQuery;

typedef PW_ARRAY(PwHit) PwHits;

bool pw_pick(PwView *view, const PwPointQuery *query, PwHit *hit, PwError *err);
// Appends a hit for each object, nearest first, as far as the first blocker.
bool pw_pick_all(PwView *view, const PwPointQuery *query, PwHits *hits, PwError *err);
