// A libFuzzer target for the 3MF reader.
//
// Checksums would keep changed bytes from ever reaching the XML, so an input that is not itself a ZIP archive is made
// into one: it is a list of parts, each a zero byte, a name, a line break and the part's text.
#include "formats/model_file.h"

#include <string.h>
#include <zip.h>

static void read_package(const void *bytes, size_t size) {
    PwModel model;
    PwError err;
    pw_model_read(&model, "model.3mf", &(PwReadOptions){.bytes = bytes, .size = size}, &err);
    pw_model_free(&model);
}

// Images have a library's decoder, which is not what is tested here.
bool pw_bitmap_decode(PwBitmap *out, const void *bytes, size_t size, bool upright, PwError *err) {
    (void)bytes, (void)upright;
    *out = (PwBitmap){0};
    return pw_fail(err, "%zu bytes are not decoded", size);
}

static void add_parts(zip_t *archive, const char *list, size_t size) {
    for (const char *part = list; part < list + size; part += strlen(part) + 1) {
        const char *text = strchr(part, '\n');
        if (!text) continue;
        char *name = pw_text_copy(part, (size_t)(text++ - part));
        zip_source_t *source = zip_source_buffer(archive, text, strlen(text), 0);
        zip_int64_t index = zip_file_add(archive, name, source, 0);
        if (index < 0)
            zip_source_free(source);
        else
            zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
        free(name);
    }
}

static void pack_and_read(const char *list, size_t size) {
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    add_parts(archive, list, size);
    zip_stat_t stat;
    if (zip_close(archive) < 0) {
        zip_discard(archive);
    } else if (zip_source_stat(memory, &stat) == 0 && zip_source_open(memory) == 0) {
        char *bytes = pw_alloc(stat.size, 1);
        read_package(bytes, (size_t)zip_source_read(memory, bytes, stat.size));
        free(bytes);
    }
    zip_source_free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = pw_text_copy((const char *)bytes, size);
    if (strncmp(text, "PK", 2) == 0)
        read_package(text, size);
    else
        pack_and_read(text, size);
    free(text);
    return 0;
}
