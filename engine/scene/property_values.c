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

// What follows from the property table, worked out once.
typedef struct Layout {
    size_t shared[PW_MAX_PROPERTIES], shared_count; // The offsets of the pointers to shared values.
    uint8_t rows[PW_MAX_PROPERTIES];                // The property of each.
} Layout;
static Layout common_layout, rare_layout;
static PwProps defaults;
static PwRareProps rare_defaults;
const PwRareProps *const pw_rare_defaults = &rare_defaults;
static PwPropertySet tracked, untracked, rare_rows, plain_rows;
// What drawing reads in a PwProps: the bits of plain values, in the words that have any; and the shared values.
static struct {
    struct DrawnWord {
        size_t offset;
        uint64_t mask, salt;
    } words[sizeof(PwProps) / sizeof(uint64_t)];
    size_t word_count;
    size_t shared[PW_MAX_PROPERTIES], shared_count;
} drawn;

static PwShared *shared_at(const void *owner, size_t offset) {
    PwShared *value;
    memcpy((void *)&value, (const char *)owner + offset, sizeof(void *));
    return value;
}

static void retain_all(const Layout *layout, const void *owner) {
    for (size_t i = 0; i < layout->shared_count; i++) pw_retain(shared_at(owner, layout->shared[i]));
}

static void release_all(const Layout *layout, const void *owner) {
    for (size_t i = layout->shared_count; i--;) pw_release(shared_at(owner, layout->shared[i]));
}

static void destroy_rare(void *rare) { release_all(&rare_layout, rare); }

// The block to write to, which no other object shares.
static PwRareProps *own_rare(PwProps *props) {
    if (props->rare && props->rare->shared.references == 1) return props->rare;
    PwRareProps *rare = pw_shared_new(sizeof *rare, destroy_rare);
    PwShared header = rare->shared;
    *rare = *pw_rare(props);
    rare->shared = header;
    retain_all(&rare_layout, rare);
    pw_release(props->rare);
    return props->rare = rare;
}

static inline void write_field(const PwProperty *property, void *field, const PwValue *value, PwParts parts) {
    if (pw_property_is_vector(property)) {
        for (int i = 0; i < 3; i++)
            if (parts >> i & 1) ((PwVec3 *)field)->v[i] = value->vector.v[i];
    } else if (parts) {
        void *old = pw_property_is_shared(property) ? shared_at(field, 0) : NULL;
        if (pw_property_is_shared(property)) pw_retain(value->shared);
        copy_value(field, value, size_of(property));
        pw_release(old);
    }
}

void pw_property_set(const PwProperty *property, void *owner, const PwValue *value, PwParts parts) {
    if (property->rare) {
        if (!parts || !memcmp(pw_property_field(property, owner), value, size_of(property))) return;
        owner = own_rare(owner);
    }
    write_field(property, (char *)owner + property->offset, value, parts);
}

static void note_drawn_byte(size_t offset) {
    size_t within = offset % sizeof(uint64_t);
    struct DrawnWord *word = drawn.words, *end = word + drawn.word_count;
    while (word < end && word->offset != offset - within) word++;
    if (word == end) drawn.words[drawn.word_count++] = (struct DrawnWord){offset - within, 0, pw_hash(1, offset)};
    ((uint8_t *)&word->mask)[within] = UINT8_MAX;
}

static void note_drawn(const PwProperty *property) {
    if (pw_property_is_shared(property))
        drawn.shared[drawn.shared_count++] = property->offset;
    else
        for (size_t i = 0; i < size_of(property); i++) note_drawn_byte(property->offset + i);
}

