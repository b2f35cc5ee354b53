// A quad for each tile of a halo's mask that has a border in it or next to it. No halo can show elsewhere.

uniform usampler2D pw_tiles; // As the TILES effect has left it.
// The first tile's column and row, the number of columns, and a tile's side in pixels.
// Then: the target's centre, and half the viewport's size.
uniform vec4 pw_grid[2];

uint word_at(ivec2 tile) {
    uvec2 words = texelFetch(pw_tiles, clamp(tile, ivec2(0), textureSize(pw_tiles, 0) - 1), 0).xy;
#ifdef OUTLINE
    return words.x;
#else
    return words.y;
#endif
}

void main() {
    int quad = gl_VertexID / 6, columns = int(pw_grid[0].z);
    ivec2 tile = ivec2(pw_grid[0].xy) + ivec2(quad % columns, quad / columns);
    uint own = word_at(tile);
    bool wanted = own == MIXED_TILE;
    for (int i = 0; i < 9; i++) wanted = wanted || word_at(tile + ivec2(i % 3 - 1, i / 3 - 1)) != own;
    ivec2 corner = wanted ? ivec2(0x16, 0x34) >> gl_VertexID % 6 & 1 : ivec2(0);
    gl_Position = vec4((vec2(tile + corner) * pw_grid[0].w - pw_grid[1].xy) / pw_grid[1].zw, 0.0, 1.0);
}
