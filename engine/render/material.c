// Turns a coat into shader input. look.c decides which coats there are.
#include "render/look.h"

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

static bool has_back_color(const PwProps *props, PwCoat coat) {
    return coat.side == PW_SIDE_BACK && props->back_color.mode == PW_COLOR_GIVEN && props->back_color.color.a > 0;
}

static PwColor wire_color(const PwProps *props, PwCoat coat) {
    PwColor color = has_back_color(props, coat) ? props->back_color.color : props->color;
    if (coat.style == PW_STYLE_POINTS) return color;
    if (props->wire_width == 0) return (PwColor){0};
    if (props->wire_color.mode == PW_COLOR_GIVEN) return props->wire_color.color;
    if (props->style != PW_STYLE_SOLID_WIRE && coat.style != PW_STYLE_SOLID_WIRE) return color;
    // Over a surface: its own hue, much darker, or lighter if it is dark already.
    float base = 0.3F * color.r + 0.6F * color.g + 0.1F * color.b < 0.2F ? 0.55F : 0.02F;
    return (PwColor){base + 0.12F * color.r, base + 0.12F * color.g, base + 0.12F * color.b, 1};
}

static PwColor fill_color(const PwScene *scene, const PwSubject *subject, PwCoat coat, uint32_t *flags) {
    const PwProps *props = subject->props;
    if (coat.style == PW_STYLE_HIDDEN_LINE || has_back_color(props, coat)) *flags |= LOOK_PLAIN;
    if (coat.style == PW_STYLE_HIDDEN_LINE) {
        PwColor background = scene->canvas.background;
        return (PwColor){background.r, background.g, background.b, 1};
    }
    if (has_back_color(props, coat)) return props->back_color.color;
    bool painted = coat.part != PW_PART_LABEL &&
                   (subject->geometry->data.colors || (props->texture && coat.part == PW_PART_FACES));
    return painted && is_default_color(props->color) ? (PwColor){white.r, white.g, white.b, props->color.a}
                                                     : props->color;
}

// What the alpha of the texture and of the vertex colours does. The object's own alpha always blends.
static uint32_t alpha_flags(const PwProps *props, PwCoat coat, uint32_t flags) {
    if (coat.part == PW_PART_LABEL) return 0;
    if (props->alpha_mode == PW_ALPHA_MASK) return LOOK_OPAQUE | LOOK_MASKED;
    if (props->alpha_mode == PW_ALPHA_OPAQUE) return LOOK_OPAQUE;
    bool cut_out =
        flags & LOOK_TEXTURED && props->alpha_mode == PW_ALPHA_AUTO && props->texture->alpha == PW_IMAGE_CUT_OUT;
    return (coat.translucent ? 0 : LOOK_OPAQUE) | (cut_out ? LOOK_CUT_OUT : 0) |
           (coat.texels == PW_TEXELS_OPAQUE ? LOOK_ONLY_OPAQUE : 0) |
           (coat.texels == PW_TEXELS_CLEAR ? LOOK_ONLY_CLEAR : 0);
}

// A texel that blends is a hole too if it is all but invisible, so that picks pass through it.
static float alpha_cutoff(const PwProps *props, uint32_t flags) {
    if (flags & (LOOK_CUT_OUT | LOOK_MASKED)) return props->alpha_cutoff;
    return props->alpha_mode == PW_ALPHA_OPAQUE ? -1 : 2.0F / 255;
}

// Depth as a function of the pixel, from the target's centre.
static void write_depth_plane(const PwSubject *subject, int lift, float plane[3]) {
    const PwLens *lens = subject->lens;
    PwVec3 n = subject->plane_normal;
    bool perspective = pw_lens_is_perspective(lens);
    double factor = perspective ? lens->depth[1] / subject->plane_offset : -lens->depth[0] / n.z;
    double x = 0.5 * factor * n.x / lens->zoom, y = 0.5 * factor * n.y / lens->zoom;
    double centre = perspective ? -lens->depth[0] - factor * n.z : lens->depth[1] - factor * subject->plane_offset;
    centre = 0.5 + 0.5 * centre - x * (lens->centre[0] - subject->view->width / 2.0) -
             y * (lens->centre[1] - subject->view->height / 2.0);
    plane[0] = (float)x;
    plane[1] = (float)y;
    plane[2] = (float)(centre - lift * (LIFT_DEPTH + LIFT_SLOPE * (fabs(x) + fabs(y))));
}

