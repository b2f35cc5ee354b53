#include "scene/fields/color_by.h"

#include "base/hash.h"

#include <float.h>
#include <stdlib.h>

#define FAR_FROM_ZERO 1024 // A range that lies this many times its width from zero is too fine for plain floats.
#define MAX_EXPONENT 64    // Values of a size beyond 2 to this power, either way, are scaled.

static void destroy(void *value) {
    PwColorBy *color_by = value;
    pw_release(color_by->data);
    pw_release(color_by->map_name);
    pw_release(color_by->gpu);
}

PwColorBy *pw_color_by_new(size_t classes) {
    size_t size = sizeof(PwColorBy) + classes * sizeof(PwColorClass);
    PwColorBy *color_by = pw_shared_new(size, destroy);
    color_by->spec.size = size;
    pw_color_map_named(pw_color_map_names[0], &color_by->map);
    return color_by;
}

static int compare_classes(const void *a, const void *b) {
    double left = ((const PwColorClass *)a)->value, right = ((const PwColorClass *)b)->value;
    return (left > right) - (left < right);
}

static uint64_t fingerprint_of(const PwColorBy *by) {
    const double options[] = {by->map_name != NULL, by->map_is_list,  by->has_range,  by->has_domain, by->log,
                              by->domain,           by->range[0],     by->range[1],   by->component,  by->bands,
                              by->contour_steps,    by->is_bare_name, by->has_classes};
    uint64_t hash = pw_hash_bytes(pw_hash_bytes(0, by->data->chars, by->data->length), options, sizeof options);
    hash = pw_hash_bytes(hash, by->levels, by->level_count * sizeof *by->levels);
    hash = pw_hash_bytes(hash, by->map.colors, by->map.count * sizeof *by->map.colors);
    for (const PwColorClass *entry = by->classes; entry < by->classes + by->class_count; entry++)
        hash = pw_hash_bytes(hash + entry->color, &entry->value, sizeof entry->value);
    return hash;
}

bool pw_color_by_seal(PwColorBy *by, PwError *err) {
    if (by->range[0] > by->range[1])
        return pw_fail(err,
                       "color_by's range must run from low to high; a map such as \"viridis_r\" runs the other way");
    if (by->log && by->has_range && by->range[0] <= 0)
        return pw_fail(err, "color_by's range must lie above 0 on a log scale, but starts at %g", by->range[0]);
    if (by->has_classes && (by->log || by->bands || pw_color_by_has_contours(by)))
        return pw_fail(err, "color_by's colors are for classes, which have no log scale, bands or contours");
    qsort(by->classes, by->class_count, sizeof *by->classes, compare_classes);
    by->spec.fingerprint = fingerprint_of(by);
    return true;
}

PwField *pw_color_by_find(const PwColorBy *color_by, const PwMesh *mesh) {
    PwField *field = pw_mesh_field(mesh, color_by->domain, color_by->data->chars);
    return field || color_by->has_domain ? field : pw_mesh_field(mesh, PW_FACE, color_by->data->chars);
}

PwField *pw_color_by_field(const PwColorBy *color_by, const PwMesh *mesh) {
    PwField *field = color_by && mesh ? pw_color_by_find(color_by, mesh) : NULL;
    return field && field->numbers->count && color_by->component <= field->numbers->width ? field : NULL;
}

static inline double value_at(const PwNumbers *numbers, uint32_t component, size_t row) {
    if (component || numbers->width == 1) return pw_numbers_get(numbers, row, component ? component - 1 : 0);
    double sum = 0;
    for (size_t column = 0; column < numbers->width; column++) {
        double part = pw_numbers_get(numbers, row, column);
        sum += part * part;
    }
    return sqrt(sum);
}

static const PwFieldExtent *extent_of(PwField *field, uint32_t component) {
    PwFieldExtent *extent = &field->extent;
    if (extent->version == field->version && extent->component == component) return extent;
    double low = INFINITY, high = -INFINITY, least_positive = INFINITY;
    for (size_t row = 0; row < field->numbers->count; row++) {
        double value = value_at(field->numbers, component, row);
        if (!isfinite(value)) continue;
        low = PW_MIN(low, value);
        high = PW_MAX(high, value);
        if (value > 0) least_positive = PW_MIN(least_positive, value);
    }
    *extent = (PwFieldExtent){field->version, component, low, high, least_positive};
    return extent;
}

