// Finds what can touch a region and puts it in the one order that every pass draws in.
#pragma once
#include "base/sort.h"
#include "render/look.h"
#include "render/ties/ties.h"

// A large mesh is cut into pieces at this level of its cluster tree.
#define PW_PIECE_LEVEL 3
#define PW_PIECE_CLUSTERS (1U << PW_PIECE_LEVEL * PW_BVH_FAN_BITS)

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
    PwCoat coat;
    PwSlot slot;
    uint32_t node;     // Its number at PW_PIECE_LEVEL.
    float closest;     // As in PwFootprint.
    bool may_simplify; // Its look allows a stand-in.
    bool stands_in;    // `geometry` is a stand-in for a patch of its object's, or its strokes are to be thinned.
} PwPiece;

// All that it takes to pass over a piece that is hidden. Most are, in a large scene, so this is kept small and apart.
typedef struct PwSpot {
    uint16_t x0, y0, x1, y1;     // Its pixels, within the region.
    float depth;                 // As in PwFootprint.
    uint16_t elements, clusters; // At most.
} PwSpot;

static inline PwRect pw_spot_pixels(const PwSpot *spot) { return (PwRect){spot->x0, spot->y0, spot->x1, spot->y1}; }

// What some pieces have among them.
typedef struct PwPieceTotals {
    size_t elements;
    PwRect covered, haloed; // What any may touch; and any outlined or glowing one.
    PwRect peeled;          // The same for those that are layers to transparency.h.
    bool simplified, translucent;
    bool interleaved; // Some are sorted by distance though they do not lie at one distance.
} PwPieceTotals;

static inline void pw_add_totals(PwPieceTotals *sum, const PwPieceTotals *more) {
    sum->elements += more->elements;
    sum->covered = pw_rect_union(sum->covered, more->covered);
    sum->haloed = pw_rect_union(sum->haloed, more->haloed);
    sum->peeled = pw_rect_union(sum->peeled, more->peeled);
    sum->interleaved |= more->interleaved;
    sum->simplified |= more->simplified;
    sum->translucent |= more->translucent;
}

// Zeroed, it is ready. It keeps its memory from one use to the next.
typedef struct PwPieces {
    PW_ARRAY(PwKeyed) order; // Each value is a place in the two arrays below.
    PW_ARRAY(const PwPiece *) all;
    PW_ARRAY(PwSpot) spots;
    PwPieceTotals totals;
    PwSlots slots;
    PW_ARRAY(struct PwPieceRange) ranges;
} PwPieces;

void pw_pieces_free(PwPieces *pieces);
void pw_pieces_gather(PwPieces *pieces, const PwScene *scene, const PwTies *ties, const PwDrawDesc *desc);

// The place in the order of the first piece in that phase or a later one.
size_t pw_pieces_phase_start(const PwPieces *pieces, PwPhase phase);

// Appends the objects of a realm that may touch the region, in no useful order.
void pw_objects_in(const PwScene *scene, const PwView *view, PwRealm realm, PwRect region, PwSlots *slots);

static inline PwElementKind pw_part_kind(PwPart part) {
    return part == PW_PART_RIMS ? PW_TRIANGLES : (PwElementKind)part;
}
