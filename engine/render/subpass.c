// Decides which subpasses an object has, and in which phase each is drawn. constants.c turns them into shader input.
#include "render/subpass.h"

#include "render/labels.h"

#include "render/programs.h"

#define MAX_RADIUS 2048 // Pixels.
#define FIN_TILT 26     // Radii toward the camera that a fin can lean: the shader's steepest slope, both ways.

int pw_plane_axis(const PwDrawable *drawable) {
    int axis = pw_geometry_flat_axis(drawable->geometry);
    return axis < 0 || drawable->inherited->screen || pw_shader_features(drawable->props->shader) & PW_FEATURE_DISPLACE
               ? -1
               : axis;
}

// A flat mesh takes its depth from its plane, so that coplanar ones tie exactly. That fails if it is seen nearly
// edge-on.
static void find_plane(PwDrawable *drawable) {
    int axis = pw_plane_axis(drawable);
    if (axis < 0) return;
    PwVec3 normal = pw_vec3(axis == 0, axis == 1, axis == 2);
    PwVec3 centre = pw_transform_point(&drawable->to_view, pw_box_centre(pw_box_of(&drawable->geometry->bounds)));
    normal = pw_normalize(pw_transform_normal(&drawable->to_view, normal));
    PwVec3 sight = pw_lens_is_perspective(drawable->lens) ? pw_normalize(centre) : pw_vec3(0, 0, 1);
    drawable->flat = fabs(pw_dot(normal, sight)) > 0.02;
    drawable->square_on = drawable->flat && fabs(normal.x) + fabs(normal.y) < 1e-9;
    drawable->plane_normal = drawable->square_on ? pw_vec3(0, 0, 1) : normal;
    drawable->plane_offset = pw_dot(drawable->plane_normal, centre);
}

void pw_drawable_init(PwDrawable *drawable, const PwScene *scene, const PwProjection *projection, PwSlot slot) {
    static const PwVec3 zero;
    const PwProps *props = drawable->props = &pw_scene_object(scene, slot)->props;
    const PwPlacement *placement = pw_scene_placement(scene, slot);
    PwGeometry *geometry = props->mesh && props->mesh->geometry->data.vertex_count ? props->mesh->geometry : NULL;
    drawable->slot = slot;
    drawable->inherited = &placement->inherited;
    drawable->geometry = geometry;
    drawable->projection = projection;
    drawable->lens = pw_projection_lens(projection, placement->inherited.screen);
    drawable->label_size = placement->label_size;
    drawable->lowered = 0;
    drawable->near_plane = PW_NEAR_PLANE_UNKNOWN;
    bool restyled = pw_view_restyles(&projection->rules, &placement->inherited);
    drawable->style = restyled ? projection->rules.style : props->style;
    drawable->back_style = restyled || props->back_style == PW_STYLE_UNSET ? drawable->style : props->back_style;
    drawable->flat = drawable->square_on = false;
    pw_view_space_from_object(projection, scene, slot, geometry ? &geometry->data.origin : &zero, &drawable->to_view);
    if (geometry) find_plane(drawable);
}

double pw_drawable_stretch(const PwDrawable *drawable) {
    const PwBoxF *bounds = &drawable->geometry->bounds;
    double most = 0;
    for (int i = 0; i < 3; i++) {
        PwVec3 axis =
            pw_vec3(drawable->to_view.rows[0].v[i], drawable->to_view.rows[1].v[i], drawable->to_view.rows[2].v[i]);
        if (bounds->min[i] < bounds->max[i]) most = PW_MAX(most, pw_dot(axis, axis));
    }
    return sqrt(most);
}

float pw_wire_radius(const PwDrawable *drawable) {
    return (float)PW_CLAMP(drawable->props->wire_width * drawable->projection->scale / 2, 0.5, MAX_RADIUS);
}

// The least radius is the one that always covers a pixel's centre.
float pw_point_radius(const PwDrawable *drawable) {
    return (float)PW_CLAMP(drawable->props->point_size * drawable->projection->scale / 2, 0.72, MAX_RADIUS);
}

static bool is_translucent(const PwDrawable *drawable, PwSubpass subpass, float alpha) {
    const PwProps *props = drawable->props;
    if (subpass.kind == PW_SUBPASS_LABEL || alpha < 1) return true;
    if (props->alpha_mode == PW_ALPHA_OPAQUE || props->alpha_mode == PW_ALPHA_MASK) return false;
    PwImageAlpha least = props->alpha_mode == PW_ALPHA_BLEND ? PW_IMAGE_CUT_OUT : PW_IMAGE_TRANSLUCENT;
    return drawable->geometry->translucent ||
           (props->texture && subpass.kind == PW_SUBPASS_FACES && props->texture->alpha >= least);
}

