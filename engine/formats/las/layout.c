#include "formats/las/layout.h"

#include <stdio.h>

enum { OLDEST_HEADER = PW_LAS_WAVEFORMS_OFFSET, MOST_FIELDS = 512 };

const PwScalar pw_las_extra_types[10] = {PW_U8, PW_I8, PW_U16, PW_I16, PW_U32, PW_I32, PW_I64, PW_I64, PW_F32, PW_F64};

// The names are laspy's, which are the specification's in lower case.
typedef struct Standard {
    const char *name;
    uint32_t at;
    PwScalar type;
    uint8_t shift, bits;
} Standard;

// Point formats 0 to 5 start with the first, and 6 to 10 with the second.
static const Standard old_fields[] = {{"classification", 15, PW_U8, 0, 5},
                                      {"intensity", 12, PW_U16, 0, 0},
                                      {"return_number", 14, PW_U8, 0, 3},
                                      {"number_of_returns", 14, PW_U8, 3, 3},
                                      {"scan_direction_flag", 14, PW_U8, 6, 1},
                                      {"edge_of_flight_line", 14, PW_U8, 7, 1},
                                      {"synthetic", 15, PW_U8, 5, 1},
                                      {"key_point", 15, PW_U8, 6, 1},
                                      {"withheld", 15, PW_U8, 7, 1},
                                      {"scan_angle_rank", 16, PW_I8, 0, 0},
                                      {"user_data", 17, PW_U8, 0, 0},
                                      {"point_source_id", 18, PW_U16, 0, 0},
                                      {0}};
static const Standard new_fields[] = {{"classification", 16, PW_U8, 0, 0},
                                      {"intensity", 12, PW_U16, 0, 0},
                                      {"return_number", 14, PW_U8, 0, 4},
                                      {"number_of_returns", 14, PW_U8, 4, 4},
                                      {"scan_direction_flag", 15, PW_U8, 6, 1},
                                      {"edge_of_flight_line", 15, PW_U8, 7, 1},
                                      {"synthetic", 15, PW_U8, 0, 1},
                                      {"key_point", 15, PW_U8, 1, 1},
                                      {"withheld", 15, PW_U8, 2, 1},
                                      {"overlap", 15, PW_U8, 3, 1},
                                      {"scanner_channel", 15, PW_U8, 4, 2},
                                      {"scan_angle", 18, PW_I16, 0, 0},
                                      {"user_data", 17, PW_U8, 0, 0},
                                      {"point_source_id", 20, PW_U16, 0, 0},
                                      {0}};
static const Standard time_field[] = {{"gps_time", 0, PW_F64, 0, 0}, {0}};
static const Standard infrared_field[] = {{"nir", 0, PW_U16, 0, 0}, {0}};
static const Standard wave_fields[] = {{"wavepacket_index", 0, PW_U8, 0, 0},
                                       {"wavepacket_offset", 1, PW_I64, 0, 0},
                                       {"wavepacket_size", 9, PW_U32, 0, 0},
                                       {"return_point_wave_location", 13, PW_F32, 0, 0},
                                       {"x_t", 17, PW_F32, 0, 0},
                                       {"y_t", 21, PW_F32, 0, 0},
                                       {"z_t", 25, PW_F32, 0, 0},
                                       {0}};

static bool has_field(const PwLasLayout *layout, const char *name) {
    for (size_t i = 0; i < layout->fields.count; i++)
        if (strcmp(layout->fields.items[i].name, name) == 0) return true;
    return false;
}

// A writer finds a field's data by its name, so each must have its own.
static void add_field(PwLasLayout *layout, PwLasField field, const char *name) {
    const char *stem = *name ? name : "extra_bytes";
    snprintf(field.name, sizeof field.name, "%.*s", PW_LAS_NAME_SIZE, stem);
    for (uint16_t n = 2; has_field(layout, field.name); n++)
        snprintf(field.name, sizeof field.name, "%.*s (%u)", PW_LAS_NAME_SIZE, stem, n % 1000U);
    pw_array_push(&layout->fields, field);
}

