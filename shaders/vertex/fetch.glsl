// What every kind of packet needs. This is vertex pulling: the packet is the only vertex attribute, and the vertices
// and the draw item's constants are fetched from buffer textures.

#ifdef CLOUD
layout(location = 1) in uint pw_vertex; // The point's index in its mesh.
const uvec2 pw_packet = uvec2(0U); // It has none; see cloud.glsl.
#elif defined(STREAMED)
layout(location = 0) in uvec4 pw_streamed; // What a meshlet has of the vertex.
layout(location = 1) in uint pw_vertex;
#ifdef SHADING
const uvec2 pw_packet = uvec2(0U);
#else
const uvec2 pw_packet = uvec2(1U << PACKET_ADDRESS_BITS, 0U); // Lit at the vertices.
#endif
#elif defined(RETAINED)
layout(location = 0) in uint pw_instance;
uniform usamplerBuffer pw_packets;
const uvec2 pw_packet = uvec2(0U); // It needs no more than the table has; see scene.vert.
#else
layout(location = 0) in uvec2 pw_packet;
#endif
uniform usamplerBuffer pw_meshlets, pw_constants;

invariant gl_Position;

struct Packet {
    int address, constants;
    uint triangle, corner, flags;
    vec4 rows[3];
#ifdef SHARED_VERTICES
    uint word; // Stands for the element's, with the one vertex that is known as its first corner.
#endif
};

#if defined(CLOUD) || defined(STREAMED)
uniform uvec4 pw_own_constants[CONSTANTS_TEXELS];
uvec4 pw_constant_bits(Packet packet, int texel) { return pw_own_constants[texel]; }
#else
uvec4 pw_constant_bits(Packet packet, int texel) { return texelFetch(pw_constants, packet.constants + texel); }
#endif

vec4 pw_read_constants(Packet packet, int texel) {
    return uintBitsToFloat(pw_constant_bits(packet, texel));
}

#ifdef WORLD
// The rows of the rotation to view space, and then the eye as the sum of two floats. Each w is zero.
uniform vec4 pw_camera[5];
#endif

void pw_read_transform(inout Packet packet) {
    for (int i = 0; i < 3; i++) packet.rows[i] = pw_read_constants(packet, i);
#ifdef WORLD
    // Near the eye the two large parts cancel exactly, so this is precise however far both are from the origin.
    vec3 high = vec3(packet.rows[0].w, packet.rows[1].w, packet.rows[2].w) - pw_camera[3].xyz;
    // GLSL 3.30 lets a compiler regroup sums, which would undo that. It cannot see through a change of no bits.
    high = uintBitsToFloat(floatBitsToUint(high) ^ floatBitsToUint(pw_camera[3].w));
    vec3 offset = high + (pw_read_constants(packet, CONSTANTS_LOW).yzw - pw_camera[4].xyz);
    mat3x4 to_world = mat3x4(packet.rows[0].xyz, offset.x, packet.rows[1].xyz, offset.y, packet.rows[2].xyz, offset.z);
    for (int i = 0; i < 3; i++) packet.rows[i] = to_world * pw_camera[i].xyz;
#endif
}

vec4 pw_unpack_color(uvec2 bits) {
    return vec4(uvec4(bits.x & 0xffffU, bits.x >> 16, bits.y & 0xffffU, bits.y >> 16)) / 65535.0;
}

// Octahedral encoding, 16 bits a coordinate.
vec3 pw_unpack_normal(uint bits) {
    vec2 p = vec2(ivec2(uvec2(bits << 16, bits)) >> 16) / 32767.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return vec3(p - sign(p) * max(-z, 0.0), z);
}

uint pw_element_word(Packet packet, uint element) {
    uvec4 words = texelFetch(pw_meshlets, packet.address - 1 - int(element >> 2));
    uvec2 pair = (element & 2U) != 0U ? words.zw : words.xy;
    return (element & 1U) != 0U ? pair.y : pair.x;
}

int pw_vertex_address(Packet packet, uint word, uint corner) {
    return packet.address + 1 + int((word >> 8U * corner & 255U) << (pw_has(word, ELEMENT_PAINTED) ? 1 : 0));
}

uint pw_next_corner(uint corner) { return corner == 2U ? 0U : corner + 1U; }

#ifdef DISPLACE
vec3 displace(vec3 position);

vec3 pw_displaced(Packet packet, vec3 position) {
    vec3 origin = pw_read_constants(packet, CONSTANTS_EXTRA).xyz;
    return displace(position + origin) - origin;
}

vec3 pw_displaced_normal(Packet packet, vec3 position, vec3 normal) {
    float reach = pw_read_constants(packet, CONSTANTS_EXTRA).w;
    vec3 u = normalize(cross(normal, abs(normal.x) < 0.5 * length(normal) ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    vec3 v = normalize(cross(normal, u)), here = pw_displaced(packet, position);
    return cross((pw_displaced(packet, position + reach * u) - here) / reach,
                 (pw_displaced(packet, position + reach * v) - here) / reach);
}
#endif

vec3 pw_to_view(Packet packet, uvec4 vertex) {
    vec4 p = vec4(uintBitsToFloat(vertex.xyz), 1.0);
#ifdef DISPLACE
    p.xyz = pw_displaced(packet, p.xyz);
#endif
    return vec3(dot(packet.rows[0], p), dot(packet.rows[1], p), dot(packet.rows[2], p));
}

// Gives a script's `displace` the named data of the corner that it is about to move.
void pw_enter_corner(Packet packet, uint word, uint corner);

vec3 pw_corner_in_view(Packet packet, uint word, uint corner) {
    pw_enter_corner(packet, word, corner);
    return pw_to_view(packet, texelFetch(pw_meshlets, pw_vertex_address(packet, word, corner)));
}

vec4 pw_to_clip(vec3 p) {
    vec2 zw = pw_clip_zw.xz * p.z + pw_clip_zw.yw;
    return vec4(pw_clip_xy.xy * p.xy + pw_clip_xy.zw * zw.y, zw);
}

// Pixels from the target's centre, in homogeneous form: right also for a point behind the camera.
vec3 pw_to_pixels(vec4 clip) { return vec3(clip.xy * HALF_VIEWPORT, clip.w); }

// The line through two such points. Its dot product with a point is that point's distance from it, times w.
vec3 pw_line_through(vec3 a, vec3 b) {
    vec3 line = cross(a, b - a);
    return line / max(length(line.xy), 1e-30);
}

void pw_paint(Packet packet, uint word, int address) {
#ifdef PAINT
    if (!pw_has(word, ELEMENT_PAINTED)) return;
    uvec4 texel = texelFetch(pw_meshlets, address + 1);
    vec4 color = pw_unpack_color(texel.zw);
    pw_uv = uintBitsToFloat(texel.xy);
    if (pw_has(packet.flags, DRAW_PLAIN)) return;
    if (pw_has(word, ELEMENT_OWN_COLOR)) {
        pw_color.rgb = vec3(1.0);
        pw_flags &= ~DRAW_TEXTURED;
    }
    pw_color *= color;
#endif
}

void pw_identify(Packet packet, uint element) {
#ifdef IDS
    pw_id.y += texelFetch(pw_meshlets, packet.address).x + element;
#endif
}

// The corners of a quad's two triangles, counter-clockwise, each coordinate 0 or 1.
vec2 pw_quad_corner(Packet packet) {
    uint index = 3U * (packet.triangle & 1U) + packet.corner;
    return vec2(uvec2(0x16U, 0x34U) >> index & 1U);
}
