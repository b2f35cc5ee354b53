// Reading, writing and comparing the values that the property tables describe.
#include "platform/os/jobs.h"
#include "scene/properties.h"

#include "base/hash.h"

#include <stdio.h>

static size_t size_of(const PwProperty *property) {
    switch (property->type) {
    case PW_TYPE_BOOLEAN:
    case PW_TYPE_CHOICE: return sizeof(uint8_t);
    case PW_TYPE_FLOAT: return sizeof(float);
    case PW_TYPE_DOUBLE: return sizeof(double);
    case PW_TYPE_VECTOR:
    case PW_TYPE_SCALE:
    case PW_TYPE_ROTATION: return sizeof(PwVec3);
    case PW_TYPE_COLOR: return sizeof(PwColor);
    case PW_TYPE_OPTIONAL_COLOR:
    case PW_TYPE_EFFECT: return sizeof(PwOptionalColor);
    case PW_TYPE_OBJECT: return sizeof(PwSlot);
    case PW_TYPE_VIEW: return sizeof(PwViewId);
    case PW_TYPE_AREA:
    case PW_TYPE_SIZE: return sizeof(PwFloatRect);
    default: return sizeof(void *);
    }
}

// Spelled out by size, so that each copy is a move or two and not a call.
static inline void copy_value(void *to, const void *from, size_t size) {
    switch (size) {
    case 1: memcpy(to, from, 1); break;
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    case sizeof(PwColor): memcpy(to, from, sizeof(PwColor)); break;
    case sizeof(PwVec3): memcpy(to, from, sizeof(PwVec3)); break;
    default: memcpy(to, from, sizeof(PwOptionalColor));
    }
}

PwValue pw_property_get(const PwProperty *property, const void *owner) {
    PwValue value = {.vector = {{0}}};
    copy_value(&value, pw_property_field(property, owner), size_of(property));
    return value;
}

void pw_property_set(const PwProperty *property, void *owner, const PwValue *value, PwParts parts) {
    void *field = (char *)owner + property->offset;
    if (pw_property_is_vector(property)) {
        for (int i = 0; i < 3; i++)
            if (parts >> i & 1) ((PwVec3 *)field)->v[i] = value->vector.v[i];
    } else if (parts) {
        void *old = pw_property_is_shared(property) ? pw_property_get(property, owner).shared : NULL;
        if (pw_property_is_shared(property)) pw_retain(value->shared);
        copy_value(field, value, size_of(property));
        pw_release(old);
    }
}

// What follows from the property table, worked out once.
static PwProps defaults;
static size_t shared_offsets[PW_MAX_PROPERTIES], shared_count;
static uint8_t shared_rows[PW_MAX_PROPERTIES];
static PwPropertySet tracked, untracked;

static void study_table(void) {
    for (const PwProperty *property = pw_properties; property->name; property++) {
        pw_property_set(property, &defaults, &property->initial, PW_ALL_PARTS);
        if (!property->part_of_position)
            pw_set_add(property->untracked ? &untracked : &tracked, pw_property_row(property));
        if (!pw_property_is_shared(property)) continue;
        shared_rows[shared_count] = (uint8_t)pw_property_row(property);
        shared_offsets[shared_count++] = property->offset;
    }
}

const PwProps *pw_props_defaults(void) {
    static atomic_bool studied;
    pw_once(&studied, study_table);
    return &defaults;
}

PwPropertySet pw_tracked_properties(void) {
    pw_props_defaults();
    return tracked;
}

PwPropertySet pw_untracked_properties(void) {
    pw_props_defaults();
    return untracked;
}

const PwProperty *pw_property_of_type(PwPropertyType type) {
    const PwProperty *property = pw_properties;
    while (property->type != type) property++;
    return property;
}

