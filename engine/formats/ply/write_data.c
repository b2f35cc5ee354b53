#include "formats/ply/write_data.h"

#include "formats/ply/header.h"
#include "formats/write/writers.h"

#include <strings.h>

static bool doubles_hold(const PwNumbers *numbers) {
    for (size_t i = 0; i < numbers->count * numbers->width; i++)
        if (fabs(pw_numbers_get(numbers, 0, i)) >= 0x1p53) return false;
    return true;
}

// Few programs read the type int64, which is not in the standard. So it is only for numbers that doubles would round.
static PwScalar type_for_i64(const PwFlat *flat, PwDomain domain, const char *name) {
    for (size_t i = 0; i < flat->parts.count; i++) {
        const PwField *field = pw_fields_find(flat->parts.items[i].data->fields, domain, name);
        if (field && !doubles_hold(field->numbers)) return PW_I64;
    }
    return PW_F64;
}

PwColumns pw_ply_columns(const PwFlat *flat, PwDomain domain) {
    PwColumns columns = pw_flat_columns(flat, domain);
    for (PwColumn *column = columns.items; column < columns.items + columns.count; column++)
        if (column->type == PW_I64) column->type = type_for_i64(flat, domain, column->name);
    return columns;
}

static bool is_among(const char *words, const char *name) {
    size_t length = strlen(name);
    for (const char *blank = words; blank && blank[1]; blank = strchr(blank + 1, ' '))
        if (strncasecmp(blank + 1, name, length) == 0 && blank[1 + length] == ' ') return true;
    return false;
}

static size_t count_among(const PwColumns *columns, const char *words) {
    size_t count = 0;
    for (size_t i = 0; i < columns->count; i++) count += is_among(words, columns->items[i].name);
    return count;
}

// Whether the reader would take the name for something else. A time called `t` is safe unless there is an `s` too.
static bool is_reserved(const PwColumns *columns, const char *name, const char *taken) {
    static const struct {
        const char *names;
        size_t needed;
        bool of_faces;
    } groups[] = {{" nx ny nz ", 3, false},
                  {" s t ", 2, false},
                  {" red green blue ", 3, false},
                  {" red green blue ", 3, true},
                  {" vertex_indices texcoord color " PW_PLY_TEXTURE_NUMBER " ", 1, true}};
    for (size_t i = 0; i < PW_COUNT(groups); i++)
        if (groups[i].of_faces == (columns->domain == PW_FACE) && is_among(groups[i].names, name) &&
            count_among(columns, groups[i].names) >= groups[i].needed)
            return true;
    return is_among(taken, name);
}

static PwScalar length_type(const PwColumn *column) { return column->width <= UINT8_MAX ? PW_U8 : PW_I32; }

void pw_ply_declare_columns(FILE *file, const PwColumns *columns, const char *taken) {
    for (const PwColumn *column = columns->items; column < columns->items + columns->count; column++) {
        char *word = pw_escape(*column->name ? column->name : "_", is_reserved(columns, column->name, taken));
        fputs("property ", file);
        if (column->width > 1) fprintf(file, "list %s ", pw_ply_type_name(length_type(column)));
        fprintf(file, "%s %s\n", pw_ply_type_name(column->type), word);
        free(word);
    }
}

void pw_ply_put_columns(PwBytes *out, const PwColumns *columns, PwColumnCursor *cursor, PwFlatElement element) {
    if (columns->count) pw_column_cursor_move(cursor, columns, element.part);
    for (size_t i = 0; i < columns->count; i++) {
        const PwColumn *column = &columns->items[i];
        if (column->width > 1) pw_put(out, &(uint32_t){(uint32_t)column->width}, pw_scalar_size(length_type(column)));
        pw_put_column_row(out, column, cursor->numbers[i], element.index);
    }
}
