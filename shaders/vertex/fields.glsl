// Finds an element's rows in the mesh's named data, and hands on what `color_by` and a script's shader need of them.

#if defined(MAPPED) || defined(INPUTS)
uint pw_vertex_row(Packet packet, uint word, uint corner) {
#if defined(CLOUD) || defined(STREAMED)
    return pw_vertex;
#elif defined(STROKES)
    if (KIND_OF(pw_flags) == PACKET_STROKES) return texelFetch(pw_meshlets, pw_vertex_address(packet, word, corner)).w;
#endif
    return pw_element_word(packet, MESHLET_VERTEX_ROWS + (word >> 8U * corner & 255U));
}

// Only for faces and fins.
uint pw_face_row(Packet packet) {
    return pw_element_word(packet, MESHLET_FACE_ROWS + (packet.triangle >> (KIND_OF(pw_flags) == PACKET_FIN ? 1 : 0)));
}
#endif

#ifdef MAPPED
uniform usampler2DArray pw_values;

float pw_row_value(uint row) {
    uint word = pw_table_word(pw_values, row);
#ifdef DISCRETE
    if (MAP_HAS_CLASSES && RAMP_LAST < float(MOST_BYTE_CLASSES))
        word = word == uint(BYTE_CLASS_NAN) ? 0x7fc00000U : floatBitsToUint(float(word) - 1.0);
#endif
    return uintBitsToFloat(word);
}

float pw_corner_value(Packet packet, uint word, uint corner) {
    return pw_row_value(pw_vertex_row(packet, word, corner));
}

#ifdef DISCRETE
uint pw_packed_color(float value) {
    uvec4 bytes = uvec4(pw_value_color(value) * 255.0 + 0.5) << uvec4(0U, 8U, 16U, 24U);
    return bytes.r | bytes.g | bytes.b | bytes.a;
}

// False if the data is not by face.
bool pw_map_face(Packet packet) {
    if (MAP_IS_BY_FACE) pw_classes = uvec3(pw_packed_color(pw_row_value(pw_face_row(packet))));
    return MAP_IS_BY_FACE;
}
#else
// What is interpolated for a vertex: its value, and whether that is missing.
vec2 pw_sample_of(float value) {
    if (pw_is_nan(value)) return vec2(0.0, 1.0);
    value = clamp(value, -1e30, 1e30);
    return vec2(MAP_IS_LOG ? value : clamp(pw_linear_share(value), -1e20, 1e20), 0.0);
}

void pw_pass_sample(vec2 value) {
    pw_sample = value;
#ifdef MAP_OPTIONS
    pw_contour_sample = value.x;
#endif
}
#endif
#endif

#ifdef INPUTS
uint pw_any_face_row(Packet packet) { return KIND_OF(pw_flags) == PACKET_STROKES ? NO_ROW : pw_face_row(packet); }
#endif

#if defined(INPUTS) && defined(DISPLACE)
uvec2 pw_rows_at_hand; // The vertex's that `displace` is about to move, and its face's.

vec4 pw_input(int number, bool is_flat) {
    return pw_input_row(number, INPUT_IS_BY_FACE(number) ? pw_rows_at_hand.y : pw_rows_at_hand.x);
}
#endif

void pw_enter_corner(Packet packet, uint word, uint corner) {
#if defined(INPUTS) && defined(DISPLACE)
    pw_rows_at_hand = uvec2(pw_vertex_row(packet, word, corner), pw_any_face_row(packet));
    pw_load_inputs();
#endif
}

// For a corner of a triangle, which lies at `position` in view space.
void pw_pass_corner_data(Packet packet, uint word, uint corner, vec3 position) {
#if defined(MAPPED) && defined(PAINT)
    if (MAP_SHOWS_MARKS && pw_has(word, ELEMENT_OWN_COLOR) && (pw_flags & (DRAW_FILLED | DRAW_PLAIN)) == DRAW_FILLED)
        pw_mapped_shade = -1.0;
#endif
#ifdef SURFACE_INPUTS
    for (uint k = 0U; k < 3U; k++) pw_input_rows[k] = pw_vertex_row(packet, word, k);
    pw_input_rows.w = pw_face_row(packet);
    pw_input_weights = vec3(equal(uvec3(corner), uvec3(0U, 1U, 2U)));
#endif
#ifdef DISCRETE
    bool by_face = pw_map_face(packet);
    for (uint k = 0U; k < 3U && !by_face; k++) pw_classes[k] = pw_packed_color(pw_corner_value(packet, word, k));
#elif defined(MAPPED)
    pw_pass_sample(pw_sample_of(pw_corner_value(packet, word, corner)));
#endif
#ifdef NEAREST_CORNER
    // Interpolated, these differ from a fragment's own squared distances only by a term that all three have in common.
    for (uint k = 0U; k < 3U; k++) {
        vec3 offset = pw_corner_in_view(packet, word, k) - position;
        pw_corner_distances[k] = dot(offset, offset);
    }
#endif
}

// For the place that lies `along` the way between two corners, which are the same for a point.
void pw_pass_stroke_data(Packet packet, uint word, uint first, uint second, float along) {
#ifdef SURFACE_INPUTS
    pw_input_rows = uvec4(pw_vertex_row(packet, word, first), uvec2(pw_vertex_row(packet, word, second)),
                          pw_any_face_row(packet));
    pw_input_weights = vec3(1.0 - along, along, 0.0);
#endif
#ifdef NEAREST_CORNER
    pw_corner_distances = vec3(along, vec2(1.0 - along));
#endif
#ifdef DISCRETE
    if (pw_map_face(packet)) return;
#endif
#ifdef MAPPED
    float from = pw_corner_value(packet, word, first);
    float to = first == second ? from : pw_corner_value(packet, word, second);
#ifdef DISCRETE
    pw_classes = uvec3(pw_packed_color(from), uvec2(pw_packed_color(to)));
#else
    pw_pass_sample(mix(pw_sample_of(from), pw_sample_of(to), along));
#endif
#endif
}