PwPropertySet pw_props_may_differ(const PwProps *a, const PwProps *b) {
    PwProps rest = *a;
    PwPropertySet differing = {0};
    for (size_t i = 0; i < shared_count; i++) {
        char *own = (char *)&rest + shared_offsets[i];
        const char *other = (const char *)b + shared_offsets[i];
        if (!memcmp(own, other, sizeof(void *))) continue;
        pw_set_add(&differing, shared_rows[i]);
        memcpy(own, other, sizeof(void *));
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time.
    return memcmp(&rest, b, sizeof rest) ? tracked : differing;
}

static void *shared_at(const PwProps *props, size_t i) {
    void *value;
    memcpy((void *)&value, (const char *)props + shared_offsets[i], sizeof value);
    return value;
}

PwProps pw_props_copy(const PwProps *props) {
    for (size_t i = 0; i < shared_count; i++) pw_retain(shared_at(props, i));
    return *props;
}

void pw_props_release(PwProps *props) {
    for (size_t i = shared_count; i--;) pw_release(shared_at(props, i));
    *props = *pw_props_defaults();
}

bool pw_check_range(const char *what, double number, double low, double high, PwError *err) {
    if (number >= low && number <= high) return true;
    if (isfinite(number)) return pw_fail(err, "%s must be from %g to %g, not %.14g", what, low, high, number);
    return pw_fail(err, "%s must be a finite number, not %s", what,
                   isnan(number) ? "NaN"
                   : number < 0  ? "-inf"
                                 : "inf");
}

static bool fail_component(const char *name, const PwVec3 *vector, int i, PwError *err) {
    char what[64];
    (void)snprintf(what, sizeof what, "the %c of %s", "xyz"[i], name);
    return pw_check_range(what, vector->v[i], -PW_MAX_MAGNITUDE, PW_MAX_MAGNITUDE, err);
}

static bool check_clip(const PwClip *clip, PwError *err) {
    for (uint32_t i = 0; clip && i < clip->count; i++)
        if (pw_length(clip->planes[i].normal) == 0) return pw_fail(err, "a clip plane's normal must not be zero");
    return true;
}

bool pw_value_check(const PwProperty *property, const void *field, PwError *err) {
    for (int i = 0; pw_property_is_vector(property) && i < 3; i++)
        if (!pw_is_reasonable(((const PwVec3 *)field)->v[i])) return fail_component(property->name, field, i, err);
    switch (property->type) {
    case PW_TYPE_FLOAT:
        return pw_check_range(property->name, *(const float *)field, (float)property->low, (float)property->high, err);
    case PW_TYPE_DOUBLE:
        return pw_check_range(property->name, *(const double *)field, property->low, property->high, err);
    case PW_TYPE_CLIP: return check_clip(*(void *const *)field, err);
    default: return true;
    }
}

bool pw_tags_contain(const PwTags *tags, const char *name, size_t length) {
    for (uint32_t i = 0; tags && i < tags->count; i++)
        if (pw_string_is(tags->names[i], name, length)) return true;
    return false;
}

static uint64_t hash_string(uint64_t hash, const PwString *string) {
    return string ? pw_hash_bytes(hash, string->chars, string->length) : hash;
}

static uint64_t fingerprint_shared(PwPropertyType type, const void *shared) {
    uint64_t hash = 1;
    switch (type) {
    case PW_TYPE_STRING: return hash_string(hash, shared);
    case PW_TYPE_TAGS: {
        const PwTags *tags = shared;
        for (uint32_t i = 0; i < tags->count; i++) hash = hash_string(hash, tags->names[i]);
        return hash;
    }
    case PW_TYPE_CLIP: {
        const PwClip *clip = shared;
        return pw_hash_bytes(hash, clip->planes, clip->count * sizeof *clip->planes);
    }
    case PW_TYPE_UNIFORMS: {
        const PwUniforms *uniforms = shared;
        for (const struct PwUniform *item = uniforms->items; item < uniforms->items + uniforms->count; item++)
            hash = pw_hash_bytes(hash_string(hash, item->name), item->values, item->size * sizeof *item->values);
        return hash;
    }
    case PW_TYPE_TEXTURE: return hash_string(hash, ((const PwImage *)shared)->path);
    case PW_TYPE_SHADER: return hash_string(hash, ((const PwShader *)shared)->path);
    case PW_TYPE_TOOLTIP:
    case PW_TYPE_DATA: return ((const PwOpaque *)shared)->fingerprint;
    default: return 0;
    }
}

uint64_t pw_value_fingerprint(const PwProperty *property, const PwValue *value) {
    if (!pw_property_is_shared(property)) return pw_hash_bytes(0, value, size_of(property));
    return value->shared ? fingerprint_shared(property->type, value->shared) : 0;
}

// A model that is read again has new images. Where they are as before, a reload must not take them for a change.
static bool same_model_image(const PwImage *a, const PwImage *b) {
    return !a->path && !b->path && a->fingerprint && a->fingerprint == b->fingerprint &&
           memcmp(a->wrap, b->wrap, sizeof a->wrap) == 0;
}

static bool same_shared(PwPropertyType type, const void *a, const void *b) {
    if (a == b || !a || !b) return a == b;
    if (type == PW_TYPE_STRING) return pw_string_is(a, ((const PwString *)b)->chars, ((const PwString *)b)->length);
    if (type == PW_TYPE_TEXTURE) return same_model_image(a, b);
    bool by_content = type == PW_TYPE_TAGS || type == PW_TYPE_CLIP || type == PW_TYPE_UNIFORMS;
    return by_content && fingerprint_shared(type, a) == fingerprint_shared(type, b);
}

PwParts pw_value_difference(const PwProperty *property, const PwValue *a, const PwValue *b) {
    if (pw_property_is_vector(property))
        return (PwParts)((a->vector.x != b->vector.x) | (a->vector.y != b->vector.y) << 1 |
                         (a->vector.z != b->vector.z) << 2);
    if (pw_property_is_shared(property)) return same_shared(property->type, a->shared, b->shared) ? 0 : PW_ALL_PARTS;
    return memcmp(a, b, size_of(property)) ? PW_ALL_PARTS : 0;
}

PwParts pw_merge_property(const PwProperty *property, void *live, const void *old, const void *new) {
    PwValue before = pw_property_get(property, old), after = pw_property_get(property, new);
    PwParts parts = pw_value_difference(property, &before, &after);
    pw_property_set(property, live, &after, parts);
    return parts;
}
