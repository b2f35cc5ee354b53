#include "render/renderer.h"

#include "render/state.h"

#include <string.h>
#include <uv.h>

#define SMOOTHING_BUDGET 0.006 // Seconds that a frame may spend on being smooth at once.
#define STEP_SECONDS 0.012

enum { ROWS_READ = 4, FEWEST_ROWS = 8, FIRST_ROWS = 32, ALL_ROWS = PW_MAX_CANVAS_SIDE };

PwRenderer *pw_renderer_new(PwScene *scene, PwGlLoader loader, PwError *err) {
    PwRenderer *renderer = pw_alloc(1, sizeof *renderer);
    if (!pw_device_open(&renderer->gpu.device, loader, err)) {
        free(renderer);
        return NULL;
    }
    renderer->scene = scene;
    renderer->step_rows = ALL_ROWS;
    pw_gpu_init(&renderer->gpu, scene);
    return renderer;
}

void pw_renderer_free(PwRenderer *renderer) {
    if (!renderer) return;
    pw_picture_free(&renderer->picture);
    pw_ids_free(&renderer->ids);
    pw_target_free(&renderer->diagram);
    pw_array_free(&renderer->pixels);
    pw_gpu_free(&renderer->gpu);
    free(renderer);
}

bool pw_renderer_check_shader(PwRenderer *renderer, PwShader *shader, PwError *err) {
    return pw_shader_prepare(&renderer->gpu.batcher.programs, shader, err);
}

static bool draw_diagram(PwRenderer *renderer, bool depth, PwError *err) {
    const PwProjection *projection = &renderer->projection;
    const PwTarget *ids = &renderer->ids.target;
    PwEffectDesc effect = {.effect = depth ? PW_EFFECT_SHOW_DEPTH : PW_EFFECT_SHOW_IDS,
                           .source = depth ? &ids->depth : &ids->color,
                           .target = &renderer->diagram,
                           .region = pw_projection_rect(projection)};
    if (!pw_ids_update(&renderer->ids, &renderer->gpu, projection, effect.region, (PwFilter){0}, err)) return false;
    if (depth) {
        float least = 1, most = 0;
        pw_occlusion_read(&renderer->gpu.occlusion, ids, effect.region);
        for (size_t i = 0; i < pw_rect_area(effect.region); i++) {
            float d = renderer->gpu.occlusion.pixels.items[i];
            if (d > PW_SCREEN_DEPTH) least = PW_MIN(least, d);
            if (d < 1) most = PW_MAX(most, d);
        }
        // One over w is linear in depth, so these give each pixel's distance as a share of the range.
        const PwLens *lens = &projection->world;
        effect.options[0] = least;
        effect.options[1] = PW_MAX(most - least, 1e-6F);
        effect.options[2] = (float)(pw_lens_w(lens, -pw_lens_distance(lens, PW_MAX(least, most))) /
                                    pw_lens_w(lens, -pw_lens_distance(lens, least)));
    }
    return pw_target_ensure(&renderer->diagram,
                            &(PwTargetDesc){PW_FORMAT_COLOR, projection->width, projection->height, false, NULL},
                            err) &&
           pw_run_effect(&renderer->gpu, &effect, err);
}

// The split view keeps its IDs in the diagram's right half, beside a copy of the picture's left half.
static bool compose_view(PwRenderer *renderer, PwError *err) {
    uint8_t display = renderer->canvas.display;
    renderer->pixels_known = (PwRect){0};
    if (display == PW_DISPLAY_COLOR || pw_rect_is_empty(pw_projection_rect(&renderer->projection))) return true;
    if (!draw_diagram(renderer, display == PW_DISPLAY_DEPTH, err)) return false;
    if (display != PW_DISPLAY_SPLIT) return true;
    PwRect left = {0, 0, renderer->projection.width / 2, renderer->projection.height};
    pw_target_copy(&renderer->diagram, &renderer->diagram, left, renderer->projection.width - left.x1);
    left.x1 = renderer->projection.width - left.x1;
    pw_target_copy(&renderer->picture.shown, &renderer->diagram, left, 0);
    return true;
}

