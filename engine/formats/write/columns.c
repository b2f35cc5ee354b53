#include "formats/write/columns.h"

PwColumns pw_flat_columns(const PwFlat *flat, PwDomain domain) {
    PwColumns columns = {.domain = domain};
    PwInterner names = {0};
    pw_array_reserve(&columns, 1); // Callers step through the items by pointer, which C does not allow from NULL.
    for (const PwFlatPart *part = flat->parts.items; part < flat->parts.items + flat->parts.count; part++) {
        for (uint32_t i = 0; i < pw_fields_count(part->data->fields); i++) {
            const PwField *field = part->data->fields->items[i];
            if (field->domain != domain) continue;
            uint32_t number = pw_intern_text(&names, field->name->chars);
            if (number >= columns.count) {
                pw_array_push(&columns, (PwColumn){field->name->chars, field->numbers->type, field->numbers->width});
                continue;
            }
            PwColumn *column = &columns.items[number];
            column->type = pw_scalar_common(column->type, field->numbers->type);
            column->width = PW_MAX(column->width, field->numbers->width);
        }
    }
    pw_interner_free(&names);
    return columns;
}

void pw_column_cursor_move(PwColumnCursor *cursor, const PwColumns *columns, const PwFlatPart *part) {
    if (cursor->part == part) return;
    if (!cursor->numbers) cursor->numbers = (const PwNumbers **)pw_alloc(columns->count, sizeof(PwNumbers *));
    cursor->part = part;
    for (size_t i = 0; i < columns->count; i++) {
        const PwField *field = pw_fields_find(part->data->fields, columns->domain, columns->items[i].name);
        cursor->numbers[i] = field ? field->numbers : NULL;
    }
}
