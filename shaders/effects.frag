// The passes that work on a finished picture, one for each define. Their colours are linear and premultiplied.

#if defined(COPY) || defined(TO_IMAGE) || defined(GLOW_DOWN) || defined(SHOW_DEPTH) || defined(DEPTH_SHADING)
uniform sampler2D pw_source;
#else
uniform usampler2D pw_source;
#endif
#ifdef OUTLINE
uniform sampler2D pw_extra; // Depth.
#else
uniform usampler2D pw_extra;
#endif
uniform vec4 pw_options;
uniform vec4 pw_origin; // Where in the target the source's first pixel lies.

#if defined(TILES) || defined(CLEAR_IDS)
layout(location = 0) out uvec2 pw_result;
#else
layout(location = 0) out vec4 pw_result;
#endif

ivec2 inside(ivec2 pixel) { return clamp(pixel, ivec2(0), textureSize(pw_source, 0) - 1); }

// A mask word is an sRGB colour, with a number above it that tells neighbouring objects apart; 0 is no object.
vec3 mask_color(uint word) { return pw_to_linear(vec3(uvec3(word, word >> 8, word >> 16) & 255U) / 255.0); }

#if defined(GLOW_ACROSS) || defined(GLOW_DOWN)
#define GLOW_TAPS 8
// pw_options.x is the glow's reach in pixels.
int glow_offset(int tap) { return int(round(float(tap) * pw_options.x / float(GLOW_TAPS))); }
float glow_weight(int tap) { return exp(-float(tap * tap) / 24.5) / 8.64; }
#endif

#ifdef OUTLINE
// Whether one object lies over another. pw_options.y is 1 where depth decides that; in a tie, the newer does.
// The numbers in mask words go round from 255 to 1.
bool is_over(uint word, ivec2 pixel, uint other, ivec2 other_pixel) {
    float gap = pw_options.y * (texelFetch(pw_extra, other_pixel, 0).r - texelFetch(pw_extra, pixel, 0).r);
    return gap != 0.0 ? gap > 0.0 : ((word >> 24) + 254U - (other >> 24)) % 255U < 127U;
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - ivec2(pw_origin.xy);
#if defined(COPY)
    pw_result = texelFetch(pw_source, pixel, 0);

#elif defined(TO_IMAGE)
    // An image has its top row first, and its colours are not premultiplied.
    vec4 color = texelFetch(pw_source, ivec2(pixel.x, textureSize(pw_source, 0).y - 1 - pixel.y), 0);
    pw_result = vec4(color.rgb / max(color.a, 1e-6), color.a);

#elif defined(CLEAR)
    pw_result = pw_options; // As it is to be stored.

#elif defined(CLEAR_IDS)
    pw_result = uvec2(0U);

#elif defined(TILES)
    // A pixel for each tile of the mask, whose side is pw_options.x: the words that all of it has. At 0, all are mixed.
    int side = int(pw_options.x);
    uvec2 first = texelFetch(pw_source, inside(pixel * side), 0).xy, others = uvec2(side == 0 ? 1U : 0U);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) others |= texelFetch(pw_source, inside(pixel * side + ivec2(x, y)), 0).xy ^ first;
    pw_result = uvec2(others.x == 0U ? first.x : MIXED_TILE, others.y == 0U ? first.y : MIXED_TILE);

