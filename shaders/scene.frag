// Decides whether a fragment is there, the same way in every pass, and then writes its colour or its identity.

uniform sampler2D pw_image, pw_atlas;

#ifdef INTEGER_PASS
layout(location = 0) out uvec2 pw_result;
#else
layout(location = 0) out vec4 pw_result;
#endif

// Where in the target the fragment is. Drivers differ in whether gl_FragCoord follows the sample.
#ifdef SAMPLES
#define PLACE (floor(gl_FragCoord.xy) + gl_SamplePosition)
#else
#define PLACE gl_FragCoord.xy
#endif

#ifdef CLIP
uniform vec4 pw_planes[MAX_CLIP_PLANES]; // View space.

bool pw_is_clipped() {
    // Unused planes are zeros. A fixed count lets the loop unroll, which is far faster on some drivers.
    vec4 position = vec4(pw_position, 1.0);
    float beyond = 0.0;
    for (int i = 0; i < MAX_CLIP_PLANES; i++) beyond = max(beyond, dot(pw_planes[i], position));
    return beyond > 0.0;
}
#endif

#ifdef STROKES
float pw_distance_to_segment(vec2 a, vec2 b) {
    vec2 along = b - a, p = PLACE - a;
    return length(p - along * clamp(dot(p, along) / max(dot(along, along), 1e-12), 0.0, 1.0));
}

bool pw_is_on_stroke(vec3 edges) {
    vec4 ends = pw_ends + NUDGE.xyxy;
    bool on = pw_distance_to_segment(ends.xy, ends.zw) < pw_radius;
#ifdef LINES
    bool in_own_triangle = min(edges.x, min(edges.y, edges.z)) > 0.02;
    // Translucent lines would darken where their segments overlap.
    bool in_joint = pw_joint.z > 0.0 && pw_color.a < 1.0 &&
                    pw_distance_to_segment(pw_joint.xy + NUDGE, ends.xy) < pw_radius;
    on = on && !in_own_triangle && !in_joint;
#endif
    return on;
}
#endif

#ifdef PAINT
// Multiplies `color` by the texture, and settles what alpha means. False if it makes a hole here.
bool pw_apply_paint(inout vec4 color, bool is_fin) {
    float vertex_alpha = color.a / max(pw_alpha.x, 1e-9), texel_alpha = 1.0, cutoff = pw_alpha.y;
#ifdef TEXTURE
    vec2 uv = vec2(pw_uv.x, pw_has(pw_flags, DRAW_SCREEN) ? pw_uv.y : 1.0 - pw_uv.y);
    vec4 texel = texture(pw_image, uv);
#ifdef CUT_OUT
    // A mipmap averages a thin bar with the holes beside it, to less than the cutoff, and a far fence would vanish. At
    // the image's full size a bar covers as many pixel centres as one made of triangles, and is antialiased likewise.
    float sharp_alpha = textureLod(pw_image, uv, 0.0).a;
    if (pw_has(pw_flags, DRAW_CUT_OUT | DRAW_MASKED)) texel.a = sharp_alpha;
#endif
    if (pw_has(pw_flags, DRAW_TEXTURED)) {
        color.rgb *= texel.rgb;
        texel_alpha = texel.a;
    }
#endif
    if (is_fin) return true; // It has the wire's colour.
    bool present = (pw_has(pw_flags, DRAW_MASKED) ? vertex_alpha : 1.0) * texel_alpha >= cutoff;
    float alpha = pw_has(pw_flags, DRAW_CUT_OUT) ? vertex_alpha : vertex_alpha * texel_alpha;
    color.a = pw_has(pw_flags, DRAW_OPAQUE) ? pw_alpha.x : pw_alpha.x * alpha;
    return present && !pw_has(pw_flags, alpha > 254.5 / 255.0 ? DRAW_ONLY_CLEAR : DRAW_ONLY_OPAQUE);
}
#endif

