// Writes the vertices of a model as LAS points. A cloud that was loaded from LAS or LAZ goes back into its own
// envelope, so that the new file differs only in what was edited. Data that the point format has no field for becomes
// extra bytes.
#include "formats/las/head.h"
#include "formats/write/losses.h"
#include "formats/write/writers.h"

typedef struct Las {
    PwDestination *destination;
    PwFlat flat;
    PwColumns columns;
    PwLasHead head;
    uint32_t deep_colors;  // The column that has them, or PW_NONE.
    PwColumnCursor cursor; // At the part that is being written.
} Las;

static const PwFlatPart *parts_end(const Las *las) { return las->flat.parts.items + las->flat.parts.count; }

static const PwRgba *vertex_colors(const PwFlatPart *part) {
    return part->data->colors_by_corner ? NULL : part->data->colors;
}

static bool open_head(Las *las, PwError *err) {
    const PwString *envelope = NULL;
    bool has_colors = false;
    for (const PwFlatPart *part = las->flat.parts.items; part < parts_end(las); part++) {
        const PwString *own = part->data->las_envelope;
        has_colors |= vertex_colors(part) != NULL;
        if (own && envelope && !pw_string_is(envelope, own->chars, own->length))
            pw_destination_warn(las->destination,
                                "the points of several LAS files all get the first one's header and scale");
        if (!envelope) envelope = own;
    }
    return pw_las_open_head(&las->head, envelope, has_colors, err);
}

// What the record is to hold for a value.
static double stored_value(const PwLasField *field, size_t k, double value) {
    if (!field->is_scaled) return value;
    value = (value - field->offset[k]) / field->scale[k];
    return pw_scalar_is_whole(field->type) ? rint(value) : value;
}

// False, with the first value that does not fit in `err`.
static bool field_holds(const PwLasField *field, const PwFlatPart *part, const PwNumbers *numbers, PwError *err) {
    if (numbers->width != field->width)
        return pw_fail(err, "'%s' has %zu components, but this file's points have room for %u", field->name,
                       numbers->width, field->width);
    if (numbers->type == field->type && !field->bits && !field->is_scaled) return true;
    double most = field->bits ? (1U << field->bits) - 1 : pw_scalar_full(field->type);
    for (size_t i = 0; pw_scalar_is_whole(field->type) && i < numbers->count * numbers->width; i++) {
        double value = pw_numbers_get(numbers, 0, i), stored = stored_value(field, i % field->width, value);
        if (pw_scalar_holds(field->type, stored) && stored <= most) continue;
        double ends[] = {pw_scalar_nearest(field->type, -INFINITY), most};
        for (int k = 0; field->is_scaled && k < 2; k++)
            ends[k] = ends[k] * field->scale[i % field->width] + field->offset[i % field->width];
        return pw_fail(err, "vertex %u has the %s %g, but this file's points hold only %s from %g to %g",
                       pw_number_of(part->data->vertex_numbers, (uint32_t)(i / field->width)) + 1, field->name, value,
                       field->is_scaled ? "numbers" : "whole numbers", ends[0], ends[1]);
    }
    return true;
}

static bool column_fits(const Las *las, const PwColumn *column, const PwLasField *field, PwError *err) {
    for (const PwFlatPart *part = las->flat.parts.items; part < parts_end(las); part++) {
        const PwField *data = pw_fields_find(part->data->fields, PW_VERTEX, column->name);
        if (data && !field_holds(field, part, data->numbers, err)) return false;
    }
    return true;
}

// Other programs would read a field that cannot hold its values as wrong ones, so that is an error. A new file has
// promised nothing, and may have such values as extra bytes.
static bool place_column(Las *las, uint32_t number, PwError *err) {
    const PwColumn *column = &las->columns.items[number];
    PwLasHead *head = &las->head;
    if (head->layout.color_at && !strcmp(column->name, PW_LAS_DEEP_COLORS) && column->type == PW_U16 &&
        column->width == 3) {
        las->deep_colors = number;
        return true;
    }
    for (size_t i = 0; i < head->layout.fields.count; i++) {
        PwError cause;
        if (strcmp(head->layout.fields.items[i].name, column->name) != 0) continue;
        if (column_fits(las, column, &head->layout.fields.items[i], &cause)) {
            head->origins.items[i].column = number;
            return true;
        }
        if (!head->is_new)
            return pw_fail(err, "%s; give the data another name, and it is saved as extra bytes", cause.message);
        pw_destination_warn(las->destination, "%s, so it is saved as extra bytes", cause.message);
    }
    return true;
}

