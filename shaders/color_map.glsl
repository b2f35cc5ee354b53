// From a value of a mesh's data to its colour, in either stage. scene/fields/color_by.h makes the values, and
// render/fields.c sets the uniforms. All colours here are sRGB.

uniform sampler2D pw_ramp; // The map's colours in one row, or the bands', or the classes'.
uniform vec4 pw_color_map[3];
#define MAP_LOW pw_color_map[0].x  // The low end of the range, or its logarithm...
#define MAP_RATE pw_color_map[0].y // ...and one over the distance to the high end.
#define MAP_IS_LOG (pw_color_map[0].z > 0.0)
#define MAP_HAS_CLASSES (pw_color_map[0].w > 0.0)
#define RAMP_TEXELS pw_color_map[1].x // How many the range spans...
#define RAMP_START pw_color_map[1].y  // ...and where it starts.
#define RAMP_LAST pw_color_map[1].z
#define MAP_IS_BY_FACE (pw_color_map[1].w > 0.0)
#define CONTOUR_STEPS pw_color_map[2].x
#define CONTOUR_LEVELS int(pw_color_map[2].y)
#define MAP_SHOWS_MARKS (pw_color_map[2].z > 0.0) // A face with a colour of its own keeps that.

#define NAN_COLOR vec3(128.0 / 255.0)

// By its bits, since GLSL lets a driver make isnan always false.
bool pw_is_nan(float value) { return (floatBitsToUint(value) & 0x7fffffffU) > 0x7f800000U; }

// A value's share of the way through the range.
float pw_linear_share(float value) { return (value - MAP_LOW) * MAP_RATE; }
float pw_log_share(float value) { return pw_linear_share(log2(max(value, 1.2e-38))); }

vec3 pw_ramp_color(float share) {
    return texelFetch(pw_ramp, ivec2(clamp(share * RAMP_TEXELS + RAMP_START, 0.0, RAMP_LAST), 0), 0).rgb;
}

// Its alpha is 1, or 0 for a class that keeps its own colour.
vec4 pw_value_color(float value) {
    if (pw_is_nan(value)) return vec4(NAN_COLOR, 1.0);
    value = clamp(value, -1e38, 1e38);
    vec3 color = pw_ramp_color(MAP_IS_LOG ? pw_log_share(value) : pw_linear_share(value));
    return vec4(color, MAP_HAS_CLASSES && value < 0.0 ? 0.0 : 1.0);
}
