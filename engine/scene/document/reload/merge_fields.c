// The three-way merge of a mesh's named data. Fields are shared and copied on write, so each run's declared table is
// simply kept, and the merge compares it with the next run's and with the live one.
#include "scene/document/reload/revision.h"

// A field as the last run and this one have declared it. Either may be NULL.
typedef struct Declared {
    const PwField *old;
    PwField *new;
} Declared;

static bool are_same(const PwField *a, const PwField *b) {
    if (!a || !b || a->numbers == b->numbers) return !a == !b;
    const PwNumbers *x = a->numbers, *y = b->numbers;
    return x->type == y->type && x->count == y->count && x->width == y->width &&
           !memcmp(x->values, y->values, pw_numbers_size(x));
}

static bool have_same_shape(const PwField *a, const PwField *b) {
    return !a || !b || (a->numbers->count == b->numbers->count && a->numbers->width == b->numbers->width);
}

// A field that is not there counts as zeros.
static double value_of(const PwField *field, uint32_t row, size_t column) {
    return field && row < field->numbers->count ? pw_numbers_get(field->numbers, row, column) : 0;
}

static bool is_declared_anew(const void *context, uint32_t row) {
    const Declared *declared = context;
    for (size_t k = 0; k < (declared->new ? declared->new : declared->old)->numbers->width; k++)
        if (pw_cell_bits(value_of(declared->old, row, k)) != pw_cell_bits(value_of(declared->new, row, k))) return true;
    return false;
}

// Whether `live` is the old declaration with some of its rows written, so that those can be kept.
static bool merges_by_row(const Declared *declared, const PwField *live) {
    return live && live->assigned == (declared->old ? declared->old->assigned : 0) &&
           have_same_shape(live, declared->old) && have_same_shape(live, declared->new);
}

// A new reference to what becomes of `live`, now that the declaration has changed; NULL for no field.
static PwField *merged_field(const Declared *declared, const PwField *live) {
    if (!merges_by_row(declared, live) || are_same(live, declared->old)) return pw_retain(declared->new);
    PwScalar type = live->numbers->type;
    PwNumbers *numbers =
        pw_numbers_convert(live->numbers, declared->new ? pw_scalar_common(type, declared->new->numbers->type) : type);
    if (!numbers) return pw_retain(declared->new);
    for (uint32_t row = 0; row < numbers->count; row++)
        for (size_t k = is_declared_anew(declared, row) ? numbers->width : 0; k--;)
            pw_numbers_set(numbers, row, k, value_of(declared->new, row, k));
    PwFields *table = NULL;
    pw_fields_put(&table, live->domain, live->name->chars, numbers);
    PwField *merged = pw_retain(table->items[0]);
    pw_release(table);
    merged->assigned = declared->new ? declared->new->assigned : 0;
    return merged;
}

// Undo must never overwrite what is declared anew. A step that holds a whole field would, so it goes.
static void revise_steps(PwDocument *document, const PwMesh *mesh, const Declared *declared, bool by_row) {
    const PwField *field = declared->new ? declared->new : declared->old;
    uint64_t key = pw_edit_key(mesh, pw_field_cell(document, PW_CELL_FIELD, field->domain, field->name->chars));
    for (PwStep *step = document->steps; step; step = step->next) {
        for (PwEdit *edit = step->edits.items; edit < step->edits.items + step->edits.count; edit++) {
            if (edit->mesh != mesh || pw_edit_key(mesh, edit->cell) != key) continue;
            if (!by_row || pw_cell_kind(edit->cell) != PW_CELL_ROWS) {
                pw_edit_strike(edit);
                continue;
            }
            pw_row_log_strike(&edit->rows, is_declared_anew, declared);
            edit->rows->created &= !declared->new;
            if (declared->new && !edit->rows->groups.count) pw_edit_strike(edit);
        }
    }
}

typedef struct Merge {
    PwDocument *document;
    PwMesh *mesh;
    const PwFields *old, *new, *live;
    const PwMeshData *live_data; // What the live fields were on.
    PwFields *merged;
    bool changed;
} Merge;

static bool fits(const Merge *merge, const PwField *field) {
    return field && field->numbers->count == pw_mesh_data_count(&merge->mesh->geometry->data, field->domain);
}

static void merge_field(Merge *merge, PwDomain domain, const char *name) {
    Declared declared = {pw_fields_find(merge->old, domain, name), pw_fields_find(merge->new, domain, name)};
    PwField *live = pw_fields_find(merge->live, domain, name), *merged = NULL;
    if (pw_mesh_data_count(merge->live_data, domain) != pw_mesh_data_count(&merge->mesh->geometry->data, domain)) {
        merged = pw_retain(declared.new);
    } else if (are_same(declared.old, declared.new)) {
        merged = pw_retain(live);
    } else {
        merged = merged_field(&declared, live);
        revise_steps(merge->document, merge->mesh, &declared, merges_by_row(&declared, live));
        merge->changed = true;
    }
    if (fits(merge, merged)) pw_fields_place(&merge->merged, merged, pw_fields_count(merge->merged));
    pw_release(merged);
}

// The old field stands for an equal new one, since the live field's `assigned` goes by it, and one copy is enough.
static PwFields *declaration_to_keep(const Merge *merge) {
    PwFields *kept = NULL;
    for (uint32_t i = 0; i < pw_fields_count(merge->new); i++) {
        PwField *new = merge->new->items[i], *old = pw_fields_find(merge->old, new->domain, new->name->chars);
        pw_fields_place(&kept, are_same(old, new) ? old : new, i);
    }
    return kept;
}

bool pw_merge_fields(PwDocument *document, PwDocumentMesh *mesh) {
    Merge merge = {.document = document,
                   .mesh = mesh->mesh,
                   .old = mesh->declared_fields,
                   .new = mesh->mesh->fields,
                   .live = mesh->live_fields,
                   .live_data = &mesh->live_geometry->data};
    if (merge.old == merge.new &&merge.live == merge.new) return false;
    for (uint32_t i = 0; i < pw_fields_count(merge.new); i++)
        merge_field(&merge, merge.new->items[i]->domain, merge.new->items[i]->name->chars);
    for (uint32_t i = 0; i < pw_fields_count(merge.live); i++) {
        const PwField *field = merge.live->items[i];
        if (!pw_fields_find(merge.new, field->domain, field->name->chars))
            merge_field(&merge, field->domain, field->name->chars);
    }
    PwFields *declared = declaration_to_keep(&merge);
    pw_fields_assign(&mesh->declared_fields, declared);
    pw_mesh_set_fields(mesh->mesh, merge.merged);
    pw_scene_mesh_edited(document->scene, mesh->mesh);
    pw_release(declared);
    pw_release(merge.merged);
    return merge.changed;
}
