// Labels, a quad for each glyph.

#ifdef GLYPHS
// A glyph is two texels after the constants: its rectangle in the target, and in the atlas. It is never jittered.
vec4 pw_glyph_vertex(Packet packet) {
    int address = packet.address + 2 * int(packet.triangle >> 1);
    vec4 place = uintBitsToFloat(texelFetch(pw_constants, address));
    vec4 source = uintBitsToFloat(texelFetch(pw_constants, address + 1));
    vec2 corner = pw_quad_corner(packet), pixel = place.xy + corner * place.zw - TARGET_CENTRE;
    pw_uv = source.xy + corner * source.zw;
#ifdef POSITIONS
    pw_position = vec3(packet.rows[0].w, packet.rows[1].w, packet.rows[2].w);
    if (pw_has(packet.flags, DRAW_SCREEN)) pw_position.xy = pixel;
#endif
    return vec4(pixel / HALF_VIEWPORT, 2.0 * pw_read_constants(packet, CONSTANTS_DEPTH).z - 1.0, 1.0);
}
#endif
