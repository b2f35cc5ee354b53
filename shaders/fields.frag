// A mesh's named data at a fragment: the colour that `color_by` gives it, and the inputs of a script's shader. Values
// are interpolated first and mapped here, so a triangle shows every colour between those of its corners.

#ifdef NEAREST_CORNER
uint pw_of_nearest_corner(uvec3 words) {
    vec3 away = pw_corner_distances;
    return away.x <= min(away.y, away.z) ? words.x : away.y <= away.z ? words.y : words.z;
}
#endif

#ifdef SURFACE_INPUTS
vec4 pw_input(int number, bool is_flat) {
    if (INPUT_IS_BY_FACE(number)) return pw_input_row(number, pw_input_rows.w);
    if (is_flat || INPUT_IS_WHOLE(number)) return pw_input_row(number, pw_of_nearest_corner(pw_input_rows.xyz));
    vec4 first = pw_input_row(number, pw_input_rows.x); // By differences, so that equal values stay exact.
    return first + pw_input_weights.y * (pw_input_row(number, pw_input_rows.y) - first) +
           pw_input_weights.z * (pw_input_row(number, pw_input_rows.z) - first);
}
#endif

#ifdef MAP_OPTIONS
uniform vec4 pw_contour_levels[MAX_CONTOUR_LEVELS / 4]; // As shares of the range.

// How much of the pixel a contour covers.
float pw_contour_cover(float share) {
    float rate = length(vec2(dFdx(share), dFdy(share))), steps = CONTOUR_STEPS;
    share += 1e-5; // A plateau that lies exactly on a level has no line all over it.
    float gap = steps > 0.0 ? abs(share - clamp(round(share * steps), 1.0, steps - 1.0) / steps) : 1e30;
    for (int i = 0; i < CONTOUR_LEVELS; i++) gap = min(gap, abs(share - pw_contour_levels[i >> 2][i & 3]));
    return clamp(0.6 * PIXELS_PER_POINT + 0.5 - gap / max(rate, 1e-7), 0.0, 1.0);
}
#endif

#ifdef MAPPED
// In sRGB. Its alpha is 1, or 0 where the fragment keeps its own colour.
vec4 pw_mapped_color() {
#ifdef DISCRETE
    return vec4(uvec4(pw_of_nearest_corner(pw_classes)) >> uvec4(0U, 8U, 16U, 24U) & 255U) / 255.0;
#else
#ifdef MAP_OPTIONS
    float share = MAP_IS_LOG ? pw_log_share(pw_sample.x) : pw_sample.x;
    float cover = pw_contour_cover(MAP_IS_LOG ? pw_log_share(pw_contour_sample) : pw_contour_sample);
    vec3 color = pw_ramp_color(share) * (KIND_OF(pw_flags) == PACKET_FACES ? 1.0 - 0.9 * cover : 1.0);
#else
    vec3 color = pw_ramp_color(pw_sample.x);
#endif
    return vec4(pw_sample.y != 0.0 ? NAN_COLOR : color, 1.0);
#endif
}

// Puts the mapped colour, darkened by the light, in the place of a finished one.
vec3 pw_with_mapped_color(vec3 own, vec4 mapped, vec3 normal) {
    float shade = pw_mapped_shade;
#ifdef SHADING
    if (pw_has(pw_flags, DRAW_LIT)) shade = pw_shade_of_mapped(normal);
#endif
    mapped.rgb *= shade;
#ifndef ENCODED
    mapped.rgb = pw_to_linear(mapped.rgb);
#endif
    return mapped.a > 0.0 ? mapped.rgb : own;
}
#endif
