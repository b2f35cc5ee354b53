// The child answers with blocks, each the letter BLOCK and then its records, or with the letter PROBLEM and a message.
#include "formats/las/laz.h"

#include "platform/os/child.h"
#include "platform/os/file.h"

#define LIBRARY_VARIABLE "PICKWIRE_LASZIP"

enum { BLOCK = 'B', PROBLEM = 'E' };
enum { BASE_SECONDS = 10, POINTS_A_SECOND = 10000, BASE_MEGABYTES = 1024, MEGABYTES_A_MEGABYTE = 2 };

// A point as LASzip 3 hands it over. Its header need not be installed, so the layout is stated here, with each group of
// bit fields as the byte that holds them.
typedef struct Point {
    uint8_t old_record[20]; // As in point format 0.
    int16_t scan_angle;
    uint8_t type_channel_flags; // Two, two and four bits, from the lowest.
    uint8_t classification, returns, padding[7];
    double gps_time;
    uint16_t color_and_infrared[4];
    uint8_t wave_packet[29];
    int32_t extra_size;
    const uint8_t *extra_bytes;
} Point;

// Each function returns 0 when it succeeds.
typedef struct Laszip {
    int32_t (*create)(void **reader);
    int32_t (*open_reader)(void *reader, const char *path, int32_t *is_compressed);
    int32_t (*get_point_pointer)(void *reader, Point **point);
    int32_t (*seek_point)(void *reader, int64_t index);
    int32_t (*read_point)(void *reader);
    int32_t (*get_error)(void *reader, char **message);
} Laszip;

static bool open_library(Laszip *laszip, PwError *err) {
    static const char *const names[] = {"laszip_create",     "laszip_open_reader", "laszip_get_point_pointer",
                                        "laszip_seek_point", "laszip_read_point",  "laszip_get_error"};
    const char *chosen = getenv(LIBRARY_VARIABLE), *library = chosen && *chosen ? chosen : PW_LASZIP_LIBRARY;
    void *functions[PW_COUNT(names)];
    PwError cause;
    for (size_t i = 0; i < PW_COUNT(names); i++)
        if (!(functions[i] = pw_child_symbol(library, names[i], &cause))) {
            pw_fail(err,
                    "LAZ files need the LASzip library: install it (liblaszip8 on Debian 13, laszip on "
                    "conda-forge), or set " LIBRARY_VARIABLE " to its file (%.500s)",
                    cause.message);
            return false;
        }
    _Static_assert(sizeof functions == sizeof *laszip, "a name for each function");
    memcpy(laszip, functions, sizeof functions);
    return true;
}

static uint8_t *append(uint8_t *out, const void *bytes, size_t size) {
    return (uint8_t *)memcpy(out, bytes, size) + size;
}

static void pack_record(uint8_t *record, const Point *point, const PwLasLayout *layout) {
    enum { RETURNS = 14, FLAGS, CLASS, USER_DATA, SOURCE_ID, DIRECTION_AND_EDGE = 0xC0 };
    uint8_t format = layout->format, *out = append(record, point->old_record, sizeof point->old_record);
    if (format >= 6) {
        record[RETURNS] = point->returns;
        record[FLAGS] = (uint8_t)(point->type_channel_flags >> 4 | (point->type_channel_flags >> 2 & 3) << 4 |
                                  (point->old_record[RETURNS] & DIRECTION_AND_EDGE));
        record[CLASS] = point->classification;
        out = append(append(record + SOURCE_ID, &point->scan_angle, 2), point->old_record + SOURCE_ID, 2);
    }
    if (format != 0 && format != 2) out = append(out, &point->gps_time, sizeof point->gps_time);
    if (layout->color_at) out = append(out, point->color_and_infrared, format >= 8 ? 8 : 6);
    if (out < record + layout->standard_size) out = append(out, point->wave_packet, sizeof point->wave_packet);
    if (point->extra_size) append(out, point->extra_bytes, (size_t)point->extra_size);
}

static bool fail_in_laszip(const Laszip *laszip, void *reader, PwError *err) {
    char *message = NULL;
    if (reader) laszip->get_error(reader, &message);
    return pw_fail(err, "LASzip cannot read it, so it is cut off, corrupt or too new: %.500s",
                   message ? message : "nothing");
}

