// From an object's properties to what is drawn for it, in which order and with which state.
#pragma once
#include "gpu/device.h"
#include "gpu/texture.h"
#include "render/layout.h"
#include "render/projection.h"
#include "scene/rank.h"

typedef enum PwPass {
    PW_PASS_COLOR,
    PW_PASS_IDS,  // Leaves out what picks pass through.
    PW_PASS_MASK, // Marks where outlined and glowing objects show, against the depth of a finished colour pass.
    PW_PASS_PEEL, // Finds a translucent layer; see transparency.h.
    PW_PASSES,
} PwPass;

// The first three are drawn from the clusters of the element kind with the same number.
typedef enum PwSubpassKind {
    PW_SUBPASS_FACES,
    PW_SUBPASS_SEGMENTS,
    PW_SUBPASS_POINTS,
    PW_SUBPASS_FINS,
    PW_SUBPASS_LABEL
} PwSubpassKind;
typedef enum PwSide { PW_SIDE_BOTH, PW_SIDE_BACK, PW_SIDE_FRONT } PwSide;

// Drawn in this order. Within a phase, ties go by layer and then by age.
typedef enum PwPhase {
    PW_PHASE_SOLID,  // Front to back, so that what is hidden can be left out.
    PW_PHASE_FLAT,   // Opaque flat objects seen at an angle.
    PW_PHASE_FINS,   // Of the solid ones.
    PW_PHASE_SORTED, // Back to front: all that blends, and flat objects seen square on, which may lie among it.
    PW_PHASE_LAST,   // With depth settings of their own.
    PW_PHASE_SCREEN,
} PwPhase;

// What the shaders must be able to do. In the order of their names in programs.c.
enum {
    PW_FEATURE_FACES = 1 << 0,
    PW_FEATURE_STROKES = 1 << 1,
    PW_FEATURE_GLYPHS = 1 << 2,
    PW_FEATURE_WIRES = 1 << 3,
    PW_FEATURE_PAINT = 1 << 4,
    PW_FEATURE_TEXTURE = 1 << 5,
    PW_FEATURE_CLIP = 1 << 6,
    PW_FEATURE_FLAT_DEPTH = 1 << 7,
    PW_FEATURE_DISPLACE = 1 << 8,
    PW_FEATURE_SURFACE = 1 << 9,
    PW_FEATURE_ENCODED = 1 << 10,
    PW_FEATURE_SHADING = 1 << 11,
    PW_FEATURE_LINES = 1 << 12,
    PW_FEATURE_CUT_OUT = 1 << 13,
    PW_FEATURE_PEELED = 1 << 14,
    PW_FEATURE_SLAB = 1 << 15,
    PW_FEATURE_CLOUD = 1 << 16,
    PW_FEATURE_MAPPED = 1 << 17,
    PW_FEATURE_DISCRETE = 1 << 18,
    PW_FEATURE_MAP_OPTIONS = 1 << 19,
    PW_FEATURE_INPUTS = 1 << 20,
    PW_FEATURE_WORLD = 1 << 21,
    PW_FEATURE_RETAINED = 1 << 22,
    PW_FEATURE_SHARED_VERTICES = 1 << 23,
    PW_FEATURE_SAMPLES = 1 << 24,
    PW_FEATURE_STREAMED = 1 << 25,
};

// Whether the near plane may cut an object open, and so show back faces that its fronts would else hide.
typedef enum PwNearPlane {
    PW_NEAR_PLANE_UNKNOWN, // The object's own box decides.
    PW_NEAR_PLANE_CLEAR,
    PW_NEAR_PLANE_CUTS, // Its fronts are drawn as if it were clear, and its backs in a subpass of their own.
} PwNearPlane;

// An object as one view sees it.
typedef struct PwDrawable {
    PwSlot slot;
    const PwProps *props;
    const PwInherited *inherited;
    PwGeometry *geometry; // NULL for a bare label.
    const PwProjection *projection;
    const PwLens *lens;
    PwTransform to_view; // From the geometry's positions.
    const float *label_size;
    int lowered;               // As pw_coplanar_bias has it. Only drawing sets it.
    uint8_t style, back_style; // In this view. The second is never PW_STYLE_UNSET.
    uint8_t near_plane;        // PwNearPlane.
    bool flat, square_on;
    PwVec3 plane_normal; // Of a flat one, in view space.
    double plane_offset;
} PwDrawable;

