#include "formats/table/cells.h"
#include "formats/table/table.h"
#include "formats/write/bytes.h"
#include "platform/os/file.h"

typedef struct Writing {
    const PwTable *table;
    char separator;
    bool has_one_column;
} Writing;

// Quotes go wherever a reader could take the text for something else: several cells, a number, or a comment.
static bool needs_quotes(const Writing *writing, const char *text, size_t length) {
    if (!length) return false;
    for (size_t i = 0; i < length; i++)
        if (strchr(",;|\t\"\r\n", text[i]) || (text[i] == ' ' && (writing->has_one_column || !i || i + 1 == length)))
            return true;
    PwSpan cell = {.begin = text, .end = text + length};
    return strchr("#%/", *text) || pw_cell_value(&cell, 0, &(double){0}) != PW_HOLDS_TEXT;
}

static void put_text(PwBytes *out, const Writing *writing, const char *text, size_t length) {
    bool quoted = needs_quotes(writing, text, length);
    if (quoted) pw_put_text(out, "\"");
    if (pw_is_formula(text, length)) pw_put_text(out, "'");
    for (size_t i = 0; i < length; i++) pw_put(out, text[i] == '"' ? "\"\"" : text + i, text[i] == '"' ? 2 : 1);
    if (quoted) pw_put_text(out, "\"");
}

static void put_whole(PwBytes *out, int64_t whole) {
    pw_put_count(out, whole < 0 ? "-" : "", whole < 0 ? -(uint64_t)whole : (uint64_t)whole);
}

// NaN is an empty cell.
static void put_real(PwBytes *out, double real, bool single) {
    if (isinf(real))
        pw_put_text(out, real < 0 ? "-inf" : "inf");
    else if (!isnan(real))
        pw_put_number(out, "", real, single);
    // A reader would take a long row of digits for an exact whole number.
    if (isfinite(real) && fabs(real) >= 0x1p53 && !out->exhausted && !memchr(out->items + out->count - 5, 'e', 5))
        pw_put_text(out, ".0");
}

static void put_cell(PwBytes *out, const Writing *writing, const PwColumn *column, size_t row, size_t part) {
    const PwNumbers *numbers = column->numbers;
    if (numbers && numbers->type == PW_I64) {
        put_whole(out, *(const int64_t *)pw_numbers_at(numbers, row, part));
    } else if (numbers) {
        put_real(out, pw_numbers_get(numbers, row, part), numbers->type == PW_F32);
    } else if (column->cells[row].kind == PW_CELL_TEXT) {
        put_text(out, writing, column->cells[row].text, column->cells[row].length);
    } else if (column->cells[row].kind == PW_CELL_WHOLE) {
        put_whole(out, column->cells[row].whole);
    } else {
        put_real(out, column->cells[row].real, false);
    }
}

static size_t parts_of(const PwColumn *column) { return column->numbers ? column->numbers->width : 1; }

static void put_rows(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Writing *writing = context;
    const PwColumn *columns = writing->table->columns.items;
    for (uint32_t row = begin; row < end; row++) {
        size_t start = out->count, cells = 0;
        for (size_t i = 0; i < writing->table->columns.count; i++) {
            for (size_t part = 0; part < parts_of(&columns[i]); part++) {
                if (cells++) pw_put(out, &writing->separator, 1);
                put_cell(out, writing, &columns[i], row, part);
            }
        }
        // A line of nothing but separators would be passed over as blank.
        pw_put_text(out, out->count - start + 1 == cells ? "\"\"\n" : "\n");
    }
}

static bool is_ascii(const char *text, size_t length) {
    while (length && !(*text & 128)) text++, length--;
    return !length;
}

// Excel reads UTF-8 only after a byte order mark, at which other programs stumble. So it is written only if needed.
static bool needs_mark(const PwTable *table) {
    for (const PwColumn *column = table->columns.items; column < table->columns.items + table->columns.count;
         column++) {
        if (!is_ascii(column->name, strlen(column->name))) return true;
        for (size_t row = 0; column->cells && row < table->row_count; row++)
            if (column->cells[row].kind == PW_CELL_TEXT &&
                !is_ascii(column->cells[row].text, column->cells[row].length))
                return true;
    }
    return false;
}

static void put_header(PwBytes *out, const Writing *writing) {
    if (needs_mark(writing->table)) pw_put_text(out, "\xEF\xBB\xBF");
    PwBytes name = {0};
    for (size_t i = 0; i < writing->table->columns.count; i++) {
        const PwColumn *column = &writing->table->columns.items[i];
        for (size_t part = 0; part < parts_of(column); part++, name.count = 0) {
            if (i || part) pw_put(out, &writing->separator, 1);
            pw_put_text(&name, column->name);
            if (parts_of(column) > 1) pw_put_count(&name, "_", part + 1);
            put_text(out, writing, name.items, name.count);
        }
    }
    pw_put_text(out, "\n");
    out->exhausted |= name.exhausted;
    free(name.items);
}

static bool write_file(FILE *file, void *context, PwError *err) {
    const Writing *writing = context;
    PwBytes header = {0};
    put_header(&header, writing);
    if (!header.exhausted) fwrite(header.items, 1, header.count, file);
    free(header.items);
    return (!header.exhausted && pw_write_rows(file, (uint32_t)writing->table->row_count, put_rows, writing)) ||
           pw_fail(err, "not enough memory to write the table");
}

bool pw_table_write(const PwTable *table, const char *path, char separator, PwError *err) {
    bool has_one_column = table->columns.count == 1 && parts_of(table->columns.items) == 1;
    return pw_file_replace(path, write_file, &(Writing){table, separator, has_one_column}, err);
}
