#include "geometry/fields.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

static uint64_t next_version(void) {
    static _Atomic uint64_t last;
    return ++last;
}

static size_t page_count(const PwField *field) { return (field->numbers->count + PW_FIELD_PAGE - 1) / PW_FIELD_PAGE; }

static void destroy_field(void *value) {
    PwField *field = value;
    pw_release(field->name);
    pw_release(field->numbers);
    pw_release(field->gpu);
    free(field->page_versions);
}

static void destroy_table(void *value) {
    PwFields *fields = value;
    for (uint32_t i = 0; i < fields->count; i++) pw_release(fields->items[i]);
    free((void *)fields->items);
}

uint32_t pw_fields_index(const PwFields *fields, PwDomain domain, const char *name) {
    uint32_t i = 0;
    while (i < pw_fields_count(fields) &&
           (fields->items[i]->domain != domain || strcmp(fields->items[i]->name->chars, name) != 0))
        i++;
    return i;
}

PwField *pw_fields_find(const PwFields *fields, PwDomain domain, const char *name) {
    uint32_t place = pw_fields_index(fields, domain, name);
    return place < pw_fields_count(fields) ? fields->items[place] : NULL;
}

bool pw_fields_any(const PwFields *fields, PwDomain domain) {
    for (uint32_t i = 0; i < pw_fields_count(fields); i++)
        if (fields->items[i]->domain == domain) return true;
    return false;
}

static PwFields *unshare_table(PwFields **fields) {
    if (*fields && (*fields)->shared.references == 1) return *fields;
    PwFields *own = pw_shared_new(sizeof *own, destroy_table);
    own->items = (PwField **)pw_alloc(pw_fields_count(*fields), sizeof(PwField *));
    for (; own->count < pw_fields_count(*fields); own->count++)
        own->items[own->count] = pw_retain((*fields)->items[own->count]);
    pw_release(*fields);
    return *fields = own;
}

// The renderer's data goes with the copy, which is the one that will be drawn next.
static PwField *unshare_field(PwField **field) {
    PwField *old = *field;
    if (old->shared.references == 1) return old;
    PwField *own = pw_shared_new(sizeof *own, destroy_field);
    *own = (PwField){.shared = own->shared,
                     .name = pw_retain(old->name),
                     .domain = old->domain,
                     .numbers = pw_retain(old->numbers),
                     .version = old->version,
                     .replaced = old->replaced,
                     .assigned = old->assigned,
                     .page_versions = pw_copy(old->page_versions, page_count(old), sizeof *old->page_versions),
                     .gpu = old->gpu};
    old->gpu = NULL;
    pw_release(old);
    return *field = own;
}

static void remove_at(PwFields *table, uint32_t place) {
    pw_release(table->items[place]);
    for (table->count--; place < table->count; place++) table->items[place] = table->items[place + 1];
}

static void insert(PwFields *table, PwField *field, uint32_t place) {
    table->items = (PwField **)pw_realloc((void *)table->items, table->count + 1, sizeof(PwField *));
    uint32_t at = table->count++;
    for (; at > place; at--) table->items[at] = table->items[at - 1];
    table->items[at] = field;
}

static PwField *set_numbers(PwFields **fields, PwDomain domain, const char *name, PwNumbers *numbers) {
    PwFields *table = unshare_table(fields);
    uint32_t place = pw_fields_index(table, domain, name);
    if (place == table->count) {
        PwField *added = pw_shared_new(sizeof *added, destroy_field);
        added->name = pw_string_new(name, strlen(name));
        added->domain = domain;
        insert(table, added, place);
    }
    PwField *field = unshare_field(&table->items[place]);
    pw_release(field->numbers);
    field->numbers = numbers;
    free(field->page_versions);
    field->page_versions = NULL;
    field->version = field->replaced = next_version();
    return field;
}

void pw_fields_put(PwFields **fields, PwDomain domain, const char *name, PwNumbers *numbers) {
    uint32_t place = pw_fields_index(*fields, domain, name);
    if (numbers) {
        PwField *field = set_numbers(fields, domain, name, numbers);
        field->assigned = field->version;
    } else if (place < pw_fields_count(*fields)) {
        remove_at(unshare_table(fields), place);
    }
}

bool pw_fields_overwrite(PwFields *fields, PwDomain domain, const char *name, const PwNumbers *values) {
    PwField *field = pw_fields_find(fields, domain, name);
    if (!field || !pw_fields_are_own(fields, field)) return false;
    PwNumbers *numbers = field->numbers;
    if (numbers->type != values->type || numbers->count != values->count || numbers->width != values->width)
        return false;
    memcpy(numbers->values, values->values, pw_numbers_size(numbers));
    pw_fields_put(&fields, domain, name, pw_retain(numbers));
    return true;
}

void pw_fields_recast(PwFields **fields, PwDomain domain, const char *name, PwNumbers *numbers) {
    if (numbers) set_numbers(fields, domain, name, numbers);
}

void pw_fields_place(PwFields **fields, PwField *field, uint32_t place) {
    pw_retain(field);
    PwFields *table = unshare_table(fields);
    uint32_t namesake = pw_fields_index(table, field->domain, field->name->chars);
    if (namesake < table->count) remove_at(table, place = namesake);
    insert(table, field, place);
}

bool pw_fields_gather(PwFields **out, const PwFields *fields, PwDomain domain, const uint32_t *rows, size_t count) {
    for (uint32_t i = 0; count && i < pw_fields_count(fields); i++) {
        const PwField *field = fields->items[i];
        if (field->domain != domain) continue;
        PwNumbers *numbers = pw_numbers_gather(field->numbers, rows, count);
        if (!numbers) return false;
        pw_fields_put(out, domain, field->name->chars, numbers);
    }
    return true;
}

PwField *pw_fields_edit(PwFields **fields, PwDomain domain, const char *name) {
    uint32_t place = pw_fields_index(*fields, domain, name);
    assert(place < pw_fields_count(*fields));
    PwField *field = unshare_field(&unshare_table(fields)->items[place]);
    if (!pw_numbers_unshare(&field->numbers)) return NULL;
    if (!field->page_versions) field->page_versions = pw_alloc(page_count(field), sizeof *field->page_versions);
    field->version = next_version();
    return field;
}

bool pw_field_next_change(const PwField *field, uint64_t seen, PwRowRange *rows) {
    size_t count = field->numbers->count, pages = page_count(field), page = rows->end / PW_FIELD_PAGE;
    if (rows->end >= count || seen >= field->version) return false;
    if (seen < field->replaced) {
        *rows = (PwRowRange){0, (uint32_t)count};
        return true;
    }
    while (page < pages && field->page_versions[page] <= seen) page++;
    rows->begin = (uint32_t)PW_MIN(page * PW_FIELD_PAGE, count);
    while (page < pages && field->page_versions[page] > seen) page++;
    rows->end = (uint32_t)PW_MIN(page * PW_FIELD_PAGE, count);
    return rows->begin < rows->end;
}

uint64_t pw_fields_version(const PwFields *fields) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < pw_fields_count(fields); i++) hash = pw_hash(hash, fields->items[i]->version);
    return hash;
}

uint64_t pw_fields_fingerprint(const PwFields *fields) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < pw_fields_count(fields); i++) {
        const PwField *field = fields->items[i];
        hash = pw_hash_bytes(pw_hash(hash, field->domain), field->name->chars, field->name->length);
        hash = pw_hash(hash, pw_numbers_fingerprint(field->numbers));
    }
    return hash;
}