static void find_range(const PwColorBy *by, PwField *field, double range[2]) {
    if (by->has_classes) {
        range[0] = by->class_count ? by->classes[0].value : 0;
        range[1] = by->class_count ? by->classes[by->class_count - 1].value : 0;
    } else if (by->has_range) {
        memcpy(range, by->range, sizeof by->range);
    } else {
        const PwFieldExtent *extent = extent_of(field, by->component);
        double low = by->log ? extent->least_positive : extent->low;
        range[0] = isfinite(low) ? low : by->log ? 1 : 0;
        range[1] = isfinite(low) ? extent->high : by->log ? 10 : 1;
    }
}

bool pw_color_scale(PwColorBy *color_by, const PwMesh *mesh, PwColorScale *scale) {
    *scale = (PwColorScale){.color_by = color_by, .field = pw_color_by_field(color_by, mesh), .factor = 1};
    if (!scale->field) return false;
    find_range(color_by, scale->field, scale->range);
    double low = scale->range[0], high = scale->range[1], width = high / 2 - low / 2;
    if (!color_by->has_classes) {
        if (!color_by->log && fabs(low) / FAR_FROM_ZERO > width) scale->offset = low;
        double size = color_by->log ? sqrt(low) * sqrt(high) : width > 0 ? width : fabs(low);
        int exponent = size > 0 ? PW_CLAMP(ilogb(size), -1000, 1000) : 0;
        if (abs(exponent) > MAX_EXPONENT) scale->factor = ldexp(1, -exponent);
    }
    const double encoding[] = {color_by->component, color_by->has_classes, scale->offset, scale->factor};
    scale->encoding = pw_hash_bytes(0, encoding, sizeof encoding);
    for (uint32_t i = 0; i < color_by->class_count; i++)
        scale->encoding = pw_hash_bytes(scale->encoding, &color_by->classes[i].value, sizeof(double));
    return true;
}

static float place_of_class(const PwColorBy *by, double value) {
    if (isnan(value)) return NAN;
    const PwColorClass *entry =
        bsearch(&(PwColorClass){.value = value}, by->classes, by->class_count, sizeof *entry, compare_classes);
    return entry ? (float)(entry - by->classes) : -1;
}

void pw_color_values(const PwColorScale *scale, const uint32_t *rows, size_t first, size_t count, float *out) {
    const PwColorBy *by = scale->color_by;
    double last = NAN; // Classes come in runs, and each run is looked up once.
    for (size_t i = 0; i < count; i++) {
        double value = value_at(scale->field->numbers, by->component, rows ? rows[first + i] : first + i);
        if (by->has_classes) {
            out[i] = value == last ? out[i - 1] : place_of_class(by, value);
            last = value;
        } else {
            value = (value - scale->offset) * scale->factor;
            out[i] = (float)(fabs(value) > FLT_MAX ? copysign(FLT_MAX, value) : value);
        }
    }
}

bool pw_color_values_are_given(const PwColorScale *scale) {
    const PwNumbers *numbers = scale->field->numbers;
    return numbers->type == PW_F32 && numbers->width == 1 && !scale->color_by->has_classes && scale->offset == 0 &&
           scale->factor == 1;
}

double pw_color_scale_value(const PwColorScale *scale, double share) {
    double low = scale->range[0], high = scale->range[1];
    return scale->color_by->log ? pow(10, log10(low) + (log10(high) - log10(low)) * share) : low + (high - low) * share;
}

static double encoded(const PwColorScale *scale, double value) {
    value = (value - scale->offset) * scale->factor;
    return scale->color_by->log ? log2(PW_MAX(value, FLT_MIN)) : value;
}

void pw_color_scale_ends(const PwColorScale *scale, double ends[2]) {
    for (int i = 0; i < 2; i++) ends[i] = encoded(scale, scale->range[i]);
    if (ends[0] < ends[1]) return;
    // The one value of such a range takes the middle of the map.
    double margin = scale->color_by->log ? 1 : PW_MAX(1e-6 * fabs(scale->range[0] * scale->factor), 1e-30);
    ends[0] -= margin;
    ends[1] += margin;
}

double pw_color_scale_share(const PwColorScale *scale, double value) {
    double ends[2];
    pw_color_scale_ends(scale, ends);
    return (encoded(scale, value) - ends[0]) / (ends[1] - ends[0]);
}
