#include "formats/gltf/attributes.h"

#include "base/hash.h"

static json_t *accessor_of(const PwGltf *gltf, const json_t *attributes, const char *name) {
    const json_t *index = json_object_get(attributes, name);
    double number = json_is_real(index) ? json_real_value(index) : -1;
    bool exists = number >= 0 && number < pw_gltf_count(gltf, PW_GLTF_ACCESSORS) && number == floor(number);
    return exists ? json_array_get(gltf->lists[PW_GLTF_ACCESSORS], (size_t)number) : NULL;
}

json_t *pw_gltf_data_accessor(const PwGltf *gltf, const json_t *attributes, const char *name) {
    json_t *accessor = name[0] == '_' && name[1] ? accessor_of(gltf, attributes, name) : NULL;
    const char *shape = json_string_value(json_object_get(accessor, "type"));
    const json_t *wanted = json_object_get(accessor_of(gltf, attributes, "POSITION"), "count");
    bool is_vector = shape && (strcmp(shape, "SCALAR") == 0 || strncmp(shape, "VEC", 3) == 0);
    return is_vector && json_equal(json_object_get(accessor, "count"), wanted) ? accessor : NULL;
}

uint32_t pw_gltf_data_key(PwItem attributes) {
    uint64_t key = 0;
    for (void *at = json_object_iter(attributes.json); at; at = json_object_iter_next(attributes.json, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *accessor = pw_gltf_data_accessor(attributes.gltf, attributes.json, name);
        if (accessor) key += pw_hash_bytes((uintptr_t)accessor, name, strlen(name));
    }
    return (uint32_t)(key ^ key >> 32);
}

// The field, made if need be, in a type and a width that hold these values too. NULL if memory is short.
static PwNumbers *field_for(PwItem item, PwMeshData *data, const char *name, PwScalar type, size_t width) {
    const PwField *field = pw_fields_find(data->fields, PW_VERTEX, name);
    const PwNumbers *old = field ? field->numbers : NULL;
    if (old) type = pw_scalar_common(type, old->type), width = PW_MAX(width, old->width);
    if (old && old->type == type && old->width == width) return field->numbers;
    void *values = pw_item_alloc(item, data->vertex_count, width * pw_scalar_size(type));
    PwNumbers *numbers = pw_numbers_adopt(type, data->vertex_count, width, values);
    for (size_t row = 0; numbers && old && row < old->count; row++)
        for (size_t k = 0; k < old->width; k++) pw_numbers_set(numbers, row, k, pw_numbers_get(old, row, k));
    if (numbers) pw_fields_put(&data->fields, PW_VERTEX, name, numbers);
    return numbers;
}

static void read_attribute(const PwVertexBlock *block, const char *name, PwMeshData *data) {
    PwItem item = pw_item_follow(block->attributes, name, PW_GLTF_ACCESSORS);
    PwAccessor accessor;
    if (!pw_accessor_open(&accessor, item, 1, 4)) return;
    PwScalar type = accessor.normalized ? PW_F32 : accessor.type;
    PwNumbers read = {
        .type = type == PW_U32 ? PW_U32 : PW_F32, .count = block->end - block->begin, .width = accessor.components};
    char *plain = pw_unescape(pw_text_copy(name + 1, strlen(name + 1)));
    PwNumbers *numbers = field_for(item, data, plain, type, read.width);
    free(plain);
    read.values = numbers ? pw_item_alloc(item, read.count, pw_numbers_row_size(&read)) : NULL;
    if (read.values && pw_accessor_read(&accessor, block->begin, (uint32_t)read.count, read.type, read.values))
        for (size_t row = 0; row < read.count; row++)
            for (size_t k = 0; k < read.width; k++)
                pw_numbers_set(numbers, block->base + row, k, pw_numbers_get(&read, row, k));
    free(read.values);
}

void pw_gltf_read_data(const PwVertexBlock *blocks, size_t count, PwMeshData *data) {
    for (size_t i = 0; i < count; i++) {
        const PwVertexBlock *block = &blocks[i];
        json_t *attributes = block->attributes.json;
        PwGltf *gltf = block->attributes.gltf;
        for (void *at = json_object_iter(attributes); at && pw_gltf_ok(gltf);
             at = json_object_iter_next(attributes, at))
            if (pw_gltf_data_accessor(gltf, attributes, json_object_iter_key(at)))
                read_attribute(block, json_object_iter_key(at), data);
    }
}
