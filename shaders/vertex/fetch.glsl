// What every kind of run needs. There are no vertex attributes but the run: everything else is fetched.

layout(location = 0) in uvec2 pw_packet;
uniform usamplerBuffer pw_meshlets, pw_constants;

invariant gl_Position;

struct Packet {
    int address, constants;
    uint triangle, corner, flags;
    vec4 rows[3];
};

vec4 read_constants(Packet packet, int texel) { return uintBitsToFloat(texelFetch(pw_constants, packet.constants + texel)); }

vec4 unpack_color(uvec2 bits) { return vec4(uvec4(bits.x & 0xffffU, bits.x >> 16, bits.y & 0xffffU, bits.y >> 16)) / 65535.0; }

// Octahedral encoding, 16 bits a coordinate.
vec3 unpack_normal(uint bits) {
    vec2 p = vec2(ivec2(uvec2(bits << 16, bits)) >> 16) / 32767.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return vec3(p - sign(p) * max(-z, 0.0), z);
}

uint element_word(Packet packet, uint element) {
    uvec4 words = texelFetch(pw_meshlets, packet.address - 1 - int(element >> 2));
    uvec2 pair = (element & 2U) != 0U ? words.zw : words.xy;
    return (element & 1U) != 0U ? pair.y : pair.x;
}

int vertex_address(Packet packet, uint word, uint corner) {
    return packet.address + 1 + int((word >> 8U * corner & 255U) << (has(word, ELEMENT_PAINTED) ? 1 : 0));
}

uint next_corner(uint corner) { return corner == 2U ? 0U : corner + 1U; }

#ifdef DISPLACE
vec3 displace(vec3 position);

vec3 displaced(Packet packet, vec3 position) {
    vec3 origin = read_constants(packet, CONSTANTS_EXTRA).xyz;
    return displace(position + origin) - origin;
}

vec3 displaced_normal(Packet packet, vec3 position, vec3 normal) {
    float reach = read_constants(packet, CONSTANTS_EXTRA).w;
    vec3 u = normalize(cross(normal, abs(normal.x) < 0.5 * length(normal) ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    vec3 v = normalize(cross(normal, u)), here = displaced(packet, position);
    return cross((displaced(packet, position + reach * u) - here) / reach, (displaced(packet, position + reach * v) - here) / reach);
}
#endif

vec3 to_view(Packet packet, uvec4 vertex) {
    vec4 p = vec4(uintBitsToFloat(vertex.xyz), 1.0);
#ifdef DISPLACE
    p.xyz = displaced(packet, p.xyz);
#endif
    return vec3(dot(packet.rows[0], p), dot(packet.rows[1], p), dot(packet.rows[2], p));
}

vec3 corner_in_view(Packet packet, uint word, uint corner) {
    return to_view(packet, texelFetch(pw_meshlets, vertex_address(packet, word, corner)));
}

vec4 to_clip(vec3 p) {
    vec2 zw = pw_clip_zw.xz * p.z + pw_clip_zw.yw;
    return vec4(pw_clip_xy.xy * p.xy + pw_clip_xy.zw * zw.y, zw);
}

// Pixels from the target's centre, in homogeneous form: right also for a point behind the camera.
vec3 to_pixels(vec4 clip) { return vec3(clip.xy * HALF_VIEWPORT, clip.w); }

// The line through two such points. Its dot product with a point is that point's distance from it, times w.
vec3 line_through(vec3 a, vec3 b) {
    vec3 line = cross(a, b - a);
    return line / max(length(line.xy), 1e-30);
}

void paint(Packet packet, uint word, int address) {
#ifdef PAINT
    if (!has(word, ELEMENT_PAINTED)) return;
    uvec4 texel = texelFetch(pw_meshlets, address + 1);
    vec4 color = unpack_color(texel.zw);
    pw_uv = uintBitsToFloat(texel.xy);
    if (has(packet.flags, DRAW_PLAIN)) return;
    if (has(word, ELEMENT_OWN_COLOR)) {
        pw_color.rgb = vec3(1.0);
        pw_flags &= ~DRAW_TEXTURED;
    }
    pw_color *= color;
#endif
}

void identify(Packet packet, uint element) {
#ifdef IDS
    pw_id.y += texelFetch(pw_meshlets, packet.address).x + element;
#endif
}

// The corners of a quad's two triangles, counter-clockwise, each coordinate 0 or 1.
vec2 quad_corner(Packet packet) {
    uint index = 3U * (packet.triangle & 1U) + packet.corner;
    return vec2(uvec2(0x16U, 0x34U) >> index & 1U);
}
