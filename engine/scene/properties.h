// Properties, described once. Lua access, errors, undo, the reload merge, editor stubs and the reference all read
// these descriptions, so a new property is a field in PwProps, a row in properties.c and the code that uses it.
#pragma once
#include "scene/props.h"

#define PW_MAX_MAGNITUDE 1e15 // Of a coordinate, a scale or a size. Its square still fits a float.

// False for NaN too.
static inline bool pw_is_reasonable(double number) { return number >= -PW_MAX_MAGNITUDE && number <= PW_MAX_MAGNITUDE; }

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
    PW_TYPE_VIEW,
    PW_TYPE_AREA, // Left, top, width and height. With no width it is nil.
    PW_TYPE_SIZE, // The same, with only the last two.
    // The rest are pointers to shared values.
    PW_TYPE_STRING,
    PW_TYPE_TAGS,
    PW_TYPE_MESH,
    PW_TYPE_TEXTURE,
    PW_TYPE_SHADER,
    PW_TYPE_UNIFORMS,
    PW_TYPE_CLIP,
    PW_TYPE_COLOR_BY, // These three start with a PwSpec.
    PW_TYPE_WARP,
    PW_TYPE_INSTANCES,
    PW_TYPE_TOOLTIP,
    PW_TYPE_DATA,
} PwPropertyType;

typedef struct PwFloatRect {
    float left, top, width, height;
} PwFloatRect;

// A value of any property.
typedef union PwValue {
    uint8_t byte;
    float single;
    double number;
    uint64_t bits; // Of a double.
    PwVec3 vector;
    PwColor color;
    PwOptionalColor optional;
    PwSlot slot;
    PwViewId view;
    PwFloatRect rect;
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
    size_t offset;
    const char *doc;
    PwValue initial;
    // Ends with NULL; that last place stands for nil. "true" and "false" stand for the booleans.
    const char *const *choices;
    double low, high; // The range of a number.
    PwPropertyType type;
    PwParts part_of_position; // For x, y and z, which are no values of their own.
    bool inherited;           // It covers an object's children too.
    bool untracked;           // Never undone, saved, cloned or merged.
    bool affects_bounds;
    bool rare;           // Its field is in PwRareProps.
    bool not_drawn;      // Drawing does not read it, or reads only the world transform that it leads to.
    bool not_in_extras;  // Saving leaves it out of a node's extras: the node has a place for it, or it is never saved.
    bool for_parts;      // pw.load gives it to every part of a model, not to the model's own object.
    bool not_from_files; // A file may not set it, since that would open another file, run code or hide the object.
    bool read_only;
    bool optional; // A number that is nil, and stored as 0, until it is set.
} PwProperty;

#define PW_MAX_PROPERTIES 256 // The journal names a row in a byte.

// The rows of pw_properties that code refers to. The table names each of them, so that the two cannot drift apart.
enum { PW_PROPERTY_NAME, PW_PROPERTY_PARENT, PW_PROPERTY_MESH, PW_PROPERTY_POSITION, PW_PROPERTY_DATA };
enum {
    PW_PROPERTY_KIND = 6,
    PW_PROPERTY_X,
    PW_PROPERTY_ROTATION = PW_PROPERTY_X + 3,
    PW_PROPERTY_SCALE,
    PW_PROPERTY_SHEAR
};

// The fields of PwProps. Ends with a row that has no name.
extern const PwProperty pw_properties[];

static inline int pw_property_row(const PwProperty *property) { return (int)(property - pw_properties); }
// The first row of that type, which there must be.
const PwProperty *pw_property_of_type(PwPropertyType type);
static inline bool pw_property_is_shared(const PwProperty *property) { return property->type >= PW_TYPE_STRING; }
static inline bool pw_type_is_spec(PwPropertyType type) {
    return type >= PW_TYPE_COLOR_BY && type <= PW_TYPE_INSTANCES;
}
static inline bool pw_property_is_vector(const PwProperty *property) {
    return property->type >= PW_TYPE_VECTOR && property->type <= PW_TYPE_ROTATION;
}

// `owner` is the struct that the table describes, such as a PwProps.
static inline const void *pw_property_field(const PwProperty *property, const void *owner) {
    return (const char *)(property->rare ? pw_rare(owner) : owner) + property->offset;
}
// A shared value is borrowed.
PwValue pw_property_get(const PwProperty *property, const void *owner);
// Retains a shared value and releases the one that it replaces.
void pw_property_set(const PwProperty *property, void *owner, const PwValue *value, PwParts parts);

// A bit for each row of pw_properties.
typedef struct PwPropertySet {
    uint64_t words[PW_MAX_PROPERTIES / 64];
} PwPropertySet;

static inline void pw_set_add(PwPropertySet *set, unsigned row) { set->words[row / 64] |= (uint64_t)1 << row % 64; }
static inline void pw_set_remove(PwPropertySet *set, unsigned row) {
    set->words[row / 64] &= ~((uint64_t)1 << row % 64);
}
static inline bool pw_set_has(const PwPropertySet *set, unsigned row) { return set->words[row / 64] >> row % 64 & 1; }
// Removes the first property from the set and returns it; or NULL, if the set is empty.
static inline const PwProperty *pw_set_take(PwPropertySet *set) {
    for (size_t i = 0; i < PW_COUNT(set->words); i++) {
        uint64_t word = set->words[i];
        if (!word) continue;
        set->words[i] &= word - 1;
        return &pw_properties[i * 64 + (size_t)__builtin_ctzll(word)];
    }
    return NULL;
}

// The properties that are undone, saved, cloned and merged, without x, y and z; and those that are not.
PwPropertySet pw_tracked_properties(void);
PwPropertySet pw_untracked_properties(void);
// The tracked properties in which two objects may differ. It is quick because it may name more than do.
PwPropertySet pw_props_may_differ(const PwProps *a, const PwProps *b);

// Changes whenever a property that drawing reads does.
uint64_t pw_props_drawn_fingerprint(const PwProps *props);

// A copy with references of its own, for pw_props_release.
PwProps pw_props_copy(const PwProps *props);
// Gives up the block of rare properties if all of them are at their defaults.
void pw_props_drop_default_rare(PwProps *props);

bool pw_fail_range(const char *what, double number, double low, double high, PwError *err);
// Fails, naming the number as `what`, unless it lies from `low` to `high`.
static inline bool pw_check_range(const char *what, double number, double low, double high, PwError *err) {
    return (number >= low && number <= high) || pw_fail_range(what, number, low, high, err);
}
// Fails unless the property may have the value at `field`, which is a PwValue or a field of the property's type.
bool pw_value_check(const PwProperty *property, const void *field, PwError *err);

// The parts in which two values differ. Meshes and Lua's values are the same only if they are identical.
PwParts pw_value_difference(const PwProperty *property, const PwValue *a, const PwValue *b);
// The three-way merge of a reload, for objects, meshes, views, cameras and the window alike. The parts of a value that
// two runs declare differently take the new declaration, and the others stay as they are in *live. Returns those
// parts. Shared values are borrowed, in *live too.
PwParts pw_merge_value(const PwProperty *property, PwValue *live, const PwValue *old, const PwValue *new);
// Equal values have equal fingerprints. That of a mesh is 0: its source is not known here.
uint64_t pw_value_fingerprint(const PwProperty *property, const PwValue *value);

bool pw_tags_contain(const PwTags *tags, const char *name, size_t length);
// Whether the name is one of the object's tags, or its kind.
bool pw_has_tag(const PwProps *props, const char *name, size_t length);
