#include "scene/document/row_log.h"

#include "base/hash.h"

static void destroy(void *value) {
    PwRowLog *log = value;
    pw_array_free(&log->groups);
    pw_array_free(&log->values);
}

static PwRowLog *new_log(PwRowLog like) {
    PwRowLog *log = pw_shared_new(sizeof *log, destroy);
    *log = (PwRowLog){.shared = log->shared,
                      .type = like.type,
                      .width = like.width,
                      .created = like.created,
                      .type_before = like.type_before,
                      .appended = like.appended};
    return log;
}

static size_t row_size(const PwRowLog *log) { return log->width * pw_scalar_size(log->type); }

// Returns the place for the row's values, for which the caller has made room.
static inline uint8_t *add_row(PwRowLog *log, uint32_t row, size_t size) {
    PwRowGroup last = log->groups.count ? log->groups.items[log->groups.count - 1] : (PwRowGroup){0};
    if (last.rows && row - last.first < PW_ROW_GROUP && !(last.rows >> (row - last.first)))
        log->groups.items[log->groups.count - 1].rows |= 1U << (row - last.first);
    else
        pw_array_push(&log->groups, (PwRowGroup){row, 1});
    log->values.count += 2 * size;
    return log->values.items + log->values.count - 2 * size;
}

// A walk over a log's rows, in the order in which they were written or in the reverse.
typedef struct Walk {
    const PwRowLog *log;
    bool backwards;
    size_t groups_taken, rows_taken;
    PwRowGroup group; // What is left of it.
    uint32_t row;
    const uint8_t *before, *after;
} Walk;

static inline bool next_row(Walk *walk) {
    const PwRowLog *log = walk->log;
    if (!walk->group.rows) {
        if (walk->groups_taken == log->groups.count) return false;
        size_t i = walk->groups_taken++;
        walk->group = log->groups.items[walk->backwards ? log->groups.count - 1 - i : i];
    }
    int bit = walk->backwards ? PW_ROW_GROUP - 1 - __builtin_clz(walk->group.rows) : __builtin_ctz(walk->group.rows);
    walk->group.rows ^= 1U << bit;
    walk->row = walk->group.first + (uint32_t)bit;
    size_t size = row_size(log), offset = walk->rows_taken++ * 2 * size;
    walk->before = log->values.items + (walk->backwards ? log->values.count - 2 * size - offset : offset);
    walk->after = walk->before + size;
    return true;
}

// The type that a new field starts from. A byte for each label counts in a cloud of a hundred million points.
static PwScalar narrowest_type(PwDomain domain) { return domain == PW_VERTEX ? PW_U8 : PW_I32; }

static PwScalar type_for(const double *value, size_t width, PwScalar least) {
    PwScalar type = least;
    for (size_t k = 0; k < width; k++)
        if (!pw_scalar_holds(type, value[k]))
            type = pw_scalar_common(type, pw_scalar_holds(PW_I32, value[k]) ? PW_I32 : PW_F64);
    return type;
}

// Adds or widens the field as need be, and begins a change to it.
static PwField *open_field(PwMesh *mesh, PwDomain domain, const char *name, PwScalar type, size_t width) {
    const PwField *field = pw_mesh_field(mesh, domain, name);
    if (!field || field->numbers->type != type) {
        PwNumbers *numbers = field ? pw_numbers_convert(field->numbers, type)
                                   : pw_numbers_new(type, pw_mesh_data_count(&mesh->geometry->data, domain), width);
        if (!numbers) return NULL;
        pw_fields_recast(&mesh->fields, domain, name, numbers);
        pw_mesh_note_data(mesh, domain, NULL);
    }
    return pw_fields_edit(&mesh->fields, domain, name);
}

static inline void write_rows(PwField *field, const PwIndices *rows, const uint8_t *value, size_t size, PwRowLog *log) {
    uint8_t *values = field->numbers->values;
    for (size_t i = 0, count = rows->count; i < count; i++) {
        uint32_t row = rows->items[i];
        uint8_t *at = values + row * size;
        if (!memcmp(at, value, size)) continue;
        if (log) memcpy((uint8_t *)memcpy(add_row(log, row, size), at, size) + size, value, size);
        memcpy(at, value, size);
        pw_field_touch(field, row);
    }
}

void pw_write_field_rows(PwMesh *mesh, PwDomain domain, const char *name, const PwIndices *rows, const double *value,
                         size_t width, PwRowLog **log) {
    const PwField *old = pw_mesh_field(mesh, domain, name);
    PwRowLog like = {.width = width, .created = !old, .type_before = old ? old->numbers->type : narrowest_type(domain)};
    like.type = type_for(value, width, like.type_before);
    PwRowLog *kept = log ? *log = new_log(like) : NULL;
    PwField *field = open_field(mesh, domain, name, like.type, width);
    if (!field) return;
    size_t size = row_size(&like);
    uint8_t *bytes = pw_alloc(size, 1);
    for (size_t k = 0; k < width; k++) pw_scalar_put(bytes + k * pw_scalar_size(like.type), like.type, value[k]);
    if (kept) pw_array_reserve(&kept->values, 2 * size * rows->count);
    // With a constant size, each copy compiles to one move.
    if (size == 1)
        write_rows(field, rows, bytes, 1, kept);
    else if (size == 4)
        write_rows(field, rows, bytes, 4, kept);
    else
        write_rows(field, rows, bytes, size, kept);
    free(bytes);
    pw_mesh_note_data(mesh, domain, rows);
}