static void study_table(void) {
    for (const PwProperty *property = pw_properties; property->name; property++) {
        if (property->part_of_position) continue;
        int row = pw_property_row(property);
        char *owner = property->rare ? (char *)&rare_defaults : (char *)&defaults;
        write_field(property, owner + property->offset, &property->initial, PW_ALL_PARTS);
        pw_set_add(property->untracked ? &untracked : &tracked, row);
        if (property->rare && !property->untracked) pw_set_add(&rare_rows, row);
        if (!property->rare && !property->not_drawn) note_drawn(property);
        if (!property->rare && !property->untracked && !pw_property_is_shared(property)) pw_set_add(&plain_rows, row);
        if (!pw_property_is_shared(property)) continue;
        Layout *layout = property->rare ? &rare_layout : &common_layout;
        layout->rows[layout->shared_count] = (uint8_t)row;
        layout->shared[layout->shared_count++] = property->offset;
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
    PwPropertySet differing = a->rare == b->rare ? (PwPropertySet){0} : rare_rows;
    rest.rare = b->rare;
    for (size_t i = 0; i < common_layout.shared_count; i++) {
        size_t offset = common_layout.shared[i];
        if (shared_at(a, offset) == shared_at(b, offset)) continue;
        pw_set_add(&differing, common_layout.rows[i]);
        memcpy((char *)&rest + offset, (const char *)b + offset, sizeof(void *));
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time.
    PwPropertySet left = memcmp(&rest, b, sizeof rest) ? plain_rows : (PwPropertySet){0};
    for (const PwProperty *property; (property = pw_set_take(&left));)
        if (memcmp((const char *)a + property->offset, (const char *)b + property->offset, size_of(property)) != 0)
            pw_set_add(&differing, pw_property_row(property));
    return differing;
}

// Leaves out the defaults, so that making a block for a property that is not drawn changes nothing.
static uint64_t rare_drawn_fingerprint(const PwProps *props) {
    uint64_t hash = 0;
    PwPropertySet left = rare_rows;
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        PwValue value = pw_property_get(property, props);
        if (property->not_drawn || !pw_value_difference(property, &value, &property->initial)) continue;
        bool shared = pw_property_is_shared(property);
        hash = pw_hash(hash + property->offset,
                       shared ? ((PwShared *)value.shared)->serial : pw_value_fingerprint(property, &value));
    }
    return hash;
}

// A sum of independent terms, which is several times faster than a chain of hashes.
uint64_t pw_props_drawn_fingerprint(const PwProps *props) {
    uint64_t sum = props->rare ? rare_drawn_fingerprint(props) : 0;
    for (const struct DrawnWord *word = drawn.words; word < drawn.words + drawn.word_count; word++) {
        uint64_t bits;
        memcpy(&bits, (const char *)props + word->offset, sizeof bits);
        sum += pw_hash(0, (bits & word->mask) ^ word->salt);
    }
    for (size_t i = 0; i < drawn.shared_count; i++) {
        const PwShared *value = shared_at(props, drawn.shared[i]);
        if (value) sum += pw_hash(drawn.shared[i], value->serial);
    }
    return sum;
}

PwProps pw_props_copy(const PwProps *props) {
    retain_all(&common_layout, props);
    pw_retain(props->rare);
    return *props;
}

void pw_props_drop_default_rare(PwProps *props) {
    PwPropertySet left = rare_rows;
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        PwValue value = pw_property_get(property, props);
        if (pw_value_difference(property, &value, &property->initial)) return;
    }
    pw_release(props->rare);
    props->rare = NULL;
}

void pw_props_release(PwProps *props) {
    release_all(&common_layout, props);
    pw_release(props->rare);
    *props = *pw_props_defaults();
}

bool pw_fail_range(const char *what, double number, double low, double high, PwError *err) {
    if (isfinite(number)) return pw_fail(err, "%s must be from %g to %g, not %.14g", what, low, high, number);
    return pw_fail(err, "%s must be a finite number, not %s", what,
                   isnan(number) ? "NaN"
                   : number < 0  ? "-inf"
                                 : "inf");
}

__attribute__((cold, noinline)) static bool fail_component(const char *name, const PwVec3 *vector, int i,
                                                           PwError *err) {
    char what[64];
    (void)snprintf(what, sizeof what, "the %c of %s", "xyz"[i], name);
    return pw_fail_range(what, vector->v[i], -PW_MAX_MAGNITUDE, PW_MAX_MAGNITUDE, err);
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

bool pw_has_tag(const PwProps *props, const char *name, size_t length) {
    const PwString *kind = pw_rare(props)->kind;
    return pw_tags_contain(props->tags, name, length) || (kind && pw_string_is(kind, name, length));
}

static uint64_t hash_string(uint64_t hash, const PwString *string) {
    return string ? pw_hash_bytes(hash, string->chars, string->length) : hash;
}

static uint64_t fingerprint_shared(PwPropertyType type, const void *shared) {
    if (pw_type_is_spec(type)) return ((const PwSpec *)shared)->fingerprint;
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
    bool by_content = type == PW_TYPE_TAGS || type == PW_TYPE_CLIP || type == PW_TYPE_UNIFORMS || pw_type_is_spec(type);
    return by_content && fingerprint_shared(type, a) == fingerprint_shared(type, b);
}

PwParts pw_value_difference(const PwProperty *property, const PwValue *a, const PwValue *b) {
    if (pw_property_is_vector(property))
        return (PwParts)((a->vector.x != b->vector.x) | (a->vector.y != b->vector.y) << 1 |
                         (a->vector.z != b->vector.z) << 2);
    if (pw_property_is_shared(property)) return same_shared(property->type, a->shared, b->shared) ? 0 : PW_ALL_PARTS;
    return memcmp(a, b, size_of(property)) ? PW_ALL_PARTS : 0;
}

PwParts pw_merge_value(const PwProperty *property, PwValue *live, const PwValue *old, const PwValue *new) {
    PwParts changed = pw_value_difference(property, old, new);
    if (pw_property_is_vector(property))
        write_field(property, live, new, changed);
    else if (changed)
        *live = *new;
    return changed;
}