static uint32_t halo_word(const PwScene *scene, PwSlot owner, bool glow) {
    if (!owner) return 0;
    const PwObject *object = pw_scene_object(scene, owner);
    bool highlighted = !glow && object->props.highlight.mode;
    PwOptionalColor halo = glow ? object->props.glow : highlighted ? object->props.highlight : object->props.outline;
    PwColor color = halo.mode == PW_COLOR_GIVEN ? halo.color : highlighted ? highlight_color : halo_color;
    return color.a > 0 ? (pw_color_pack(color) & 0xffffff) | (uint32_t)(1 + object->id % 255) << 24 : 0;
}

static uint32_t face_flags(const PwSubject *subject, PwCoat coat) {
    const PwProps *props = subject->props;
    uint32_t flags = coat.side == PW_SIDE_BACK ? LOOK_BACK : 0;
    if (pw_subject_keeps_winding(subject) == (coat.side == PW_SIDE_BACK)) flags |= LOOK_SWAPPED;
    if (coat.side == PW_SIDE_BOTH) flags |= LOOK_TWO_SIDED;
    if (coat.style != PW_STYLE_WIRE) flags |= LOOK_FILLED;
    if (coat.style != PW_STYLE_SOLID && coat.style != PW_STYLE_POINTS && props->edges != PW_EDGES_FEATURE)
        flags |= LOOK_WIRED;
    if (props->edges == PW_EDGES_TRIANGLE) flags |= LOOK_DIAGONALS;
    if (coat.style == PW_STYLE_HIDDEN_LINE || coat.style == PW_STYLE_WIRE) return flags;
    if (props->lit && !subject->is->screen) flags |= LOOK_LIT;
    if (props->texture && !has_back_color(props, coat)) flags |= LOOK_TEXTURED;
    return flags;
}

static uint16_t features_of(const PwSubject *subject, PwCoat coat, uint32_t flags) {
    uint16_t features = (subject->is->clip ? PW_FEATURE_CLIP : 0) | (coat.flat ? PW_FEATURE_FLAT_DEPTH : 0);
    if (coat.part == PW_PART_LABEL) return features | PW_FEATURE_GLYPHS;
    features |= pw_shader_features(subject->props->shader);
    if (features & PW_FEATURE_SURFACE) features |= PW_FEATURE_PAINT | PW_FEATURE_WIRES;
    if (coat.part == PW_PART_POINTS || coat.style == PW_STYLE_POINTS) return features | PW_FEATURE_STROKES;
    if (coat.part != PW_PART_FACES) return features | PW_FEATURE_STROKES | PW_FEATURE_LINES;
    if (flags & LOOK_WIRED) features |= PW_FEATURE_WIRES;
    if (flags & LOOK_TEXTURED) features |= PW_FEATURE_TEXTURE | PW_FEATURE_PAINT;
    if (flags & LOOK_TEXTURED && flags & (LOOK_CUT_OUT | LOOK_MASKED)) features |= PW_FEATURE_CUT_OUT;
    return features | PW_FEATURE_FACES;
}

static PwRasterState raster_of(const PwSubject *subject, PwCoat coat, PwPass pass) {
    const PwProps *props = subject->props;
    PwRasterState raster = {.culled = coat.side != PW_SIDE_BOTH && coat.part != PW_PART_LABEL,
                            .blended = pass == PW_PASS_COLOR && coat.phase != PW_PHASE_SOLID};
    if (subject->is->screen) {
        raster.depth_tested = raster.depth_written =
            pass == PW_PASS_IDS; // So that a pick's depth shows what they hide.
        raster.depth_test = PW_DEPTH_ALWAYS;
        return raster;
    }
    raster.depth_tested = true;
    raster.depth_test = props->depth_test;
    raster.lift = coat.flat ? 0 : (float)(coat.lift * LIFT_SLOPE);
    // All layers of something translucent show, so it writes no depth in the picture. A pick wants the layer on top:
    // the nearest, or the last drawn if the object has depth settings of its own.
    bool finds_nearest = (pass == PW_PASS_IDS || pass == PW_PASS_PEEL) && coat.phase != PW_PHASE_LAST;
    raster.depth_written = props->depth_write && pass != PW_PASS_MASK && (finds_nearest || !coat.translucent);
    // Its depth floats above its plane, and would keep what is drawn over it there from being picked.
    if (coat.part == PW_PART_LABEL && pw_label_is_square_on(subject)) raster.depth_written = false;
    // The mask is drawn over finished depth, which holds what passed a strict test itself.
    if (pass == PW_PASS_MASK && props->depth_write && !coat.translucent && raster.depth_test != PW_DEPTH_ALWAYS &&
        raster.depth_test != PW_DEPTH_NEVER)
        raster.depth_test = raster.depth_test == PW_DEPTH_LEQUAL ? PW_DEPTH_LEQUAL : PW_DEPTH_EQUAL;
    return raster;
}

