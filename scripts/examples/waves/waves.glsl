// A sheet that rolls in waves and has holes in it. Save this file while the example runs, and it follows.

uniform float time;
uniform float height;

vec3 displace(vec3 position) {
    float swell = sin(9.0 * position.x + 1.3 * time) * cos(7.0 * position.z + 0.9 * time);
    return position + vec3(0.0, height * swell, 0.0);
}

vec4 surface(Surface s) {
    float from_hole = length(fract(4.0 * s.uv) - 0.5);
    if (from_hole < 0.24) discard;

    vec3 water = mix(vec3(0.12, 0.38, 0.68), vec3(0.55, 0.88, 0.92), smoothstep(-0.6, 0.6, s.position.y));
    float lip = 1.0 - smoothstep(0.255, 0.265, from_hole);
    return vec4(mix(water, vec3(1.0), lip), 1.0);
}