static PwSubpass subpass_of(const PwDrawable *drawable, PwSubpassKind kind, PwSide side, uint8_t style, float alpha) {
    const PwProps *props = drawable->props;
    PwSubpass subpass = {.kind = kind, .side = side, .style = style};
    subpass.flat = kind == PW_SUBPASS_FACES && style != PW_STYLE_POINTS
                       ? drawable->flat
                       : drawable->square_on && kind != PW_SUBPASS_LABEL;
    subpass.translucent = style != PW_STYLE_HIDDEN_LINE && is_translucent(drawable, subpass, alpha);
    subpass.bias = (int8_t)(2 * (pw_layer_level(props->layer) - drawable->lowered) + subpass.flat);
    subpass.shaded = style != PW_STYLE_WIRE && pw_shader_features(props->shader) & PW_FEATURE_SURFACE;
    bool blends = subpass.translucent || subpass.shaded || style == PW_STYLE_WIRE; // Bare wires fade by blending.
    if (drawable->inherited->screen)
        subpass.phase = PW_PHASE_SCREEN;
    else if (pw_has_own_depth(props))
        subpass.phase = PW_PHASE_LAST;
    else if (blends || drawable->square_on)
        subpass.phase = PW_PHASE_SORTED;
    else
        subpass.phase = subpass.flat ? PW_PHASE_FLAT : PW_PHASE_SOLID;
    return subpass;
}

// Opaque texels belong among the solids, where they hide what is behind them whatever the order of their faces.
static bool may_be_opaque_in_places(const PwDrawable *drawable, PwSubpass subpass, float alpha) {
    return subpass.translucent && alpha >= 1 && subpass.phase == PW_PHASE_SORTED && !drawable->square_on &&
           subpass.style != PW_STYLE_WIRE && !(pw_shader_features(drawable->props->shader) & PW_FEATURE_SURFACE);
}

static PwSubpass split_off_opaque_texels(PwSubpass *subpass) {
    PwSubpass opaque = *subpass;
    subpass->texels = PW_TEXELS_CLEAR;
    opaque.texels = PW_TEXELS_OPAQUE;
    opaque.translucent = false;
    opaque.phase = opaque.flat ? PW_PHASE_FLAT : PW_PHASE_SOLID;
    return opaque;
}

static int add_side(const PwDrawable *drawable, PwSide side, PwSubpass *subpasses) {
    const PwProps *props = drawable->props;
    bool back = side == PW_SIDE_BACK;
    uint8_t style = back ? drawable->back_style : drawable->style;
    float alpha = props->color.a;
    if (back && pw_rare(props)->back_color.mode == PW_COLOR_GIVEN) {
        if (pw_rare(props)->back_color.color.a > 0)
            alpha = pw_rare(props)->back_color.color.a;
        else if (style == PW_STYLE_SOLID)
            return 0;
        else if (style != PW_STYLE_POINTS)
            style = PW_STYLE_WIRE;
    }
    int count = 0;
    PwSubpass subpass = subpass_of(drawable, PW_SUBPASS_FACES, side, style, alpha);
    bool fins_only = style == PW_STYLE_POINTS || (style == PW_STYLE_WIRE && props->edges == PW_EDGES_FEATURE);
    if (!fins_only) subpasses[count++] = subpass;
    if (!fins_only && may_be_opaque_in_places(drawable, subpass, alpha))
        subpasses[count++] = split_off_opaque_texels(subpasses);
    if (style == PW_STYLE_SOLID) return count;
    subpass.kind = PW_SUBPASS_FINS;
    if (subpass.phase == PW_PHASE_SOLID) subpass.phase = PW_PHASE_FINS;
    subpasses[count++] = subpass;
    return count;
}

// Whether its back faces all lie behind its front faces, seen from outside, and those have no holes.
static bool fronts_cover_backs(const PwDrawable *drawable) {
    const PwProps *props = drawable->props;
    return drawable->geometry->hides_backs && props->winding == PW_WINDING_CCW && pw_style_fills(drawable->style) &&
           drawable->back_style == drawable->style && !drawable->inherited->clip && !drawable->inherited->screen &&
           !props->shader && !pw_has_own_depth(props) && !drawable->geometry->translucent &&
           !(props->texture && props->texture->alpha != PW_IMAGE_OPAQUE);
}

static bool is_cut_open(const PwDrawable *drawable) {
    if (drawable->near_plane != PW_NEAR_PLANE_UNKNOWN) return drawable->near_plane == PW_NEAR_PLANE_CUTS;
    return pw_reaches_near_plane(drawable->lens, &drawable->to_view, pw_box_of(&drawable->geometry->bounds));
}