static void add_standard(PwLasLayout *layout, const Standard *fields, uint32_t size) {
    for (const Standard *f = fields; f->name; f++)
        add_field(
            layout,
            (PwLasField){
                .at = layout->standard_size + f->at, .type = f->type, .shift = f->shift, .bits = f->bits, .width = 1},
            f->name);
    layout->standard_size += size;
}

static void add_standard_fields(PwLasLayout *layout) {
    enum { TIME = 1, COLOR = 2, INFRARED = 4, WAVE = 8 };
    static const uint8_t formats[] = {0,
                                      TIME,
                                      COLOR,
                                      TIME | COLOR,
                                      TIME | WAVE,
                                      TIME | COLOR | WAVE,
                                      TIME,
                                      TIME | COLOR,
                                      TIME | COLOR | INFRARED,
                                      TIME | WAVE,
                                      TIME | COLOR | INFRARED | WAVE};
    uint8_t has = formats[layout->format];
    add_standard(layout, layout->format < 6 ? old_fields : new_fields, layout->format < 6 ? 20 : 22);
    if (has & TIME) add_standard(layout, time_field, 8);
    if (has & COLOR) layout->color_at = layout->standard_size;
    if (has & COLOR) layout->standard_size += 6;
    if (has & INFRARED) add_standard(layout, infrared_field, 2);
    if (has & WAVE) add_standard(layout, wave_fields, 29);
    layout->described_size = layout->standard_size;
}

// Programs that drop extra bytes often leave their description, so one that the records have no room for is ignored.
// False for such a one, after which the rest cannot be placed.
static bool add_extra_field(PwLasLayout *layout, const uint8_t *description) {
    enum { HAS_SCALE = 1 << 3, HAS_OFFSET = 1 << 4, LAST_TYPE = 30 };
    uint8_t type = description[PW_LAS_EXTRA_TYPE], options = description[PW_LAS_EXTRA_OPTIONS];
    PwLasField field = {.at = layout->described_size,
                        .type = type ? pw_las_extra_types[(type - 1) % 10] : PW_U8,
                        .width = type ? (type + 9U) / 10 : options};
    uint32_t size = field.width * pw_scalar_size(field.type);
    if (type > LAST_TYPE || size > layout->record_size - field.at || layout->fields.count == MOST_FIELDS) return false;
    for (uint32_t k = 0; type && k < field.width; k++) {
        double scale = options & HAS_SCALE ? pw_scalar_at(description + PW_LAS_EXTRA_SCALE + 8 * k, PW_F64) : 1;
        double offset = options & HAS_OFFSET ? pw_scalar_at(description + PW_LAS_EXTRA_OFFSET + 8 * k, PW_F64) : 0;
        field.scale[k] = isnormal(scale) ? scale : 1;
        field.offset[k] = isfinite(offset) ? offset : 0;
        field.is_scaled |= field.scale[k] != 1 || field.offset[k] != 0;
    }
    char name[PW_LAS_NAME_SIZE + 1] = {0};
    memcpy(name, description + PW_LAS_EXTRA_NAME, PW_LAS_NAME_SIZE);
    if (size) add_field(layout, field, name);
    layout->described_size += size;
    return true;
}

