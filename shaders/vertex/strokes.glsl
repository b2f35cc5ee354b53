// Lines and fins, each a quad of a fixed width in pixels, and points, each a triangle around its disc.

#define MAX_SLOPE 12.0 // How steeply, in depth for each pixel across, a fin follows its face: 85 degrees.

#ifdef STROKES
// How much normalised depth changes over as much distance as one pixel spans at that w.
float pw_depth_per_pixel(float w) {
    float rate = abs(pw_clip_zw.x * pw_clip_zw.w - pw_clip_zw.y * pw_clip_zw.z) / w;
    return rate / (pw_clip_xy.y * HALF_VIEWPORT.y);
}

// Whether it is past the near plane, and near enough to the target for floats to place.
bool pw_is_in_reach(vec4 clip, vec2 guard) {
    return clip.z >= -clip.w && all(lessThanEqual(abs(clip.xy), guard * clip.w));
}

vec2 pw_guard_band(float radius) { return (TARGET_CENTRE + 2.0 * radius + 4.0) / HALF_VIEWPORT; }

// A corner of the triangle around a disc of radius 1.
vec2 pw_corner_around_disc(uint corner) { return corner == 0U ? vec2(0.0, 2.0) : vec2(corner == 1U ? -1.74 : 1.74, -1.0); }

// The place `offset` radii from a point that lies at `position` in view space.
vec4 pw_dot_corner(Packet packet, vec3 position, vec2 offset) {
    vec4 clip = pw_to_clip(position);
    pw_radius = pw_read_constants(packet, CONSTANTS_STROKE).w;
    vec3 p = vec3(pw_to_pixels(clip).xy, clip.z) / clip.w;
    pw_ends = p.xyxy + TARGET_CENTRE.xyxy;
    p.xy += (pw_radius + 0.05) * offset;
    // As if it were round, so that it shows on a surface it lies on.
    p.z -= (pw_radius + 0.5) * pw_depth_per_pixel(clip.w);
    if (clip.z <= clip.w) p.z = clamp(p.z, -1.0, 1.0);
#ifdef POSITIONS
    pw_position = position;
#endif
    bool drawn = pw_is_in_reach(clip, pw_guard_band(pw_radius));
    return drawn ? vec4(p.xy / HALF_VIEWPORT, p.z, 1.0) * clip.w : vec4(0, 0, 2, 1);
}

vec4 pw_dot_vertex(Packet packet, uint word, uint corner) {
    int address = pw_vertex_address(packet, word, corner);
    vec3 position = pw_corner_in_view(packet, word, corner);
    pw_pass_stroke_data(packet, word, corner, corner, 0.0);
    vec4 clip = pw_dot_corner(packet, position, pw_corner_around_disc(packet.corner));
    pw_paint(packet, word, address);
    return (packet.triangle & 1U) == 0U ? clip : vec4(0, 0, 2, 1);
}

#ifdef LINES
// The part of a segment, from 0 to 1, that is in reach.
vec2 pw_visible_span(vec4 a, vec4 b, float radius) {
    vec2 guard = pw_guard_band(radius), span = vec2(0.0, 1.0);
    vec4 planes[5] = vec4[5](vec4(0, 0, 1, 1), vec4(1, 0, 0, guard.x), vec4(-1, 0, 0, guard.x), vec4(0, 1, 0, guard.y),
                             vec4(0, -1, 0, guard.y));
    for (int i = 0; i < 5; i++) {
        float from = dot(planes[i], a), to = dot(planes[i], b);
        if (from < 0.0) span.x = max(span.x, to < 0.0 ? 2.0 : from / (from - to));
        else if (to < 0.0) span.y = min(span.y, from / (from - to));
    }
    return span;
}

// A fin lies in its face's plane, so it neither sinks into that face nor rises through one just in front of it.
float pw_fin_slope(vec3 a, vec3 b, vec4 apex, vec3 line, float limit) {
    vec3 c = pw_to_pixels(apex);
    vec2 along = b.xy - a.xy;
    float t = dot(c.xy - a.xy * c.z, along) / max(dot(along, along), 1e-12), height = dot(line, c);
    float rise = apex.z - a.z * c.z - t * (b.z - a.z);
    return abs(rise) < limit * abs(height) ? rise / height : limit * sign(rise * height);
}

