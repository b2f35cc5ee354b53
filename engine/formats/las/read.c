// LAS and LAZ: all cores take blocks of records apart, into positions, colours and a column of data for each field.
//
// Most fields of most files are zero throughout. Zeros are never written to a column, so such a one takes no memory.
#include "formats/las/envelope.h"
#include "formats/las/laz.h"
#include "formats/read/named.h"
#include "platform/os/jobs.h"

enum { BLOCKS_A_JOB = 8, FEWEST_FOR_A_CHILD = 1 << 18, MOST_POINTS_A_BYTE = 1000 };

// Which bytes of the 16-bit colours are ever other than zero, and whether the two ever differ.
enum { HAS_HIGH_BYTES = 1, HAS_LOW_BYTES = 2, BYTES_DIFFER = 4 };

typedef struct Las {
    PwReader *reader;
    const PwSource *source;
    PwLasLayout layout;
    PwMeshData data;        // Until all are read, its positions hold the file's whole numbers.
    PwNumbers **columns;    // For each field; the data holds them.
    uint8_t (*residues)[3]; // A colour's low bytes, less its high bytes in the data's colours.
    atomic_uint color_facts;
    size_t slice;            // So many points go to one job,
    PwLasSummary *summaries; // and each has one of these.
} Las;

static void summarise(PwLasSummary *summary, const PwLasLayout *layout, const uint8_t *records, size_t count) {
    enum { RETURN_BYTE = 14 };
    PwLasSummary sum = *summary;
    uint32_t mask = layout->format < 6 ? 7 : PW_LAS_RETURNS;
    for (size_t i = 0, size = layout->record_size; i < count; i++, records += size) {
        for (int axis = 0; axis < 3; axis++) {
            int32_t steps = (int32_t)pw_u32_at(records + 4 * axis);
            sum.low[axis] = PW_MIN(sum.low[axis], steps);
            sum.high[axis] = PW_MAX(sum.high[axis], steps);
        }
        sum.returns[records[RETURN_BYTE] & mask]++;
    }
    *summary = sum;
}

static void merge(PwLasSummary *summary, const PwLasSummary *other) {
    for (int axis = 0; axis < 3; axis++) {
        summary->low[axis] = PW_MIN(summary->low[axis], other->low[axis]);
        summary->high[axis] = PW_MAX(summary->high[axis], other->high[axis]);
    }
    for (int i = 0; i <= PW_LAS_RETURNS; i++) summary->returns[i] += other->returns[i];
}

static void take_scaled(PwNumbers *column, const PwLasField *field, const uint8_t *in, size_t stride, size_t first,
                        size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < field->width; k++)
            pw_numbers_set(column, first + i, k,
                           pw_scalar_at(in + i * stride + k * pw_scalar_size(field->type), field->type) *
                                   field->scale[k] +
                               field->offset[k]);
}

// `used` has, for each byte of a record, the bits that are set in some record of the block.
static void take_field(PwNumbers *column, const PwLasField *field, const uint8_t *in, size_t stride, size_t first,
                       size_t count, const uint8_t *used) {
    uint8_t *out = pw_numbers_at(column, first, 0), shift = field->shift;
    uint8_t mask = field->bits ? (uint8_t)((1U << field->bits) - 1) : UINT8_MAX, any = 0;
    size_t size = pw_numbers_row_size(column);
    for (size_t k = 0; k < size; k++) any |= used[field->at + k] >> shift & mask;
    if (!any) return;
    if (field->bits)
        for (size_t i = 0; i < count; i++) out[i] = in[i * stride] >> shift & mask;
    else
        pw_copy_strided(out, in, size, stride, count);
}

static void take_colors(Las *las, const uint8_t *in, size_t first, size_t count) {
    uint8_t residues[PW_LAS_BLOCK_BYTES / 20][3], high = 0, low = 0, differ = 0;
    PwRgba *colors = las->data.colors + first;
    for (size_t i = 0, stride = las->layout.record_size; i < count; i++, in += stride) {
        colors[i] = in[1] | (PwRgba)in[3] << 8 | (PwRgba)in[5] << 16 | 0xFF000000U;
        for (int k = 0; k < 3; k++) {
            low |= in[2 * k];
            high |= in[2 * k + 1];
            differ |= residues[i][k] = (uint8_t)(in[2 * k] - in[2 * k + 1]);
        }
    }
    if (differ) memcpy(las->residues + first, residues, count * sizeof *residues);
    las->color_facts |= (high ? HAS_HIGH_BYTES : 0U) | (low ? HAS_LOW_BYTES : 0U) | (differ ? BYTES_DIFFER : 0U);
}

