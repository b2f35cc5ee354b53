#include "formats/read/source.h"

#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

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

static bool check_regular(PwSource *source, uv_fs_t *stat) {
    int result = (int)stat->result;
    uint64_t mode = stat->statbuf.st_mode;
    if (result == 0) source->size = stat->statbuf.st_size;
    uv_fs_req_cleanup(stat);
    if (result < 0) return pw_source_fail(source, "%s", uv_strerror(result));
    return S_ISREG(mode) || pw_source_fail(source, S_ISDIR(mode) ? "it is a folder" : "it is not a regular file");
}

bool pw_source_open(PwSource *source) {
    // Checked before, since merely opening a device can act on it, and again after, since the path may have changed.
    uv_fs_t request = {0};
    uv_fs_stat(NULL, &request, source->path, NULL);
    if (!check_regular(source, &request)) return false;
    source->file = uv_fs_open(NULL, &request, source->path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (source->file < 0) return pw_source_fail(source, "%s", uv_strerror(source->file));
    source->opened = true;
    uv_fs_fstat(NULL, &request, source->file, NULL);
    if (!check_regular(source, &request)) return false;
    source->progress->total += source->size;
    return true;
}

void pw_source_close(PwSource *source) {
    if (!source->opened) return;
    uv_fs_t request;
    uv_fs_close(NULL, &request, source->file, NULL);
    uv_fs_req_cleanup(&request);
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
        uv_fs_t request;
        uv_buf_t buffer = uv_buf_init((char *)out + done, (unsigned)PW_MIN(size - done, LARGEST_READ));
        int result = uv_fs_read(NULL, &request, source->file, &buffer, 1, (int64_t)(offset + done), NULL);
        uv_fs_req_cleanup(&request);
        if (result <= 0)
            return pw_source_fail_byte(source, offset + done, "%s",
                                       result ? uv_strerror(result) : "the file was cut off while it was being read");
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
