// Turns runs into vertices: decodes each run, and hands it to the file in vertex/ for its kind.

void set_defaults(Item item, uvec4 main_texel, uint kind) {
    pw_color = unpack_color(main_texel.xy);
    pw_flags = item.flags | kind << LOOK_TAG_SHIFT;
#if defined(IDS)
    pw_id = uvec2(main_texel.w, main_texel.z >> LOOK_TAG_SHIFT << ID_KIND_SHIFT);
#elif defined(MASK)
    pw_id = uvec2(main_texel.w, texelFetch(pw_records, item.record + RECORD_MASK).x);
#elif defined(PEEL) || defined(PEELED)
    pw_id = uvec2(main_texel.w, 0U);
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
    uvec4 stroke = texelFetch(pw_records, item.record + RECORD_STROKE);
    pw_radius = uintBitsToFloat(stroke.z);
#endif
#ifdef WIRES
    pw_strengths = vec3(0);
    pw_wire = unpack_color(stroke.xy); // In sRGB already if the batch is encoded.
#endif
#ifdef STROKES
    pw_ends = vec4(0);
#endif
#ifdef LINES
    pw_joint = vec3(0);
#endif
#ifdef FLAT_DEPTH
    pw_depth_plane = record_numbers(item, RECORD_DEPTH).xyz;
#endif
#ifdef PAINT
    pw_alpha = vec2(pw_color.a, record_numbers(item, RECORD_DEPTH).w);
#endif
}

void main() {
    // gl_VertexID / 3, for numbers this small, without a division.
    uint vertex = uint(gl_VertexID), third = uint((float(gl_VertexID) + 0.5) * (1.0 / 3.0));
    uint along = pw_lens[2].w > 0.0 ? third : 0U, kind = pw_run.y >> RUN_KIND_SHIFT & 3U;
    Item item;
    item.address = int(pw_run.x & (1U << RUN_ADDRESS_BITS) - 1U);
    item.record = int(pw_run.y & (1U << RUN_RECORD_BITS) - 1U) * RECORD_TEXELS;
    uint last = (pw_run.y >> RUN_COUNT_SHIFT & 127U) - 1U;
    item.triangle = (pw_run.y >> RUN_FIRST_SHIFT & 127U) + min(along, last);
    item.corner = along > last ? 0U : vertex - 3U * third; // Triangles past the run's end collapse to a point.
    for (int i = 0; i < 3; i++) item.rows[i] = record_numbers(item, i);
    uvec4 main_texel = texelFetch(pw_records, item.record + RECORD_MAIN);
    item.flags = main_texel.z & LOOK_BITS;
    set_defaults(item, main_texel, kind);

    vec4 clip = vec4(0, 0, 2, 1);
#ifdef FACES
    if (kind == KIND_FACE) clip = face_vertex(item);
#endif
#ifdef STROKES
    if (kind == KIND_STROKE || kind == KIND_RIM) clip = stroke_vertex(item, kind == KIND_RIM);
#endif
#ifdef GLYPHS
    if (kind == KIND_GLYPH) clip = glyph_vertex(item);
#endif
    gl_Position = along > last ? vec4(0, 0, 2, 1) : clip;
}