// The bits that are set in any of the records, as one record to free(). They are first combined many at a time, so that
// the loop runs over long stretches of bytes.
static uint8_t *find_used_bits(const uint8_t *restrict records, size_t size, size_t count) {
    enum { ROWS = 32 };
    size_t rows = PW_MIN(count, ROWS), span = rows * size, total = count * size;
    uint8_t *restrict room = pw_realloc(NULL, span, 1);
    memcpy(room, records, span);
    for (size_t at = span; at < total; at += span)
        for (size_t k = 0, end = PW_MIN(span, total - at); k < end; k++) room[k] |= records[at + k];
    for (size_t row = 1; row < rows; row++)
        for (size_t k = 0; k < size; k++) room[k] |= room[row * size + k];
    return room;
}

static void take_block(void *context, const uint8_t *records, size_t first, size_t count) {
    Las *las = context;
    const PwLasLayout *layout = &las->layout;
    uint8_t *used = find_used_bits(records, layout->record_size, count);
    pw_copy_strided(las->data.positions[first], records, sizeof *las->data.positions, layout->record_size, count);
    summarise(&las->summaries[first / las->slice], layout, records, count);
    if (layout->color_at) take_colors(las, records + layout->color_at, first, count);
    for (size_t i = 0; i < layout->fields.count; i++) {
        const PwLasField *field = &layout->fields.items[i];
        if (field->is_scaled)
            take_scaled(las->columns[i], field, records + field->at, layout->record_size, first, count);
        else
            take_field(las->columns[i], field, records + field->at, layout->record_size, first, count, used);
    }
    free(used);
}

static void read_slice(void *context, size_t begin, size_t end) {
    Las *las = context;
    const PwLasLayout *layout = &las->layout;
    if (layout->is_compressed) {
        for (; begin < end; begin += las->slice)
            pw_laz_read(las->source, layout, begin, PW_MIN(begin + las->slice, end), take_block, las);
        return;
    }
    uint8_t *records = pw_realloc(NULL, PW_LAS_BLOCK_BYTES, 1);
    for (size_t count; begin < end && !las->source->failure->failed; begin += count) {
        count = PW_MIN(end - begin, pw_las_block_size(layout));
        if (pw_source_read(las->source, layout->points_offset + begin * layout->record_size, records,
                           count * layout->record_size))
            take_block(las, records, begin, count);
    }
    free(records);
}

static bool make_room(Las *las) {
    const PwLasLayout *layout = &las->layout;
    PwMeshData *data = &las->data;
    data->vertex_count = (uint32_t)layout->count;
    data->positions = pw_source_alloc(las->source, layout->count, sizeof *data->positions);
    data->colors = layout->color_at ? pw_source_alloc(las->source, layout->count, sizeof *data->colors) : NULL;
    las->residues = layout->color_at ? pw_source_alloc(las->source, layout->count, sizeof *las->residues) : NULL;
    las->columns = (PwNumbers **)pw_alloc(layout->fields.count, sizeof(PwNumbers *));
    for (size_t i = 0; i < layout->fields.count; i++) {
        const PwLasField *field = &layout->fields.items[i];
        las->columns[i] =
            pw_source_numbers(las->source, field->is_scaled ? PW_F64 : field->type, layout->count, field->width);
        pw_fields_put(&data->fields, PW_VERTEX, field->name, las->columns[i]);
    }
    return !las->source->failure->failed;
}

static bool read_points(Las *las, PwLasSummary *summary) {
    size_t count = las->layout.count;
    las->slice = las->layout.is_compressed ? PW_MAX(count / pw_parallel_width() + 1, FEWEST_FOR_A_CHILD)
                                           : BLOCKS_A_JOB * (size_t)pw_las_block_size(&las->layout);
    size_t slices = count / las->slice + 1;
    las->summaries = pw_source_alloc(las->source, slices, sizeof *las->summaries);
    if (!las->summaries || !make_room(las)) return false;
    for (size_t i = 0; i < slices; i++) las->summaries[i] = *summary;
    pw_parallel_for(count, las->slice, read_slice, las);
    for (size_t i = 0; i < slices; i++) merge(summary, &las->summaries[i]);
    return !las->source->failure->failed;
}

