// Between sRGB, which scripts and the screen use, and the linear light that shading and blending work in.

vec3 to_linear(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045))); }

vec3 to_srgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(max(c, 1e-9), vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}
