// Checked access to a glTF file's JSON.
#include "formats/gltf/document.h"

#include <stdarg.h>
#include <stdio.h>

bool pw_item_fail(PwItem item, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const PwSource *source = &item.gltf->reader->source;
    if (item.list == PW_GLTF_LIST_COUNT) return pw_source_fail(source, "%s", cause);
    return pw_source_fail(source, "%s[%u]: %s", pw_gltf_list_names[item.list], item.index, cause);
}

static bool fail_type(PwItem item, const char *key, const char *wanted) {
    return pw_item_fail(item, "'%s' must be %s", key ? key : "each entry", wanted);
}

PwItem pw_item_get(PwItem item, const char *key) {
    if (!key || !item.json) return item;
    if (!json_is_object(item.json)) pw_item_fail(item, "expected an object, to hold '%s'", key);
    json_t *value = json_object_get(item.json, key);
    return pw_item_with(item, json_is_null(value) ? NULL : value);
}

PwItem pw_item_extension(PwItem item, const char *name) { return pw_item_get(pw_item_get(item, "extensions"), name); }

PwItem pw_item_array(PwItem item, const char *key) {
    PwItem array = pw_item_get(item, key);
    if (array.json && !json_is_array(array.json)) fail_type(item, key, "an array");
    return array;
}

uint32_t pw_item_count(PwItem item, const char *key, uint64_t fallback) {
    const json_t *value = pw_item_get(item, key).json;
    if (!value && fallback != PW_REQUIRED) return (uint32_t)fallback;
    double number = json_is_real(value) ? json_real_value(value) : -1;
    if (number >= 0 && number < UINT32_MAX && number == floor(number)) return (uint32_t)number;
    fail_type(item, key, "a whole number from 0 to 2^32 - 2");
    return 0;
}

bool pw_item_numbers(PwItem item, const char *key, double *out, int count) {
    PwItem array = pw_item_array(item, key);
    if (!pw_item_length(array)) return false;
    bool ok = pw_item_length(array) == (size_t)count;
    for (int i = 0; ok && i < count; i++) {
        const json_t *value = json_array_get(array.json, (size_t)i);
        ok = json_is_real(value);
        if (ok) out[i] = json_real_value(value);
    }
    return ok || pw_item_fail(item, "'%s' must be %d finite numbers", key, count);
}

double pw_item_number(PwItem item, const char *key, double fallback) {
    const json_t *value = pw_item_get(item, key).json;
    if (value && !json_is_real(value)) fail_type(item, key, "a finite number");
    return json_is_real(value) ? json_real_value(value) : fallback;
}

bool pw_item_flag(PwItem item, const char *key) {
    const json_t *value = pw_item_get(item, key).json;
    if (value && !json_is_boolean(value)) fail_type(item, key, "true or false");
    return json_is_true(value);
}

const char *pw_item_string(PwItem item, const char *key) {
    const json_t *value = pw_item_get(item, key).json;
    if (value && !json_is_string(value)) fail_type(item, key, "a string");
    return json_string_value(value);
}

static PwItem follow(PwItem item, const char *key, PwGltfList list, uint64_t fallback) {
    uint32_t index = pw_item_count(item, key, fallback);
    if (index < pw_gltf_count(item.gltf, list) && pw_gltf_ok(item.gltf)) return pw_gltf_item(item.gltf, list, index);
    if (index != PW_NONE)
        pw_item_fail(item, "it refers to %s[%u], which is not there", pw_gltf_list_names[list], index);
    return (PwItem){item.gltf, NULL, list, PW_NONE};
}

PwItem pw_item_follow(PwItem item, const char *key, PwGltfList list) { return follow(item, key, list, PW_NONE); }
PwItem pw_item_require(PwItem item, const char *key, PwGltfList list) { return follow(item, key, list, PW_REQUIRED); }

bool pw_item_spend(PwItem item, uint64_t bytes) {
    return atomic_fetch_sub(&item.gltf->budget, (int64_t)bytes) >= (int64_t)bytes ||
           pw_item_fail(item, "the meshes would unpack to far more data than the file holds");
}

void *pw_item_alloc(PwItem item, size_t count, size_t size) {
    return pw_item_spend(item, (uint64_t)count * size) ? pw_source_alloc(&item.gltf->reader->source, count, size)
                                                       : NULL;
}