static bool read_vlrs(PwLasLayout *layout, const PwSource *source, const uint8_t *head) {
    uint32_t at = layout->header_size;
    bool can_place = true;
    for (uint32_t i = 0, count = pw_u32_at(head + PW_LAS_VLR_COUNT); i < count; i++, at += pw_las_vlr_size(head + at)) {
        const uint8_t *vlr = head + at;
        if (layout->points_offset - at < PW_LAS_VLR_HEADER || layout->points_offset - at < pw_las_vlr_size(vlr))
            return pw_source_fail_byte(source, at, "variable-length record %u of %u runs into the points", i + 1,
                                       count);
        if (!pw_las_vlr_is(vlr, PW_LAS_SPEC_USER) || pw_las_get(vlr + PW_LAS_VLR_ID, 2) != PW_LAS_EXTRA_ID) continue;
        layout->extra_vlr = at;
        for (uint32_t k = PW_LAS_VLR_HEADER; can_place && k + PW_LAS_EXTRA_SIZE <= pw_las_vlr_size(vlr);
             k += PW_LAS_EXTRA_SIZE)
            can_place = add_extra_field(layout, vlr + k);
    }
    layout->vlrs_end = at;
    uint32_t rest = layout->record_size - layout->described_size;
    if (rest) add_field(layout, (PwLasField){.at = layout->described_size, .type = PW_U8, .width = rest}, "");
    return true;
}

static bool read_header(PwLasLayout *layout, const PwSource *source, const uint8_t *head, size_t size) {
    enum { COMPRESSION_BITS = 0xC0, LAST_FORMAT = 10, LAST_MINOR_VERSION = 4 };
    if (memcmp(head, "LASF", PW_MIN(size, 4)) != 0)
        return pw_source_fail(source, "this is not a LAS file, which starts with 'LASF'");
    if (size < OLDEST_HEADER) return pw_source_fail_byte(source, size, "the file is cut off in its header");
    *layout = (PwLasLayout){.minor_version = head[PW_LAS_VERSION + 1],
                            .format = head[PW_LAS_FORMAT] & ~COMPRESSION_BITS,
                            .is_compressed = head[PW_LAS_FORMAT] & COMPRESSION_BITS,
                            .header_size = (uint32_t)pw_las_get(head + PW_LAS_HEADER_SIZE, 2),
                            .points_offset = pw_u32_at(head + PW_LAS_POINTS_OFFSET),
                            .record_size = (uint32_t)pw_las_get(head + PW_LAS_RECORD_SIZE, 2),
                            .count = pw_u32_at(head + PW_LAS_OLD_COUNT)};
    if (head[PW_LAS_VERSION] != 1 || layout->minor_version > LAST_MINOR_VERSION)
        return pw_source_fail(source, "LAS %u.%u is not supported, only 1.0 to 1.4", head[PW_LAS_VERSION],
                              layout->minor_version);
    if (layout->format > LAST_FORMAT)
        return pw_source_fail(source, "point format %u is not supported, only 0 to 10", layout->format);
    if (layout->header_size < OLDEST_HEADER || layout->points_offset < layout->header_size)
        return pw_source_fail(source, "the header is corrupt: it is %u bytes long, and the points start at byte %u",
                              layout->header_size, layout->points_offset);
    if (size < layout->points_offset) return pw_source_fail_byte(source, size, "the file is cut off before its points");
    if (pw_las_has(layout, PW_LAS_COUNT) && pw_las_get(head + PW_LAS_COUNT, 8))
        layout->count = pw_las_get(head + PW_LAS_COUNT, 8);
    memcpy(&layout->scale, head + PW_LAS_SCALE, sizeof layout->scale);
    memcpy(&layout->offset, head + PW_LAS_OFFSET, sizeof layout->offset);
    for (int axis = 0; axis < 3; axis++)
        if (!isnormal(layout->scale.v[axis]) || !isfinite(layout->offset.v[axis]))
            return pw_source_fail(source, "the header is corrupt: %c has the scale %g and the offset %g", "XYZ"[axis],
                                  layout -> scale.v[axis], layout->offset.v[axis]);
    return true;
}

bool pw_las_parse(PwLasLayout *layout, const PwSource *source, const uint8_t *head, size_t size) {
    *layout = (PwLasLayout){0};
    if (!read_header(layout, source, head, size)) return false;
    add_standard_fields(layout);
    if (layout->record_size < layout->standard_size)
        return pw_source_fail(source, "its points take %u bytes each, but point format %u needs %u",
                              layout->record_size, layout->format, layout->standard_size);
    return read_vlrs(layout, source, head);
}
