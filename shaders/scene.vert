// Turns packets into vertices: decodes each packet, and hands it to the file in vertex/ for its kind.

void pw_set_defaults(Packet packet, uvec4 main_texel, uint kind) {
    pw_color = pw_unpack_color(main_texel.xy);
    pw_flags = packet.flags | kind << KIND_SHIFT;
#if defined(IDS)
    pw_id = uvec2(main_texel.w, main_texel.z >> KIND_SHIFT << ID_KIND_SHIFT);
#elif defined(MASK)
    pw_id = uvec2(main_texel.w, pw_constant_bits(packet, CONSTANTS_MASK).x);
#elif defined(PEEL) || defined(PEELED)
    pw_id = uvec2(main_texel.w, 0U);
#endif
#ifdef SLAB
    pw_slab = pw_constant_bits(packet, CONSTANTS_SLAB).xy;
#endif
#ifdef NORMALS
    pw_normal = vec3(0, 0, 1);
#endif
#ifdef POSITIONS
    pw_position = vec3(0);
#endif
#ifdef SURFACE
    pw_barycentric = vec3(1, 0, 0);
#endif
#if defined(PAINT) || defined(GLYPHS)
    pw_uv = vec2(0);
#endif
#ifdef EDGES
    pw_edges = vec3(0);
#endif
#if defined(WIRES) || defined(STROKES)
    uvec4 stroke = pw_constant_bits(packet, CONSTANTS_STROKE);
    pw_radius = uintBitsToFloat(stroke.z);
#endif
#ifdef WIRES
    pw_strengths = vec3(0);
    pw_wire = pw_unpack_color(stroke.xy); // In sRGB already if the batch is encoded.
#endif
#ifdef STROKES
    pw_ends = vec4(0);
#endif
#ifdef LINES
    pw_joint = vec3(0);
#endif
#ifdef FLAT_DEPTH
    pw_depth_plane = pw_read_constants(packet, CONSTANTS_DEPTH).xyz;
#endif
#ifdef MAPPED
    pw_mapped_shade = 1.0;
#endif
#ifdef PAINT
    pw_alpha = vec2(pw_color.a, pw_read_constants(packet, CONSTANTS_DEPTH).w);
#endif
}

#ifndef CLOUD
// False for a vertex that is only padding.
#if defined(STREAMED)
bool pw_decode(out Packet packet, out uint kind) {
    packet.address = packet.constants = 0;
    packet.triangle = packet.corner = 0U;
    kind = PACKET_FACES;
    return true;
}
#elif defined(RETAINED)
bool pw_decode(out Packet packet, out uint kind) {
    uint vertex = uint(gl_VertexID) & (1U << INDEX_PACKET_SHIFT) - 1U;
    uvec4 entry = texelFetch(pw_packets, gl_VertexID >> INDEX_PACKET_SHIFT);
    packet.address = int(entry.x);
    packet.constants = int(entry.y + pw_instance) * CONSTANTS_TEXELS;
#ifdef SHARED_VERTICES
    packet.word = vertex & 255U | entry.z | (pw_has(vertex, INDEX_OWN_COLOR) ? ELEMENT_OWN_COLOR : 0U);
    packet.triangle = packet.corner = 0U;
#else
    packet.triangle = vertex >> INDEX_CORNER_BITS;
    packet.corner = vertex & (1U << INDEX_CORNER_BITS) - 1U;
#endif
#ifdef FACES
    kind = PACKET_FACES;
#else
    kind = PACKET_STROKES;
#endif
    return true;
}
#else
bool pw_decode(out Packet packet, out uint kind) {
    // gl_VertexID / 3, for numbers this small, without a division.
    uint vertex = uint(gl_VertexID), third = uint((float(gl_VertexID) + 0.5) * (1.0 / 3.0));
    uint along = IS_INSTANCED ? third : 0U;
    kind = pw_packet.y >> PACKET_KIND_SHIFT & PACKET_KIND_MASK;
    packet.address = int(pw_packet.x & (1U << PACKET_ADDRESS_BITS) - 1U);
    packet.constants = int(pw_packet.y & (1U << PACKET_ITEM_BITS) - 1U) * CONSTANTS_TEXELS;
    uint last = (pw_packet.y >> PACKET_COUNT_SHIFT & PACKET_TRIANGLES_MASK) - 1U;
    packet.triangle = (pw_packet.y >> PACKET_FIRST_SHIFT & PACKET_TRIANGLES_MASK) + min(along, last);
    packet.corner = vertex - 3U * third;
    return along <= last;
}
#endif

void main() {
    Packet packet;
    uint kind;
    bool wanted = pw_decode(packet, kind);
    pw_read_transform(packet);
    uvec4 main_texel = pw_constant_bits(packet, CONSTANTS_MAIN);
    packet.flags = main_texel.z & DRAW_FLAG_BITS;
    pw_set_defaults(packet, main_texel, kind);

    vec4 clip = vec4(0, 0, 2, 1);
#ifdef FACES
    if (kind == PACKET_FACES) clip = pw_face_vertex(packet);
#endif
#ifdef STROKES
    if (kind == PACKET_STROKES || kind == PACKET_FIN) clip = pw_stroke_vertex(packet, kind == PACKET_FIN);
#endif
#ifdef GLYPHS
    if (kind == PACKET_GLYPHS) clip = pw_glyph_vertex(packet);
#endif
    gl_Position = wanted ? clip : vec4(0, 0, 2, 1);
}
#endif
