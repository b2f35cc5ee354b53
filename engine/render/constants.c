// Turns a subpass into its shader constants and its pipeline. subpass.c decides which subpasses an object has.
#include "render/subpass.h"

#include "render/fields.h"
#include "render/labels.h"
#include "render/programs.h"

static const PwColor white = {1, 1, 1, 1}, halo_color = {1, 0.69F, 0.18F, 1}, highlight_color = {0.3F, 0.7F, 1, 1};

static void pack_color(PwColor color, bool linear, uint32_t words[2]) {
    float channels[4] = {color.r, color.g, color.b, color.a};
    for (int i = 0; linear && i < 3; i++) channels[i] = pw_srgb_to_linear(channels[i]);
    pw_pack_channels(channels, words);
}

static bool is_default_color(PwColor color) {
    PwColor usual = pw_props_defaults()->color;
    return color.r == usual.r && color.g == usual.g && color.b == usual.b;
}

static bool has_back_color(const PwProps *props, PwSubpass subpass) {
    return subpass.side == PW_SIDE_BACK && pw_rare(props)->back_color.mode == PW_COLOR_GIVEN &&
           pw_rare(props)->back_color.color.a > 0;
}

static PwColor wire_color(const PwDrawable *drawable, PwSubpass subpass) {
    const PwProps *props = drawable->props;
    PwColor color = has_back_color(props, subpass) ? pw_rare(props)->back_color.color : props->color;
    if (subpass.style == PW_STYLE_POINTS) return color;
    if (props->wire_width == 0) return (PwColor){0};
    if (pw_rare(props)->wire_color.mode == PW_COLOR_GIVEN) return pw_rare(props)->wire_color.color;
    if (drawable->style != PW_STYLE_SOLID_WIRE && subpass.style != PW_STYLE_SOLID_WIRE) return color;
    // Over a surface: its own hue, much darker, or lighter if it is dark already.
    float base = 0.3F * color.r + 0.6F * color.g + 0.1F * color.b < 0.2F ? 0.55F : 0.02F;
    return (PwColor){base + 0.12F * color.r, base + 0.12F * color.g, base + 0.12F * color.b, 1};
}

static PwColor fill_color(const PwDrawable *drawable, PwSubpass subpass, uint32_t *flags) {
    const PwProps *props = drawable->props;
    if (subpass.style == PW_STYLE_HIDDEN_LINE || has_back_color(props, subpass)) *flags |= DRAW_PLAIN;
    if (subpass.style == PW_STYLE_HIDDEN_LINE) {
        PwColor background = drawable->projection->background;
        return (PwColor){background.r, background.g, background.b, 1};
    }
    if (has_back_color(props, subpass)) return pw_rare(props)->back_color.color;
    bool painted = subpass.kind != PW_SUBPASS_LABEL &&
                   (drawable->geometry->data.colors || (props->texture && subpass.kind == PW_SUBPASS_FACES));
    return painted && is_default_color(props->color) ? (PwColor){white.r, white.g, white.b, props->color.a}
                                                     : props->color;
}

// What the alpha of the texture and of the vertex colours does. The object's own alpha always blends.
static uint32_t alpha_flags(const PwProps *props, PwSubpass subpass, uint32_t flags) {
    if (subpass.kind == PW_SUBPASS_LABEL) return 0;
    if (props->alpha_mode == PW_ALPHA_MASK) return DRAW_OPAQUE | DRAW_MASKED;
    if (props->alpha_mode == PW_ALPHA_OPAQUE) return DRAW_OPAQUE;
    bool cut_out =
        flags & DRAW_TEXTURED && props->alpha_mode == PW_ALPHA_AUTO && props->texture->alpha == PW_IMAGE_CUT_OUT;
    return (subpass.translucent ? 0 : DRAW_OPAQUE) | (cut_out ? DRAW_CUT_OUT : 0) |
           (subpass.texels == PW_TEXELS_OPAQUE ? DRAW_ONLY_OPAQUE : 0) |
           (subpass.texels == PW_TEXELS_CLEAR ? DRAW_ONLY_CLEAR : 0);
}

// A texel that blends is a hole too if it is all but invisible, so that picks pass through it.
static float alpha_cutoff(const PwProps *props, uint32_t flags) {
    if (flags & (DRAW_CUT_OUT | DRAW_MASKED)) return props->alpha_cutoff;
    return props->alpha_mode == PW_ALPHA_OPAQUE ? -1 : 2.0F / 255;
}

// Depth as a function of the pixel, from the target's centre.
static void write_depth_plane(const PwDrawable *drawable, int bias, float plane[3]) {
    const PwLens *lens = drawable->lens;
    PwVec3 n = drawable->plane_normal;
    bool perspective = pw_lens_is_perspective(lens);
    double factor = perspective ? lens->depth[1] / drawable->plane_offset : -lens->depth[0] / n.z;
    double x = 0.5 * factor * n.x / lens->zoom, y = 0.5 * factor * n.y / lens->zoom;
    double centre = perspective ? -lens->depth[0] - factor * n.z : lens->depth[1] - factor * drawable->plane_offset;
    centre = 0.5 + 0.5 * centre - x * (lens->centre[0] - drawable->projection->width / 2.0) -
             y * (lens->centre[1] - drawable->projection->height / 2.0);
    plane[0] = (float)x;
    plane[1] = (float)y;
    plane[2] = (float)(centre - bias * (BIAS_CONSTANT + BIAS_SLOPE * (fabs(x) + fabs(y))));
}

