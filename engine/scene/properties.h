// Properties, described once. Lua access, errors, undo, the reload merge, editor stubs and the reference all read
// these descriptions, so a new property is a field in PwProps, a row in properties.c and the code that uses it.
#pragma once
#include "scene/props.h"

typedef enum PwPropertyType {
    PW_TYPE_BOOLEAN,
    PW_TYPE_CHOICE,
    PW_TYPE_FLOAT,
    PW_TYPE_DOUBLE,
    PW_TYPE_VECTOR,
    PW_TYPE_SCALE,
    PW_TYPE_ROTATION,
    PW_TYPE_COLOR,
    PW_TYPE_OPTIONAL_COLOR, // nil or a colour.
    PW_TYPE_EFFECT,         // false, true or a colour.
    PW_TYPE_OBJECT,
    // The rest are pointers to shared values.
    PW_TYPE_STRING,
    PW_TYPE_TAGS,
    PW_TYPE_MESH,
    PW_TYPE_TEXTURE,
    PW_TYPE_SHADER,
    PW_TYPE_UNIFORMS,
    PW_TYPE_CLIP,
    PW_TYPE_TOOLTIP,
    PW_TYPE_DATA,
} PwPropertyType;

// A value of any property.
typedef union PwValue {
    uint8_t byte;
    float single;
    double number;
    PwVec3 vector;
    PwColor color;
    PwOptionalColor optional;
    PwSlot slot;
    void *shared;
} PwValue;

// A value that only Lua understands: `data` or `tooltip`.
typedef struct PwOpaque {
    PwShared shared;
    uint64_t fingerprint; // Of its contents when it was assigned. All functions have the same one.
    size_t size;          // About how many bytes it had then, tables within tables aside.
} PwOpaque;

// The parts of a value that a change covers: bits 0 to 2 for a vector's components. Any other value has one part.
typedef uint8_t PwParts;
#define PW_ALL_PARTS ((PwParts)7)

typedef struct PwProperty {
    const char *name;
    PwPropertyType type;
    size_t offset;
    const char *doc;
    PwValue initial;
    // Ends with NULL; that last place stands for nil. "true" and "false" stand for the booleans.
    const char *const *choices;
    double low, high;         // The range of a number.
    PwParts part_of_position; // For x, y and z, which are no values of their own.
    bool inherited;           // It covers an object's children too.
    bool passing;             // Never undone, saved, cloned or merged.
    bool affects_bounds;
    bool read_only;
    bool optional; // A number that is nil, and stored as 0, until it is set.
} PwProperty;

#define PW_MAX_PROPERTIES 56

// The first rows of pw_properties, for code that treats them specially.
enum { PW_PROPERTY_NAME, PW_PROPERTY_PARENT, PW_PROPERTY_MESH, PW_PROPERTY_POSITION, PW_PROPERTY_DATA };

// The fields of PwProps. Ends with a row that has no name.
extern const PwProperty pw_properties[];

static inline bool pw_property_is_shared(const PwProperty *property) { return property->type >= PW_TYPE_STRING; }
static inline bool pw_property_is_vector(const PwProperty *property) {
    return property->type >= PW_TYPE_VECTOR && property->type <= PW_TYPE_ROTATION;
}

// `owner` is the struct that the property's offset refers to. A shared value is borrowed.
PwValue pw_property_get(const PwProperty *property, const void *owner);
// Retains a shared value and releases the one that it replaces.
void pw_property_set(const PwProperty *property, void *owner, const PwValue *value, PwParts parts);

// Sets of properties have a bit for each row of pw_properties.
#define PW_EVERY_PROPERTY UINT64_MAX
// Those that are undone, saved, cloned and merged, without x, y and z.
uint64_t pw_lasting_properties(void);
// A quick look: a set that has at least the properties in which two objects differ.
uint64_t pw_props_screen(const PwProps *a, const PwProps *b);

// A copy with references of its own, for pw_props_release.
PwProps pw_props_copy(const PwProps *props);

// The parts in which two values differ. Meshes and Lua's values are the same only if they are identical.
PwParts pw_value_difference(const PwProperty *property, const PwValue *a, const PwValue *b);
// Equal values have equal fingerprints. That of a mesh is 0: its source is not known here.
uint64_t pw_value_fingerprint(const PwProperty *property, const PwValue *value);

bool pw_tags_contain(const PwTags *tags, const char *name, size_t length);
