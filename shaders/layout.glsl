// The layout of what the renderer hands to the shaders. C includes this file too, so it holds only plain constants.
//
// A packet asks for consecutive triangles of one meshlet, in two words. From the lowest bits up:
//   word 0: the meshlet's address (26 bits), and a fin's strength (6), or 1 for faces that are lit at their vertices
//   word 1: the number of its draw item's constants (12), first triangle (7), triangle count (7), kind (2), and a
//           fin's edge (2) and form (2)
#define PACKET_ADDRESS_BITS 26U
#define PACKET_FULL_STRENGTH 63U
#define PACKET_ITEM_BITS 12U
#define PACKET_FIRST_SHIFT 12U
#define PACKET_COUNT_SHIFT 19U
#define PACKET_TRIANGLES_MASK 127U // For the first triangle, and for the count.
#define PACKET_KIND_SHIFT 26U
#define PACKET_KIND_MASK 3U
#define PACKET_EDGE_SHIFT 28U
#define PACKET_EDGE_MASK 3U
#define PACKET_FORM_SHIFT 30U

#define PACKET_FACES 0U
#define PACKET_STROKES 1U // A segment or a point: two triangles each, as for the kinds below. A point uses the first.
#define PACKET_FIN 2U    // The part of a face's wire that lies outside the triangle that owns the edge.
#define PACKET_GLYPHS 3U

#define FIN_INNER 0U // On the owner's side of the edge only.
#define FIN_BOTH 1U
#define FIN_OUTSIDE 3U // Wholly beyond the edge: the outline of a smooth shape, which would bury an inner half.
#define FIN_DOT 2U // A point at the edge's first corner.

// A retained draw has indices instead, each with a packet's number above a vertex. The vertex is a triangle's number
// above its corner; or with SHARED_VERTICES, a vertex of the meshlet and whether its triangle is ELEMENT_OWN_COLOR.
// Such a packet is a texel: the meshlet's address, a number to add to that of the instance's constants, and
// ELEMENT_PAINTED if its elements are.
#define INDEX_PACKET_SHIFT 9U
#define INDEX_CORNER_BITS 2U
#define INDEX_OWN_COLOR 0x100U

// A meshlet in the cache: before its address, one word for each element, four to a texel and going backwards; at its
// address, its first element's place in the geometry's order; after it, its vertices. A vertex is a position and a
// normal, and if it is painted a second texel of uv and colour. An element's word starts with three 8-bit vertices.
#define ELEMENT_EDGES_SHIFT 24U // Three bits: the polygon's own edges.
#define ELEMENT_NGON 0x8000000U
#define ELEMENT_PAINTED 0x10000000U
#define ELEMENT_OWN_COLOR 0x20000000U // Its colour replaces the object's.
// Where shaders read a mesh's named data, more words follow those of a meshlet's triangles: the row of each triangle's
// face, and then the row of each vertex. A vertex of a stroke always has its row in the place of the normal.
#define MESHLET_FACE_ROWS 64U
#define MESHLET_VERTEX_ROWS 128U
#define MESHLET_NUMBERED_LEAD 80U // The texels that all these words take.

// The constants of one draw item, by texel. The first three are the rows of the transform to view space, or with
// WORLD to the world around an origin.
#define CONSTANTS_TEXELS 8
#define CONSTANTS_MAIN 3   // Colour (2 words), flags, and the ID or, where transparency is peeled, its draw order.
#define CONSTANTS_STROKE 4 // Wire colour (2 words), wire radius, point radius.
#define CONSTANTS_DEPTH 5  // The depth plane of a flat object or label (3), alpha cutoff.
#define CONSTANTS_EXTRA 6  // The mesh's origin (3), a step for finding displaced normals.
#define CONSTANTS_MASK 7   // The second word that the mask pass writes; the first stands in the place of the ID.
#define CONSTANTS_LOW 7    // With WORLD, its last three numbers are what floats have left out of the translation.
#define CONSTANTS_SLAB 7   // Or, in a walk of depth peeling, the SLAB flags and the depth that they may refer to.

// One step of depth bias, which orders coplanar faces: this much depth, plus this share of a face's change in depth
// over one pixel. That covers the rounding of both faces. A layer is two steps.
#define BIAS_CONSTANT (1.0 / 2097152.0)
#define BIAS_SLOPE (1.0 / 128.0)

#define SPRITE_MARGIN 0.15 // Pixels by which a sprite is wider than its disc, for a driver that rounds its size or place.

// With no more classes than this, a table of values has bytes: one more than the class's place in the list, or this NaN.
#define MOST_BYTE_CLASSES 254
#define BYTE_CLASS_NAN 255

#define MAX_CLIP_PLANES 18 // Of an object and its ancestors together.
#define MAX_CONTOUR_LEVELS 32
#define MAX_SHADER_INPUTS 8

// The flags of a draw item.
#define DRAW_LIT 0x1U
#define DRAW_SWAPPED 0x2U  // Turn the triangles over, so that the side to draw is counter-clockwise.
#define DRAW_BACK 0x4U     // That side is the back.
#define DRAW_FILLED 0x8U
#define DRAW_WIRED 0x10U
#define DRAW_DIAGONALS 0x20U
#define DRAW_PLAIN 0x40U   // No vertex colours, face colours or texture.
#define DRAW_TEXTURED 0x80U
#define DRAW_OPAQUE 0x100U // The alpha of the paint (the texture and the vertex colours) does not blend.
#define DRAW_TWO_SIDED 0x200U
#define DRAW_SCREEN 0x400U
#define DRAW_FINISHED 0x800U // The vertex stage has lit and encoded the colour.
#define DRAW_CUT_OUT 0x1000U  // There is a hole where the texture's alpha is below the cutoff...
#define DRAW_MASKED 0x2000U   // ...or where the whole paint's is.
#define DRAW_ONLY_OPAQUE 0x4000U // Draws only where the paint is opaque...
#define DRAW_ONLY_CLEAR 0x8000U  // ...or only where it is not.
#define DRAW_NEAREST 0x10000U    // Draws only the nearest translucent layer, and not all the others.
#define DRAW_FLAG_BITS 0x1ffffU
#define KIND_SHIFT 17U // In the flags of a pass that writes IDs: what the second integer starts with.

// Which fragments a walk of depth peeling keeps. A slab lies behind one translucent layer and ends with the next. It is
// open at a pixel that has no next one, and else closed.
#define SLAB_HAS_FRONT 0x1U
#define SLAB_HAS_BACK 0x2U
#define SLAB_OPEN 0x4U        // Those in an open slab.
#define SLAB_CLOSED 0x8U      // Those in a closed one.
#define SLAB_ONLY_CLEAR 0x10U // Of these, only the translucent ones.
#define SLAB_GIVEN_DEPTH 0x20U // The depth in the constants counts, and not the fragment's.

// The second integer of an ID: an element's place in its geometry's order, with its kind above.
#define ID_KIND_SHIFT 30U
#define ID_LABEL 3U

// Stands for a tile of the halo mask whose words differ. No word is ever this.
#define MIXED_TILE 1U