// What the mask holds for an object: the halo's colour, and above it a number that tells neighbours apart.
static uint32_t halo_word(const PwScene *scene, PwSlot owner, bool glow) {
    if (!owner) return 0;
    const PwObject *object = pw_scene_object(scene, owner);
    bool highlighted = !glow && object->props.highlight.mode;
    PwOptionalColor halo = glow          ? pw_rare(&object->props)->glow
                           : highlighted ? object->props.highlight
                                         : object->props.outline;
    PwColor color = halo.mode == PW_COLOR_GIVEN ? halo.color : highlighted ? highlight_color : halo_color;
    return color.a > 0 ? (pw_color_pack(color) & 0xffffff) | (uint32_t)(1 + object->order % 255) << 24 : 0;
}

static uint32_t face_flags(const PwDrawable *drawable, PwSubpass subpass) {
    const PwProps *props = drawable->props;
    uint32_t flags = subpass.side == PW_SIDE_BACK ? DRAW_BACK : 0;
    int facing = subpass.side == PW_SIDE_BOTH ? pw_facing_of_front(props) : pw_facing_shown(drawable, subpass);
    if (facing * pw_drawable_handedness(drawable) < 0) flags |= DRAW_SWAPPED;
    if (subpass.side == PW_SIDE_BOTH) flags |= DRAW_TWO_SIDED;
    if (subpass.style != PW_STYLE_WIRE) flags |= DRAW_FILLED;
    if (subpass.style != PW_STYLE_SOLID && subpass.style != PW_STYLE_POINTS && props->edges != PW_EDGES_FEATURE)
        flags |= DRAW_WIRED;
    if (props->edges == PW_EDGES_TRIANGLE) flags |= DRAW_DIAGONALS;
    if (subpass.style == PW_STYLE_HIDDEN_LINE || subpass.style == PW_STYLE_WIRE) return flags;
    if (props->lit && !drawable->inherited->screen) flags |= DRAW_LIT;
    if (props->texture && !has_back_color(props, subpass)) flags |= DRAW_TEXTURED;
    return flags;
}

static uint32_t features_of(const PwDrawable *drawable, PwSubpass subpass, uint32_t flags) {
    uint32_t features = (drawable->inherited->clip ? PW_FEATURE_CLIP : 0) | (subpass.flat ? PW_FEATURE_FLAT_DEPTH : 0);
    if (subpass.kind == PW_SUBPASS_LABEL) return features | PW_FEATURE_GLYPHS;
    features |= pw_shader_features(drawable->props->shader);
    if (features & PW_FEATURE_SURFACE) features |= PW_FEATURE_PAINT | PW_FEATURE_WIRES;
    if (subpass.kind == PW_SUBPASS_POINTS || subpass.style == PW_STYLE_POINTS) return features | PW_FEATURE_STROKES;
    if (subpass.kind != PW_SUBPASS_FACES) return features | PW_FEATURE_STROKES | PW_FEATURE_LINES;
    if (flags & DRAW_WIRED) features |= PW_FEATURE_WIRES;
    if (flags & DRAW_TEXTURED) features |= PW_FEATURE_TEXTURE | PW_FEATURE_PAINT;
    if (flags & DRAW_TEXTURED && flags & (DRAW_CUT_OUT | DRAW_MASKED)) features |= PW_FEATURE_CUT_OUT;
    return features | PW_FEATURE_FACES;
}

static PwRasterState raster_of(const PwDrawable *drawable, PwSubpass subpass, PwPass pass) {
    const PwProps *props = drawable->props;
    PwRasterState raster = {.culled = subpass.side != PW_SIDE_BOTH && subpass.kind != PW_SUBPASS_LABEL,
                            .blended = pass == PW_PASS_COLOR && subpass.phase != PW_PHASE_SOLID};
    if (drawable->inherited->screen) {
        raster.depth_tested = raster.depth_written =
            pass == PW_PASS_IDS; // So that a pick's depth shows what they hide.
        raster.depth_test = PW_DEPTH_ALWAYS;
        return raster;
    }
    raster.depth_tested = true;
    raster.depth_test = props->depth_test;
    raster.bias = subpass.flat ? 0 : (float)(subpass.bias * BIAS_SLOPE);
    // All layers of something translucent show, so it writes no depth in the picture. A pick wants the layer on top:
    // the nearest, or the last drawn if the object has depth settings of its own.
    bool finds_nearest = (pass == PW_PASS_IDS || pass == PW_PASS_PEEL) && subpass.phase != PW_PHASE_LAST;
    raster.depth_written = props->depth_write && pass != PW_PASS_MASK && (finds_nearest || !subpass.translucent);
    // A label is held a little in front of its plane, so its depth would hide from picks what is drawn over it there.
    if (subpass.kind == PW_SUBPASS_LABEL && pw_label_is_square_on(drawable)) raster.depth_written = false;
    // The mask is tested against the finished depth. An object that wrote that depth shows where it equals its own.
    if (pass == PW_PASS_MASK && props->depth_write && !subpass.translucent && raster.depth_test != PW_DEPTH_ALWAYS &&
        raster.depth_test != PW_DEPTH_NEVER)
        raster.depth_test = raster.depth_test == PW_DEPTH_LEQUAL ? PW_DEPTH_LEQUAL : PW_DEPTH_EQUAL;
    return raster;
}

