// The rows of a table. All cores read a stretch of them each, take every cell for a number, and note what each column
// holds. Only if a column then turns out to be something else, such as text, are the rows gone through a second time.
#include "base/decimal.h"
#include "base/hash.h"
#include "base/map.h"
#include "formats/table/cells.h"
#include "formats/table/layout.h"
#include "platform/os/jobs.h"
#include "text/encoding.h"

#include <stdio.h>

enum { MOST_STRETCHES = 64, SHORTEST_STRETCH = 1 << 17, CELLS_A_BYTE = 16 };

typedef struct Stretch {
    const char *begin, *end;
    size_t first, count; // Its rows. Until they are read, as many as it has lines.
    uint16_t *holds;     // For each column.
    const char *fault;   // Where reading stopped...
    size_t fault_cells;  // ...and how many cells that row has, or 0 for a quote that is not closed.
} Stretch;

typedef struct Column {
    double *values;
    unsigned holds;
    enum { AS_READ, WITH_DECIMAL, AS_WHOLE, AS_TEXT } form; // What the second pass does with it.
    char decimal;
    bool is_named; // By the file.
} Column;

typedef struct Reading {
    PwSource source; // The text, in memory.
    PwTableLayout layout;
    PwTable *table;
    Column *columns;
    Stretch stretches[MOST_STRETCHES];
    size_t stretch_count;
} Reading;

static uint64_t offset_of(const Reading *reading, const char *at) { return (uint64_t)(at - reading->table->text); }

static void count_lines(void *context, size_t first, size_t end) {
    for (Stretch *stretch = (Stretch *)context + first; first < end; first++, stretch++) {
        size_t count = 0;
        for (const char *at = stretch->begin + 1; at < stretch->end; at++)
            count += ((at[0] == '\n') | (at[0] == '\r')) & (at[-1] != '\n') & (at[-1] != '\r');
        stretch->count = count;
    }
}

// A quoted cell may hold line ends, so a text with quotes cannot be cut at just any line.
static size_t cut_stretches(Reading *reading) {
    const char *at = reading->layout.begin, *end = reading->layout.end;
    size_t size = (size_t)(end - at), rows = 0;
    size_t step = memchr(at, '"', size) ? size : PW_MAX(size / MOST_STRETCHES + 1, (size_t)SHORTEST_STRETCH);
    while (at < end) {
        const char *stop = (size_t)(end - at) > step ? pw_line_end(at + step) + 1 : end;
        reading->stretches[reading->stretch_count++] = (Stretch){.begin = at, .end = stop};
        at = stop;
    }
    pw_parallel_for(reading->stretch_count, 1, count_lines, reading->stretches);
    for (size_t i = 0; i < reading->stretch_count; rows += reading->stretches[i++].count)
        reading->stretches[i].first = rows;
    return rows;
}

// The usual cell is a short plain number with its separator right after it. Returns 0 for any other.
static inline unsigned read_plain_number(const char **at, char separator, double *value) {
    const char *start = *at;
    while (*start == ' ') start++;
    const char *first = start + (*start == '-');
    PwDecimal number;
    const char *point = pw_scan_whole_part(first, &number), *end = pw_scan_rest(point, &number);
    if (!number.length || (*end != separator && !pw_is_line_end(*end)) || (end == point && number.length > 15) ||
        !pw_decimal_value(&number, value))
        return 0;
    unsigned holds = PW_HOLDS_NUMBER | PW_HOLDS_BARE | (end == point ? 0 : PW_HOLDS_FRACTION);
    if (*point == '.') holds |= pw_holds_mark('.', *first, point - first, number.exponent == -3 ? end - point - 1 : 0);
    if (first != start) *value = -*value;
    while (separator == ' ' && (*end == ' ' || *end == '\t')) end++;
    *at = end;
    return holds;
}