static int add_faces(const PwDrawable *drawable, PwSubpass *subpasses) {
    const PwProps *props = drawable->props;
    if (props->cull == PW_CULL_BOTH) return 0;
    if (props->cull != PW_CULL_NONE)
        return add_side(drawable, props->cull == PW_CULL_BACK ? PW_SIDE_FRONT : PW_SIDE_BACK, subpasses);
    bool closed = fronts_cover_backs(drawable), covered = closed && !is_cut_open(drawable);
    if (covered && props->color.a >= 1) return add_side(drawable, PW_SIDE_FRONT, subpasses);
    bool sides_differ = pw_rare(props)->back_color.mode == PW_COLOR_GIVEN || drawable->back_style != drawable->style ||
                        (closed && drawable->near_plane == PW_NEAR_PLANE_CUTS);
    if (!sides_differ && drawable->style == PW_STYLE_POINTS) {
        subpasses[0] = subpass_of(drawable, PW_SUBPASS_POINTS, PW_SIDE_BOTH, PW_STYLE_SOLID, props->color.a);
        return 1;
    }
    int count = sides_differ ? 0 : add_side(drawable, PW_SIDE_BOTH, subpasses);
    // Where depth does not sort an object's own faces, back before front does it for anything convex.
    bool unsorted =
        count && (subpasses[0].translucent || subpasses[0].phase >= PW_PHASE_LAST || drawable->style == PW_STYLE_WIRE);
    if (!sides_differ && !(unsorted && pw_geometry_flat_axis(drawable->geometry) < 0)) return count;
    count = add_side(drawable, PW_SIDE_BACK, subpasses);
    if (count && subpasses[0].kind == PW_SUBPASS_FACES) subpasses[0].covered = covered;
    return count + add_side(drawable, PW_SIDE_FRONT, subpasses + count);
}

int pw_drawable_subpasses(const PwDrawable *drawable, PwSubpass subpasses[PW_MAX_SUBPASSES]) {
    const PwGeometry *geometry = drawable->geometry;
    const PwProps *props = drawable->props;
    float alpha = props->color.a;
    if (alpha <= 0) return 0;
    int count = geometry && geometry->triangle_count ? add_faces(drawable, subpasses) : 0;
    if (geometry && !geometry->triangle_count && (!geometry->segment_count || drawable->style == PW_STYLE_POINTS))
        subpasses[count++] = subpass_of(drawable, PW_SUBPASS_POINTS, PW_SIDE_BOTH, PW_STYLE_SOLID, alpha);
    else if (geometry && geometry->segment_count && drawable->style != PW_STYLE_POINTS)
        subpasses[count++] = subpass_of(drawable, PW_SUBPASS_SEGMENTS, PW_SIDE_BOTH, PW_STYLE_SOLID, alpha);
    if (!props->text || !props->text->length) return count;
    if (pw_label_has_plate(drawable))
        subpasses[count++] = subpass_of(drawable, PW_SUBPASS_LABEL, PW_SIDE_BACK, PW_STYLE_SOLID, alpha);
    subpasses[count++] = subpass_of(drawable, PW_SUBPASS_LABEL, PW_SIDE_BOTH, PW_STYLE_SOLID, alpha);
    return count;
}

double pw_subpass_margin(const PwDrawable *drawable, PwSubpass subpass) {
    if (subpass.kind == PW_SUBPASS_FACES) return 0;
    if (subpass.kind == PW_SUBPASS_FINS && subpass.style != PW_STYLE_POINTS &&
        drawable->props->edges == PW_EDGES_FEATURE)
        return 0.1 + 2 * pw_wire_radius(drawable); // An outline lies wholly outside.
    return 0.1 + (subpass.kind == PW_SUBPASS_POINTS || subpass.style == PW_STYLE_POINTS ? pw_point_radius(drawable)
                                                                                        : pw_wire_radius(drawable));
}

PwFootprint pw_subpass_footprint(const PwDrawable *drawable, PwSubpass subpass, const PwBoxF *box) {
    double margin = pw_subpass_margin(drawable, subpass),
           toward = subpass.kind == PW_SUBPASS_FINS ? FIN_TILT * margin : 2 * margin;
    // The slope's part of a depth bias has no bound, so nothing that is biased toward the camera counts as occluded.
    // Nor does what is drawn last.
    if (subpass.bias > 0 || subpass.phase >= PW_PHASE_LAST) toward = INFINITY;
    return pw_footprint(drawable->lens, &drawable->to_view, pw_displaced_box(drawable->props, box), margin, toward);
}

PwFrustum pw_subpass_frustum(const PwDrawable *drawable, PwSubpass subpass, PwRect region) {
    PwBox box = pw_box_of(&drawable->geometry->bounds);
    double size = pw_length(pw_add(pw_abs(pw_box_centre(box)), pw_box_half(box)));
    PwFrustum frustum =
        pw_frustum(drawable->lens, &drawable->to_view, region, pw_subpass_margin(drawable, subpass), size);
    if (drawable->props->shader && drawable->props->shader->displaces)
        frustum.grow = PW_MIN(drawable->props->shader->reach, 1e30);
    return frustum;
}