static void write_placing(const PwSubject *subject, PwCoat coat, PwTexel *record) {
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++) record[row].numbers[i] = (float)subject->to_view.rows[row].v[i];
        record[row].numbers[3] = (float)subject->to_view.shift.v[row];
    }
    if (coat.flat) write_depth_plane(subject, coat.lift, record[RECORD_DEPTH].numbers);
    if (!subject->props->shader || !subject->geometry) return;
    for (int i = 0; i < 3; i++) record[RECORD_EXTRA].numbers[i] = (float)subject->geometry->data.origin.v[i];
    record[RECORD_EXTRA].numbers[3] = (float)(1e-3 * pw_box_radius(pw_box_of(&subject->geometry->bounds)));
}

PwMaterial pw_coat_apply(const PwScene *scene, const PwSubject *subject, PwCoat coat, PwPass pass,
                         PwTexel record[RECORD_TEXELS]) {
    const PwProps *props = subject->props;
    bool of_faces = coat.part == PW_PART_FACES || coat.part == PW_PART_RIMS;
    uint32_t flags = (of_faces ? face_flags(subject, coat) : 0) | (subject->is->screen ? LOOK_SCREEN : 0);
    for (int i = RECORD_MAIN; i < RECORD_TEXELS; i++) record[i] = (PwTexel){0};
    write_placing(subject, coat, record);
    pack_color(fill_color(scene, subject, coat, &flags), true, record[RECORD_MAIN].bits);
    flags |= alpha_flags(props, coat, flags);
    record[RECORD_DEPTH].numbers[3] = alpha_cutoff(props, flags);
    bool encoded = pass == PW_PASS_COLOR && coat.phase == PW_PHASE_SOLID;
    if (coat.style != PW_STYLE_SOLID) pack_color(wire_color(props, coat), !encoded, record[RECORD_STROKE].bits);
    record[RECORD_STROKE].numbers[2] = pw_wire_radius(subject);
    // The shader takes a line from a vertex to itself for a point, but it must stay within a line's margin.
    record[RECORD_STROKE].numbers[3] =
        coat.part == PW_PART_SEGMENTS ? pw_wire_radius(subject) : pw_point_radius(subject);

    uint32_t kind = coat.part == PW_PART_LABEL ? ID_LABEL : of_faces ? PW_TRIANGLES : coat.part;
    record[RECORD_MAIN].bits[2] = flags | kind << LOOK_TAG_SHIFT;
    record[RECORD_MAIN].bits[3] = props->pick == PW_PICK_BLOCK ? 0 : subject->slot;
    if (pass == PW_PASS_MASK) {
        record[RECORD_MAIN].bits[3] = halo_word(scene, subject->is->outline, false);
        record[RECORD_MASK].bits[0] = halo_word(scene, subject->is->glow, true);
    }

    PwMaterial material = {.clip = subject->is->clip,
                           .features = features_of(subject, coat, flags),
                           .raster = raster_of(subject, coat, pass),
                           .screen = subject->is->screen};
    if (pass == PW_PASS_COLOR) material.features |= PW_FEATURE_SHADING | (encoded ? PW_FEATURE_ENCODED : 0);
    material.raster.encoded = encoded;
    material.alpha_ignored = props->alpha_mode == PW_ALPHA_OPAQUE;
    material.lit = flags & LOOK_LIT;
    if (material.features & (PW_FEATURE_TEXTURE | PW_FEATURE_DISPLACE | PW_FEATURE_SURFACE))
        material.texture = props->texture;
    if (material.features & (PW_FEATURE_DISPLACE | PW_FEATURE_SURFACE)) {
        material.shader = props->shader;
        material.uniforms = props->uniforms;
    }
    return material;
}