static const PwTarget *on_show(const PwRenderer *renderer) {
    return renderer->canvas.display == PW_DISPLAY_COLOR ? &renderer->picture.shown : &renderer->diagram;
}

static bool finish_frame(PwRenderer *renderer, PwError *err) {
    if (!compose_view(renderer, err)) return false;
    pw_device_finish();
    return true;
}

static bool repaint(PwRenderer *renderer, bool simplify, bool *changed, PwError *err) {
    PwPicture *picture = &renderer->picture;
    renderer->camera_moved = false;
    *changed = picture->damage.count;
    if (!*changed) return true;
    renderer->frames++;
    if (pw_picture_repaint(picture, &renderer->gpu, &renderer->projection, simplify, err)) return true;
    picture->damage.count = 0; // Trying again would fail again.
    return false;
}

static double seconds_since(uint64_t start) { return (double)(uv_hrtime() - start) / 1e9; }

bool pw_renderer_draw(PwRenderer *renderer, bool will_refine, bool *changed, PwError *err) {
    PwPicture *picture = &renderer->picture;
    uint64_t start = uv_hrtime();
    if (!pw_renderer_sync(renderer, err)) return false;
    bool simplify = renderer->camera_moved && renderer->canvas.simplify && !renderer->gpu.plain;
    if (!simplify && !will_refine) pw_picture_want_detail(picture, ALL_ROWS);
    if (!repaint(renderer, simplify, changed, err)) return false;
    *changed |= renderer->unshown;
    renderer->unshown = false;
    if (!*changed) return true;
    pw_device_finish();
    bool cheap = seconds_since(start) * PW_SAMPLES < SMOOTHING_BUDGET && pw_rect_is_empty(picture->coarse);
    if (seconds_since(start) > STEP_SECONDS || !pw_rect_is_empty(picture->coarse)) renderer->step_rows = FIRST_ROWS;
    while (cheap && pw_picture_is_rough(picture) && seconds_since(start) < SMOOTHING_BUDGET) {
        if (!pw_picture_smooth(picture, &renderer->gpu, &renderer->projection, renderer->step_rows, err)) return false;
        if (renderer->gpu.device.software) pw_device_finish(); // So that the clock sees the work.
    }
    return finish_frame(renderer, err);
}

bool pw_renderer_is_refining(const PwRenderer *renderer) {
    return pw_coplanar_is_pending(&renderer->gpu.coplanar) || !pw_rect_is_empty(renderer->picture.coarse) ||
           pw_picture_is_rough(&renderer->picture);
}

static bool refine_rows(PwRenderer *renderer, int rows, bool *changed, PwError *err) {
    PwPicture *picture = &renderer->picture;
    if (!pw_renderer_sync(renderer, err)) return false;
    *changed = false;
    if (pw_coplanar_is_pending(&renderer->gpu.coplanar)) {
        if (pw_coplanar_advance(&renderer->gpu.coplanar, renderer->scene)) pw_renderer_damage_all(renderer);
        if (pw_coplanar_is_pending(&renderer->gpu.coplanar)) return true;
    }
    pw_picture_want_detail(picture, rows);
    if (!repaint(renderer, false, changed, err)) return false;
    if (!*changed && pw_picture_is_rough(picture)) {
        if (!pw_picture_smooth(picture, &renderer->gpu, &renderer->projection, rows, err)) return false;
        *changed = pw_rect_is_empty(picture->smoothing);
    }
    return !*changed || finish_frame(renderer, err);
}

