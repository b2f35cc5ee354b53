#include "scene/fields/instances.h"

#include "base/hash.h"
#include "scene/properties.h"

const char *const pw_instance_column_names[] = {"position", "direction", "rotation", "scale", "color", NULL};

static const struct {
    unsigned widths; // Bit n is set if a row may have n numbers.
    const char *row;
} shapes[PW_INSTANCE_COLUMNS] = {
    [PW_INSTANCE_POSITION] = {1 << 2 | 1 << 3, "a vector"},
    [PW_INSTANCE_DIRECTION] = {1 << 2 | 1 << 3, "a vector"},
    [PW_INSTANCE_ROTATION] = {1 << 1 | 1 << 3 | 1 << 4, "an angle, three angles or a quaternion"},
    [PW_INSTANCE_SCALE] = {1 << 1 | 1 << 2 | 1 << 3, "a number or a vector"},
    [PW_INSTANCE_COLOR] = {1 << 3 | 1 << 4, "a colour"},
};

static void destroy(void *value) {
    PwInstances *instances = value;
    for (int i = 0; i < PW_INSTANCE_COLUMNS; i++) pw_release(instances->columns[i]);
}

PwInstances *pw_instances_new(void) { return pw_shared_new(sizeof(PwInstances), destroy); }

static bool check_column(const PwNumbers *column, PwInstanceColumn which, size_t count, PwError *err) {
    const char *name = pw_instance_column_names[which];
    if (column->count && (column->width > 4 || !(shapes[which].widths >> column->width & 1)))
        return pw_fail(err, "each %s of instances must be %s, but has %zu number%s", name, shapes[which].row,
                       column->width, column->width == 1 ? "" : "s");
    return column->count == count || column->count == 1 ||
           pw_fail(err, "instances has %zu positions, but %zu rows of %s", count, column->count, name);
}

bool pw_instances_seal(PwInstances *instances, PwError *err) {
    PwNumbers *const *columns = instances->columns;
    if (!columns[PW_INSTANCE_POSITION]) return pw_fail(err, "instances needs a position for each instance");
    if (columns[PW_INSTANCE_DIRECTION] && columns[PW_INSTANCE_ROTATION])
        return pw_fail(err, "instances takes a direction or a rotation, not both");
    size_t count = columns[PW_INSTANCE_POSITION]->count;
    if (count > PW_MAX_INSTANCES)
        return pw_fail(err, "an object has at most %u instances, not %zu", PW_MAX_INSTANCES, count);
    for (int i = 0; i < PW_INSTANCE_COLUMNS; i++) {
        if (!columns[i]) continue;
        if (!check_column(columns[i], i, count, err)) return false;
        instances->spec.fingerprint = pw_hash(instances->spec.fingerprint + i, pw_numbers_fingerprint(columns[i]));
        instances->spec.size += pw_numbers_size(columns[i]);
    }
    return true;
}

// Writes the row's numbers over those in `out`. Returns how many it has.
static size_t read_row(const PwNumbers *column, uint32_t row, double out[4]) {
    for (size_t i = 0; column && i < column->width; i++)
        out[i] = pw_numbers_get(column, column->count > 1 ? row : 0, i);
    return column ? column->width : 0;
}

// The shortest turn that takes +Y to a unit vector.
static PwTransform turn_toward(PwVec3 to) {
    double level = to.x * to.x + to.z * to.z;
    if (level < 1e-300) return pw_transform_make(pw_vec3(0, 0, 0), pw_vec3(to.y < 0 ? 180 : 0, 0, 0), pw_vec3(1, 1, 1));
    double k = (1 - to.y) / level;
    const PwVec3 axes[3] = {pw_vec3(1 - k * to.x * to.x, -to.x, -k * to.x * to.z), to,
                            pw_vec3(-k * to.x * to.z, -to.z, 1 - k * to.z * to.z)};
    return pw_transform_of_axes(axes, pw_vec3(0, 0, 0));
}

bool pw_instance_transform(const PwInstances *instances, uint32_t row, PwTransform *transform) {
    double values[PW_INSTANCE_COLOR][4] = {[PW_INSTANCE_SCALE] = {1, 1, 1}};
    size_t widths[PW_INSTANCE_COLOR];
    PwVec3 vectors[PW_INSTANCE_COLOR];
    for (int i = 0; i < PW_INSTANCE_COLOR; i++) {
        widths[i] = read_row(instances->columns[i], row, values[i]);
        for (size_t k = 0; k < widths[i]; k++)
            if (i == PW_INSTANCE_DIRECTION ? !isfinite(values[i][k]) : !pw_is_reasonable(values[i][k])) return false;
        vectors[i] = pw_vec3(values[i][0], values[i][1], values[i][2]);
    }
    PwVec3 rotation = vectors[PW_INSTANCE_ROTATION], scale = vectors[PW_INSTANCE_SCALE];
    if (widths[PW_INSTANCE_SCALE] == 1) scale = pw_vec3(scale.x, scale.x, scale.x);
    if (widths[PW_INSTANCE_ROTATION] == 1) rotation = pw_vec3(0, 0, rotation.x);
    if (widths[PW_INSTANCE_ROTATION] == 4)
        rotation = pw_quat_to_euler((PwQuat){rotation.x, rotation.y, rotation.z, values[PW_INSTANCE_ROTATION][3]});
    *transform = pw_transform_make(pw_vec3(0, 0, 0), rotation, scale);
    if (widths[PW_INSTANCE_DIRECTION]) {
        PwVec3 direction = pw_normalize(vectors[PW_INSTANCE_DIRECTION]);
        if (!(pw_dot(direction, direction) > 0)) return false;
        PwTransform turn = turn_toward(direction);
        *transform = pw_transform_compose(&turn, transform);
    }
    transform->shift = vectors[PW_INSTANCE_POSITION];
    return isfinite(rotation.x + rotation.y + rotation.z) && pw_dot(scale, scale) > 0;
}

PwColor pw_row_color(const PwNumbers *colors, uint32_t row) {
    double full = colors->type == PW_U8 ? UINT8_MAX : 1, values[4] = {[3] = full};
    read_row(colors, row, values);
    if (isnan(values[0] + values[1] + values[2] + values[3])) return (PwColor){0.5F, 0.5F, 0.5F, 1};
    for (int i = 0; i < 4; i++) values[i] = PW_CLAMP(values[i] / full, 0, 1);
    return (PwColor){(float)values[0], (float)values[1], (float)values[2], (float)values[3]};
}

PwColor pw_instance_color(const PwInstances *instances, uint32_t row, PwColor own) {
    if (!instances->columns[PW_INSTANCE_COLOR]) return own;
    PwColor color = pw_row_color(instances->columns[PW_INSTANCE_COLOR], row);
    color.a *= own.a;
    return color;
}
