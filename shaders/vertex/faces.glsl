// Triangles. Wires are drawn in the same pass as their faces, from each fragment's distance to the triangle's edges.

#define FAR_AWAY 1e6 // Pixels to an edge that is not drawn.
#define MIN_WIRE 0.12 // What is left of a wire on the smallest faces.

#if defined(NORMALS) || defined(ENCODED)
vec3 pw_normal_in_view(Packet packet, uvec4 vertex) {
    vec3 n = pw_unpack_normal(vertex.w);
#ifdef DISPLACE
    n = pw_displaced_normal(packet, uintBitsToFloat(vertex.xyz), n);
#endif
    // The cofactor matrix, scaled first so that very large and very small objects stay in range.
    vec3 largest = max(abs(packet.rows[0].xyz), max(abs(packet.rows[1].xyz), abs(packet.rows[2].xyz)));
    float scale = 1.0 / max(largest.x, max(largest.y, largest.z));
    vec3 a = packet.rows[0].xyz * scale, b = packet.rows[1].xyz * scale, c = packet.rows[2].xyz * scale;
    n = normalize(vec3(dot(cross(b, c), n), dot(cross(c, a), n), dot(cross(a, b), n)));
    return pw_has(packet.flags, DRAW_SWAPPED) ? -n : n;
}
#endif

#ifdef ENCODED
// On a flat face, lighting the corners gives the same picture for less work.
void pw_finish_color(Packet packet, vec3 position, vec3 normal) {
    vec3 sight = pw_clip_zw.z != 0.0 ? position : vec3(0, 0, -1);
    if (pw_has(packet.flags, DRAW_TWO_SIDED) && dot(normal, sight) > 0.0) normal = -normal;
#ifdef MAPPED
    if (pw_has(pw_flags, DRAW_LIT)) pw_mapped_shade = pw_shade_of_mapped(normal);
#endif
    if (pw_has(pw_flags, DRAW_LIT)) pw_color.rgb = pw_shade(pw_color.rgb, normal);
    pw_color.rgb = pw_to_srgb(pw_color.rgb);
    pw_flags = pw_flags & ~DRAW_LIT | DRAW_FINISHED;
}
#endif

#ifdef WIRES
// A distance from a line, times w, is linear over the triangle, so interpolation gives each fragment all three.
void pw_measure_edges(Packet packet, uint word, uint corner, vec4 clip) {
    uint next = pw_next_corner(corner);
    vec3 a = pw_to_pixels(clip), b = pw_to_pixels(pw_to_clip(pw_corner_in_view(packet, word, next)));
    vec3 c = pw_to_pixels(pw_to_clip(pw_corner_in_view(packet, word, pw_next_corner(next))));
    vec3 ab = b - a, ac = c - a, w = vec3(c.z, a.z, b.z);
    float area = dot(a, cross(ab, ac));
    // From here on, x is for the edge from this corner to the next, y for the one across, and z for the last.
    mat3x2 normals = mat3x2(cross(a, ab).xy, cross(b, ac - ab).xy, cross(ac, a).xy);
    vec3 lengths = vec3(length(normals[0]), length(normals[1]), length(normals[2])) + 1e-30;
    vec3 edges = (vec3(0.0, abs(area), 0.0) - sign(area) * a.z * (NUDGE * normals)) / lengths;

    // A wire fades as its face gets narrow across it. A large polygon's slivers are no sign of that.
    bool diagonals = pw_has(packet.flags, DRAW_DIAGONALS);
    vec3 room = pw_has(word, ELEMENT_NGON) && !diagonals ? vec3(FAR_AWAY) : abs(area) / (lengths * abs(w) + 1e-30);
    float width = 2.0 * pw_radius, ample = min(3.0 * width + PIXELS_PER_POINT, width + 5.0 * PIXELS_PER_POINT);
    room = min(room, 2.0 * max(lengths.x, max(lengths.y, lengths.z)) / (a.z * a.z + 1e-30));
    vec3 strengths = mix(vec3(MIN_WIRE), vec3(1.0), clamp((room - width) / (ample - width), 0.0, 1.0));
    if (min(w.x, min(w.y, w.z)) <= 0.0) strengths = vec3(1.0);

    pw_edges = corner == 0U ? edges : corner == 1U ? edges.zxy : edges.yzx;
    pw_strengths = pw_wire.a * (corner == 0U ? strengths : corner == 1U ? strengths.zxy : strengths.yzx);
    uvec3 real = uvec3(word >> ELEMENT_EDGES_SHIFT) & uvec3(1U, 2U, 4U);
    if (!diagonals) pw_edges = mix(pw_edges, vec3(FAR_AWAY * clip.w), equal(real, uvec3(0U)));
}
#endif

#ifdef FACES
vec4 pw_face_vertex(Packet packet) {
#if defined(STREAMED)
    uint word = 0U;
#elif defined(SHARED_VERTICES)
    uint word = packet.word;
#else
    uint word = pw_element_word(packet, packet.triangle);
#endif
    uint corner = pw_has(packet.flags, DRAW_SWAPPED) && packet.corner != 0U ? 3U - packet.corner : packet.corner;
    int address = pw_vertex_address(packet, word, corner);
#if defined(STREAMED) && !defined(CLOUD)
    uvec4 vertex = pw_streamed;
#else
    uvec4 vertex = texelFetch(pw_meshlets, address);
#endif
    pw_enter_corner(packet, word, corner);
    vec3 position = pw_to_view(packet, vertex);
    vec4 clip = pw_to_clip(position);
    pw_identify(packet, packet.triangle);
    pw_paint(packet, word, address);
#ifdef NORMALS
    pw_normal = pw_normal_in_view(packet, vertex);
#endif
#ifdef ENCODED
    if (pw_packet.x >> PACKET_ADDRESS_BITS != 0U) pw_finish_color(packet, position, pw_normal_in_view(packet, vertex));
#endif
#ifdef POSITIONS
    pw_position = position;
#endif
#ifdef SURFACE
    pw_barycentric = vec3(equal(uvec3(corner), uvec3(0U, 1U, 2U)));
#endif
#ifdef WIRES
    pw_measure_edges(packet, word, corner, clip);
#endif
    pw_pass_corner_data(packet, word, corner, position);
    return clip;
}
#endif
