// Which coats an object has. material.c turns each into shader input.
#include "render/look.h"

#include "render/labels.h"

#include "render/programs.h"

#define MAX_RADIUS 2048 // Pixels.
#define RIM_TILT 26     // Radii toward the camera that a rim can lean: the shader's steepest slope, both ways.

// A plane seen nearly edge-on is no use for depth.
static void find_plane(PwSubject *subject) {
    int axis = pw_geometry_flat_axis(subject->geometry);
    if (axis < 0 || subject->is->screen || pw_shader_features(subject->props->shader) & PW_FEATURE_DISPLACE) return;
    PwVec3 normal = pw_vec3(axis == 0, axis == 1, axis == 2);
    PwVec3 centre = pw_transform_point(&subject->to_view, pw_box_centre(pw_box_of(&subject->geometry->bounds)));
    normal = pw_normalize(pw_transform_normal(&subject->to_view, normal));
    PwVec3 sight = pw_lens_is_perspective(subject->lens) ? pw_normalize(centre) : pw_vec3(0, 0, 1);
    subject->flat = fabs(pw_dot(normal, sight)) > 0.02;
    subject->square_on = subject->flat && fabs(normal.x) + fabs(normal.y) < 1e-9;
    subject->plane_normal = subject->square_on ? pw_vec3(0, 0, 1) : normal;
    subject->plane_offset = pw_dot(subject->plane_normal, centre);
}

void pw_subject_init(PwSubject *subject, const PwScene *scene, const PwView *view, PwSlot slot) {
    static const PwVec3 zero;
    const PwProps *props = subject->props = &pw_scene_object(scene, slot)->props;
    const PwPlacement *placement = pw_scene_placement(scene, slot);
    PwGeometry *geometry = props->mesh && props->mesh->geometry->data.vertex_count ? props->mesh->geometry : NULL;
    subject->slot = slot;
    subject->is = &placement->is;
    subject->geometry = geometry;
    subject->view = view;
    subject->lens = pw_view_lens(view, placement->is.screen);
    subject->label_size = placement->label_size;
    subject->sunk = 0;
    subject->flat = subject->square_on = false;
    pw_view_from_object(view, scene, slot, geometry ? &geometry->data.origin : &zero, &subject->to_view);
    if (geometry) find_plane(subject);
}

bool pw_subject_keeps_winding(const PwSubject *subject) {
    return (pw_transform_determinant(&subject->to_view) < 0) == (subject->props->winding == PW_WINDING_CW);
}

double pw_subject_stretch(const PwSubject *subject) {
    const PwBoxF *bounds = &subject->geometry->bounds;
    double most = 0;
    for (int i = 0; i < 3; i++) {
        PwVec3 axis =
            pw_vec3(subject->to_view.rows[0].v[i], subject->to_view.rows[1].v[i], subject->to_view.rows[2].v[i]);
        if (bounds->min[i] < bounds->max[i]) most = PW_MAX(most, pw_dot(axis, axis));
    }
    return sqrt(most);
}

float pw_wire_radius(const PwSubject *subject) {
    return (float)PW_CLAMP(subject->props->wire_width * subject->view->scale / 2, 0.5, MAX_RADIUS);
}

// The least radius is the one that always covers a pixel's centre.
float pw_point_radius(const PwSubject *subject) {
    return (float)PW_CLAMP(subject->props->point_size * subject->view->scale / 2, 0.72, MAX_RADIUS);
}

static bool is_translucent(const PwSubject *subject, PwCoat coat, float alpha) {
    const PwProps *props = subject->props;
    if (coat.part == PW_PART_LABEL || alpha < 1) return true;
    if (props->alpha_mode == PW_ALPHA_OPAQUE || props->alpha_mode == PW_ALPHA_MASK) return false;
    PwImageAlpha least = props->alpha_mode == PW_ALPHA_BLEND ? PW_IMAGE_CUT_OUT : PW_IMAGE_TRANSLUCENT;
    return subject->geometry->translucent ||
           (props->texture && coat.part == PW_PART_FACES && props->texture->alpha >= least);
}

