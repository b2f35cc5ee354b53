// From the settings of views to where they lie and what they show.
#include "scene/document/views/views.h"

#include <string.h>

// Views that meet at the same share of the window must meet at the same pixel.
static double to_pixel_edge(double points, double scale) { return round(points * scale) / scale; }

static void span(double from, double to, double scale, double *start, double *length) {
    *start = to_pixel_edge(from, scale);
    *length = to_pixel_edge(to, scale) - *start;
}

static void place_in_window(PwCanvas *canvas, PwFloatRect area) {
    if (area.width <= 0) return;
    if (area.left != 0 || area.width != 1)
        span(area.left * canvas->width, (area.left + area.width) * canvas->width, canvas->scale, &canvas->left,
             &canvas->width);
    if (area.top != 0 || area.height != 1)
        span(area.top * canvas->height, (area.top + area.height) * canvas->height, canvas->scale, &canvas->top,
             &canvas->height);
}

static void place_off_screen(PwScene *scene, PwFloatRect size, PwViewDesc *desc) {
    PwCanvas *canvas = &desc->canvas;
    desc->place = PW_VIEW_OFF_SCREEN;
    canvas->width = size.width;
    canvas->height = size.height;
    pw_scene_update(scene);
    const PwSlots *slots = &scene->placements.showing_views;
    for (size_t i = 0; i < slots->count; i++) {
        const PwProps *props = &pw_scene_object(scene, slots->items[i])->props;
        if (props->texture != desc->image || props->view != desc->rules.id ||
            !pw_scene_placement(scene, slots->items[i])->inherited.screen)
            continue;
        desc->place = PW_VIEW_IN_HOST;
        desc->host = slots->items[i];
        PwBox box = pw_placement_box(scene, desc->host);
        double most = PW_MAX_CANVAS_SIDE / canvas->scale;
        span(PW_CLAMP(box.min.x, -most, most), PW_CLAMP(box.max.x, -most, most), canvas->scale, &canvas->left,
             &canvas->width);
        span(PW_CLAMP(box.min.y, -most, most), PW_CLAMP(box.max.y, -most, most), canvas->scale, &canvas->top,
             &canvas->height);
    }
}

// The renderer compares descriptions as bytes, so each starts as zeros, padding and all.
static void describe_window(const PwViews *views, PwViewDesc *desc) {
    memset(desc, 0, sizeof *desc);
    memcpy(&desc->canvas, &pw_window_values(views)->canvas, sizeof desc->canvas);
    desc->rules.style = PW_STYLE_UNSET;
}

void pw_describe_view(const PwViews *views, const PwDocumentView *view, PwViewDesc *desc) {
    const PwViewValues *values = pw_view_values(view);
    const PwCameraValues *camera = pw_camera_values(view);
    describe_window(views, desc);
    memcpy(&desc->camera, &camera->camera, sizeof desc->camera);
    desc->camera.near = camera->sound_near;
    desc->camera.far = camera->sound_far;
    desc->image = view->image;
    desc->rules = (PwViewRules){.tag = values->tag,
                                .tag_bit = values->tag ? pw_tag_bit(values->tag) : 0,
                                .id = view->id,
                                .style = values->style,
                                .world = true};
    if (values->size.width > 0 && values->area.width <= 0)
        place_off_screen(views->scene, values->size, desc);
    else
        place_in_window(&desc->canvas, values->area);
    if (!values->visible) desc->place = PW_VIEW_OFF_SCREEN;
    desc->rules.screen = desc->place == PW_VIEW_IN_WINDOW;
    if (values->background.mode == PW_COLOR_GIVEN) {
        desc->canvas.background = values->background.color;
        desc->blends = values->background.color.a < 1;
    }
}

static bool is_texture(const PwScene *scene, const PwImage *image) {
    const PwSlots *slots = &scene->placements.showing_views;
    for (size_t i = 0; i < slots->count; i++)
        if (pw_scene_object(scene, slots->items[i])->props.texture == image) return true;
    return false;
}

void pw_describe_views(const PwViews *views, PwViewDescs *descs) {
    pw_scene_update(views->scene);
    pw_array_reserve(descs, views->list.count + 1);
    PwViewDesc *desc = descs->items;
    describe_window(views, desc);
    memcpy(&desc->camera, &((const PwCameraValues *)pw_camera_settings.defaults)->camera, sizeof desc->camera);
    desc->canvas.background = (PwColor){0};
    desc->rules.screen = desc->blends = true;
    for (size_t i = 0; i < views->list.count; i++) {
        if (!pw_view_is_listed(views->list.items[i])) continue;
        pw_describe_view(views, views->list.items[i], ++desc);
        desc->rules.is_texture = is_texture(views->scene, desc->image);
        if (desc->rules.style != PW_STYLE_UNSET) desc->rules.stroke_margin = views->scene->placements.widest_stroke;
    }
    descs->count = (size_t)(desc + 1 - descs->items);
}
