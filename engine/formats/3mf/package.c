#include "formats/3mf/package.h"

#include "formats/read/reader.h"

// Meshes pack to about a fifth or a tenth, and a ZIP bomb to a thousandth.
enum { FREE_MEGABYTES = 64, MOST_GROWTH = 100 };

// libzip reads through the source, and so gets its cancelling and its progress.
static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    PwPackage *package = context;
    uint64_t file_size = package->source->size;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_TELL: return (zip_int64_t)package->offset;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&package->error, data, size);
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = file_size;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_SEEK: {
        zip_int64_t offset = zip_source_seek_compute_offset(package->offset, file_size, data, size, &package->error);
        if (offset >= 0) package->offset = (uint64_t)offset;
        return offset < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_READ:
        size = PW_MIN(size, file_size - package->offset);
        if (!pw_source_read(package->source, package->offset, data, size)) {
            zip_error_set(&package->error, ZIP_ER_READ, 0);
            return -1;
        }
        package->offset += size;
        return (zip_int64_t)size;
    default: return 0;
    }
}

static bool fail_to_open(PwPackage *package) {
    const PwSource *source = package->source;
    char mark[2] = {0};
    if (zip_error_code_zip(&package->error) != ZIP_ER_NOZIP)
        return pw_source_fail(source, "the file is cut off or corrupt: %s", zip_error_strerror(&package->error));
    pw_source_read(source, 0, mark, PW_MIN(sizeof mark, source->size));
    return pw_source_fail(source, "%s",
                          memcmp(mark, "PK", sizeof mark) == 0
                              ? "the file is cut off or corrupt: the directory that ends a ZIP archive is missing"
                              : "this is not a 3MF file, which is a ZIP archive");
}

// One spelling of a name, to free(). Some writers escape it only where they refer to it, and others in the archive too.
static char *key_of(const char *name) {
    if (strncmp(name, "./", 2) == 0) name++;
    if (*name == '/') name++;
    char *key = pw_unescape(pw_text_copy(name, strlen(name)));
    for (char *c = key; *c; c++) {
        if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
        if (*c == '\\') *c = '/';
    }
    return key;
}

static bool index_names(PwPackage *package) {
    zip_int64_t count = PW_MIN(zip_get_num_entries(package->archive, 0), PW_NONE);
    for (uint32_t i = 0; i < count; i++) {
        char *key = key_of(pw_package_name(package, i));
        uint32_t number = pw_intern_text(&package->names, key);
        free(key);
        if (number == PW_NONE) return pw_source_fail_memory(package->source);
        if (number == package->indices.count) pw_array_push(&package->indices, i);
    }
    return true;
}

bool pw_package_open(PwPackage *package, const PwSource *source) {
    *package = (PwPackage){.source = source};
    zip_error_init(&package->error);
    zip_source_t *bytes = zip_source_function_create(serve, package, &package->error);
    if (bytes) package->archive = zip_open_from_source(bytes, ZIP_RDONLY, &package->error);
    if (package->archive) return index_names(package);
    zip_source_free(bytes);
    return fail_to_open(package);
}

void pw_package_close(PwPackage *package) {
    if (package->archive) zip_discard(package->archive);
    pw_interner_free(&package->names);
    free(package->indices.items);
    zip_error_fini(&package->error);
}

uint32_t pw_package_find(const PwPackage *package, const char *name) {
    char *key = key_of(name);
    uint32_t number = package->names.count ? pw_interner_find(&package->names, key, strlen(key) + 1) : PW_NONE;
    free(key);
    return number == PW_NONE ? PW_NONE : package->indices.items[number];
}

const char *pw_package_name(const PwPackage *package, uint32_t index) {
    const char *name = zip_get_name(package->archive, index, 0);
    return name ? name : "?";
}

static bool fail_part(const PwPackagePart *part, const char *cause) {
    return pw_source_fail(part->package->source, "%.200s: the part cannot be unpacked: %s", part->name, cause);
}

bool pw_part_open(PwPackagePart *part, PwPackage *package, uint32_t index) {
    *part = (PwPackagePart){.package = package, .name = pw_package_name(package, index)};
    zip_stat_t stat;
    if (zip_stat_index(package->archive, index, 0, &stat) < 0) return fail_part(part, zip_strerror(package->archive));
    uint64_t most = ((uint64_t)FREE_MEGABYTES << 20) + MOST_GROWTH * package->source->size;
    if (stat.size > most - package->unpacked)
        return pw_source_fail(package->source, "%.200s: the parts unpack to over %d MB and %d times the file's size",
                              part->name, FREE_MEGABYTES, MOST_GROWTH);
    package->unpacked += part->left = stat.size;
    part->file = zip_fopen_index(package->archive, index, 0);
    return part->file || fail_part(part, zip_strerror(package->archive));
}

void pw_part_close(PwPackagePart *part) {
    if (part->file) zip_fclose(part->file);
    part->file = NULL;
}

bool pw_part_read(PwPackagePart *part, void *out, size_t size) {
    zip_int64_t got = zip_fread(part->file, out, size), extra = 0;
    part->left -= size;
    if (got >= 0 && !part->left) extra = zip_fread(part->file, &(char){0}, 1);
    if (got < 0 || extra < 0) return fail_part(part, zip_file_strerror(part->file));
    return ((size_t)got == size && !extra) || fail_part(part, "its size is not what the archive states");
}

char *pw_package_load(PwPackage *package, uint32_t index, size_t *size) {
    PwPackagePart part;
    char *bytes = pw_part_open(&part, package, index) ? pw_source_alloc(package->source, part.left + 1, 1) : NULL;
    *size = part.left;
    bool ok = bytes && pw_part_read(&part, bytes, *size);
    pw_part_close(&part);
    if (ok) return bytes;
    free(bytes);
    return NULL;
}

static bool read_on(void *part, void *out, size_t size) { return pw_part_read(part, out, size); }

bool pw_package_read_xml(PwPackage *package, uint32_t index, PwXmlHandler handler, const PwSource *failures) {
    PwPackagePart part;
    bool ok = pw_part_open(&part, package, index) &&
              pw_xml_read((PwXmlInput){part.name, part.left, read_on, &part}, handler, failures);
    pw_part_close(&part);
    return ok;
}