static PwCoat coat_of(const PwSubject *subject, PwPart part, PwSide side, uint8_t style, float alpha) {
    const PwProps *props = subject->props;
    PwCoat coat = {.part = part, .side = side, .style = style};
    coat.flat =
        part == PW_PART_FACES && style != PW_STYLE_POINTS ? subject->flat : subject->square_on && part != PW_PART_LABEL;
    coat.translucent = style != PW_STYLE_HIDDEN_LINE && is_translucent(subject, coat, alpha);
    coat.lift = (int8_t)(2 * (pw_layer_level(props->layer) - subject->sunk) + coat.flat);
    // Bare wires fade by blending, and a script's shader may return any alpha.
    bool blends = coat.translucent || style == PW_STYLE_WIRE || pw_shader_features(props->shader) & PW_FEATURE_SURFACE;
    if (subject->is->screen)
        coat.phase = PW_PHASE_SCREEN;
    else if (pw_has_own_depth(props))
        coat.phase = PW_PHASE_LAST;
    else if (blends || subject->square_on)
        coat.phase = PW_PHASE_SORTED;
    else
        coat.phase = coat.flat ? PW_PHASE_FLAT : PW_PHASE_SOLID;
    return coat;
}

// Opaque texels belong among the solids, where they hide what is behind them whatever the order of their faces.
static bool may_be_opaque_in_places(const PwSubject *subject, PwCoat coat, float alpha) {
    return coat.translucent && alpha >= 1 && coat.phase == PW_PHASE_SORTED && !subject->square_on &&
           coat.style != PW_STYLE_WIRE && !(pw_shader_features(subject->props->shader) & PW_FEATURE_SURFACE);
}

static PwCoat split_off_opaque_texels(PwCoat *coat) {
    PwCoat opaque = *coat;
    coat->texels = PW_TEXELS_CLEAR;
    opaque.texels = PW_TEXELS_OPAQUE;
    opaque.translucent = false;
    opaque.phase = opaque.flat ? PW_PHASE_FLAT : PW_PHASE_SOLID;
    return opaque;
}

static int add_side(const PwSubject *subject, PwSide side, PwCoat *coats) {
    const PwProps *props = subject->props;
    bool back = side == PW_SIDE_BACK;
    uint8_t style = back && props->back_style != PW_STYLE_UNSET ? props->back_style : props->style;
    float alpha = props->color.a;
    if (back && props->back_color.mode == PW_COLOR_GIVEN) {
        if (props->back_color.color.a > 0)
            alpha = props->back_color.color.a;
        else if (style == PW_STYLE_SOLID)
            return 0;
        else if (style != PW_STYLE_POINTS)
            style = PW_STYLE_WIRE;
    }
    int count = 0;
    PwCoat coat = coat_of(subject, PW_PART_FACES, side, style, alpha);
    bool rims_only = style == PW_STYLE_POINTS || (style == PW_STYLE_WIRE && props->edges == PW_EDGES_FEATURE);
    if (!rims_only) coats[count++] = coat;
    if (!rims_only && may_be_opaque_in_places(subject, coat, alpha)) coats[count++] = split_off_opaque_texels(coats);
    if (style == PW_STYLE_SOLID) return count;
    coat.part = PW_PART_RIMS;
    if (coat.phase == PW_PHASE_SOLID) coat.phase = PW_PHASE_RIMS;
    coats[count++] = coat;
    return count;
}

// Whether its back faces lie behind its front faces, with no way to see past those.
static bool backs_are_hidden(const PwSubject *subject) {
    const PwProps *props = subject->props;
    if (!subject->geometry->hides_backs || props->winding != PW_WINDING_CCW || !pw_style_fills(props->style) ||
        (props->back_style != PW_STYLE_UNSET && props->back_style != props->style) || subject->is->clip ||
        subject->is->screen || props->shader || pw_has_own_depth(props) || props->color.a < 1 ||
        subject->geometry->translucent || (props->texture && props->texture->alpha != PW_IMAGE_OPAQUE))
        return false;
    PwBox box = pw_box_of(&subject->geometry->bounds);
    PwVec3 row = subject->to_view.rows[2];
    double closest =
        -pw_dot(row, pw_box_centre(box)) - subject->to_view.shift.z - pw_dot(pw_abs(row), pw_box_half(box));
    return closest > subject->lens->near + 1e-3 * fabs(subject->lens->near);
}