// A depth as the PEEL pass writes it. Such integers are in the order of their depths, and 0 stands for no layer.
uint pw_depth_key(float depth) { return uint(max(floatBitsToInt(depth), 0)) + 1U; }

#ifdef PEELED
uniform usampler2D pw_nearest; // What the PEEL pass has written.

// Whether this fragment is the nearest translucent one, or belongs on top of that.
bool pw_is_nearest(float depth) {
    // That pass has one depth for all the samples of a pixel, and may round it differently.
    depth -= IS_MULTISAMPLED ? 0.6 * fwidth(depth) + BIAS_CONSTANT : 0.0;
    uvec2 nearest = texelFetch(pw_nearest, ivec2(gl_FragCoord.xy), 0).xy;
    return nearest.y != 0U && pw_id.x >= nearest.y && pw_depth_key(depth) <= nearest.x;
}
#endif

#ifdef SLAB
uniform usampler2D pw_front, pw_back; // Two layers that the PEEL pass has found.

bool pw_is_in_slab(float depth, float alpha) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint flags = pw_slab.x, key = pw_depth_key(pw_has(flags, SLAB_GIVEN_DEPTH) ? uintBitsToFloat(pw_slab.y) : depth);
    if (alpha >= 1.0 && pw_has(flags, SLAB_ONLY_CLEAR)) return false;
    if (pw_has(flags, SLAB_HAS_FRONT)) {
        uint front = texelFetch(pw_front, pixel, 0).x;
        if (front == 0U || key <= front) return false;
    }
    uint back = pw_has(flags, SLAB_HAS_BACK) ? texelFetch(pw_back, pixel, 0).x : 0U;
    return back == 0U ? pw_has(flags, SLAB_OPEN) : pw_has(flags, SLAB_CLOSED) && key <= back;
}
#endif

#ifdef SURFACE
uniform vec4 pw_to_world[3];

vec4 surface(Surface s);

vec4 pw_run_surface(vec4 color, vec3 normal, float edge_distance) {
    mat3x4 to_world = mat3x4(pw_to_world[0], pw_to_world[1], pw_to_world[2]);
    bool front = gl_FrontFacing != pw_has(pw_flags, DRAW_BACK);
#ifdef INPUTS
    pw_load_inputs();
#endif
    color = surface(Surface(vec4(pw_position, 1.0) * to_world, normalize(vec4(normal, 0.0) * to_world), pw_uv,
                            vec4(pw_to_srgb(color.rgb), color.a), front, pw_barycentric,
                            edge_distance / PIXELS_PER_POINT));
    color = clamp(color, 0.0, 1.0);
    return vec4(pw_to_linear(color.rgb), color.a);
}
#endif