vec4 pw_line_vertex(Packet packet, uint word, uint first, uint form, bool is_fin) {
    uint second = pw_next_corner(first), third = pw_next_corner(second);
    if (is_fin) pw_radius *= float(pw_packet.x >> PACKET_ADDRESS_BITS) / float(PACKET_FULL_STRENGTH);

    vec3 from = pw_corner_in_view(packet, word, first), to = pw_corner_in_view(packet, word, second);
    vec4 apex = pw_to_clip(pw_corner_in_view(packet, word, third));
    vec4 clip_from = pw_to_clip(from), clip_to = pw_to_clip(to);
    vec2 span = pw_visible_span(clip_from, clip_to, pw_radius), corner = pw_quad_corner(packet);
    if (span.x > span.y) return vec4(0, 0, 2, 1);
    vec4 a = mix(clip_from, clip_to, span.x), b = mix(clip_from, clip_to, span.y), end = corner.x > 0.5 ? b : a;
    vec3 pa = vec3(pw_to_pixels(a).xy, a.z) / a.w, pb = vec3(pw_to_pixels(b).xy, b.z) / b.w;
    float size = distance(pa.xy, pb.xy), reach = pw_radius + 0.05, t = corner.x > 0.5 ? span.y : span.x;
    vec2 along = size > 1e-3 ? (pb.xy - pa.xy) / size : vec2(1, 0), across = vec2(-along.y, along.x);
    vec3 line = vec3(across, -dot(across, pa.xy));

    bool lowered = IS_LOWERED;
    bool outside_only = is_fin && pw_has(packet.flags, DRAW_WIRED), inner = is_fin && form == FIN_INNER;
    float inward = dot(line, pw_to_pixels(apex)) < 0.0 ? -1.0 : 1.0;
    vec2 offset = (2.0 * corner - 1.0) * reach;
    if (inner && offset.y * inward < 0.0) offset.y = (lowered ? -0.005 : -0.05) * inward; // Leaves no crack.
    if (inner && outside_only) offset.x = 0.0;
    vec2 aside = form == FIN_OUTSIDE ? -inward * (pw_radius - 0.1) * across : vec2(0.0);
    vec3 p = (corner.x > 0.5 ? pb : pa) + vec3(offset.x * along + offset.y * across + aside, 0.0);

    float pixel_depth = pw_depth_per_pixel(end.w), limit = MAX_SLOPE * pixel_depth;
    if (is_fin) {
        vec2 slopes = vec2(clamp((pb.z - pa.z) / max(size, 1e-3), -limit, limit) * size / (size + 1e-3),
                           form == FIN_OUTSIDE ? 0.0 : pw_fin_slope(pa, pb, apex, line, limit));
        // It lies just above its face; on a lowered object, only halfway to the object that lies flush on it.
        vec2 rise = abs(slopes.x * along + slopes.y * across);
        float bias_step = BIAS_SLOPE * max(rise.x, rise.y) + 2.0 * BIAS_CONSTANT;
        p.z += dot(offset, slopes) - (lowered ? bias_step : 0.05 * pixel_depth);
    } else {
        p.z -= (pw_radius + 0.5) * pixel_depth; // As for a point.
    }
    if (end.z <= end.w) p.z = clamp(p.z, -1.0, 1.0);

    pw_ends = vec4(pa.xy, pb.xy) + aside.xyxy + TARGET_CENTRE.xyxy;
    if (outside_only) {
        vec3 here = vec3(p.xy, 1.0), c = pw_to_pixels(apex);
        pw_edges = inward * end.w * vec3(dot(line, here), dot(pw_line_through(pw_to_pixels(clip_to), c), here),
                                         dot(pw_line_through(c, pw_to_pixels(clip_from)), here));
    }
    pw_paint(packet, word, pw_vertex_address(packet, word, corner.x > 0.5 ? second : first));
    pw_pass_stroke_data(packet, word, first, second, t);
    if (is_fin) {
        pw_color = pw_unpack_color(pw_constant_bits(packet, CONSTANTS_STROKE).xy);
    } else if (apex != clip_from && apex.z > -apex.w && span.x == 0.0) {
        pw_joint = vec3(pw_to_pixels(apex).xy / apex.w + TARGET_CENTRE, 1.0);
    }
#ifdef POSITIONS
    pw_position = mix(from, to, t);
#endif
    return vec4(p.xy / HALF_VIEWPORT, p.z, 1.0) * end.w;
}
#endif

vec4 pw_stroke_vertex(Packet packet, bool is_fin) {
    uint element = packet.triangle >> 1, word = pw_element_word(packet, element);
    uint first = pw_packet.y >> PACKET_EDGE_SHIFT & PACKET_EDGE_MASK, form = pw_packet.y >> PACKET_FORM_SHIFT;
    pw_identify(packet, element);
    pw_flags &= ~(DRAW_LIT | DRAW_WIRED | DRAW_TEXTURED);
#ifdef LINES
    bool is_dot = form == FIN_DOT || (!is_fin && (word & 0xffffffU) == (word & 255U) * 0x010101U);
    if (!is_dot) return pw_line_vertex(packet, word, first, form, is_fin);
#endif
    return pw_dot_vertex(packet, word, first);
}
#endif
