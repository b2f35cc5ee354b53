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
#endif