static bool is_placed(const Las *las, uint32_t column) {
    for (size_t i = 0; i < las->head.origins.count; i++)
        if (las->head.origins.items[i].column == column) return true;
    return column == las->deep_colors;
}

static bool place_columns(Las *las, PwError *err) {
    for (uint32_t i = 0; i < las->columns.count; i++)
        if (!place_column(las, i, err)) return false;
    for (uint32_t i = 0; i < las->columns.count; i++) {
        const PwColumn *column = &las->columns.items[i];
        if (is_placed(las, i)) continue;
        if (!pw_las_add_extra(&las->head, column, i, err)) return false;
        if (strlen(column->name) > PW_LAS_NAME_SIZE)
            pw_destination_warn(las->destination, "the name '%s' is cut to %d bytes", column->name, PW_LAS_NAME_SIZE);
    }
    return true;
}

static int32_t steps_to(const PwLasLayout *layout, PwVec3 position, int axis) {
    return (int32_t)pw_scalar_nearest(PW_I32, (position.v[axis] - layout->offset.v[axis]) / layout->scale.v[axis]);
}

// A point that has no return number is the first return of one, as the specification has it for points that were not
// scanned by laser.
static double value_of(const Las *las, size_t field, uint32_t row, size_t k) {
    PwLasOrigin origin = las->head.origins.items[field];
    const PwNumbers *numbers = origin.column == PW_NONE ? NULL : las->cursor.numbers[origin.column];
    if (numbers && origin.component + k < numbers->width) return pw_numbers_get(numbers, row, origin.component + k);
    return field == PW_LAS_RETURN_NUMBER || field == PW_LAS_RETURN_COUNT;
}

static bool close_head(Las *las, PwError *err) {
    PwLasSummary summary = {0};
    PwBox box = pw_box_empty();
    for (const PwFlatPart *part = las->flat.parts.items; part < parts_end(las); part++) {
        pw_column_cursor_move(&las->cursor, &las->columns, part);
        for (uint32_t i = 0; i < part->data->vertex_count; i++) {
            box = pw_box_add(box, pw_flat_position((PwFlatElement){part, i}));
            summary.returns[(uint32_t)value_of(las, PW_LAS_RETURN_NUMBER, i, 0)]++;
        }
    }
    if (!(pw_length(box.min) + pw_length(box.max) <= PW_MAX_COORDINATE / 2))
        return pw_fail(err, "a vertex lies too far out to be written");
    if (!pw_las_fit_grid(&las->head, box))
        pw_destination_warn(las->destination,
                            "the points no longer fit the scale of the loaded file, and get a coarser one");
    for (int axis = 0; axis < 3; axis++) {
        int32_t a = steps_to(&las->head.layout, box.min, axis), b = steps_to(&las->head.layout, box.max, axis);
        summary.low[axis] = PW_MIN(a, b);
        summary.high[axis] = PW_MAX(a, b);
    }
    pw_las_close_head(&las->head, &summary, las->flat.vertex_count);
    return true;
}

static void put_field(const Las *las, size_t index, uint8_t *records, uint32_t begin, uint32_t end) {
    const PwLasField *field = &las->head.layout.fields.items[index];
    PwLasOrigin origin = las->head.origins.items[index];
    const PwNumbers *numbers = origin.column == PW_NONE ? NULL : las->cursor.numbers[origin.column];
    size_t size = pw_scalar_size(field->type), stride = las->head.layout.record_size;
    bool is_as_stored = numbers && numbers->type == field->type && !field->is_scaled &&
                        origin.component + field->width <= numbers->width;
    uint8_t *out = records + field->at;
    for (uint32_t i = begin; i < end; i++, out += stride) {
        if (field->bits)
            *out |=
                (uint8_t)((is_as_stored ? ((const uint8_t *)numbers->values)[i] : (uint8_t)value_of(las, index, i, 0))
                          << field->shift);
        else if (is_as_stored)
            memcpy(out, pw_numbers_at(numbers, i, origin.component), field->width * size);
        else
            for (size_t k = 0; numbers && k < field->width; k++)
                pw_scalar_put(out + k * size, field->type, stored_value(field, k, value_of(las, index, i, k)));
    }
}