// Returns the row's line end, or NULL with the fault noted.
static const char *read_row(const Reading *reading, Stretch *stretch, const char *at, size_t row) {
    const char *start = at;
    const size_t width = reading->layout.width;
    const char separator = reading->layout.separator;
    size_t count = 0, used = 0;
    for (bool more = true; more; count++) {
        double value;
        unsigned holds = read_plain_number(&at, separator, &value);
        if (holds) {
            more = !pw_is_line_end(*at);
            at += more && separator != ' ';
        } else {
            PwSpan cell;
            more = pw_next_cell(&at, separator, &cell);
            if (cell.unclosed) {
                stretch->fault = cell.begin;
                return NULL;
            }
            holds = pw_cell_value(&cell, 0, &value);
        }
        if (holds != PW_HOLDS_EMPTY) used = count + 1;
        if (count >= width) continue;
        reading->columns[count].values[row] = value;
        stretch->holds[count] |= (uint16_t)holds;
    }
    // A spreadsheet may leave out the empty cells at a row's end. Blanks could not tell which cells those are.
    bool may_be_short = separator != ' ' && count > 1 && offset_of(reading, at) < reading->source.size;
    if (used > width || (count < width && !may_be_short)) {
        stretch->fault = start;
        stretch->fault_cells = used > width ? used : count;
        return NULL;
    }
    for (; count < width; count++) {
        reading->columns[count].values[row] = NAN;
        stretch->holds[count] |= PW_HOLDS_EMPTY;
    }
    return at;
}

// Moves on to the next line that is a row. Lines with nothing but separators are not.
static const char *find_row(const PwTableLayout *layout, const char *at, const char *end) {
    while ((at = pw_skip_line_ends(at)) < end) {
        const char *content = at;
        while (!pw_is_line_end(*content) && (*content == layout->separator || *content == ' ' || *content == '\t'))
            content++;
        if (!pw_is_line_end(*content) && !pw_table_skips_line(layout, at)) break;
        at = pw_line_end(at);
    }
    return at;
}

static void read_stretches(void *context, size_t first, size_t end) {
    Reading *reading = context;
    for (Stretch *stretch = reading->stretches + first; first < end; first++, stretch++) {
        size_t count = 0;
        for (const char *at = stretch->begin; at && (at = find_row(&reading->layout, at, stretch->end)) < stretch->end;)
            at = read_row(reading, stretch, at, stretch->first + count++);
        stretch->count = count;
    }
}

static bool report_fault(const Reading *reading, const Stretch *stretch) {
    uint64_t offset = offset_of(reading, stretch->fault);
    size_t cells = stretch->fault_cells, width = reading->layout.width;
    if (!cells) return pw_source_fail_line(&reading->source, offset, "a quote is not closed; the file may be cut off");
    bool is_cut = cells < width && offset_of(reading, pw_line_end(stretch->fault)) == reading->source.size;
    return pw_source_fail_line(&reading->source, offset, "%sthe row has %zu cell%s, but the table has %zu columns",
                               is_cut ? "the file is cut off: " : "", cells, cells == 1 ? "" : "s", width);
}

static bool make_room(Reading *reading, size_t rows) {
    size_t width = reading->layout.width;
    if (rows * width > CELLS_A_BYTE * reading->source.size + (1 << 20))
        return pw_source_fail(&reading->source, "it has %zu columns, but nearly all its lines are far shorter", width);
    for (size_t i = 0; i < width; i++) {
        PwNumbers *numbers = reading->table->columns.items[i].numbers = pw_numbers_new(PW_F64, rows, 1);
        if (!numbers) return pw_source_fail_memory(&reading->source);
        reading->columns[i].values = numbers->values;
    }
    // Each gets whole cache lines to itself, since it is written for every cell.
    for (size_t i = 0; i < reading->stretch_count; i++) reading->stretches[i].holds = pw_alloc(width + 64, 2);
    return true;
}

// Closes the gaps that lines which were no rows have left between the stretches.
static bool join_stretches(Reading *reading) {
    PwTable *table = reading->table;
    for (size_t i = 0; i < reading->stretch_count; table->row_count += reading->stretches[i++].count) {
        const Stretch *stretch = &reading->stretches[i];
        if (stretch->fault) return report_fault(reading, stretch);
        for (size_t k = 0; k < table->columns.count; k++) {
            Column *column = &reading->columns[k];
            column->holds |= stretch->holds[k];
            if (stretch->first != table->row_count)
                memmove(column->values + table->row_count, column->values + stretch->first,
                        stretch->count * sizeof *column->values);
        }
    }
    for (size_t k = 0; k < table->columns.count; k++) table->columns.items[k].numbers->count = table->row_count;
    return true;
}

static bool is_text(const Reading *reading, unsigned holds) {
    if (holds & PW_HOLDS_TEXT || (holds & (PW_HOLDS_MISSING | PW_HOLDS_NUMBER)) == PW_HOLDS_MISSING) return true;
    if (pw_quotes_make_text(&reading->layout, holds)) return true;
    // Long whole numbers are names or times, of which no digit may be lost. An i64 cannot be empty.
    return holds & PW_HOLDS_LONG && !(holds & PW_HOLDS_FRACTION) && holds & (PW_HOLDS_EMPTY | PW_HOLDS_MISSING);
}

