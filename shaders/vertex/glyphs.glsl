// Labels, a quad for each glyph.

#ifdef GLYPHS
// Glyphs lie among the records: a rectangle of the target, then one of the atlas. They take no part in jitter.
vec4 glyph_vertex(Packet packet) {
    int address = packet.address + 2 * int(packet.triangle >> 1);
    vec4 place = uintBitsToFloat(texelFetch(pw_constants, address)), source = uintBitsToFloat(texelFetch(pw_constants, address + 1));
    vec2 corner = quad_corner(packet), pixel = place.xy + corner * place.zw - TARGET_CENTRE;
    pw_uv = source.xy + corner * source.zw;
#ifdef POSITIONS
    pw_position = vec3(packet.rows[0].w, packet.rows[1].w, packet.rows[2].w);
    if (has(packet.flags, DRAW_SCREEN)) pw_position.xy = pixel;
#endif
    return vec4(pixel / HALF_VIEWPORT, 2.0 * read_constants(packet, CONSTANTS_DEPTH).z - 1.0, 1.0);
}
#endif
