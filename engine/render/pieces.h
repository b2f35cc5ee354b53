// Finds what can touch a region and puts it in the one order that every pass draws in.
#pragma once
#include "base/sort.h"
#include "render/look.h"
#include "render/ties.h"

// A large mesh is cut into pieces at this level of its cluster tree.
#define PW_PIECE_LEVEL 3
#define PW_PIECE_CLUSTERS (1U << PW_PIECE_LEVEL * PW_BVH_FAN_BITS)

#define PW_TIE_KEYS 3

// Called from several threads at once.
typedef struct PwFilter {
    bool (*accepts)(const void *context, PwSlot slot); // NULL accepts all.
    const void *context;
} PwFilter;

typedef struct PwDrawDesc {
    const PwView *view;
    PwRect region;
    PwPass pass;
    PwPhase first, last; // The phases to draw, both included.
    bool simplify;       // Geometry may be off by under a pixel.
    bool opaque_only;
    PwFilter filter;
} PwDrawDesc;

typedef struct PwPiece {
    PwGeometry *geometry;
    PwSlot slot;
    uint32_t node;              // Its number at PW_PIECE_LEVEL.
    uint32_t key;               // Its place in the order, but for ties.
    uint32_t ties[PW_TIE_KEYS]; // What settles those, least important first: its object's age, then its layer.
    uint32_t elements;          // At most.
    PwRect pixels;              // Within the region.
    float depth, closest;       // As in PwFootprint.
    PwCoat coat;
    bool may_simplify; // Its look allows a stand-in.
    bool stands_in;    // `geometry` is a stand-in for a patch of its object's, or its strokes are to be thinned.
    bool haloed;       // Outlined or glowing.
} PwPiece;

typedef PW_ARRAY(PwPiece) PwPieceList;

// Zeroed, it is ready. It keeps its memory from one use to the next.
typedef struct PwPieces {
    PwPieceList all;
    PW_ARRAY(PwKeyed) order; // Each value is a place in `all`.
    PwSlots slots;
    PW_ARRAY(PwPieceList) ranges;
} PwPieces;

void pw_pieces_free(PwPieces *pieces);
void pw_pieces_gather(PwPieces *pieces, const PwScene *scene, const PwTies *ties, const PwDrawDesc *desc);

// Appends the objects of a realm that may touch the region, in no useful order.
void pw_objects_in(const PwScene *scene, const PwView *view, PwRealm realm, PwRect region, PwSlots *slots);

static inline PwElementKind pw_part_kind(PwPart part) {
    return part == PW_PART_RIMS ? PW_TRIANGLES : (PwElementKind)part;
}
