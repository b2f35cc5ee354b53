// The points of a large cloud, which come as plain vertex attributes and not in packets. See render/cloud/draw.h.

#ifdef CLOUD
layout(location = 0) in vec3 pw_point;
layout(location = 2) in vec4 pw_point_color;
uniform bool pw_draws_sprites; // Otherwise each point is an instance of a triangle.

void main() {
    Packet packet;
    packet.address = packet.constants = 0;
    packet.triangle = packet.corner = 0U;
    pw_read_transform(packet);
    uvec4 main_texel = pw_constant_bits(packet, CONSTANTS_MAIN);
    packet.flags = main_texel.z & DRAW_FLAG_BITS;
    pw_set_defaults(packet, main_texel, PACKET_STROKES);
#ifdef IDS
    pw_id.y += pw_vertex;
#endif
    pw_color *= vec4(pw_to_linear(pw_point_color.rgb), pw_point_color.a);
    pw_enter_corner(packet, 0U, 0U);
    pw_pass_stroke_data(packet, 0U, 0U, 0U, 0.0);
    vec3 position = pw_to_view(packet, uvec4(floatBitsToUint(pw_point), 0U));
    vec2 offset = pw_draws_sprites ? vec2(0.0) : pw_corner_around_disc(uint(gl_VertexID));
    gl_Position = pw_dot_corner(packet, position, offset);
    gl_PointSize = 2.0 * (pw_radius + SPRITE_MARGIN);
}
#endif
