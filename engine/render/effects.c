#include "render/effects.h"

#include "gpu/program.h"

// Returns how many triangles the tiles take.
static int set_grid(const PwEffectDesc *desc, unsigned program) {
    PwRect tiles = pw_tiles_of(desc->region, desc->tile_side);
    int width = desc->target->color.width, height = desc->target->color.height;
    float margin = (float)desc->target->margin, x = (float)width / 2, y = (float)height / 2;
    const float grid[2][4] = {{(float)tiles.x0, (float)tiles.y0, (float)pw_rect_width(tiles), (float)desc->tile_side},
                              {x, y, x + margin, y + margin}};
    pw_uniform_vec4(program, "pw_grid", grid[0], 2);
    pw_texture_bind(desc->tiles, PW_UNIT_TILES);
    return 2 * (int)pw_rect_area(tiles);
}

bool pw_run_effect(PwGpu *gpu, const PwEffectDesc *desc, PwError *err) {
    if (pw_rect_is_empty(desc->region)) return true;
    unsigned program = pw_effect_program(&gpu->batcher.programs, desc->effect, err);
    if (!program) return false;
    pw_target_begin_color(desc->target, desc->region);
    pw_program_use(program);
    pw_uniform_vec4(program, "pw_options", desc->options, 1);
    pw_uniform_vec4(program, "pw_origin", (const float[4]){(float)desc->x, (float)desc->y}, 1);
    pw_texture_bind(desc->source, PW_UNIT_SOURCE);
    pw_texture_bind(desc->extra ? desc->extra : &(PwTexture){0}, PW_UNIT_EXTRA);
    pw_device_apply((PwRasterState){.blended = desc->over});
    if (desc->mix > 0) pw_device_mix(desc->mix);
    pw_stream_draw_bare(&gpu->batcher.stream, pw_effect_is_tiled(desc->effect) ? set_grid(desc, program) : 1);
    return true;
}

// Drawn, since OpenGL's own scissored clear is slow to start on llvmpipe and gets lost on Mesa 22's zink.
bool pw_clear_region(PwGpu *gpu, const PwTarget *target, PwRect region, PwRgba color, PwError *err) {
    PwEffect effect = pw_format_is_integer(target->color.format) ? PW_EFFECT_CLEAR_IDS : PW_EFFECT_CLEAR;
    unsigned program = pw_effect_program(&gpu->batcher.programs, effect, err);
    if (!program) return false;
    PwColor c = pw_color_unpack(color);
    pw_target_begin(target, region);
    pw_program_use(program);
    pw_uniform_vec4(program, "pw_options", (const float[]){c.r, c.g, c.b, c.a}, 1);
    pw_device_apply((PwRasterState){
        .depth_tested = target->owns_depth, .depth_written = true, .depth_test = PW_DEPTH_ALWAYS, .encoded = true});
    pw_stream_draw_bare(&gpu->batcher.stream, 1);
    return true;
}

// Drivers clear all of a target far faster than they draw over much of one.
bool pw_clear_at_least(PwGpu *gpu, const PwTarget *target, PwRect region, PwRgba color, PwError *err) {
    if (pw_rect_area(region) <= (size_t)target->color.width * target->color.height / 16)
        return pw_clear_region(gpu, target, region, color, err);
    PwColor c = pw_color_unpack(color);
    pw_target_clear(target, (const float[]){c.r, c.g, c.b, c.a});
    pw_target_begin(target, region);
    return true;
}