size_t pw_write_field_rows_needs(const PwMesh *mesh, PwDomain domain, const char *name, size_t rows,
                                 const double *value, size_t width) {
    const PwField *field = pw_mesh_field(mesh, domain, name);
    PwScalar type = type_for(value, width, field ? field->numbers->type : narrowest_type(domain));
    bool in_place = field && field->numbers->type == type && pw_fields_are_own(mesh->fields, field);
    size_t size = width * pw_scalar_size(type),
           copied = in_place ? 0 : pw_mesh_data_count(&mesh->geometry->data, domain);
    return copied * size + rows * (2 * size + sizeof(PwRowGroup));
}

static bool is_all_zeros(const PwNumbers *numbers) {
    const uint8_t *bytes = numbers->values;
    for (size_t i = 0, size = pw_numbers_size(numbers); i < size; i++)
        if (bytes[i]) return false;
    return true;
}

static bool fits(const PwNumbers *numbers, PwScalar type) {
    for (size_t i = 0; i < numbers->count * numbers->width; i++)
        if (!pw_scalar_holds(type, pw_numbers_get(numbers, 0, i))) return false;
    return true;
}

// Takes back the adding or widening of a field, unless other code has since written values that need it.
static void restore_type(const PwRowLog *log, PwMesh *mesh, PwDomain domain, const char *name) {
    const PwNumbers *numbers = pw_mesh_field(mesh, domain, name)->numbers;
    if (log->created && is_all_zeros(numbers))
        pw_fields_put(&mesh->fields, domain, name, NULL);
    else if (!log->created && log->type_before != log->type && fits(numbers, log->type_before))
        pw_fields_recast(&mesh->fields, domain, name, pw_numbers_convert(numbers, log->type_before));
}

void pw_row_log_play(const PwRowLog *log, PwMesh *mesh, PwDomain domain, const char *name, bool forwards) {
    const PwField *old = pw_mesh_field(mesh, domain, name);
    if (old ? old->numbers->width != log->width : !forwards) return;
    PwScalar type = old ? pw_scalar_common(old->numbers->type, log->type) : log->type;
    PwField *field = open_field(mesh, domain, name, type, log->width);
    if (!field) return;
    size_t size = row_size(log);
    for (Walk walk = {.log = log, .backwards = !forwards}; next_row(&walk);) {
        if (walk.row >= field->numbers->count) continue;
        const uint8_t *value = forwards ? walk.after : walk.before;
        if (type == log->type) memcpy(pw_numbers_at(field->numbers, walk.row, 0), value, size);
        for (size_t k = 0; type != log->type && k < log->width; k++)
            pw_numbers_set(field->numbers, walk.row, k, pw_scalar_at(value + k * pw_scalar_size(log->type), log->type));
        pw_field_touch(field, walk.row);
    }
    if (!forwards) restore_type(log, mesh, domain, name);
    pw_mesh_note_data(mesh, domain, NULL);
}

// `strikes` may be NULL.
static void copy_rows(PwRowLog *to, const PwRowLog *from, bool (*strikes)(const void *, uint32_t),
                      const void *context) {
    size_t size = row_size(from);
    pw_array_reserve(&to->values, to->values.count + from->values.count);
    for (Walk walk = {.log = from}; next_row(&walk);)
        if (!strikes || !strikes(context, walk.row)) memcpy(add_row(to, walk.row, size), walk.before, 2 * size);
}

void pw_row_log_strike(PwRowLog **log, bool (*strikes)(const void *context, uint32_t row), const void *context) {
    PwRowLog *kept = new_log(**log);
    copy_rows(kept, *log, strikes, context);
    pw_release(*log);
    *log = kept;
}

bool pw_row_log_append(PwRowLog **log, const PwRowLog *later) {
    if (later->created || later->type_before != (*log)->type || later->type != (*log)->type ||
        later->width != (*log)->width)
        return false;
    if ((*log)->shared.references > 1) pw_row_log_strike(log, NULL, NULL);
    copy_rows(*log, later, NULL, NULL);
    (*log)->appended = true;
    return true;
}

// Each write adds a hash of the new value and takes away that of the old. Those of a row that ends as it began cancel.
bool pw_row_log_has_effect(const PwRowLog *log) {
    if (log->created || log->type_before != log->type) return true;
    if (!log->appended) return log->groups.count;
    uint64_t sum = 0;
    for (Walk walk = {.log = log}; next_row(&walk);)
        sum += pw_hash_bytes(walk.row, walk.after, row_size(log)) - pw_hash_bytes(walk.row, walk.before, row_size(log));
    return sum;
}

void pw_row_log_shrink(PwRowLog *log) {
    pw_array_shrink(&log->groups);
    pw_array_shrink(&log->values);
}
