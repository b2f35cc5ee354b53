#include "formats/las/head.h"

#include "formats/write/writers.h"

void pw_las_free_head(PwLasHead *head) {
    free(head->bytes.items);
    free(head->layout.fields.items);
    free(head->origins.items);
}

// An envelope may have come from a saved scene, so it is trusted no more than a file.
static bool parse(PwLasHead *head, const void *bytes, size_t size, PwError *err) {
    PwFailure failure = {0};
    PwSource source = {.path = "the LAS header", .failure = &failure};
    free(head->layout.fields.items);
    if (!pw_las_parse(&head->layout, &source, bytes, size)) return pw_fail(err, "%s", failure.error.message);
    while (head->origins.count < head->layout.fields.count) pw_array_push(&head->origins, (PwLasOrigin){PW_NONE, 0});
    return !head->layout.is_compressed || pw_fail(err, "the LAS header is corrupt");
}

static void put_new_header(PwBytes *out, bool has_colors) {
    enum { CRS_IS_WKT = 1 << 4 }; // The new point formats require this bit, even with no coordinate system.
    uint8_t header[PW_LAS_FULL_HEADER] = "LASF";
    header[PW_LAS_GLOBAL_ENCODING] = CRS_IS_WKT;
    header[PW_LAS_VERSION] = 1;
    header[PW_LAS_VERSION + 1] = 4;
    memcpy(header + PW_LAS_SYSTEM, "OTHER", sizeof "OTHER");
    memcpy(header + PW_LAS_SOFTWARE, "Pickwire", sizeof "Pickwire");
    pw_las_put(header + PW_LAS_HEADER_SIZE, 2, sizeof header);
    pw_las_put(header + PW_LAS_POINTS_OFFSET, 4, sizeof header);
    header[PW_LAS_FORMAT] = has_colors ? 7 : 6;
    header[PW_LAS_RECORD_SIZE] = has_colors ? 36 : 30;
    memcpy(header + PW_LAS_SCALE, (double[]){1, 1, 1}, sizeof(double[3]));
    pw_put(out, header, sizeof header);
}

bool pw_las_open_head(PwLasHead *head, const PwString *envelope, bool has_colors, PwError *err) {
    *head = (PwLasHead){.is_new = !envelope};
    if (!envelope) {
        put_new_header(&head->bytes, has_colors);
        return head->bytes.exhausted ? pw_fail_write_memory(err)
                                     : parse(head, head->bytes.items, head->bytes.count, err);
    }
    size_t start = PW_MIN(sizeof head->loaded, envelope->length);
    memcpy(&head->loaded, envelope->chars, start);
    if (!parse(head, envelope->chars + start, envelope->length - start, err)) return false;
    const PwLasLayout *layout = &head->layout;
    pw_put(&head->bytes, envelope->chars + start, layout->points_offset);
    head->tail = (const uint8_t *)envelope->chars + start + layout->points_offset;
    head->tail_size = envelope->length - start - layout->points_offset;
    head->old_end = layout->points_offset + layout->count * layout->record_size;
    return !head->bytes.exhausted || pw_fail_write_memory(err);
}

// Makes a gap of zeros in the head, and moves the points on by as much.
static uint8_t *insert(PwLasHead *head, size_t at, size_t size) {
    PwBytes *bytes = &head->bytes;
    if (!pw_bytes_have_room(bytes, size)) return NULL;
    memmove(bytes->items + at + size, bytes->items + at, bytes->count - at);
    pw_las_put(bytes->items + PW_LAS_POINTS_OFFSET, 4, bytes->count += size);
    return memset(bytes->items + at, 0, size);
}

static bool add_description(PwLasHead *head, const char *name, uint8_t type, uint8_t options, size_t growth,
                            PwError *err) {
    const PwLasLayout *layout = &head->layout;
    uint32_t start = layout->extra_vlr ? layout->extra_vlr : layout->vlrs_end;
    if (!layout->extra_vlr) {
        uint8_t *vlr = insert(head, start, PW_LAS_VLR_HEADER);
        if (!vlr) return pw_fail_write_memory(err);
        memcpy(vlr + PW_LAS_VLR_USER, PW_LAS_SPEC_USER, sizeof PW_LAS_SPEC_USER);
        pw_las_put(vlr + PW_LAS_VLR_ID, 2, PW_LAS_EXTRA_ID);
        pw_las_put(head->bytes.items + PW_LAS_VLR_COUNT, 4, pw_u32_at(head->bytes.items + PW_LAS_VLR_COUNT) + 1ULL);
    }
    uint32_t size = pw_las_vlr_size((uint8_t *)head->bytes.items + start) - PW_LAS_VLR_HEADER;
    if (size + PW_LAS_EXTRA_SIZE > UINT16_MAX || layout->record_size + growth > UINT16_MAX)
        return pw_fail(err, "there is no room for '%s': LAS holds up to %d kinds of extra data", name,
                       UINT16_MAX / PW_LAS_EXTRA_SIZE);
    uint8_t *description = insert(head, start + PW_LAS_VLR_HEADER + size, PW_LAS_EXTRA_SIZE);
    if (!description) return pw_fail_write_memory(err);
    description[PW_LAS_EXTRA_TYPE] = type;
    description[PW_LAS_EXTRA_OPTIONS] = options;
    memcpy(description + PW_LAS_EXTRA_NAME, name, strnlen(name, PW_LAS_NAME_SIZE));
    pw_las_put(head->bytes.items + start + PW_LAS_VLR_SIZE, 2, size + PW_LAS_EXTRA_SIZE);
    pw_las_put(head->bytes.items + PW_LAS_RECORD_SIZE, 2, layout->record_size + growth);
    uint32_t described = layout->described_size;
    return parse(head, head->bytes.items, head->bytes.count, err) &&
           (layout->described_size > described ||
            pw_fail(err, "'%s' cannot be added: the loaded file's description of its extra bytes is corrupt", name));
}

