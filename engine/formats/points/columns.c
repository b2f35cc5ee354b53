#include "formats/points/columns.h"

#include "formats/read/colors.h"

#include <strings.h>

PwField *pw_find_column(const PwFields *columns, const char *name) {
    for (uint32_t i = 0; i < pw_fields_count(columns); i++)
        if (strcasecmp(columns->items[i]->name->chars, name) == 0 && columns->items[i]->numbers->width == 1)
            return columns->items[i];
    return NULL;
}

PwNumbers *pw_take_column(PwFields **columns, PwField *column) {
    PwNumbers *numbers = pw_retain(column->numbers);
    pw_fields_put(columns, PW_VERTEX, column->name->chars, NULL);
    return numbers;
}

typedef const char *const Names[3];

// Finds the first set of names that are all there. The sets end with an empty one.
static bool find_triple(const PwFields *columns, const Names *sets, PwField *out[3]) {
    for (; **sets; sets++) {
        for (int k = 0; k < 3; k++) out[k] = pw_find_column(columns, (*sets)[k]);
        if (out[0] && out[1] && out[2]) return true;
    }
    return false;
}

// Each column is freed as soon as it is copied.
static PwNumbers *interleave(const PwSource *source, PwFields **columns, PwField *triple[3], PwScalar type,
                             size_t width) {
    PwNumbers *rows = pw_source_numbers(source, type, triple[0]->numbers->count, width);
    for (size_t k = 0; rows && k < 3; k++) {
        PwNumbers *column = pw_take_column(columns, triple[k]);
        for (size_t i = 0; i < rows->count; i++) pw_numbers_set(rows, i, k, pw_numbers_get(column, i, 0));
        pw_release(column);
    }
    return rows;
}

static void take_colors(const PwSource *source, PwMeshData *data) {
    static Names names[] = {{"red", "green", "blue"}, {"r", "g", "b"}, {"rf", "gf", "bf"}, {0}};
    PwField *triple[3];
    if (data->colors || !find_triple(data->fields, names, triple)) return;
    PwNumbers *channels = interleave(source, &data->fields, triple, PW_F32, 4);
    data->colors = channels ? pw_source_alloc(source, channels->count, sizeof *data->colors) : NULL;
    if (data->colors) {
        PwRawColor *raw = channels->values; // Their alpha is zero throughout, which stands for opaque.
        for (size_t i = 0; i < channels->count; i++) {
            data->colors[i] = PW_PLAIN_RGBA;
            for (int k = 0; k < 3; k++) raw[i].v[k] = pw_raw_channel(raw[i].v[k]);
        }
        pw_colors_pack(raw, channels->count, PW_F32, data->colors);
    }
    pw_release(channels);
}

static void take_normals(const PwSource *source, PwMeshData *data) {
    static Names names[] = {
        {"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}, {"normalx", "normaly", "normalz"}, {0}};
    PwField *triple[3];
    if (find_triple(data->fields, names, triple))
        data->normals = pw_take_tame_floats(interleave(source, &data->fields, triple, PW_F32, 3));
}

bool pw_add_columns_as_cloud(PwReader *reader, PwWhole *whole) {
    static Names names[] = {{"x", "y", "z"}, {0}};
    const PwSource *source = &reader->source;
    PwMeshData *data = &whole->data;
    PwField *triple[3];
    if (!find_triple(data->fields, names, triple)) return pw_source_fail(source, "its points have no x, y and z");
    PwScalar type = PW_F32;
    for (int k = 0; k < 3; k++) type = pw_scalar_common(type, triple[k]->numbers->type);
    PwNumbers *positions = interleave(source, &data->fields, triple, type, 3);
    if (!positions) return false;
    take_colors(source, data);
    take_normals(source, data);
    return pw_whole_take_positions(reader, whole, positions) && !source->failure->failed &&
           pw_reader_add_only_whole(reader, whole, pw_material_default());
}