static bool fits_i64(const Reading *reading, const Column *column) {
    bool fits = true;
    for (size_t i = 0; i < reading->table->row_count; i++) fits &= fabs(column->values[i]) < 0x1p63;
    return fits;
}

// The decimal mark that these cells show, or 0 if they show none or both.
static char shown_decimal(unsigned holds) {
    holds &= PW_HOLDS_POINT | PW_HOLDS_COMMA;
    return holds == PW_HOLDS_POINT ? '.' : holds == PW_HOLDS_COMMA ? ',' : 0;
}

// Decides what 1.234 and 1,234 mean in a column, from its other cells or else from the file's. 0 if nothing tells.
static char choose_decimal(char separator, unsigned own, unsigned all) {
    if (shown_decimal(own)) return shown_decimal(own);
    if (!(own & PW_HOLDS_DOUBT_COMMA)) return separator != ',' && shown_decimal(all) == ',' ? ',' : '.';
    // Spreadsheets take semicolons just where the comma is the decimal mark.
    return shown_decimal(all) ? shown_decimal(all) : separator == ';' ? ',' : 0;
}

// Sets each column's form. False if none needs the second pass.
static bool choose_forms(Reading *reading, const PwTableOptions *options) {
    unsigned all = 0;
    bool any = false;
    for (size_t i = 0; i < reading->layout.width; i++) {
        Column *column = &reading->columns[i];
        if (is_text(reading, column->holds)) column->form = AS_TEXT;
        if (!column->form && (column->holds & (PW_HOLDS_LONG | PW_HOLDS_FRACTION)) == PW_HOLDS_LONG)
            column->form = fits_i64(reading, column) ? AS_WHOLE : AS_TEXT;
        if (!column->form) all |= column->holds;
    }
    for (Column *column = reading->columns; column < reading->columns + reading->layout.width; column++) {
        column->decimal =
            options->decimal ? options->decimal : choose_decimal(reading->layout.separator, column->holds, all);
        if (!column->form && column->holds & (column->decimal == ',' ? PW_HOLDS_DOUBT_POINT : PW_HOLDS_DOUBT_COMMA))
            column->form = WITH_DECIMAL;
        any |= column->form != AS_READ;
    }
    return any;
}

static bool read_cell_again(const Reading *reading, const PwSpan *cell, size_t index, size_t row) {
    const Column *column = &reading->columns[index];
    PwColumn *out = &reading->table->columns.items[index];
    if (column->form == AS_TEXT) {
        char *text = reading->table->text + offset_of(reading, cell->begin);
        out->cells[row] = (PwTableCell){.text = text, .length = pw_cell_text(cell, text)};
    } else if (column->form == AS_WHOLE) {
        int64_t whole = 0, sign = column->values[row] < 0 ? -1 : 1;
        for (const char *at = cell->begin; at < cell->end; at++)
            if (*at >= '0' && *at <= '9') whole = whole * 10 + sign * (*at - '0');
        memcpy(&column->values[row], &whole, sizeof whole);
    } else if (pw_cell_value(cell, column->decimal, &column->values[row]) & PW_HOLDS_DOUBT_COMMA && !column->decimal) {
        return pw_source_fail_line(&reading->source, offset_of(reading, cell->begin),
                                   "the comma in %.*s may mark decimals or thousands; pass decimal = \",\" or \".\"",
                                   (int)(cell->end - cell->begin), cell->begin);
    }
    return true;
}

static bool read_again(Reading *reading) {
    const PwTableLayout *layout = &reading->layout;
    PwTable *table = reading->table;
    for (size_t i = 0; i < layout->width; i++) {
        PwColumn *column = &table->columns.items[i];
        if (reading->columns[i].form == AS_WHOLE) column->numbers->type = PW_I64;
        if (reading->columns[i].form != AS_TEXT) continue;
        pw_release(column->numbers);
        column->numbers = NULL;
        column->cells = pw_source_alloc(&reading->source, table->row_count, sizeof *column->cells);
        if (!column->cells) return false;
    }
    const char *at = layout->begin;
    for (size_t row = 0; row < table->row_count; row++) {
        at = find_row(layout, at, layout->end);
        for (size_t i = 0, more = true; more; i++) {
            PwSpan cell;
            more = pw_next_cell(&at, layout->separator, &cell);
            if (i < layout->width && reading->columns[i].form && !read_cell_again(reading, &cell, i, row)) return false;
        }
    }
    return true;
}

