// What the header of a LAS file says: where its points are, and what each record holds. After the ASPRS's LAS
// Specification 1.4, R15, which also covers the versions before it.
#pragma once
#include "formats/read/source.h"

// Where the header has its fields.
enum {
    PW_LAS_GLOBAL_ENCODING = 6,
    PW_LAS_VERSION = 24,
    PW_LAS_SYSTEM = 26,
    PW_LAS_SOFTWARE = 58,
    PW_LAS_HEADER_SIZE = 94,
    PW_LAS_POINTS_OFFSET = 96,
    PW_LAS_VLR_COUNT = 100,
    PW_LAS_FORMAT = 104,
    PW_LAS_RECORD_SIZE = 105,
    PW_LAS_OLD_COUNT = 107,
    PW_LAS_OLD_RETURN_COUNTS = 111,
    PW_LAS_SCALE = 131,
    PW_LAS_OFFSET = 155,
    PW_LAS_BOUNDS = 179,
    PW_LAS_WAVEFORMS_OFFSET = 227, // From version 1.3.
    PW_LAS_EVLRS_OFFSET = 235,     // From version 1.4.
    PW_LAS_EVLR_COUNT = 243,
    PW_LAS_COUNT = 247,
    PW_LAS_RETURN_COUNTS = 255,
    PW_LAS_FULL_HEADER = 375,
};

// A variable-length record (VLR) lies before the points, and an extended one (EVLR) after them.
enum { PW_LAS_VLR_USER = 2, PW_LAS_VLR_ID = 18, PW_LAS_VLR_SIZE = 20, PW_LAS_VLR_HEADER = 54, PW_LAS_EVLR_HEADER = 60 };

// The VLR that describes extra bytes is a list of these.
enum {
    PW_LAS_EXTRA_ID = 4,
    PW_LAS_EXTRA_TYPE = 2,
    PW_LAS_EXTRA_OPTIONS = 3,
    PW_LAS_EXTRA_NAME = 4,
    PW_LAS_EXTRA_SCALE = 112,
    PW_LAS_EXTRA_OFFSET = 136,
    PW_LAS_EXTRA_SIZE = 192,
    PW_LAS_NAME_SIZE = 32,
};
#define PW_LAS_SPEC_USER "LASF_Spec"
// By the number of the type less 1. The next ten numbers are pairs of them, and the ten after that triples.
extern const PwScalar pw_las_extra_types[10];

enum { PW_LAS_RETURNS = 15 };
enum { PW_LAS_RETURN_NUMBER = 2, PW_LAS_RETURN_COUNT }; // Their places among the fields of every format.

// A number or a vector in each record, other than the position and the colour.
typedef struct PwLasField {
    char name[PW_LAS_NAME_SIZE + 8];
    uint32_t at; // In the record.
    PwScalar type;
    uint8_t shift, bits; // If it takes only some bits of a byte.
    uint32_t width;
    bool is_scaled; // It stands for stored * scale + offset.
    double scale[3], offset[3];
} PwLasField;

typedef struct PwLasLayout {
    uint8_t minor_version, format;
    bool is_compressed;
    uint32_t header_size, points_offset, record_size;
    uint64_t count;
    PwVec3 scale, offset;
    uint32_t color_at;                      // In the record; 0 if it has none.
    uint32_t standard_size, described_size; // A record without extra bytes, and with those that a VLR describes.
    uint32_t extra_vlr, vlrs_end;           // Where the last such VLR starts, or 0; and where all VLRs end.
    PW_ARRAY(PwLasField) fields;
} PwLasLayout;

// `head` is the start of a file, and must reach its first point. Free the fields whatever happens.
bool pw_las_parse(PwLasLayout *layout, const PwSource *source, const uint8_t *head, size_t size);

static inline uint64_t pw_las_get(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}
static inline void pw_las_put(void *bytes, size_t size, uint64_t value) { memcpy(bytes, &value, size); }

static inline bool pw_las_vlr_is(const uint8_t *vlr, const char *user) {
    return strncmp((const char *)vlr + PW_LAS_VLR_USER, user, PW_LAS_VLR_ID - PW_LAS_VLR_USER) == 0;
}
static inline uint32_t pw_las_vlr_size(const uint8_t *vlr) {
    return PW_LAS_VLR_HEADER + (uint32_t)pw_las_get(vlr + PW_LAS_VLR_SIZE, 2);
}

// A header may be shorter than its version calls for, and then lacks the later fields.
static inline bool pw_las_has(const PwLasLayout *layout, uint32_t field) {
    return layout->minor_version >= (field == PW_LAS_WAVEFORMS_OFFSET ? 3 : 4) &&
           layout->header_size >= (field == PW_LAS_WAVEFORMS_OFFSET ? PW_LAS_EVLRS_OFFSET : PW_LAS_FULL_HEADER);
}