static bool send_points(FILE *channel, const char *path, const PwLasLayout *layout, uint64_t first, PwError *err) {
    Laszip laszip = {0};
    void *reader = NULL;
    Point *point;
    if (!open_library(&laszip, err)) return false;
    if (laszip.create(&reader) || laszip.open_reader(reader, path, &(int32_t){0}) ||
        laszip.get_point_pointer(reader, &point) || (first && laszip.seek_point(reader, (int64_t)first)))
        return fail_in_laszip(&laszip, reader, err);
    if ((uint32_t)point->extra_size != layout->record_size - layout->standard_size)
        return pw_fail(err, "the file is corrupt: its compressed points are not of the size that its header states");
    static uint8_t block[1 + PW_LAS_BLOCK_BYTES] = {BLOCK};
    for (uint64_t left = layout->count, count; left; left -= count) {
        count = PW_MIN(left, pw_las_block_size(layout));
        for (uint64_t i = 0; i < count; i++) {
            if (laszip.read_point(reader)) return fail_in_laszip(&laszip, reader, err);
            pack_record(block + 1 + i * layout->record_size, point, layout);
        }
        fwrite(block, 1, 1 + count * layout->record_size, channel);
    }
    return true;
}

void pw_answer_with_laz(const char *path, const char *request) {
    unsigned long long numbers[6];
    char *next = (char *)request;
    for (size_t i = 0; i < PW_COUNT(numbers); i++) numbers[i] = strtoull(next, &next, 10);
    PwLasLayout layout = {.count = numbers[1],
                          .format = (uint8_t)numbers[2],
                          .record_size = (uint32_t)numbers[3],
                          .standard_size = (uint32_t)numbers[4],
                          .color_at = (uint32_t)numbers[5]};
    FILE *channel =
        pw_child_begin(BASE_SECONDS + (double)(numbers[0] + numbers[1]) / POINTS_A_SECOND,
                       BASE_MEGABYTES + MEGABYTES_A_MEGABYTE * (double)pw_file_stamp(path).size / (1 << 20));
    PwError err;
    if (layout.record_size && !send_points(channel, path, &layout, numbers[0], &err))
        fprintf(channel, "%c%s", PROBLEM, err.message);
    pw_child_end(channel);
}

typedef struct Receiver {
    const PwSource *source;
    const PwLasLayout *layout;
    size_t next, end;
    PwLasBlockFn take;
    void *context;
} Receiver;

static size_t take_blocks(void *context, const char *bytes, size_t size) {
    Receiver *receiver = context;
    const PwLasLayout *layout = receiver->layout;
    for (size_t used = 0;;) {
        size_t count = PW_MIN(receiver->end - receiver->next, pw_las_block_size(layout));
        if (!count || size - used <= count * layout->record_size || bytes[used] != BLOCK) return used;
        receiver->take(receiver->context, (const uint8_t *)bytes + used + 1, receiver->next, count);
        receiver->source->progress->done += receiver->source->size * count / layout->count;
        receiver->next += count;
        used += 1 + count * layout->record_size;
    }
}

bool pw_laz_read(const PwSource *source, const PwLasLayout *layout, size_t begin, size_t end, PwLasBlockFn take,
                 void *context) {
    if (source->bytes) return pw_source_fail(source, "compressed points can only be read from a file");
    char request[128];
    snprintf(request, sizeof request, "%zu %zu %u %u %u %u", begin, end - begin, layout->format, layout->record_size,
             layout->standard_size, layout->color_at);
    Receiver receiver = {source, layout, begin, end, take, context};
    PwChildJob job = {.arguments = {PW_IMPORT_LAZ_OPTION, source->path, request},
                      .cancelled = &source->progress->cancelled,
                      .take = take_blocks,
                      .context = &receiver};
    PwAnswer rest = {0};
    PwError err;
    if (!pw_child_run(&job, &rest, &err)) pw_source_fail(source, "%s", err.message);
    if (rest.count && *rest.items == PROBLEM) pw_source_fail(source, "%.*s", (int)rest.count - 1, rest.items + 1);
    free(rest.items);
    return receiver.next == end || pw_source_fail(source, "the file is corrupt: not all its points could be read");
}