// Loops over many objects fill one in place: copying it stalls on the stores that have just made it.
void pw_drawable_init(PwDrawable *drawable, const PwScene *scene, const PwProjection *projection, PwSlot slot);

static inline PwDrawable pw_drawable(const PwScene *scene, const PwProjection *projection, PwSlot slot) {
    PwDrawable drawable;
    pw_drawable_init(&drawable, scene, projection, slot);
    return drawable;
}

// The axis across a mesh that may take its depth from its plane, or -1. It must have a geometry.
int pw_plane_axis(const PwDrawable *drawable);

// A mirroring transform turns a facing over on the way to the screen: this is -1 if it does, and else 1.
static inline int pw_drawable_handedness(const PwDrawable *drawable) {
    return pw_transform_determinant(&drawable->to_view) < 0 ? -1 : 1;
}

// The most that the way to view space lengthens any axis along which the geometry extends.
double pw_drawable_stretch(const PwDrawable *drawable);

// Where faces are opaque in places and translucent in others, as under a texture atlas, each kind is drawn apart.
typedef enum PwTexels { PW_TEXELS_ALL, PW_TEXELS_OPAQUE, PW_TEXELS_CLEAR } PwTexels;

// One part of drawing an object: its faces, fins, lines, points or label, from one side or both.
typedef struct PwSubpass {
    _Alignas(8) uint8_t kind; // Aligned, it moves as one word.
    uint8_t side, style, phase, texels;
    bool translucent : 1; // It is blended over what is behind it, and hides nothing.
    bool flat : 1;        // Its depth comes from its plane.
    bool covered : 1;     // These are back faces, and the object's own front faces lie before all of them.
    bool shaded : 1;      // A script's shader may give it any alpha.
    int8_t bias;
} PwSubpass;

#define PW_MAX_SUBPASSES 9

// The facing of the triangles that a subpass draws, as props.h has it; 0 if it draws both sides.
static inline int pw_facing_shown(const PwDrawable *drawable, PwSubpass subpass) {
    return ((subpass.side == PW_SIDE_FRONT) - (subpass.side == PW_SIDE_BACK)) * pw_facing_of_front(drawable->props);
}

// The subpasses to draw, in order. Returns how many.
int pw_drawable_subpasses(const PwDrawable *drawable, PwSubpass subpasses[PW_MAX_SUBPASSES]);
// In pixels: half the width of its wires and lines, and of its points.
float pw_wire_radius(const PwDrawable *drawable);
float pw_point_radius(const PwDrawable *drawable);
// Where the part of a subpass that lies in `box` of the geometry's positions may show.
PwFootprint pw_subpass_footprint(const PwDrawable *drawable, PwSubpass subpass, const PwBoxF *box);
// How many pixels it may reach past its geometry.
double pw_subpass_margin(const PwDrawable *drawable, PwSubpass subpass);
// The frustum that finds its clusters in a region.
PwFrustum pw_subpass_frustum(const PwDrawable *drawable, PwSubpass subpass, PwRect region);

// The state that all the packets of one draw call must share.
typedef struct PwPipeline {
    PwImage *texture;
    PwShader *shader;
    const PwUniforms *uniforms;
    struct PwColorBy *color_by;
    const PwMesh *mesh; // The one whose named data it reads, if it reads any.
    PwSlot clip;
    uint32_t features;
    PwRasterState raster;
    bool screen, lit;
    bool alpha_ignored; // The texture's.
} PwPipeline;

// Fills in the shader constants of a subpass, and returns its pipeline. Safe on any thread.
PwPipeline pw_subpass_apply(const PwScene *scene, const PwDrawable *drawable, PwSubpass subpass, PwPass pass,
                            PwTexel constants[CONSTANTS_TEXELS]);