static bool keep_deep_colors(Las *las) {
    PwNumbers *deep = pw_source_numbers(las->source, PW_U16, las->data.vertex_count, 3);
    for (size_t i = 0; deep && i < deep->count; i++) {
        for (int k = 0; k < 3; k++) {
            uint8_t high = (uint8_t)(las->data.colors[i] >> 8 * k);
            ((uint16_t *)deep->values)[3 * i + k] = (uint16_t)(high << 8 | (uint8_t)(las->residues[i][k] + high));
        }
    }
    return pw_add_named(las->source, &las->data.fields, PW_VERTEX, PW_LAS_DEEP_COLORS, deep) != NULL;
}

// Colours that are black throughout were never set.
static bool settle_colors(Las *las, PwLasSummary *summary) {
    unsigned facts = las->color_facts;
    PwMeshData *data = &las->data;
    bool is_low = (facts & (HAS_HIGH_BYTES | HAS_LOW_BYTES)) == HAS_LOW_BYTES,
         is_high = (facts & (HAS_HIGH_BYTES | HAS_LOW_BYTES)) == HAS_HIGH_BYTES;
    if (facts) summary->color_scale = is_low ? PW_LAS_LOW_BYTE : is_high ? PW_LAS_HIGH_BYTE : PW_LAS_BOTH_BYTES;
    for (size_t i = 0; is_low && i < data->vertex_count; i++) memcpy(&data->colors[i], las->residues[i], 3);
    if (!facts) {
        free(data->colors);
        data->colors = NULL;
    }
    return is_low || is_high || !(facts & BYTES_DIFFER) || keep_deep_colors(las);
}

static bool read_cloud(Las *las, const uint8_t *head) {
    const PwLasLayout *layout = &las->layout;
    PwMeshData *data = &las->data;
    if (!layout->count) return pw_source_fail(las->source, "its header counts no points");
    if (layout->count > PW_MAX_ELEMENTS)
        return pw_source_fail(las->source, "it has %llu points, and a mesh holds at most %u",
                              (unsigned long long)layout->count, PW_MAX_ELEMENTS);
    if (layout->is_compressed && layout->count * layout->record_size / 20 > MOST_POINTS_A_BYTE * las->source->size)
        return pw_source_fail(las->source, "the file is cut off or corrupt: it is too short for its %llu points",
                              (unsigned long long)layout->count);
    PwLasSummary summary = {.low = {INT32_MAX, INT32_MAX, INT32_MAX}, .high = {INT32_MIN, INT32_MIN, INT32_MIN}};
    PwError err;
    data->las_envelope = pw_las_read_envelope(las->reader, layout, head);
    if (!data->las_envelope || !read_points(las, &summary) || !settle_colors(las, &summary)) return false;
    memcpy(data->las_envelope->chars, &summary, sizeof summary);
    las->reader->model->up = pw_vec3(0, 0, 1);
    las->reader->needs_doubles = true;
    if (!pw_mesh_data_place_on_grid(data, (PwGrid){.step = layout->scale, .offset = layout->offset}, summary.low,
                                    summary.high, &err))
        return pw_source_fail(las->source, "%s", err.message);
    return pw_reader_add_only_part(las->reader, data, pw_material_default());
}

bool pw_read_las(PwReader *reader) {
    const PwSource *source = &reader->source;
    Las las = {.reader = reader, .source = source};
    uint8_t opening[PW_LAS_FULL_HEADER] = {0};
    if (!pw_source_read(source, 0, opening, PW_MIN(sizeof opening, source->size))) return false;
    size_t size = memcmp(opening, "LASF", 4) == 0 ? pw_u32_at(opening + PW_LAS_POINTS_OFFSET) : 0;
    size = PW_MIN(PW_MAX(size, sizeof opening), source->size);
    uint8_t *head = (uint8_t *)pw_source_load(source, 0, size);
    bool ok = head && pw_las_parse(&las.layout, source, head, size) && read_cloud(&las, head);
    pw_mesh_data_free(&las.data);
    void *arrays[] = {head, las.layout.fields.items, (void *)las.columns, las.residues, las.summaries};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
    return ok;
}
