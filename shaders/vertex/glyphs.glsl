// Labels, a quad for each glyph.

#ifdef GLYPHS
// Glyphs lie among the records: a rectangle of the target, then one of the atlas. They take no part in jitter.
vec4 glyph_vertex(Item item) {
    int address = item.address + 2 * int(item.triangle >> 1);
    vec4 place = uintBitsToFloat(texelFetch(pw_records, address)), source = uintBitsToFloat(texelFetch(pw_records, address + 1));
    vec2 corner = quad_corner(item), pixel = place.xy + corner * place.zw - pw_lens[3].zw;
    pw_uv = source.xy + corner * source.zw;
#ifdef POSITIONS
    pw_position = vec3(item.rows[0].w, item.rows[1].w, item.rows[2].w);
    if (has(item.flags, LOOK_SCREEN)) pw_position.xy = pixel;
#endif
    return vec4(pixel / pw_lens[2].xy, 2.0 * record_numbers(item, RECORD_DEPTH).z - 1.0, 1.0);
}
#endif
