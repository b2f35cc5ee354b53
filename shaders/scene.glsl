// What both stages of every scene pass share. The renderer defines the features that a batch needs:
//   FACES, STROKES, GLYPHS  the kinds of packet in it
//   CLOUD                   the strokes are the points of a large cloud, and come without packets
//   LINES                   some strokes are more than points
//   WIRES, PAINT, TEXTURE, FLAT_DEPTH, CLIP, DISPLACE, SURFACE
//   CUT_OUT                 some textures cut holes
//   PEELED                  the nearest translucent layer is drawn apart from the others
//   SLAB                    only what lies between two deeper layers is drawn
//   WORLD                   the constants' transform is to the world, and not to view space
//   RETAINED                it is drawn from an index buffer; with SHARED_VERTICES, triangles share their vertices
//   STREAMED                the vertices of faces come as attributes, without packets
//   SAMPLES                 the fragment stage runs for each sample of a multisampled target
//   ENCODED                 nothing blends, and the shaders write sRGB themselves
//   SHADING                 some colours are not finished by the vertex stage
//   MAPPED                  the colour comes from the mesh's named data...
//   DISCRETE                ...which is not interpolated...
//   MAP_OPTIONS             ...or has a log scale or contours
//   INPUTS                  a script's shader reads named data
// and the pass: IDS writes object and element, MASK two halo words, and PEEL a depth and a draw order.
// Colour and ID passes run the same code up to the last line, so they cannot disagree about coverage or depth.
//
// A script's shader is linked with these stages by function name, so every function here starts with `pw_`.

#if defined(IDS) || defined(MASK) || defined(PEEL)
#define INTEGER_PASS
#endif
#if defined(WIRES) || defined(LINES)
#define EDGES
#endif
#if defined(CLIP) || defined(SURFACE)
#define POSITIONS
#endif
#if defined(SURFACE) && defined(INPUTS)
#define SURFACE_INPUTS
#endif
#if defined(DISCRETE) || defined(SURFACE_INPUTS)
#define NEAREST_CORNER
#endif
#if defined(SHADING) || defined(SURFACE)
#define NORMALS
#endif

// From view space to clip space: clip.xy = pw_clip_xy.xy * position.xy + pw_clip_xy.zw * clip.w, and
// clip.zw = pw_clip_zw.xz * position.z + pw_clip_zw.yw.
uniform vec4 pw_clip_xy, pw_clip_zw;

uniform vec4 pw_viewport;
#define HALF_VIEWPORT pw_viewport.xy // In pixels. The viewport reaches past the target on every side.
#define TARGET_CENTRE pw_viewport.zw

uniform vec4 pw_settings;
#define PIXELS_PER_POINT pw_settings.x
#define IS_INSTANCED (pw_settings.y > 0.0) // Each packet is an instance. Otherwise each vertex has a packet.
#define IS_JITTERED (pw_settings.z > 0.0)  // The picture is one sample of many, and needs no soft edges of its own.
#define IS_MULTISAMPLED (pw_settings.z < 0.0)
#define IS_LOWERED (pw_settings.w > 0.0)   // The depth bias is away from the camera.

#ifdef SAMPLES
#define SAMPLED sample
#else
#define SAMPLED
#endif

// A multisampled pixel's centre may lie outside a triangle that covers part of it, and colours must not be extrapolated.
centroid VARYING vec4 pw_color; // Linear, unless it is finished.
flat VARYING uint pw_flags;
#if defined(INTEGER_PASS) || defined(PEELED)
flat VARYING uvec2 pw_id;
#endif
#ifdef SLAB
flat VARYING uvec2 pw_slab;
#endif
#ifdef NORMALS
centroid VARYING vec3 pw_normal;
#endif
#ifdef POSITIONS
SAMPLED VARYING vec3 pw_position; // View space.
#endif
#ifdef SURFACE
VARYING vec3 pw_barycentric;
#endif
#ifdef CUT_OUT
SAMPLED VARYING vec2 pw_uv;
#elif defined(PAINT) || defined(GLYPHS)
VARYING vec2 pw_uv;
#endif
#ifdef EDGES
SAMPLED VARYING vec3 pw_edges; // Pixels to each edge of the triangle, times w.
#endif
#if defined(WIRES) || defined(STROKES)
flat VARYING float pw_radius;
#endif
#ifdef WIRES
flat VARYING vec4 pw_wire;
flat VARYING vec3 pw_strengths; // The wire's alpha along each edge.
#endif
#ifdef STROKES
flat VARYING vec4 pw_ends; // In pixels.
#endif
#ifdef LINES
flat VARYING vec3 pw_joint; // The far end of the segment before, and 1 if what that one covers is to be left out.
#endif
#ifdef FLAT_DEPTH
flat VARYING vec3 pw_depth_plane;
#endif
#ifdef PAINT
flat VARYING vec2 pw_alpha; // The object's own, and the cutoff.
#endif
#ifdef MAPPED
// What the light leaves of the colour, if the vertex stage has worked that out. Below 0 on a marked face.
centroid VARYING float pw_mapped_shade;
#endif
#if defined(DISCRETE)
flat VARYING uvec3 pw_classes; // Each corner's colour, in bytes.
#elif defined(MAPPED)
centroid VARYING vec2 pw_sample; // The share of the range, or on a log scale the value; and not 0 beside a NaN.
#endif
#ifdef MAP_OPTIONS
VARYING float pw_contour_sample; // The same at the pixel's centre, since derivatives need even steps.
#endif
#ifdef NEAREST_CORNER
VARYING vec3 pw_corner_distances; // The least is the nearest corner's.
#endif
#ifdef SURFACE_INPUTS
flat VARYING uvec4 pw_input_rows; // The corners' rows of the named data, and the face's.
VARYING vec3 pw_input_weights;
#endif

// Lines are shifted by this many pixels, so that a pixel centre exactly on a boundary goes to one side only.
#define NUDGE vec2(0.004, 0.005)

// The packet's kind is stored above the draw item's flags.
#define KIND_OF(flags) ((flags) >> KIND_SHIFT)

bool pw_has(uint flags, uint flag) { return (flags & flag) != 0U; }

// A studio that turns with the camera: a key light from the upper left, a weaker one from the lower right, light from
// the viewer and from the sky. The faces of a box differ in the usual views, and none goes black.
float pw_light(vec3 normal) {
    const vec3 key = vec3(-0.5, 0.7, 0.51), fill = vec3(0.81, -0.2, 0.55);
    float light = 0.11 + 0.05 * normal.y + 0.27 * max(normal.z, 0.0);
    return light + (0.66 * max(dot(normal, key), 0.0) + 0.04 * max(dot(normal, fill), 0.0));
}

// The factor for an sRGB colour from a colour map. A highlight or a deep shadow would pass for another value.
float pw_shade_of_mapped(vec3 normal) { return sqrt(min(0.15 + 0.9 * pw_light(normal), 1.0)); }

vec3 pw_shade(vec3 color, vec3 normal) {
    const vec3 glint = vec3(-0.288, 0.403, 0.869);
    float shine = max(dot(normal, glint), 0.0);
    for (int i = 0; i < 5; i++) shine *= shine;
    return color * pw_light(normal) + 0.05 * shine;
}