static int add_faces(const PwSubject *subject, PwCoat *coats) {
    const PwProps *props = subject->props;
    if (props->cull == PW_CULL_BOTH) return 0;
    if (props->cull != PW_CULL_NONE)
        return add_side(subject, props->cull == PW_CULL_BACK ? PW_SIDE_FRONT : PW_SIDE_BACK, coats);
    if (backs_are_hidden(subject)) return add_side(subject, PW_SIDE_FRONT, coats);
    bool sides_differ = props->back_color.mode == PW_COLOR_GIVEN ||
                        (props->back_style != PW_STYLE_UNSET && props->back_style != props->style);
    if (!sides_differ && props->style == PW_STYLE_POINTS) {
        coats[0] = coat_of(subject, PW_PART_POINTS, PW_SIDE_BOTH, PW_STYLE_SOLID, props->color.a);
        return 1;
    }
    int count = sides_differ ? 0 : add_side(subject, PW_SIDE_BOTH, coats);
    // Where depth does not sort an object's own faces, back before front does it for anything convex.
    bool unsorted = count && (coats[0].translucent || coats[0].phase >= PW_PHASE_LAST || props->style == PW_STYLE_WIRE);
    if (!sides_differ && !(unsorted && pw_geometry_flat_axis(subject->geometry) < 0)) return count;
    count = add_side(subject, PW_SIDE_BACK, coats);
    return count + add_side(subject, PW_SIDE_FRONT, coats + count);
}

int pw_subject_coats(const PwSubject *subject, PwCoat coats[PW_MAX_COATS]) {
    const PwGeometry *geometry = subject->geometry;
    const PwProps *props = subject->props;
    float alpha = props->color.a;
    if (alpha <= 0) return 0;
    int count = geometry && geometry->triangle_count ? add_faces(subject, coats) : 0;
    if (geometry && !geometry->triangle_count && (!geometry->segment_count || props->style == PW_STYLE_POINTS))
        coats[count++] = coat_of(subject, PW_PART_POINTS, PW_SIDE_BOTH, PW_STYLE_SOLID, alpha);
    else if (geometry && geometry->segment_count && props->style != PW_STYLE_POINTS)
        coats[count++] = coat_of(subject, PW_PART_SEGMENTS, PW_SIDE_BOTH, PW_STYLE_SOLID, alpha);
    if (!props->text || !props->text->length) return count;
    if (pw_label_has_plate(subject))
        coats[count++] = coat_of(subject, PW_PART_LABEL, PW_SIDE_BACK, PW_STYLE_SOLID, alpha);
    coats[count++] = coat_of(subject, PW_PART_LABEL, PW_SIDE_BOTH, PW_STYLE_SOLID, alpha);
    return count;
}

double pw_coat_margin(const PwSubject *subject, PwCoat coat) {
    if (coat.part == PW_PART_FACES) return 0;
    if (coat.part == PW_PART_RIMS && coat.style != PW_STYLE_POINTS && subject->props->edges == PW_EDGES_FEATURE)
        return 0.1 + 2 * pw_wire_radius(subject); // An outline lies wholly outside.
    return 0.1 + (coat.part == PW_PART_POINTS || coat.style == PW_STYLE_POINTS ? pw_point_radius(subject)
                                                                               : pw_wire_radius(subject));
}

PwFootprint pw_coat_footprint(const PwSubject *subject, PwCoat coat, const PwBoxF *box) {
    double margin = pw_coat_margin(subject, coat), toward = coat.part == PW_PART_RIMS ? RIM_TILT * margin : 2 * margin;
    // The slope's part of a lift has no bound, so nothing that is lifted counts as hidden; nor does what comes last.
    if (coat.lift > 0 || coat.phase >= PW_PHASE_LAST) toward = INFINITY;
    return pw_footprint(subject->lens, &subject->to_view, pw_displaced_box(subject->props, box), margin, toward);
}

PwFrustum pw_coat_frustum(const PwSubject *subject, PwCoat coat, PwRect region) {
    PwBox box = pw_box_of(&subject->geometry->bounds);
    double size = pw_length(pw_add(pw_abs(pw_box_centre(box)), pw_box_half(box)));
    PwFrustum frustum = pw_frustum(subject->lens, &subject->to_view, region, pw_coat_margin(subject, coat), size);
    if (subject->props->shader && subject->props->shader->displaces)
        frustum.grow = PW_MIN(subject->props->shader->reach, 1e30);
    return frustum;
}
