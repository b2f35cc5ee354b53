#include "lua/arrays/blocks.h"

#include "base/memory.h"

#define CONVERT(Type, Out)                                                                                             \
    for (size_t i = 0; i < count; i++) out[i] = (Out)((const Type *)in)[i];                                            \
    return count

#define LOAD(Out)                                                                                                      \
    size_t total = pw_shape_total(&array->shape), count = first < total ? PW_MIN(total - first, (size_t)PW_BLOCK) : 0; \
    const void *in = pw_lua_array_at(array, PW_MIN(first, total));                                                     \
    switch (array->type) {                                                                                             \
    case PW_I8: CONVERT(int8_t, Out);                                                                                  \
    case PW_U8: CONVERT(uint8_t, Out);                                                                                 \
    case PW_I16: CONVERT(int16_t, Out);                                                                                \
    case PW_U16: CONVERT(uint16_t, Out);                                                                               \
    case PW_I32: CONVERT(int32_t, Out);                                                                                \
    case PW_U32: CONVERT(uint32_t, Out);                                                                               \
    case PW_I64: CONVERT(int64_t, Out);                                                                                \
    case PW_F32: CONVERT(float, Out);                                                                                  \
    default: CONVERT(double, Out);                                                                                     \
    }

size_t pw_load_doubles(const PwLuaArray *array, size_t first, double out[PW_BLOCK]){LOAD(double)} size_t
    pw_load_wholes(const PwLuaArray *array, size_t first, int64_t out[PW_BLOCK]) {
    LOAD(int64_t)
}