static void write_transform(const PwDrawable *drawable, PwSubpass subpass, PwTexel *constants) {
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++) constants[row].numbers[i] = (float)drawable->to_view.rows[row].v[i];
        constants[row].numbers[3] = (float)drawable->to_view.shift.v[row];
    }
    if (subpass.flat) write_depth_plane(drawable, subpass.bias, constants[CONSTANTS_DEPTH].numbers);
    if (!drawable->props->shader || !drawable->geometry) return;
    for (int i = 0; i < 3; i++) constants[CONSTANTS_EXTRA].numbers[i] = (float)drawable->geometry->data.origin.v[i];
    constants[CONSTANTS_EXTRA].numbers[3] = (float)(1e-3 * pw_box_radius(pw_box_of(&drawable->geometry->bounds)));
}

PwPipeline pw_subpass_apply(const PwScene *scene, const PwDrawable *drawable, PwSubpass subpass, PwPass pass,
                            PwTexel constants[CONSTANTS_TEXELS]) {
    const PwProps *props = drawable->props;
    bool of_faces = subpass.kind == PW_SUBPASS_FACES || subpass.kind == PW_SUBPASS_FINS;
    uint32_t flags = (of_faces ? face_flags(drawable, subpass) : 0) | (drawable->inherited->screen ? DRAW_SCREEN : 0);
    for (int i = CONSTANTS_MAIN; i < CONSTANTS_TEXELS; i++) constants[i] = (PwTexel){0};
    write_transform(drawable, subpass, constants);
    pack_color(fill_color(drawable, subpass, &flags), true, constants[CONSTANTS_MAIN].bits);
    flags |= alpha_flags(props, subpass, flags);
    constants[CONSTANTS_DEPTH].numbers[3] = alpha_cutoff(props, flags);
    bool encoded = pass == PW_PASS_COLOR && subpass.phase == PW_PHASE_SOLID;
    if (subpass.style != PW_STYLE_SOLID)
        pack_color(wire_color(drawable, subpass), !encoded, constants[CONSTANTS_STROKE].bits);
    constants[CONSTANTS_STROKE].numbers[2] = pw_wire_radius(drawable);
    // The shader takes a line from a vertex to itself for a point, but it must stay within a line's margin.
    constants[CONSTANTS_STROKE].numbers[3] =
        subpass.kind == PW_SUBPASS_SEGMENTS ? pw_wire_radius(drawable) : pw_point_radius(drawable);

    uint32_t kind = subpass.kind == PW_SUBPASS_LABEL ? ID_LABEL : of_faces ? PW_TRIANGLES : subpass.kind;
    constants[CONSTANTS_MAIN].bits[2] = flags | kind << KIND_SHIFT;
    constants[CONSTANTS_MAIN].bits[3] = props->pick == PW_PICK_BLOCK ? 0 : drawable->slot;
    if (pass == PW_PASS_MASK) {
        constants[CONSTANTS_MAIN].bits[3] = halo_word(scene, drawable->inherited->outline, false);
        constants[CONSTANTS_MASK].bits[0] = halo_word(scene, drawable->inherited->glow, true);
    }

    PwPipeline pipeline = {.clip = drawable->inherited->clip,
                           .features = features_of(drawable, subpass, flags),
                           .raster = raster_of(drawable, subpass, pass),
                           .screen = drawable->inherited->screen};
    if (pass == PW_PASS_COLOR) pipeline.features |= PW_FEATURE_SHADING | (encoded ? PW_FEATURE_ENCODED : 0);
    pipeline.raster.encoded = encoded;
    pipeline.alpha_ignored = props->alpha_mode == PW_ALPHA_OPAQUE;
    pipeline.lit = flags & DRAW_LIT;
    if (pipeline.features & (PW_FEATURE_TEXTURE | PW_FEATURE_DISPLACE | PW_FEATURE_SURFACE))
        pipeline.texture = props->texture;
    if (pipeline.features & (PW_FEATURE_DISPLACE | PW_FEATURE_SURFACE)) {
        pipeline.shader = props->shader;
        pipeline.uniforms = props->uniforms;
    }
    if (props->rare || props->shader) pw_fields_apply(scene, drawable, subpass, pass, &pipeline);
    return pipeline;
}
