// A mesh's named data: for each name, a number or a vector on every vertex or on every face.
//
// The table, each field in it and each field's numbers are all shared, and copied on write. So meshes that differ in
// one field share the others, and whoever holds a reference to any of the three sees it stay as it is.
#pragma once
#include "base/numbers.h"

typedef enum PwDomain { PW_VERTEX, PW_FACE } PwDomain;
enum { PW_DOMAINS = 2 };

enum { PW_FIELD_PAGE = 1024 }; // Changes are tracked by pages of so many rows.

// The finite values of one component of a field, or for 0 of its rows' lengths, at one version.
typedef struct PwFieldExtent {
    uint64_t version;
    uint32_t component;
    double low, high, least_positive;
} PwFieldExtent;

typedef struct PwField {
    PwShared shared;
    PwString *name;
    PwDomain domain;
    PwNumbers *numbers; // A row for each vertex or face, by its index.

    uint64_t version;  // Goes up with every change. No two states of any fields have the same one, and none has 0.
    uint64_t replaced; // The version at which all rows last changed, and perhaps the type and the width.
    uint64_t assigned; // The version at which it was last given all its values; 0 if it began as zeros.
    uint64_t *page_versions; // The version at which each page last changed since then; NULL if none has.
    PwFieldExtent extent;    // As it was last asked for.
    PwShared *gpu;           // The renderer's data; released with the field.
} PwField;

// In the order in which they were added. NULL stands for an empty table wherever one is taken.
typedef struct PwFields {
    PwShared shared;
    uint32_t count;
    PwField **items;
} PwFields;

static inline uint32_t pw_fields_count(const PwFields *fields) { return fields ? fields->count : 0; }
bool pw_fields_any(const PwFields *fields, PwDomain domain);
// The count if there is none.
uint32_t pw_fields_index(const PwFields *fields, PwDomain domain, const char *name);
// Borrowed; NULL if there is none.
PwField *pw_fields_find(const PwFields *fields, PwDomain domain, const char *name);

// Whether nothing but its one mesh holds the field, so that writing to it copies nothing.
static inline bool pw_fields_are_own(const PwFields *fields, const PwField *field) {
    return fields->shared.references == 1 && field->shared.references == 1 && field->numbers->shared.references == 1;
}

// Adds the field or replaces its numbers, taking over the caller's reference to them. NULL removes the field.
void pw_fields_put(PwFields **fields, PwDomain domain, const char *name, PwNumbers *numbers);
// The same for numbers that hold the field's values in another type, or the zeros that it begins with. NULL does
// nothing.
void pw_fields_recast(PwFields **fields, PwDomain domain, const char *name, PwNumbers *numbers);
// Copies new values over a field's, which spares fresh memory at every time step. False, with nothing changed, unless
// the field has their type and shape, and nothing else holds it.
bool pw_fields_overwrite(PwFields *fields, PwDomain domain, const char *name, const PwNumbers *values);
// Shares a field of another table. It replaces its namesake, or else goes in at `place`, or at the end if that is
// beyond.
void pw_fields_place(PwFields **fields, PwField *field, uint32_t place);
// Shares a whole table.
static inline void pw_fields_assign(PwFields **fields, PwFields *others) {
    pw_retain(others);
    pw_release(*fields);
    *fields = others;
}
// Puts the listed rows of each of the domain's fields in *out. False if memory is short.
bool pw_fields_gather(PwFields **out, const PwFields *fields, PwDomain domain, const uint32_t *rows, size_t count);

// Begins a change to some rows of a field that exists: its numbers may then be written, and pw_field_touch must be told
// of each row that is. NULL if memory is short.
PwField *pw_fields_edit(PwFields **fields, PwDomain domain, const char *name);
static inline void pw_field_touch(PwField *field, uint32_t row) {
    field->page_versions[row / PW_FIELD_PAGE] = field->version;
}

typedef struct PwRowRange {
    uint32_t begin, end;
} PwRowRange;

// Steps through the rows that may have changed since the field had version `seen`; all of them for 0.
//     for (PwRowRange rows = {0}; pw_field_next_change(field, seen, &rows);) upload(rows);
bool pw_field_next_change(const PwField *field, uint64_t seen, PwRowRange *rows);

// Differs for any two states of a table, without a look at the values.
uint64_t pw_fields_version(const PwFields *fields);
uint64_t pw_fields_fingerprint(const PwFields *fields);