void main() {
#ifdef STREAMED
    vec4 color = vec4(pw_color.rgb, 1.0); // They are solids. Under a colour map, none of pw_color is then interpolated.
#else
    vec4 color = pw_color;
#endif
    uint kind = KIND_OF(pw_flags);
    bool present = true;
    vec3 normal = vec3(0, 0, 1);
#ifdef NORMALS
    normal = pw_normal * inversesqrt(max(dot(pw_normal, pw_normal), 1e-12)) * (gl_FrontFacing ? 1.0 : -1.0);
#endif
    vec3 edges = vec3(0);
#ifdef EDGES
    edges = pw_edges * gl_FragCoord.w;
#endif

    // Whatever needs derivatives comes before the first discard.
#ifdef PAINT
    present = pw_apply_paint(color, kind == PACKET_FIN);
#endif
#ifdef MAPPED
    vec4 mapped = pw_mapped_color();
#ifdef PAINT
    if (pw_mapped_shade < 0.0) mapped.a = 0.0;
#endif
    // Where faces show no colour of their own, their wires take the data's.
    bool maps_wires = kind == PACKET_FACES && (pw_flags & (DRAW_FILLED | DRAW_PLAIN)) != DRAW_FILLED;
#ifdef SURFACE
    bool maps_surface = !maps_wires && kind != PACKET_FIN && mapped.a > 0.0;
    if (maps_surface) color.rgb = pw_to_linear(mapped.rgb);
    if (maps_surface) mapped.a = 0.0;
#endif
#endif
#ifdef SURFACE
    float edge_distance = kind == PACKET_FACES ? max(min(edges.x, min(edges.y, edges.z)), 0.0) : 0.0;
    vec4 own = pw_run_surface(color, normal, edge_distance);
    if (kind != PACKET_FIN && !pw_has(pw_flags, DRAW_PLAIN)) color = own;
    present = present && own.a > 0.0;
#endif
#if defined(GLYPHS) && !defined(INTEGER_PASS)
    // Blending in linear light makes light text heavy and dark text thin; this evens them out.
    float ink = pw_uv.x < 0.0 ? 1.0 : textureLod(pw_atlas, pw_uv, 0.0).r;
    float lightness = dot(color.rgb, vec3(0.3, 0.6, 0.1));
    if (kind == PACKET_GLYPHS) color.a *= mix(ink * (2.0 - ink), ink * sqrt(ink), min(2.0 * lightness, 1.0));
#endif

#ifdef SHADING
    if (pw_has(pw_flags, DRAW_LIT)) color.rgb = pw_shade(color.rgb, normal);
#ifdef ENCODED
    if (!pw_has(pw_flags, DRAW_FINISHED)) color.rgb = pw_to_srgb(color.rgb);
#endif
#endif
#if defined(MAPPED) && defined(WIRES)
    if (!maps_wires) color.rgb = pw_with_mapped_color(color.rgb, mapped, normal);
#elif defined(MAPPED)
    color.rgb = pw_with_mapped_color(color.rgb, mapped, normal);
#endif
    color.rgb *= color.a;

#ifdef WIRES
    vec3 wire = pw_wire.rgb;
#ifdef MAPPED
    if (maps_wires) wire = pw_with_mapped_color(wire, mapped, normal);
#endif
    if (pw_has(pw_flags, DRAW_WIRED)) {
        // Over a face a wire has a soft edge. Alone it has none, so that it covers exactly the pixels that pick it.
        vec3 covers = pw_radius - edges;
        bool soft = pw_has(pw_flags, DRAW_FILLED) && !IS_JITTERED;
        covers = pw_strengths * (soft ? clamp(covers + 0.5, 0.0, 1.0) : step(0.0, covers));
        float cover = max(covers.x, max(covers.y, covers.z));
#ifdef ENCODED
        color.rgb = sqrt(mix(color.rgb * color.rgb, wire * wire, cover)); // Squares are nearly linear light.
#else
        color = mix(pw_has(pw_flags, DRAW_FILLED) ? color : vec4(0.0), vec4(wire, 1.0), cover);
#endif
    }
#endif
#ifdef STROKES
    if (kind == PACKET_STROKES || kind == PACKET_FIN) present = present && pw_is_on_stroke(edges);
#endif
#ifdef CLIP
    present = present && !pw_is_clipped();
#endif
#ifdef FLAT_DEPTH
    // Coplanar objects have the very same plane, so their depths tie exactly and the order of drawing decides.
    float depth = clamp(dot(pw_depth_plane, vec3(PLACE - TARGET_CENTRE, 1.0)), 0.0, 1.0);
    gl_FragDepth = depth;
#else
    float depth = gl_FragCoord.z;
#endif
#ifdef PEELED
    present = pw_is_nearest(depth) == pw_has(pw_flags, DRAW_NEAREST) && present;
#endif
#ifdef SLAB
    if (!pw_is_in_slab(depth, color.a)) discard;
#endif
#if defined(PAINT) || defined(STROKES) || defined(CLIP) || defined(GLYPHS) || defined(PEELED) || (defined(WIRES) && !defined(ENCODED))
    if (!present || color.a <= 0.0) discard;
#endif

#if defined(PEEL)
    pw_result = uvec2(pw_depth_key(depth), pw_id.x);
#elif defined(INTEGER_PASS)
    pw_result = pw_id;
#else
    pw_result = color;
#endif
}
