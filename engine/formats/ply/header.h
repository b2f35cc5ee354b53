// The text at the start of a PLY file, which lists its elements and their properties.
#pragma once
#include "base/numbers.h"
#include "formats/read/source.h"

#define PW_MAX_PLY_HEADER (1U << 20)
#define PW_MAX_PLY_DATA (PW_MAX_PLY_HEADER / 2)
#define PW_PLY_SIGNATURE "Written by Pickwire"
#define PW_PLY_DATA_WORD "pickwire_data"   // Starts each comment that holds a piece of the model's data.
#define PW_PLY_COLOR_WORD "pickwire_color" // Starts the comment with its object's colour, as RRGGBBAA.
#define PW_PLY_TEXTURE_NUMBER "texnumber"  // The property that says which texture a face has, from 0.
#define PW_MAX_PLY_PROPERTIES 1024U        // In one element.

typedef enum PwPlyFormat { PW_PLY_ASCII, PW_PLY_LITTLE_ENDIAN, PW_PLY_BIG_ENDIAN } PwPlyFormat;

// What becomes of a property's values.
typedef enum PwPlyUse {
    PW_PLY_SKIP,
    PW_PLY_POSITION, // The scalars go to `out`, each as its kind of array holds it.
    PW_PLY_FLOAT,
    PW_PLY_DOUBLE,
    PW_PLY_CHANNEL,      // A byte of a PwRgba.
    PW_PLY_RAW_CHANNEL,  // A float of a PwRawColor.
    PW_PLY_PACKED_COLOR, // A whole PwRgba, from PCL's 0xAARRGGBB.
    PW_PLY_VERTEX,
    PW_PLY_DATA,    // Named data, from a scalar or from lists of one length. It goes to `data`.
    PW_PLY_CORNERS, // The lists. The floats are added to `floats`.
    PW_PLY_STRIPS,
    PW_PLY_FLOATS,
} PwPlyUse;

typedef PW_ARRAY(float) PwPlyFloats;

typedef struct PwPlyProperty {
    const char *name;
    PwScalar type, count_type;
    bool list;

    PwPlyUse use;
    char *out;     // Where the first row's value goes.
    size_t stride; // Bytes from there to the next row's.
    PwPlyFloats *floats;
    PwNumbers *data;    // Owned.
    bool needs_doubles; // Its text has more digits than floats hold.
} PwPlyProperty;

typedef struct PwPlyElement {
    const char *name;
    uint32_t count;
    PW_ARRAY(PwPlyProperty) properties;
    bool has_surplus; // Its lines of text have more values than it has properties.
} PwPlyElement;

// A line of the header that means nothing to this reader, and is kept for when the model is saved.
typedef struct PwPlyComment {
    const char *keyword, *text;
} PwPlyComment;

typedef struct PwPlyHeader {
    PwPlyFormat format;
    PW_ARRAY(PwPlyElement) elements;
    PW_ARRAY(const char *) textures; // File names.
    PW_ARRAY(PwPlyComment) comments;
    bool is_ours;        // Pickwire wrote it, so each property with a meaning has the one name that Pickwire gives it.
    PwRgba color;        // 0 if it has none.
    PW_ARRAY(char) data; // The pieces of data, joined and still escaped. No zero ends it.
    uint64_t size;
    char *text; // Holds the names.
} PwPlyHeader;

// Refuses counts that the rest of the file is too short for. Free the header whatever happens.
bool pw_ply_read_header(const PwSource *source, PwPlyHeader *header);
void pw_ply_free_header(PwPlyHeader *header);

const char *pw_ply_type_name(PwScalar type);

// The property with the first of the names, in any letter case, that the element has; or NULL.
PwPlyProperty *pw_ply_find_property(const PwPlyElement *element, bool list, const char *const *names);
#define PW_PLY_SCALAR(element, ...) pw_ply_find_property(element, false, (const char *const[]){__VA_ARGS__, NULL})
#define PW_PLY_LIST(element, ...) pw_ply_find_property(element, true, (const char *const[]){__VA_ARGS__, NULL})
// In a file of Pickwire's own only the first name counts, which leaves the others free for a script's data.
#define PW_PLY_KNOWN(header, element, name, ...)                                                                       \
    ((header)->is_ours ? PW_PLY_SCALAR(element, name) : PW_PLY_SCALAR(element, name, __VA_ARGS__))

// An array with `count` values of `size` bytes for each row, which the properties will fill.
// NULL if one of them is missing, or with a failure recorded.
void *pw_ply_bind(const PwSource *source, const PwPlyElement *element, PwPlyProperty *const *properties, size_t count,
                  PwPlyUse use, size_t size);
