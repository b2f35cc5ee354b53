// What a script's shader is compiled after. Its one file serves both stages.

struct Surface {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
    bool front;
    vec3 barycentric;
    float edge_distance;
};

#ifdef USER_VERTEX_STAGE
// `surface` is never called here, but it has to compile.
#define discard do {} while (false)
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#define gl_FragCoord vec4(0.0)
#define gl_FrontFacing true
#define gl_PointCoord vec2(0.0)
#define gl_PrimitiveID 0

// Only a fragment shader may give these a bias. There are no mipmap levels to choose among here.
vec4 pw_texture(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 pw_texture(sampler2D image, vec2 uv, float bias) { return texture(image, uv); }
vec4 pw_offset(sampler2D image, vec2 uv, ivec2 by) { return texture(image, uv + vec2(by) / vec2(textureSize(image, 0))); }
vec4 pw_offset(sampler2D image, vec2 uv, ivec2 by, float bias) { return pw_offset(image, uv, by); }
vec4 pw_proj_offset(sampler2D image, vec3 uv, ivec2 by) { return pw_offset(image, uv.xy / uv.z, by); }
vec4 pw_proj_offset(sampler2D image, vec4 uv, ivec2 by) { return pw_offset(image, uv.xy / uv.w, by); }
vec4 pw_proj_offset(sampler2D image, vec3 uv, ivec2 by, float bias) { return pw_proj_offset(image, uv, by); }
vec4 pw_proj_offset(sampler2D image, vec4 uv, ivec2 by, float bias) { return pw_proj_offset(image, uv, by); }
vec4 pw_proj(sampler2D image, vec3 uv) { return textureProj(image, uv); }
vec4 pw_proj(sampler2D image, vec4 uv) { return textureProj(image, uv); }
vec4 pw_proj(sampler2D image, vec3 uv, float bias) { return textureProj(image, uv); }
vec4 pw_proj(sampler2D image, vec4 uv, float bias) { return textureProj(image, uv); }
#define texture pw_texture
#define textureOffset pw_offset
#define textureProj pw_proj
#define textureProjOffset pw_proj_offset
#endif
