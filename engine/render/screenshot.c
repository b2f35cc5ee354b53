#include "render/screenshot.h"

#include "render/compose.h"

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

static bool write_target(const PwTarget *target, const char *path, PwError *err) {
    PwRect all = {0, 0, target->color.width, target->color.height};
    PwRgba *pixels = pw_try_alloc(pw_rect_area(all), sizeof *pixels);
    if (!pixels) return pw_fail(err, "%s: not enough memory for the picture", path);
    pw_target_read(target, false, all, pixels, all.x1);
    to_image_order(pixels, (size_t)all.x1, (size_t)all.y1);
    bool saved = pw_image_write(path, (const uint8_t *)pixels, all.x1, all.y1, err);
    free(pixels);
    return saved;
}

bool pw_save_screenshot(PwCompositor *compositor, PwView *view, const char *path, bool ids, PwError *err) {
    PwImageFormat format;
    if (!pw_image_format_of(path, &format, err)) return false;
    if (ids && format != PW_IMAGE_PNG)
        return pw_fail(err, "%s: ids need exact colours, so the name must end in .png", path);
    if (view && !pw_view_sync(view, err)) return false;
    if (pw_rect_is_empty(view ? pw_projection_rect(&view->projection) : pw_compositor_rect(compositor)))
        return pw_fail(err, "%s: the %s has no size, so there is no picture to save", path, view ? "view" : "window");
    if (!ids)
        return pw_compositor_finish(compositor, view, err) &&
               write_target(view ? &view->picture.shown : compositor->shown, path, err);
    if (compositor->shown == &compositor->diagram) { // The next frame has to draw it again.
        compositor->shown = NULL;
        compositor->unshown = true;
    }
    return pw_compositor_prepare_picks(compositor, err) && pw_compose_diagram(compositor, view, false, err) &&
           write_target(&compositor->diagram, path, err);
}