#elif defined(OUTLINE)
    // pw_options.x is the line's width in pixels. It lies outside the object; between two, it is the upper one's.
    uint own = texelFetch(pw_source, pixel, 0).x, found = own;
    ivec2 found_at = pixel;
    int wide = int(pw_options.x), slant = int(0.71 * pw_options.x + 0.5), near = (wide + 1) / 2;
    ivec2 arms[3] = ivec2[3](ivec2(wide, 0), ivec2(slant, slant), ivec2(near, 0));
    bool on_border = false; // Most pixels are not, and skip the depths.
    for (int i = 0; i < 12; i++) {
        ivec2 arm = (i & 1) == 0 ? arms[i >> 2] : ivec2(-arms[i >> 2].y, arms[i >> 2].x);
        on_border = on_border || texelFetch(pw_source, inside(pixel + ((i & 2) == 0 ? arm : -arm)), 0).x != own;
    }
    for (int i = 0; i < (on_border ? 3 : 0); i++) {
        ivec2 arm = i == 0 ? arms[0] : i == 1 ? arms[1] : arms[2];
        for (int turn = 0; turn < 4; turn++, arm = ivec2(-arm.y, arm.x)) {
            ivec2 at = inside(pixel + arm);
            uint word = texelFetch(pw_source, at, 0).x;
            if (word == 0U || word == own || word == found) continue;
            if (found != 0U && !is_over(word, at, found, found_at)) continue;
            found = word;
            found_at = at;
        }
    }
    if (found == own) discard;
    pw_result = vec4(mask_color(found), 1.0);

#elif defined(GLOW_ACROSS)
    vec4 sum = vec4(0.0);
    for (int tap = -GLOW_TAPS; tap <= GLOW_TAPS; tap++) {
        uint word = texelFetch(pw_source, inside(pixel + ivec2(glow_offset(tap), 0)), 0).y;
        if (word != 0U) sum += glow_weight(tap) * vec4(vec3(uvec3(word, word >> 8, word >> 16) & 255U) / 255.0, 1.0);
    }
    pw_result = sum;

#elif defined(GLOW_DOWN)
    vec4 sum = vec4(0.0);
    for (int tap = -GLOW_TAPS; tap <= GLOW_TAPS; tap++)
        sum += glow_weight(tap) * texelFetch(pw_source, inside(pixel + ivec2(0, glow_offset(tap))), 0);
    if (sum.a <= 0.0 || texelFetch(pw_extra, pixel, 0).y != 0U) discard;
    float strength = min(2.0 * sum.a, 1.0);
    pw_result = vec4(pw_to_linear(min(sum.rgb / sum.a, 1.0)), 1.0) * strength * sqrt(strength);

#elif defined(DEPTH_SHADING)
    // pw_options.x is the distance to the neighbours, in pixels. At a depth d, a step of 1 in depth is as long as
    // pw_options.y / (1 - pw_options.z * d) pixels are wide.
    float depth = texelFetch(pw_source, pixel, 0).r, shadow = 0.0;
    if (depth >= 1.0) discard;
    for (int i = 0; i < 9; i++) {
        if (i == 4) continue;
        ivec2 arm = ivec2(i % 3 - 1, i / 3 - 1) * int(pw_options.x);
        float other = texelFetch(pw_source, inside(pixel + arm), 0).r;
        float rise = max(depth - other, 0.0) * pw_options.y / max(1.0 - pw_options.z * other, 1e-9);
        shadow += rise / (rise + 6.0 * length(vec2(arm))) / 8.0; // Half as dark as it gets at a slope of 6.
    }
    pw_result = vec4(0.0, 0.0, 0.0, 1.0 - exp(-5.5 * shadow));

#elif defined(SHOW_IDS)
    // One colour for each object, the same for no two of them, and black for none. An odd factor permutes 24 bits.
    uint object = texelFetch(pw_source, pixel, 0).x;
    if (object == 0U && pw_options.w > 0.0) discard; // The view has no background.
    pw_result = vec4(mask_color(object * 0x9e5fd3U), 1.0);

#elif defined(SHOW_DEPTH)
    // Bright is near. pw_options: the least depth, the range of depths, and the farthest w over the nearest.
    float depth = texelFetch(pw_source, pixel, 0).r, t = clamp((depth - pw_options.x) / pw_options.y, 0.0, 1.0);
    if (depth >= 1.0 && pw_options.w > 0.0) discard;
    float nearness = 1.0 - 0.8 * t / mix(pw_options.z, 1.0, t);
    pw_result = vec4(pw_to_linear(vec3(depth < 1.0 ? nearness : 0.0)), 1.0);
#endif
}
