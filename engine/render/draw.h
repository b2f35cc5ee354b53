// The one draw routine. A frame, the repaint of a damaged rectangle, a pick and an area selection all come here, with
// another region or pass, and so agree on every pixel.
#pragma once
#include "render/batcher.h"
#include "render/cull.h"
#include "render/pool.h"

typedef struct PwDrawn {
    PwPieceTotals pieces;
    size_t triangles; // Handed to OpenGL.
} PwDrawn;

// A piece that is about to be drawn.
typedef struct PwEntry {
    const PwPiece *piece;
    const PwSpot *spot;
    PwMaterial material;
    float crease_angle;
    uint32_t first, count; // Of its sightings.
    uint32_t place;        // In the order of drawing.
} PwEntry;

typedef struct PwDrawer {
    PwDevice device;
    const PwScene *scene;
    bool plain; // Draws all that the region's frustum holds, with no other culling: the reference for tests.
    PwBatcher batcher;
    PwPool *pool;
    PwTies ties;
    PwPieces pieces;
    PwOcclusion occlusion;
    PwTarget nearest;      // For each pixel, the turn and the depth of the nearest translucent layer.
    PW_ARRAY(bool) hidden; // By place in the order.
    PW_ARRAY(PwEntry) entries;
    PW_ARRAY(PwSighting) sightings;
    PW_ARRAY(PwBlockRequest) requests;
    PW_ARRAY(const PwPiece *) unclustered;
} PwDrawer;

// The device must be open.
void pw_drawer_init(PwDrawer *drawer, const PwScene *scene);
void pw_drawer_free(PwDrawer *drawer);

// Draws over what `target` holds. The caller has begun the region on it. Adds to *drawn.
bool pw_draw(PwDrawer *drawer, const PwTarget *target, const PwDrawDesc *desc, PwDrawn *drawn, PwError *err);
