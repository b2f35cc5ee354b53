// The types of number that arrays and binary files hold.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The binary model formats are read and written in the machine's byte order, which must be little-endian."
#endif

// Whole numbers come first, from the narrowest.
typedef enum PwScalar { PW_I8, PW_U8, PW_I16, PW_U16, PW_I32, PW_U32, PW_I64, PW_F32, PW_F64 } PwScalar;
enum { PW_SCALAR_TYPES = PW_F64 + 1 };

static inline uint32_t pw_scalar_size(PwScalar type) {
    return type == PW_F64 || type == PW_I64 ? 8 : type >= PW_I32 ? 4 : type / 2 + 1;
}

static inline bool pw_scalar_is_whole(PwScalar type) { return type < PW_F32; }

// As scripts name it.
static inline const char *pw_scalar_name(PwScalar type) {
    static const char *const names[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "f32", "f64"};
    return names[type];
}

// What stands for 1 where the type holds a fraction. For whole numbers, that is the largest double that fits.
static inline double pw_scalar_full(PwScalar type) {
    static const double full[] = {INT8_MAX,   UINT8_MAX,     INT16_MAX, UINT16_MAX, INT32_MAX,
                                  UINT32_MAX, 0x1p63 - 1024, 1,         1};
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
        return (double)value;                                                                                          \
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
    case PW_I64: PW_RETURN_AS(int64_t)
    case PW_F32: PW_RETURN_AS(float)
    default: PW_RETURN_AS(double)
    }
}
#undef PW_RETURN_AS

// The nearest number that the type holds. For whole numbers, NaN becomes 0.
static inline double pw_scalar_nearest(PwScalar type, double value) {
    static const double least[] = {INT8_MIN, 0, INT16_MIN, 0, INT32_MIN, 0, -0x1p63};
    if (!pw_scalar_is_whole(type)) return type == PW_F32 ? (float)value : value;
    if (isnan(value)) return 0;
    return value <= least[type] ? least[type] : value >= pw_scalar_full(type) ? pw_scalar_full(type) : rint(value);
}

// Whether the type holds the number exactly.
static inline bool pw_scalar_holds(PwScalar type, double value) {
    return isnan(value) ? !pw_scalar_is_whole(type) : pw_scalar_nearest(type, value) == value;
}

// Stores the nearest number that the type holds. `bytes` need not be aligned.
static inline void pw_scalar_put(void *bytes, PwScalar type, double value) {
    if (type == PW_F64) {
        memcpy(bytes, &value, sizeof value);
    } else if (type == PW_F32) {
        memcpy(bytes, &(float){(float)value}, sizeof(float));
    } else {
        int64_t whole = (int64_t)pw_scalar_nearest(type, value);
        switch (pw_scalar_size(type)) { // The low bytes come first.
        case 1: memcpy(bytes, &whole, 1); break;
        case 2: memcpy(bytes, &whole, 2); break;
        case 4: memcpy(bytes, &whole, 4); break;
        default: memcpy(bytes, &whole, 8);
        }
    }
}

// The narrowest type that holds all numbers of both; f64 if there is none.
static inline PwScalar pw_scalar_common(PwScalar a, PwScalar b) {
    PwScalar low = a < b ? a : b, high = a < b ? b : a;
    if (low == high) return low;
    if (!pw_scalar_is_whole(high)) return low <= PW_U16 ? high : PW_F64;
    bool low_is_signed = low % 2 == 0, high_is_unsigned = high % 2 == 1;
    return low_is_signed && high_is_unsigned ? (PwScalar)(high + 1) : high;
}