// The sixteen bits that were loaded are written for as long as the colour is the one that they gave.
static void put_color(const Las *las, uint8_t *out, uint32_t i, PwRgba color) {
    const PwNumbers *deep = las->deep_colors == PW_NONE ? NULL : las->cursor.numbers[las->deep_colors];
    uint32_t scale = las->head.loaded.color_scale ? las->head.loaded.color_scale : PW_LAS_BOTH_BYTES;
    for (size_t k = 0; k < 3; k++) {
        uint32_t channel = color >> 8 * k & UINT8_MAX;
        uint32_t loaded = deep && deep->width == 3 ? (uint32_t)pw_numbers_get(deep, i, k) : PW_NONE;
        pw_las_put(out + 2 * k, 2, loaded >> 8 == channel ? loaded : channel * scale);
    }
}

static void put_points(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Las *las = context;
    const PwLasLayout *layout = &las->head.layout;
    const PwRgba *colors = layout->color_at ? vertex_colors(las->cursor.part) : NULL;
    size_t size = (size_t)(end - begin) * layout->record_size;
    if (!pw_bytes_have_room(out, size)) return;
    uint8_t *records = memset(out->items + out->count, 0, size), *record = records;
    out->count += size;
    for (uint32_t i = begin; i < end; i++, record += layout->record_size) {
        PwVec3 position = pw_flat_position((PwFlatElement){las->cursor.part, i});
        for (int axis = 0; axis < 3; axis++)
            pw_las_put(record + 4 * axis, 4, (uint32_t)steps_to(layout, position, axis));
        if (colors) put_color(las, record + layout->color_at, i, colors[i]);
    }
    for (size_t i = 0; i < layout->fields.count; i++) put_field(las, i, records, begin, end);
}

static bool write_all(FILE *file, Las *las) {
    fwrite(las->head.bytes.items, 1, las->head.bytes.count, file);
    for (const PwFlatPart *part = las->flat.parts.items; part < parts_end(las); part++) {
        pw_column_cursor_move(&las->cursor, &las->columns, part);
        if (!pw_write_rows(file, part->data->vertex_count, put_points, las)) return false;
    }
    if (las->head.tail_size) fwrite(las->head.tail, 1, las->head.tail_size, file);
    return true;
}

static void warn_of_losses(const Las *las, const PwModel *model) {
    unsigned losses = PW_LOSS_FACES | PW_LOSS_LINES | PW_LOSS_TEXTURES | PW_LOSS_NORMALS | PW_LOSS_VERTEX_ALPHA |
                      PW_LOSS_FACE_DATA | PW_LOSS_NAMES | PW_LOSS_OBJECT_COLORS;
    pw_warn_of_losses(las->destination, model, &las->flat, losses);
    for (const PwFlatPart *part = las->flat.parts.items; part < parts_end(las); part++) {
        if (vertex_colors(part) && !las->head.layout.color_at)
            pw_destination_warn(las->destination, "point format %u cannot hold colours", las->head.layout.format);
        if (!vertex_colors(part) && part->data->las_envelope && las->head.loaded.color_scale)
            pw_destination_warn(las->destination, "the points no longer have the colours that they were loaded with");
    }
}

bool pw_write_las(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    Las las = {.destination = destination, .deep_colors = PW_NONE};
    bool ok = pw_flatten_parts(&las.flat, model, err);
    if (ok) las.columns = pw_flat_columns(&las.flat, PW_VERTEX);
    ok = ok && open_head(&las, err) && place_columns(&las, err) && close_head(&las, err) &&
         (write_all(file, &las) || pw_fail_write_memory(err));
    if (ok) warn_of_losses(&las, model);
    pw_flat_free(&las.flat);
    pw_las_free_head(&las.head);
    free(las.columns.items);
    free((void *)las.cursor.numbers);
    return ok;
}
