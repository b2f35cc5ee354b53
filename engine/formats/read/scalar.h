// Numbers as binary files store them.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The binary model formats are read and written in the machine's byte order, which must be little-endian."
#endif

typedef enum PwScalar { PW_I8, PW_U8, PW_I16, PW_U16, PW_I32, PW_U32, PW_F32, PW_F64 } PwScalar;

static inline uint32_t pw_scalar_size(PwScalar type) { return type == PW_F64 ? 8 : type >= PW_I32 ? 4 : type / 2 + 1; }

// What stands for 1 where the type holds a fraction.
static inline double pw_scalar_full(PwScalar type) {
    static const double full[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, 1, 1};
    return full[type];
}

static inline uint32_t pw_u32_at(const void *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

#define PW_RETURN_AS(Type)                                                                                             \
    {                                                                                                                  \
        Type value;                                                                                                    \
        memcpy(&value, bytes, sizeof value);                                                                           \
        return value;                                                                                                  \
    }

// `bytes` is little-endian and need not be aligned.
static inline double pw_scalar_at(const void *bytes, PwScalar type) {
    switch (type) {
    case PW_I8: PW_RETURN_AS(int8_t)
    case PW_U8: PW_RETURN_AS(uint8_t)
    case PW_I16: PW_RETURN_AS(int16_t)
    case PW_U16: PW_RETURN_AS(uint16_t)
    case PW_I32: PW_RETURN_AS(int32_t)
    case PW_U32: PW_RETURN_AS(uint32_t)
    case PW_F32: PW_RETURN_AS(float)
    default: PW_RETURN_AS(double)
    }
}
#undef PW_RETURN_AS