// However heavy the scene, a step is a band that takes about STEP_SECONDS, so input never waits for long.
bool pw_renderer_refine(PwRenderer *renderer, bool *changed, PwError *err) {
    uint64_t start = uv_hrtime();
    if (!refine_rows(renderer, renderer->step_rows, changed, err)) return false;
    pw_device_finish();
    double rows = renderer->step_rows * PW_MIN(STEP_SECONDS / seconds_since(start), 1.5);
    renderer->step_rows = (int)PW_CLAMP(rows, FEWEST_ROWS, PW_MAX(renderer->projection.height, FEWEST_ROWS));
    return true;
}

void pw_renderer_present(PwRenderer *renderer) {
    if (on_show(renderer)->framebuffer)
        pw_target_copy(on_show(renderer), NULL, pw_projection_rect(&renderer->projection), 0);
}

bool pw_renderer_pixel(PwRenderer *renderer, double x, double y, uint8_t rgba[4]) {
    int pixel[2];
    if (!on_show(renderer)->framebuffer || !pw_projection_pixel(&renderer->projection, x, y, pixel)) return false;
    PwRect *known = &renderer->pixels_known;
    if (pixel[1] < known->y0 || pixel[1] >= known->y1) {
        int first = pixel[1] / ROWS_READ * ROWS_READ;
        *known = (PwRect){0, first, renderer->projection.width, PW_MIN(first + ROWS_READ, renderer->projection.height)};
        pw_array_reserve(&renderer->pixels, pw_rect_area(*known));
        pw_target_read(on_show(renderer), false, *known, renderer->pixels.items, known->x1);
    }
    memcpy(rgba, &renderer->pixels.items[(size_t)(pixel[1] - known->y0) * known->x1 + pixel[0]], sizeof(PwRgba));
    return true;
}

// From rows going up and premultiplied, as OpenGL has them, to what a PNG holds.
static void to_image_order(PwRgba *pixels, size_t width, size_t height) {
    for (size_t y = 0; y < height / 2; y++) {
        for (PwRgba *low = &pixels[y * width], *high = &pixels[(height - 1 - y) * width], *end = low + width; low < end;
             low++, high++) {
            PwRgba kept = *low;
            *low = *high;
            *high = kept;
        }
    }
    for (size_t i = 0; i < width * height; i++) {
        if (!pw_rgba_is_translucent(pixels[i]) || !(pixels[i] >> 24)) continue;
        PwColor c = pw_color_unpack(pixels[i]);
        float *channels[] = {&c.r, &c.g, &c.b};
        for (int k = 0; k < 3; k++) *channels[k] = pw_linear_to_srgb(pw_srgb_to_linear(*channels[k]) / c.a);
        pixels[i] = pw_color_pack(c);
    }
}

bool pw_renderer_save(PwRenderer *renderer, const char *path, bool ids, PwError *err) {
    PwImageFormat format;
    if (!pw_image_format_of(path, &format, err)) return false;
    if (ids && format != PW_IMAGE_PNG)
        return pw_fail(err, "%s: ids need exact colours, so the name must end in .png", path);
    if (!pw_renderer_sync(renderer, err)) return false;
    PwRect all = pw_projection_rect(&renderer->projection);
    if (pw_rect_is_empty(all)) return pw_fail(err, "%s: the window has no size, so there is no picture to save", path);
    if (ids && !draw_diagram(renderer, false, err)) return false;
    for (bool changed, more = !ids; more; more = pw_renderer_is_refining(renderer)) {
        if (!refine_rows(renderer, ALL_ROWS, &changed, err)) return false;
        renderer->unshown |= changed;
    }
    PwRgba *pixels = pw_try_alloc(pw_rect_area(all), sizeof *pixels);
    if (!pixels) return pw_fail(err, "%s: not enough memory for the picture", path);
    pw_target_read(ids ? &renderer->diagram : on_show(renderer), false, all, pixels, all.x1);
    to_image_order(pixels, (size_t)all.x1, (size_t)all.y1);
    bool saved = pw_image_write(path, (const uint8_t *)pixels, all.x1, all.y1, err);
    free(pixels);
    return saved && (!ids || !renderer->picture.shown.framebuffer || compose_view(renderer, err));
}