static void free_column(PwColumn *column) {
    free(column->name);
    free(column->cells);
    pw_release(column->numbers);
}

// A column with no name becomes "column3", and a second "x" becomes "x_2".
static void name_columns(const Reading *reading) {
    PwMap uses = {0};
    for (size_t i = 0; i < reading->layout.width; i++) {
        char **name = &reading->table->columns.items[i].name;
        reading->columns[i].is_named = *name != NULL;
        size_t room = (*name ? strlen(*name) : 0) + 32;
        *name = pw_realloc(*name, room, 1);
        if (!reading->columns[i].is_named) snprintf(*name, room, "column%zu", i + 1);
        size_t length = strlen(*name);
        uint64_t stem = pw_hash_bytes(0, *name, length);
        while (pw_map_get(&uses, pw_hash_bytes(0, *name, strlen(*name))))
            snprintf(*name + length, room - length, "_%llu", (unsigned long long)++*pw_map_at(&uses, stem, 0));
        *pw_map_at(&uses, pw_hash_bytes(0, *name, strlen(*name)), 0) = 1;
    }
    pw_map_free(&uses);
}

static bool mark_text_columns(const Reading *reading, const char *const *names) {
    for (; names && *names; names++) {
        size_t i = 0;
        while (i < reading->layout.width && strcmp(reading->table->columns.items[i].name, *names) != 0) i++;
        if (i == reading->layout.width) return pw_source_fail(&reading->source, "it has no column '%s'", *names);
        reading->columns[i].form = AS_TEXT;
    }
    return true;
}

// A separator at the end of every line makes a column with no name and nothing in it.
static void drop_blank_columns(const Reading *reading) {
    PwTable *table = reading->table;
    size_t count = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        PwColumn column = table->columns.items[i];
        if (reading->columns[i].is_named || reading->columns[i].holds & ~(unsigned)PW_HOLDS_EMPTY)
            table->columns.items[count++] = column;
        else
            free_column(&column);
    }
    table->columns.count = count;
}

static bool read_text(Reading *reading, const PwTableOptions *options) {
    const char *zero = memchr(reading->table->text, 0, reading->source.size);
    if (zero) return pw_source_fail_line(&reading->source, offset_of(reading, zero), "a zero byte: this is not text");
    PwTableLayout layout;
    if (!pw_table_find_layout(&layout, reading->table, &reading->source, options)) return false;
    reading->layout = layout;
    reading->columns = pw_alloc(reading->layout.width, sizeof *reading->columns);
    name_columns(reading);
    if (!mark_text_columns(reading, options->text) || !make_room(reading, cut_stretches(reading))) return false;
    pw_parallel_for(reading->stretch_count, 1, read_stretches, reading);
    if (!join_stretches(reading) || (choose_forms(reading, options) && !read_again(reading))) return false;
    drop_blank_columns(reading);
    return true;
}

bool pw_table_read(PwTable *table, const PwSource *source, const PwTableOptions *options) {
    *table = (PwTable){0};
    if (source->size > PW_MAX_TABLE_BYTES) return pw_source_fail(source, "it is larger than 4 GiB");
    size_t size = source->size;
    table->text = pw_try_realloc(NULL, size + 2, 1);
    if (!table->text) return pw_source_fail_memory(source);
    if (!pw_source_read(source, 0, table->text, size)) return false;
    if (size >= 4 && (memcmp(table->text, "PK\3\4", 4) == 0 || memcmp(table->text, "\xD0\xCF\x11\xE0", 4) == 0))
        return pw_source_fail(source, "it is a workbook or an archive; save the sheet as CSV");
    PwError err;
    if (!pw_text_to_utf8(&table->text, &size, options->encoding, &err))
        return pw_source_fail(source, "%s", err.message);
    if (size && table->text[size - 1] == '\x1A') size--; // DOS marks the end of a file so.
    memcpy(table->text + size, "\n", 2);
    Reading reading = {.source = *source, .table = table};
    reading.source.bytes = (const uint8_t *)table->text;
    reading.source.size = size;
    bool ok = read_text(&reading, options);
    for (size_t i = 0; i < reading.stretch_count; i++) free(reading.stretches[i].holds);
    free(reading.columns);
    return ok;
}

void pw_table_free(PwTable *table) {
    for (size_t i = 0; i < table->columns.count; i++) free_column(&table->columns.items[i]);
    pw_array_free(&table->columns);
    pw_strings_free(&table->notes);
    free(table->text);
    *table = (PwTable){0};
}
