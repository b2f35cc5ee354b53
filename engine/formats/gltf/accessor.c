#include "formats/gltf/accessor.h"

enum { BLOCK = 1 << 15, LONGEST_STRIDE = 252 };

static PwScalar component_type(PwItem item) {
    uint32_t code = pw_item_count(item, "componentType", PW_REQUIRED);
    if (code == PW_GL_FLOAT) return PW_F32;
    if (code >= PW_GL_BYTE && code < PW_GL_FLOAT) return (PwScalar)(code - PW_GL_BYTE); // PwScalar has GL's order.
    pw_item_fail(item, "%u is not a componentType", code);
    return PW_U8;
}

// Points the accessor at the bufferView and byteOffset that `place` gives.
static bool locate(PwAccessor *accessor, PwItem place, bool required) {
    uint32_t size = accessor->components * pw_scalar_size(accessor->type),
             offset = pw_item_count(place, "byteOffset", 0);
    PwItem view = (required ? pw_item_require : pw_item_follow)(place, "bufferView", PW_GLTF_VIEWS);
    if (!view.json || !pw_gltf_view(view, &accessor->bytes)) return pw_gltf_ok(place.gltf);
    accessor->stride = pw_item_count(view, "byteStride", 0);
    if (!accessor->stride) accessor->stride = size;
    if (accessor->stride < size || accessor->stride > LONGEST_STRIDE)
        return pw_item_fail(view, "a byteStride of %u does not suit values of %u bytes", accessor->stride, size);
    if (accessor->count && offset + (uint64_t)accessor->stride * (accessor->count - 1) + size > accessor->bytes.size)
        return pw_item_fail(place, "its %u values reach past the end of bufferViews[%u]", accessor->count, view.index);
    accessor->bytes.offset += offset;
    return pw_gltf_ok(place.gltf);
}

bool pw_accessor_open(PwAccessor *accessor, PwItem item, uint32_t least, uint32_t most) {
    static const char *const shapes[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    *accessor =
        (PwAccessor){.item = item, .type = component_type(item), .normalized = pw_item_flag(item, "normalized")};
    accessor->count = pw_item_count(item, "count", PW_REQUIRED);
    const char *shape = pw_item_string(item, "type");
    for (uint32_t i = least; shape && i < PW_COUNT(shapes) && i <= most; i++)
        if (strcmp(shape, shapes[i]) == 0) accessor->components = i;
    if (!accessor->components) return pw_item_fail(item, "its type must be %s for the way it is used", shapes[least]);
    return locate(accessor, item, false);
}

static void convert(const PwAccessor *accessor, const uint8_t *in, PwScalar as, void *out) {
    for (size_t i = 0; i < accessor->components; i++) {
        double value = pw_scalar_at(in + i * pw_scalar_size(accessor->type), accessor->type);
        if (as == PW_U32)
            ((uint32_t *)out)[i] = value >= 0 && value < PW_NONE ? (uint32_t)value : PW_NONE;
        else
            ((float *)out)[i] =
                (float)(accessor->normalized ? PW_MAX(value / pw_scalar_full(accessor->type), -1) : value);
    }
}

static bool read_dense(const PwAccessor *accessor, uint32_t first, uint32_t count, PwScalar as, char *out) {
    const PwSource *source = accessor->bytes.source;
    size_t stride = accessor->stride, size = accessor->components * pw_scalar_size(accessor->type);
    uint64_t offset = accessor->bytes.offset + (uint64_t)first * stride;
    if (!source) return true;
    if (accessor->type == as && stride == size) return pw_source_read(source, offset, out, count * size);
    uint8_t block[BLOCK];
    for (size_t done = 0, some; done < count; done += some) {
        some = PW_MIN(count - done, BLOCK / stride);
        if (!pw_source_read(source, offset + done * stride, block, (some - 1) * stride + size)) return false;
        for (size_t i = 0; i < some; i++, out += 4 * accessor->components)
            convert(accessor, block + i * stride, as, out);
    }
    return true;
}

static bool apply_sparse(const PwAccessor *accessor, PwItem sparse, uint32_t first, uint32_t count, PwScalar as,
                         char *out) {
    PwItem places = pw_item_get(sparse, "indices");
    PwAccessor values = *accessor, indices = {.type = component_type(places), .components = 1};
    values.count = indices.count = pw_item_count(sparse, "count", PW_REQUIRED);
    if (!locate(&indices, places, true) || !locate(&values, pw_item_get(sparse, "values"), true)) return false;
    size_t size = 4 * (size_t)accessor->components;
    uint32_t *at = pw_item_alloc(sparse, values.count, sizeof *at);
    char *changed = pw_item_alloc(sparse, values.count, size);
    bool ok = at && changed && read_dense(&indices, 0, values.count, PW_U32, (char *)at) &&
              read_dense(&values, 0, values.count, as, changed);
    for (uint32_t i = 0; ok && i < values.count; i++) {
        if (at[i] >= accessor->count) ok = pw_item_fail(sparse, "the sparse index %u is out of range", at[i]);
        if (at[i] - first < count) memcpy(out + (at[i] - first) * size, changed + i * size, size);
    }
    free(at);
    free(changed);
    return ok;
}

bool pw_accessor_read(const PwAccessor *accessor, uint32_t first, uint32_t count, PwScalar as, void *out) {
    PwItem sparse = pw_item_get(accessor->item, "sparse");
    return read_dense(accessor, first, count, as, out) &&
           (!sparse.json || apply_sparse(accessor, sparse, first, count, as, out));
}
