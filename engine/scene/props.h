// What a script can set on an object. properties.c describes each field once: name, type, default and meaning.
#pragma once
#include "base/color.h"
#include "base/depth_test.h"
#include "formats/image.h"
#include "geometry/mesh.h"
#include "geometry/pose.h"

#define PW_MAX_CLIP_PLANES 6

// An object's place in the scene's array. 0 is no object; as a parent, it is the scene itself.
typedef uint32_t PwSlot;
// A view's number, which is never used again. 0 is no view.
typedef uint32_t PwViewId;

// Each is stored as a byte. Their order is that of their names in the property table.
enum { PW_SPACE_WORLD, PW_SPACE_SCREEN };
enum { PW_PICK_HIT, PW_PICK_BLOCK, PW_PICK_THROUGH };
enum { PW_STYLE_SOLID, PW_STYLE_WIRE, PW_STYLE_SOLID_WIRE, PW_STYLE_HIDDEN_LINE, PW_STYLE_POINTS, PW_STYLE_UNSET };
#define PW_STYLE_NAMES "solid", "wire", "solid_wire", "hidden_line", "points"
enum { PW_EDGES_POLYGON, PW_EDGES_TRIANGLE, PW_EDGES_FEATURE };
enum { PW_CULL_NONE, PW_CULL_BACK, PW_CULL_FRONT, PW_CULL_BOTH };
enum { PW_WINDING_CCW, PW_WINDING_CW };

static inline bool pw_style_fills(uint8_t style) { return style != PW_STYLE_WIRE && style != PW_STYLE_POINTS; }

// A colour that may also be absent (nil or false) or left to the engine (true).
enum { PW_COLOR_OFF, PW_COLOR_AUTO, PW_COLOR_GIVEN };
typedef struct PwOptionalColor {
    PwColor color; // Zero unless given.
    uint32_t mode;
} PwOptionalColor;

// The shared values below are immutable: a change puts a new one in the old one's place.

typedef struct PwTags {
    PwShared shared;
    uint32_t count;
    PwString *names[];
} PwTags;

typedef struct PwClip {
    PwShared shared;
    uint32_t count;
    struct {
        PwVec3 point, normal; // In the world, or in window points for a screen object. The normal is not zero.
    } planes[PW_MAX_CLIP_PLANES];
} PwClip;

typedef struct PwShader {
    PwShared shared;
    PwString *path, *source;
    double reach;    // How far `displace` moves a vertex at most, in object space; INFINITY if it is not known.
    bool displaces;  // It has a `displace`; without one, its reach does not count.
    bool reads_data; // It declares some of its mesh's named data as inputs.
    PwShared *gpu;   // The renderer's programs; released with the shader.
} PwShader;

typedef struct PwUniforms {
    PwShared shared;
    uint32_t count;
    struct PwUniform {
        PwString *name;
        uint32_t size; // 1 to 16 numbers. A boolean is 0 or 1; a colour is its four sRGB values.
        float values[16];
    } items[];
} PwUniforms;

// The start of a value that is told from others by its contents, such as those in scene/fields/.
typedef struct PwSpec {
    PwShared shared;
    uint64_t fingerprint;
    size_t size; // About how many bytes it keeps in use.
} PwSpec;

// The properties that few objects set, apart from the rest so that they do not make every object larger. Objects
// share a block until one of them changes it (copy on write).
typedef struct PwRareProps {
    PwShared shared;
    PwString *kind;
    PwShared *tooltip; // A value of the script's own.
    struct PwColorBy *color_by;
    struct PwWarp *warp;
    struct PwInstances *instances;
    PwOptionalColor wire_color, back_color, glow;
    float font_size;
    uint8_t font;  // PwFont.
    uint8_t align; // Column (left, centre, right) + 3 * row (top, middle, bottom) of the box at the position.
} PwRareProps;

// Every pointer is a reference of its own to a shared value, or NULL. The order of the fields means nothing, but
// drawing is quicker with those that it reads close together.
typedef struct PwProps {
    PwMesh *mesh;
    PwImage *texture;
    PwShader *shader;
    PwString *text;
    PwRareProps *rare; // NULL while they are all at their defaults. Read them through pw_rare.
    PwColor color;
    float layer, crease_angle;
    PwViewId view;
    uint8_t style, back_style, edges, cull, winding, pick, space, alpha_mode;
    uint8_t depth_test; // PwDepthTest.
    uint8_t draggable, cursor;
    bool visible, lit, depth_write, fixed_size, transient;
    bool overlay; // Part of a tool, not of the scene: left out of lists, counts, bounds and framing.
    float wire_width, point_size, alpha_cutoff;
    PwOptionalColor outline;
    PwOptionalColor highlight; // An outline that belongs to a tool; it wins over `outline`.
    PwSlot parent;             // Change it with pw_scene_set_parent only.
    union {
        struct {
            PwVec3 position, rotation, scale, shear;
        };
        PwPose pose;
    };
    PwString *name;
    PwTags *tags;
    PwClip *clip;
    PwUniforms *uniforms;
    PwShared *data; // A value of the script's own.
} PwProps;

// The one facing rule. A triangle's facing is 1 where its corners run counter-clockwise to the viewer in the mesh's own
// coordinates, and -1 where they run clockwise. These give the facing of an object's fronts, and of the faces that its
// `cull` keeps; the second is 0 if that is not one side.
static inline int pw_facing_of_front(const PwProps *props) { return props->winding == PW_WINDING_CCW ? 1 : -1; }
static inline int pw_facing_kept(const PwProps *props) {
    return ((props->cull == PW_CULL_BACK) - (props->cull == PW_CULL_FRONT)) * pw_facing_of_front(props);
}

// These come from the property table.
const PwProps *pw_props_defaults(void);
extern const PwRareProps *const pw_rare_defaults; // Filled by the first call of the above.

static inline const PwRareProps *pw_rare(const PwProps *props) { return props->rare ? props->rare : pw_rare_defaults; }

// Whether it is drawn through proxies; see fields/proxies.h.
static inline bool pw_needs_proxies(const PwProps *props) {
    return props->rare && props->mesh && (props->rare->warp || props->rare->instances);
}

// Releases every shared value.
void pw_props_release(PwProps *props);
