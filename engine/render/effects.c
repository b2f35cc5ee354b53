#include "render/effects.h"

#include "gpu/program.h"

// Returns how many triangles the tiles take.
static int set_grid(const PwEffectDesc *desc, unsigned program) {
    PwRect tiles = pw_tiles_of(desc->region, desc->tile_side);
    int width = desc->target->color.width, height = desc->target->color.height;
    float margin = (float)pw_viewport_margin(width, height), x = (float)width / 2, y = (float)height / 2;
    const float grid[2][4] = {{(float)tiles.x0, (float)tiles.y0, (float)pw_rect_width(tiles), (float)desc->tile_side},
                              {x, y, x + margin, y + margin}};
    pw_uniform_vec4(program, "pw_grid", grid[0], 2);
    pw_texture_bind(desc->tiles, PW_UNIT_TILES);
    return 2 * (int)pw_rect_area(tiles);
}

bool pw_run_effect(PwDrawer *drawer, const PwEffectDesc *desc, PwError *err) {
    if (pw_rect_is_empty(desc->region)) return true;
    unsigned program = pw_effect_program(&drawer->batcher.programs, desc->effect, err);
    if (!program) return false;
    pw_target_begin_color(desc->target, desc->region);
    pw_program_use(program);
    pw_uniform_vec4(program, "pw_options", desc->options, 1);
    pw_texture_bind(desc->source, PW_UNIT_SOURCE);
    pw_texture_bind(desc->extra ? desc->extra : &(PwTexture){0}, PW_UNIT_EXTRA);
    pw_device_apply((PwRasterState){.blended = desc->over});
    if (desc->mix > 0) pw_device_mix(desc->mix);
    pw_stream_draw_bare(&drawer->batcher.stream, pw_effect_is_tiled(desc->effect) ? set_grid(desc, program) : 1);
    return true;
}
