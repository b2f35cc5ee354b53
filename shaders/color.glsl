// Between sRGB, which scripts and the screen use, and the linear light that shading and blending work in.

vec3 pw_to_linear(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045))); }

// The curve is a least-squares fit in the fourth root, within 0.003 of an 8-bit step, and far cheaper than a power.
vec3 pw_to_srgb(vec3 c) {
    vec3 t = sqrt(sqrt(max(c, 0.0)));
    vec3 curve = ((((-0.06538341 * t + 0.2809821) * t - 0.5674041) * t + 1.249791) * t + 0.1634919) * t - 0.06148291;
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}