// New bytes can only be described once all before them are. Those that had no description keep their field.
static bool describe_the_rest(PwLasHead *head, PwError *err) {
    for (uint32_t done = 0, rest; (rest = head->layout.record_size - head->layout.described_size); done += rest) {
        size_t last = head->layout.fields.count - 1;
        uint32_t column = head->origins.items[done ? last - 1 : last].column;
        rest = PW_MIN(rest, UINT8_MAX);
        if (!add_description(head, "extra_bytes", 0, (uint8_t)rest, 0, err)) return false;
        head->origins.items[last] = (PwLasOrigin){column, done};
    }
    return true;
}

// LAS has types for up to three components. Wider data takes a field for each, such as "stress[0]".
bool pw_las_add_extra(PwLasHead *head, const PwColumn *column, uint32_t number, PwError *err) {
    uint8_t type = PW_COUNT(pw_las_extra_types);
    while (pw_las_extra_types[type - 1] != column->type) type--;
    size_t width = column->width <= 3 ? column->width : 1;
    if (!describe_the_rest(head, err)) return false;
    for (uint32_t k = 0; k < column->width; k += (uint32_t)width) {
        char index[16] = "", name[PW_LAS_NAME_SIZE + sizeof index];
        if (width < column->width) snprintf(index, sizeof index, "[%u]", k);
        snprintf(name, sizeof name, "%.*s%s", PW_LAS_NAME_SIZE - (int)strlen(index), column->name, index);
        if (!add_description(head, name, (uint8_t)(type + 10 * (width - 1)), 0, width * pw_scalar_size(column->type),
                             err))
            return false;
        head->origins.items[head->layout.fields.count - 1] = (PwLasOrigin){number, k};
    }
    return true;
}

static bool fits(PwBox box, int axis, double scale, double offset) {
    return pw_scalar_holds(PW_I32, rint((box.min.v[axis] - offset) / scale)) &&
           pw_scalar_holds(PW_I32, rint((box.max.v[axis] - offset) / scale));
}

// A new file gets the finest power of ten that reaches all points. One that was loaded keeps its lattice if it can.
bool pw_las_fit_grid(PwLasHead *head, PwBox box) {
    PwLasLayout *layout = &head->layout;
    bool kept = true;
    for (int axis = 0; axis < 3; axis++) {
        double *scale = &layout->scale.v[axis], *offset = &layout->offset.v[axis], centre = pw_box_centre(box).v[axis];
        if (!head->is_new && fits(box, axis, *scale, *offset)) continue;
        if (!head->is_new) *offset += rint((centre - *offset) / *scale) * *scale;
        if (!head->is_new && fits(box, axis, *scale, *offset)) continue;
        kept = head->is_new;
        double extent = PW_MAX(pw_box_radius(box), 1e-4 * fabs(centre));
        int digits = extent > 0 ? (int)PW_MIN(floor(log10(1e9 / extent)), 30) : 3;
        *scale = pow(10, -digits);
        *offset = rint(centre / (*scale * 1e8)) * pow(10, 8 - digits);
    }
    return kept;
}

static void put_counts(const PwLasLayout *layout, uint8_t *header, const PwLasSummary *summary, uint32_t count) {
    enum { OLD_RETURNS = 5 };
    bool has_new = pw_las_has(layout, PW_LAS_COUNT), has_old = layout->format < 6 || !has_new;
    pw_las_put(header + PW_LAS_OLD_COUNT, 4, has_old ? count : 0);
    for (int i = 0; i < OLD_RETURNS; i++)
        pw_las_put(header + PW_LAS_OLD_RETURN_COUNTS + 4 * i, 4, has_old ? summary->returns[i + 1] : 0);
    if (has_new) pw_las_put(header + PW_LAS_COUNT, 8, count);
    for (int i = 0; has_new && i < PW_LAS_RETURNS; i++)
        pw_las_put(header + PW_LAS_RETURN_COUNTS + 8 * i, 8, summary->returns[i + 1]);
}

void pw_las_close_head(PwLasHead *head, const PwLasSummary *summary, uint32_t count) {
    const PwLasLayout *layout = &head->layout;
    const PwLasSummary *loaded = &head->loaded;
    uint8_t *header = (uint8_t *)head->bytes.items;
    if (count != layout->count || memcmp(summary->returns, loaded->returns, sizeof summary->returns) != 0)
        put_counts(layout, header, summary, count);
    for (int axis = 0; axis < 3; axis++) {
        double scale = layout->scale.v[axis], offset = layout->offset.v[axis];
        if (!head->is_new && summary->low[axis] == loaded->low[axis] && summary->high[axis] == loaded->high[axis] &&
            scale == pw_scalar_at(header + PW_LAS_SCALE + 8 * axis, PW_F64) &&
            offset == pw_scalar_at(header + PW_LAS_OFFSET + 8 * axis, PW_F64))
            continue;
        double low = summary->low[axis] * scale + offset, high = summary->high[axis] * scale + offset;
        pw_scalar_put(header + PW_LAS_SCALE + 8 * axis, PW_F64, scale);
        pw_scalar_put(header + PW_LAS_OFFSET + 8 * axis, PW_F64, offset);
        memcpy(header + PW_LAS_BOUNDS + 16 * axis, (double[]){PW_MAX(low, high), PW_MIN(low, high)}, sizeof(double[2]));
    }
    if (head->tail_size)
        pw_las_move_tail(layout, header, head->old_end, head->bytes.count + (uint64_t)count * layout->record_size);
}
