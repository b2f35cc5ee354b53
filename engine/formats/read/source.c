#include "formats/read/source.h"

#include "platform/os/file.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { LARGEST_READ = 1 << 24 }; // Between two looks at `cancelled`.

static bool record(const PwSource *source, const char *place, const char *format, va_list arguments) {
    if (atomic_exchange(&source->failure->failed, true)) return false;
    char cause[sizeof(PwError)];
    vsnprintf(cause, sizeof cause, format, arguments);
    // Causes quote the file, whose control characters must not reach a terminal.
    for (char *c = cause; *c; c++)
        if ((unsigned char)*c < ' ') *c = '?';
    return pw_fail(&source->failure->error, "%s: %s%s", source->path, place, cause);
}

#define RECORD(place)                                                                                                  \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    record(source, place, format, arguments);                                                                          \
    va_end(arguments)

bool pw_source_fail(const PwSource *source, const char *format, ...) {
    RECORD("");
    return false;
}

bool pw_source_fail_byte(const PwSource *source, uint64_t offset, const char *format, ...) {
    char place[48];
    snprintf(place, sizeof place, "at byte offset %llu: ", (unsigned long long)offset);
    RECORD(place);
    return false;
}

// Lines are counted only now, which spares every reader from keeping count.
static uint64_t line_at(const PwSource *source, uint64_t offset) {
    char block[1 << 14], before = 0;
    uint64_t line = 1;
    for (uint64_t at = 0; at < offset; at += sizeof block) {
        size_t size = PW_MIN(offset - at, sizeof block);
        if (!pw_source_read(source, at, block, size)) break;
        for (size_t i = 0; i < size; before = block[i++])
            line += block[i] == '\r' || (block[i] == '\n' && before != '\r');
    }
    return line;
}

bool pw_source_fail_line(const PwSource *source, uint64_t offset, const char *format, ...) {
    if (source->failure->failed) return false;
    char place[48];
    snprintf(place, sizeof place, "line %llu: ", (unsigned long long)line_at(source, PW_MIN(offset, source->size)));
    RECORD(place);
    return false;
}

bool pw_source_fail_memory(const PwSource *source) { return pw_source_fail(source, "not enough memory to read it"); }

void *pw_source_alloc(const PwSource *source, size_t count, size_t size) {
    void *memory = pw_try_alloc(count, size);
    if (!memory) pw_source_fail_memory(source);
    return memory;
}

bool pw_source_open(PwSource *source) {
    source->file = pw_file_open(source->path, &source->size);
    source->opened = source->file >= 0;
    if (source->opened) source->progress->total += source->size;
    return source->opened || pw_source_fail(source, "%s",
                                            errno == EISDIR   ? "it is a folder"
                                            : errno == ESPIPE ? "it is not a regular file"
                                                              : pw_file_cause());
}

void pw_source_close(PwSource *source) {
    if (source->opened) pw_file_close(source->file);
    source->opened = false;
}

static bool check_range(const PwSource *source, uint64_t offset, uint64_t size) {
    if (offset <= source->size && size <= source->size - offset) return true;
    return pw_source_fail_byte(source, source->size, "the file is cut off");
}

bool pw_source_read(const PwSource *source, uint64_t offset, void *out, size_t size) {
    if (!check_range(source, offset, size)) return false;
    for (size_t done = 0; done < size;) {
        if (source->progress->cancelled) return pw_source_fail(source, "reading was cancelled");
        if (source->bytes) return memcpy(out, source->bytes + offset, size) != NULL;
        int64_t result =
            pw_file_read_at(source->file, offset + done, (char *)out + done, PW_MIN(size - done, LARGEST_READ));
        if (result <= 0)
            return pw_source_fail_byte(source, offset + done, "%s",
                                       result ? pw_file_cause() : "the file was cut off while it was being read");
        done += (size_t)result;
        source->progress->done += (uint64_t)result;
    }
    return true;
}

char *pw_source_load(const PwSource *source, uint64_t offset, uint64_t size) {
    char *bytes = check_range(source, offset, size) ? pw_source_alloc(source, size + 1, 1) : NULL;
    if (bytes && pw_source_read(source, offset, bytes, size)) return bytes;
    free(bytes);
    return NULL;
}
