#include "formats/las/envelope.h"

#include "formats/read/lines.h"
#include "formats/write/bytes.h"
#include "platform/os/memory.h"

void pw_las_move_tail(const PwLasLayout *layout, uint8_t *head, uint64_t old_start, uint64_t new_start) {
    for (uint32_t field = PW_LAS_WAVEFORMS_OFFSET; field <= PW_LAS_EVLRS_OFFSET; field += 8)
        if (pw_las_has(layout, field) && pw_las_get(head + field, 8) >= old_start)
            pw_las_put(head + field, 8, pw_las_get(head + field, 8) - old_start + new_start);
}

// A projected system's own unit is the last that its WKT names, before any vertical system.
static double unit_of_wkt(const char *wkt) {
    const char *projected = strstr(wkt, "PROJC"), *end = strstr(wkt, "VERT"), *unit = NULL;
    for (const char *p = projected; p && (p = strstr(p + 1, "UNIT[")) && (!end || p < end);) unit = p;
    unit = unit ? strchr(unit, ',') : NULL;
    PwToken meters = {0};
    if (unit) pw_scan_number(unit + 1 + strspn(unit + 1, " "), &meters);
    return isfinite(meters.number) ? meters.number : 0;
}

static double unit_of_geotiff_keys(const uint8_t *keys, size_t size) {
    enum { KEY_SIZE = 8, LINEAR_UNITS = 3076, METRE = 9001 };
    static const double meters[] = {1, 0.3048, 1200 / 3937.0}; // Then come the foot and the US survey foot.
    for (size_t at = KEY_SIZE; at + KEY_SIZE <= size; at += KEY_SIZE)
        if (pw_las_get(keys + at, 4) == LINEAR_UNITS && pw_las_get(keys + at + 6, 2) - METRE < PW_COUNT(meters))
            return meters[pw_las_get(keys + at + 6, 2) - METRE];
    return 0;
}

static void heed_record(PwModel *model, const uint8_t *record, size_t header, size_t size) {
    enum { WKT = 2112, GEOTIFF_KEYS = 34735 };
    uint64_t id = pw_las_get(record + PW_LAS_VLR_ID, 2);
    if (model->meters_per_unit > 0 || !pw_las_vlr_is(record, "LASF_Projection")) return;
    if (id == GEOTIFF_KEYS) model->meters_per_unit = unit_of_geotiff_keys(record + header, size - header);
    if (id != WKT) return;
    char *wkt = pw_text_copy((const char *)record + header, size - header);
    model->meters_per_unit = PW_MAX(unit_of_wkt(wkt), 0);
    free(wkt);
}

// These describe the compression, and the octree that a cloud-optimised file (COPC) keeps its chunks in.
static bool is_of_compression(const PwLasLayout *layout, const uint8_t *record) {
    return layout->is_compressed && (pw_las_vlr_is(record, "laszip encoded") || pw_las_vlr_is(record, "copc"));
}

static void put_head(PwBytes *out, PwModel *model, const PwLasLayout *layout, const uint8_t *head) {
    uint32_t kept = 0;
    pw_put(out, head, layout->header_size);
    for (const uint8_t *vlr = head + layout->header_size; vlr < head + layout->vlrs_end; vlr += pw_las_vlr_size(vlr)) {
        heed_record(model, vlr, PW_LAS_VLR_HEADER, pw_las_vlr_size(vlr));
        if (is_of_compression(layout, vlr)) continue;
        pw_put(out, vlr, pw_las_vlr_size(vlr));
        kept++;
    }
    pw_put(out, head + layout->vlrs_end, layout->points_offset - layout->vlrs_end);
    if (out->exhausted) return;
    out->items[PW_LAS_FORMAT] = (char)layout->format;
    pw_las_put(out->items + PW_LAS_VLR_COUNT, 4, kept);
    pw_las_put(out->items + PW_LAS_POINTS_OFFSET, 4, out->count);
}

// Compressed points start with the offset of the table of their chunks, which comes after them.
static bool check_chunks(const PwSource *source, const PwLasLayout *layout) {
    enum { TABLE_HEADER = 8 };
    int64_t table;
    if (!pw_source_read(source, layout->points_offset, &table, sizeof table)) return false;
    // The first LAZ files had no chunks, and begin with a point, which does not pass for an offset below 2^40.
    bool is_offset = table > (int64_t)layout->points_offset && table >> 40 == 0;
    return !is_offset || (uint64_t)table + TABLE_HEADER < source->size ||
           pw_source_fail_byte(source, source->size, "the file is cut off in its compressed points");
}

