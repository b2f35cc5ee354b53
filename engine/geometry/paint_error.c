#include "geometry/paint_error.h"

#include "geometry/level.h"

// A whole unit of difference counts as this many sides of the triangle. For uvs, a texel counts as about one.
#define COLOR_SIDES 20.0
#define STEP_SIDES 64.0 // Across a seam, where nothing is interpolated, it shows sooner.
#define UV_SIDES 4096.0
// A colour may move twice as far as the surface. This is the square of that, shared among three channels.
#define COLOR_SHARE (0.25 / 3)
// Triangles of one colour weigh this much beside those at an edge, whose errors they would else water down.
#define LEVEL_WEIGHT 0.1

PwPaint pw_paint_at(const PwMeshData *mesh, uint32_t corner) {
    PwPaint paint = {0};
    for (int i = 0; mesh->colors && i < PW_PAINT_UV; i++) paint.values[i] = pw_channel_of(mesh->colors[corner], i);
    for (int i = 0; mesh->uvs && i < 2; i++)
        paint.values[PW_PAINT_UV + i] = isfinite(mesh->uvs[corner][i]) ? mesh->uvs[corner][i] : 0;
    return paint;
}

PwPaintQuadric pw_paint_quadric(const PwVec3 corners[3], const PwPaint paints[3]) {
    PwPaintQuadric quadric = {0};
    PwVec3 u = pw_sub(corners[1], corners[0]), v = pw_sub(corners[2], corners[0]), normal = pw_cross(u, v);
    double area = pw_length(normal), steepest = 0, factors[PW_PAINT_CHANNELS];
    if (!(area > 1e-30)) return quadric;
    PwVec3 along_u = pw_scale(pw_cross(v, normal), 1 / (area * area)),
           along_v = pw_scale(pw_cross(normal, u), 1 / (area * area)), gradients[PW_PAINT_CHANNELS];
    for (int i = 0; i < PW_PAINT_CHANNELS; i++) {
        double first = paints[0].values[i], sides = i < PW_PAINT_UV ? COLOR_SIDES : UV_SIDES;
        gradients[i] =
            pw_add(pw_scale(along_u, paints[1].values[i] - first), pw_scale(along_v, paints[2].values[i] - first));
        double slope = pw_dot(gradients[i], gradients[i]);
        factors[i] = 1 / (slope + 1 / (sides * sides * area));
        steepest = PW_MAX(steepest, slope * factors[i]);
    }
    quadric.position.weight = area * (LEVEL_WEIGHT + steepest);
    for (int i = 0; i < PW_PAINT_CHANNELS; i++) {
        double factor = quadric.position.weight * factors[i] * (i < PW_PAINT_UV ? COLOR_SHARE : 1);
        double offset = paints[0].values[i] - pw_dot(gradients[i], corners[0]);
        pw_quadric_add_plane(&quadric.position, gradients[i], offset, factor);
        quadric.channels[i].gradient = pw_scale(gradients[i], factor);
        quadric.channels[i].offset = offset * factor;
        quadric.channels[i].square = factor;
    }
    return quadric;
}

void pw_paint_quadric_add(PwPaintQuadric *sum, const PwPaintQuadric *more) {
    pw_quadric_add(&sum->position, &more->position);
    for (int i = 0; i < PW_PAINT_CHANNELS; i++) {
        sum->channels[i].gradient = pw_add(sum->channels[i].gradient, more->channels[i].gradient);
        sum->channels[i].offset += more->channels[i].offset;
        sum->channels[i].square += more->channels[i].square;
    }
}

double pw_paint_quadric_sum(const PwPaintQuadric *quadric, PwVec3 place, const PwPaint *paint) {
    double sum = pw_quadric_sum(&quadric->position, place);
    for (int i = 0; i < PW_PAINT_CHANNELS; i++) {
        double value = paint->values[i];
        sum += value * (value * quadric->channels[i].square -
                        2 * (pw_dot(quadric->channels[i].gradient, place) + quadric->channels[i].offset));
    }
    return fabs(sum);
}

static double contrast(PwRgba a, PwRgba b) {
    double most = 0;
    for (int i = 0; i < 4; i++) most = PW_MAX(most, fabsf(pw_channel_of(a, i) - pw_channel_of(b, i)));
    return PW_MIN(most * STEP_SIDES, 1);
}

double pw_seam_strength(const PwMeshData *mesh, uint32_t corner, uint32_t other) {
    PwRgba a = mesh->face_colors ? mesh->face_colors[corner / 3] : 0,
           b = mesh->face_colors ? mesh->face_colors[other / 3] : 0;
    if (a || b) return a && b ? contrast(a, b) : 1;
    if (mesh->uvs && (mesh->uvs[corner][0] != mesh->uvs[other][0] || mesh->uvs[corner][1] != mesh->uvs[other][1]))
        return 1;
    return mesh->colors ? contrast(mesh->colors[corner], mesh->colors[other]) : 0;
}