static bool find_tail(PwReader *reader, const PwLasLayout *layout, const uint8_t *head, uint64_t *start) {
    const PwSource *source = &reader->source;
    bool has_evlrs = pw_las_has(layout, PW_LAS_EVLR_COUNT) && pw_u32_at(head + PW_LAS_EVLR_COUNT);
    bool has_waveforms = pw_las_has(layout, PW_LAS_WAVEFORMS_OFFSET) && pw_las_get(head + PW_LAS_WAVEFORMS_OFFSET, 8);
    if (layout->is_compressed) {
        *start = has_evlrs ? PW_MIN(pw_las_get(head + PW_LAS_EVLRS_OFFSET, 8), source->size) : source->size;
        return check_chunks(source, layout);
    }
    uint64_t room = (source->size - layout->points_offset) / layout->record_size;
    if (room < layout->count)
        return pw_source_fail_byte(source, source->size, "the file is cut off after %llu of its %llu points",
                                   (unsigned long long)room, (unsigned long long)layout->count);
    if (room > layout->count && !has_evlrs && !has_waveforms)
        pw_reader_warn(reader, "the header counts %llu points, and the bytes of %llu more after them are not shown",
                       (unsigned long long)layout->count, (unsigned long long)(room - layout->count));
    *start = layout->points_offset + layout->count * layout->record_size;
    return true;
}

// Reads the bytes after the points, less the records that only a compressed file has.
static bool put_tail(PwBytes *out, PwReader *reader, const PwLasLayout *layout, uint64_t start) {
    const PwSource *source = &reader->source;
    size_t base = out->count, size = source->size - start;
    if (!pw_bytes_have_room(out, size)) return pw_source_fail_memory(source);
    uint8_t *head = (uint8_t *)out->items, *tail = head + base;
    if (!pw_source_read(source, start, tail, size)) return false;
    uint32_t count = pw_las_has(layout, PW_LAS_EVLR_COUNT) ? pw_u32_at(head + PW_LAS_EVLR_COUNT) : 0, kept = 0;
    uint64_t from = count ? pw_las_get(head + PW_LAS_EVLRS_OFFSET, 8) - start : size, to = from;
    for (uint32_t i = 0; i < count; i++) {
        if (from > size || size - from < PW_LAS_EVLR_HEADER ||
            size - from - PW_LAS_EVLR_HEADER < pw_las_get(tail + from + PW_LAS_VLR_SIZE, 8))
            return pw_source_fail_byte(source, source->size,
                                       "the file is cut off in record %u of the %u after its points", i + 1, count);
        size_t length = PW_LAS_EVLR_HEADER + pw_las_get(tail + from + PW_LAS_VLR_SIZE, 8);
        heed_record(reader->model, tail + from, PW_LAS_EVLR_HEADER, length);
        if (!is_of_compression(layout, tail + from)) {
            memmove(tail + to, tail + from, length);
            to += length;
            kept++;
        }
        from += length;
    }
    out->count += layout->is_compressed ? to : size;
    if (kept < count) pw_las_put(head + PW_LAS_EVLR_COUNT, 4, kept);
    if (!kept && count) pw_las_put(head + PW_LAS_EVLRS_OFFSET, 8, 0);
    pw_las_move_tail(layout, head, start, base + layout->count * layout->record_size);
    return true;
}

PwString *pw_las_read_envelope(PwReader *reader, const PwLasLayout *layout, const uint8_t *head) {
    PwBytes bytes = {0};
    PwString *envelope = NULL;
    uint64_t tail = 0;
    put_head(&bytes, reader->model, layout, head);
    if (find_tail(reader, layout, head, &tail) && put_tail(&bytes, reader, layout, tail)) {
        size_t size = bytes.count;
        if (pw_bytes_have_room(&bytes, sizeof(PwLasSummary)) && !bytes.exhausted && pw_has_room(size)) {
            memmove(bytes.items + sizeof(PwLasSummary), bytes.items, size);
            envelope = pw_string_new(bytes.items, sizeof(PwLasSummary) + size);
        } else {
            pw_source_fail_memory(&reader->source);
        }
    }
    free(bytes.items);
    return envelope;
}
