// Files put titles, comments and units around their header, or have no header. The rows themselves are the one thing
// that is certain, so the search starts with them: the end of a sample tells which columns hold numbers, the first row
// that fits that pattern is found, and the header is the nearest line above it with text in those columns.
#include "formats/table/layout.h"

#include "formats/table/sample.h"

#include <strings.h>

enum { LAST_ROWS = 5, HEADER_REACH = 6, MOST_SETTINGS = 30, MOST_NOTES = 1000 };

typedef PW_ARRAY(PwSpan) Spans;

typedef struct Search {
    const PwSource *source;
    PwTableLayout *layout;
    PwSample sample;
    PwSampleRow *end;
    size_t least_used, most_used; // In the sample's last rows.
    bool *is_numeric;             // For each of the most_used columns.
    size_t numeric_count;
    Spans names;
} Search;

static uint64_t offset_of(const Search *search, const char *at) {
    return (uint64_t)(at - (const char *)search->source->bytes);
}

// Reads the cell at *at, moves on to the next, and returns what it holds.
static unsigned next_holds(const Search *search, const char **at) {
    PwSpan cell;
    pw_next_cell(at, search->layout->separator, &cell);
    unsigned holds = pw_cell_value(&cell, 0, &(double){0});
    return pw_quotes_make_text(search->layout, holds) ? PW_HOLDS_TEXT : holds;
}

// The width that most of the last rows have.
static size_t usual_width(const Search *search) {
    size_t widths[LAST_ROWS], count = 0, best = 0, best_votes = 0;
    for (size_t i = search->sample.count; i-- && count < LAST_ROWS;) {
        const PwSampleRow *row = &search->sample.items[i];
        if (!row->is_comment && (row->width > 1 || search->layout->separator == PW_NO_SEPARATOR))
            widths[count++] = row->width;
    }
    for (size_t i = 0; i < count; i++) {
        size_t votes = 0;
        for (size_t k = 0; k < count; k++) votes += widths[k] == widths[i];
        if (votes > best_votes) best = widths[i], best_votes = votes;
    }
    return PW_MAX(best, (size_t)1);
}

static void survey_columns(Search *search) {
    size_t width = usual_width(search), rows = 0;
    for (const PwSampleRow *row = search->sample.items; row < search->end; row++) {
        if (row->is_comment || row->width != width) continue;
        rows++;
        search->layout->quotes_mean_text |= row->quoted < row->numbers + row->texts;
    }
    int *balance = pw_alloc(width, sizeof *balance);
    search->least_used = width;
    for (size_t i = search->sample.count, left = PW_MAX(rows / 2, (size_t)1); left && i--;) {
        const PwSampleRow *row = &search->sample.items[i];
        if (row->is_comment || row->width != width) continue;
        search->least_used = PW_MIN(search->least_used, row->used);
        search->most_used = PW_MAX(search->most_used, row->used);
        const char *at = row->begin;
        for (size_t column = 0; column < width; column++) {
            unsigned holds = next_holds(search, &at);
            balance[column] += holds & PW_HOLDS_NUMBER ? 3 : holds & PW_HOLDS_TEXT ? -2 : 0; // A tie goes to numbers.
        }
        left--;
    }
    search->is_numeric = pw_alloc(width, sizeof *search->is_numeric);
    for (size_t i = 0; i < width; i++) search->numeric_count += search->is_numeric[i] = balance[i] > 0;
    search->layout->has_numbers = search->numeric_count;
    search->layout->starts_with_numbers = search->is_numeric[0];
    free(balance);
}

// What a row has in the columns of numbers.
static unsigned in_numeric_columns(const Search *search, const PwSampleRow *row) {
    unsigned all = 0;
    const char *at = row->begin;
    for (size_t column = 0; column < PW_MIN(row->width, search->most_used); column++) {
        unsigned holds = next_holds(search, &at);
        if (search->is_numeric[column]) all |= holds;
    }
    return all & (PW_HOLDS_NUMBER | PW_HOLDS_TEXT);
}

static bool fits_as_row(const Search *search, const PwSampleRow *row) {
    return !row->is_comment && row->used >= search->least_used && in_numeric_columns(search, row) == PW_HOLDS_NUMBER;
}

static void split(Spans *names, const char *at, char separator) {
    names->count = 0;
    for (bool more = true; more && names->count <= PW_MAX_TABLE_COLUMNS;) {
        PwSpan cell;
        more = pw_next_cell(&at, separator, &cell);
        pw_array_push(names, cell);
    }
}

// Where blanks set the columns apart, names may have blanks in them too. Joins each word to the one before if it opens
// a bracket, as a unit does, or with `all` if there is only one space between them.
static void join_words(Spans *names, bool all) {
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        PwSpan word = names->items[i], *last = &names->items[count ? count - 1 : 0];
        bool is_near = count && !word.quoted && word.begin == last->end + 1 && *last->end == ' ';
        if (is_near && (all || *word.begin == '[' || *word.begin == '('))
            last->end = word.end;
        else
            names->items[count++] = word;
    }
    names->count = count;
}

// Reads the row into search->names, and says whether there is one for each column.
static bool read_names(Search *search, const PwSampleRow *row) {
    const char *at = row->begin;
    char separator = search->layout->separator;
    if (row->is_comment || (*at == '#' && at[1] != separator)) at += strspn(at, "#%/");
    split(&search->names, at, separator);
    if (separator != ' ') return search->names.count >= search->most_used;
    for (int all = 0; all < 2 && search->names.count > search->most_used; all++) join_words(&search->names, all);
    return search->names.count == search->most_used;
}

// A line of dashes or the like.
static bool is_rule(const PwSampleRow *row) {
    return row->end - row->begin > 2 && row->begin + strspn(row->begin, "-=_*#+|,; \t") >= row->end && row->texts;
}

// A spreadsheet pads a title with as many separators as a row has.
static bool is_title(const Search *search, const PwSampleRow *row) { return row->used == 1 && search->most_used > 1; }

static bool fits_as_header(Search *search, const PwSampleRow *row) {
    if (is_rule(row) || is_title(search, row) || !read_names(search, row)) return false;
    return row->is_comment ? search->names.count == search->most_used && row->numbers < search->most_used
                           : in_numeric_columns(search, row) == PW_HOLDS_TEXT;
}

static bool is_unit(const PwSpan *cell) {
    static const char units[] =
        " - % 1 s ms us \xC2\xB5s ns sec min h m mm cm km um \xC2\xB5m nm in ft g kg t N kN Nm J kJ W kW"
        " K C F \xC2\xB0"
        "C \xC2\xB0"
        "F degC \xC2\xB0 deg rad Pa hPa kPa MPa GPa bar psi V mV A mA Hz kHz rpm ";
    size_t length = (size_t)(cell->end - cell->begin);
    if (*cell->begin == '[' || *cell->begin == '(' || memchr(cell->begin, '/', length)) return true;
    for (const char *at = units; at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, cell->begin, length) == 0 && at[1 + length] == ' ') return true;
    return false;
}

static bool holds_units(Search *search, const PwSampleRow *row) {
    split(&search->names, row->begin, search->layout->separator);
    size_t units = 0, others = 0;
    for (size_t i = 0; i < search->names.count; i++) {
        const PwSpan *cell = &search->names.items[i];
        if (cell->end > cell->begin) ++*(is_unit(cell) ? &units : &others);
    }
    return units >= others && (row->texts > row->numbers || (units && !others && !row->numbers));
}

// One word in a column of numbers does not make a header: "Bob,absent" is a row if a line like it stands right above.
// A title is told from such a line by its spaces.
static bool may_be_row(const Search *search, const PwSampleRow *row) {
    const PwSampleRow *above = row - 1;
    bool is_prose = false;
    for (const char *at = above->begin + 1; at < above->end && !above->quoted; at++)
        is_prose |= *at == ' ' && (row->width == 1 || at[-1] == search->layout->separator);
    return search->numeric_count == 1 && !row->is_comment && above->width == row->width && above->used == row->used &&
           !is_prose && row->begin - above->end <= 1 + (*above->end == '\r');
}

// The nearest of the few rows above `first` that can be its header. A comment serves only if nothing else does.
static const PwSampleRow *header_above(Search *search, const PwSampleRow *first) {
    const PwSampleRow *comment = NULL, *top = search->sample.items;
    size_t reach = HEADER_REACH;
    for (const PwSampleRow *row = first; row > top && reach;) {
        reach -= !(--row)->is_comment;
        if (row->is_comment && (comment || first - row > HEADER_REACH)) continue;
        if (!fits_as_header(search, row)) continue;
        bool has_names_above = row > top && row[-1].is_comment == row->is_comment && fits_as_header(search, row - 1);
        if (has_names_above && may_be_row(search, row)) {
            reach++;
            continue;
        }
        const PwSampleRow *found = has_names_above && holds_units(search, row) ? row - 1 : row;
        if (!row->is_comment) return found;
        comment = found;
    }
    return comment;
}

// Years or steps, as in "name,2020,2021".
static bool counts_up(Search *search, const PwSampleRow *row) {
    split(&search->names, row->begin, search->layout->separator);
    double last = -INFINITY, value;
    for (size_t i = 0; i < search->names.count; i++) {
        unsigned holds = pw_cell_value(&search->names.items[i], 0, &value);
        if (!(holds & PW_HOLDS_NUMBER)) continue;
        if (holds & PW_HOLDS_FRACTION || value <= last) return false;
        last = value;
    }
    return row->numbers > 1;
}

// The first row that has about as many cells as the table.
static const PwSampleRow *first_wide_row(const Search *search) {
    const PwSampleRow *row = search->sample.items;
    while (row + 1 < search->end && (row->is_comment || is_title(search, row) || row->width < search->most_used)) row++;
    return row;
}

// Sets *header to NULL if there is none. *first is then the first row.
static bool find_header(Search *search, const PwTableOptions *options, const PwSampleRow **header,
                        const PwSampleRow **first) {
    const PwSampleRow *row = search->sample.items;
    while (row < search->end && !fits_as_row(search, row)) row++;
    *first = row < search->end ? row : first_wide_row(search);
    *header = NULL;
    if (options->header == PW_HEADER_NO) return true;
    *header = row < search->end ? header_above(search, row) : *first;
    if (*header) return true;
    // Names that are partly numbers, or too few of them, which the rows will then show.
    if (row > search->sample.items && !row[-1].is_comment && row[-1].used > 1 && !is_rule(row - 1)) *header = row - 1;
    // Settings such as "Rate,100" look just like the rows of a table of names and numbers.
    for (const PwSampleRow *later = row; !*header && row->texts && later < PW_MIN(row + MOST_SETTINGS, search->end);
         later++)
        if (!later->is_comment && fits_as_header(search, later)) *header = later;
    if (!*header && (options->header == PW_HEADER_YES || (row->texts && counts_up(search, row)))) *header = row;
    return *header || !row->texts ||
           pw_source_fail_line(search->source, offset_of(search, row->begin),
                               "this may be the header or the first row; say which with header = true or false");
}

// Adds each line that has more than separators, but for the header.
static void add_notes(PwTable *table, const PwTableLayout *layout, const char *at, const char *end) {
    for (; (at = pw_skip_line_ends(at)) < end && table->notes.count < MOST_NOTES; at = pw_line_end(at)) {
        const char *last = pw_line_end(at);
        while (last > at && (last[-1] == layout->separator || last[-1] == ' ')) last--;
        if (last > at && at != layout->header) pw_array_push(&table->notes, pw_text_copy(at, (size_t)(last - at)));
    }
}

// Takes lines of text off the end, such as "End of report", where they cannot be rows.
static void find_footer(const Search *search) {
    PwTableLayout *layout = search->layout;
    for (const char *line = layout->end; layout->has_numbers && layout->width > 1; layout->end = line) {
        while (line > layout->begin && pw_is_line_end(line[-1])) line--;
        while (line > layout->begin && !pw_is_line_end(line[-1])) line--;
        if (line == layout->end || memchr(line, '"', (size_t)(layout->end - line))) return;
        PwSampleRow row = pw_sample_row(line, layout->separator);
        bool is_cut_row = offset_of(search, row.end) == search->source->size &&
                          (!layout->starts_with_numbers || strchr("+-.0123456789", *line));
        bool is_text = layout->separator == ' ' ? row.texts > row.numbers && row.width != layout->width
                                                : row.width == 1 || (layout->starts_with_numbers && row.used == 1);
        if (row.used && (!is_text || !row.texts || is_cut_row)) return;
    }
}

static bool add_columns(Search *search, PwTable *table, const PwSampleRow *header) {
    PwTableLayout *layout = search->layout;
    layout->width = search->most_used;
    if (header) {
        bool fits = read_names(search, header);
        layout->width = search->names.count;
        if (!fits && layout->separator == ' ')
            return pw_source_fail_line(
                search->source, offset_of(search, header->begin),
                "these words do not name the %zu columns; if they are a title, pass header = false", search->most_used);
    }
    if (layout->width > PW_MAX_TABLE_COLUMNS)
        return pw_source_fail(search->source, "it has more than %d columns", PW_MAX_TABLE_COLUMNS);
    for (size_t i = 0; i < layout->width; i++) {
        const PwSpan *name = header ? &search->names.items[i] : NULL;
        PwColumn column = {0};
        if (name && name->unclosed)
            return pw_source_fail_line(search->source, offset_of(search, name->begin), "a quote is not closed");
        if (name && name->end > name->begin) {
            column.name = pw_alloc((size_t)(name->end - name->begin) + 1, 1);
            pw_cell_text(name, column.name);
        }
        pw_array_push(&table->columns, column);
    }
    return true;
}

static bool search_layout(Search *search, PwTable *table, const PwTableOptions *options) {
    if (!search->sample.count) return pw_source_fail(search->source, "there is no table in it");
    search->end = search->sample.items + search->sample.count;
    survey_columns(search);
    const PwSampleRow *header, *first;
    if (!find_header(search, options, &header, &first) || !add_columns(search, table, header)) return false;
    PwTableLayout *layout = search->layout;
    layout->header = header ? header->begin : NULL;
    layout->begin = header ? header->end : first->begin;
    for (const PwSampleRow *row = header ? header + 1 : first; row < first; row++) {
        if (!row->is_comment && !is_rule(row) && !holds_units(search, row)) break;
        layout->begin = row->end;
    }
    find_footer(search);
    return true;
}

bool pw_table_find_layout(PwTableLayout *layout, PwTable *table, const PwSource *source,
                          const PwTableOptions *options) {
    const char *text = (const char *)source->bytes, *start = text, *end = text + strlen(text);
    for (size_t i = 0; i < options->skip && *start; i++) {
        start = pw_line_end(start);
        start += start[0] == '\r' && start[1] == '\n' ? 2 : 1;
    }
    *layout = (PwTableLayout){.separator = options->separator, .end = end};
    if (strncasecmp(start, "sep=", 4) == 0 && !pw_is_line_end(start[4]) && pw_is_line_end(start[5])) { // Excel's hint.
        if (!layout->separator) layout->separator = start[4];
        text = start = pw_line_end(start);
    }
    if (!layout->separator) layout->separator = pw_find_separator(start);
    Search search = {.source = source, .layout = layout, .sample = pw_sample_rows(start, layout->separator)};
    bool ok = search_layout(&search, table, options);
    if (ok) add_notes(table, layout, text, layout->begin);
    if (ok) add_notes(table, layout, layout->end, end);
    pw_array_free(&search.sample);
    pw_array_free(&search.names);
    free(search.is_numeric);
    return ok;
}

// A first column of text may well hold "#ff0000" or "# of parts".
static bool is_comment(const PwTableLayout *layout, const char *line) {
    if (!pw_comment_mark(line)) return false;
    PwSpan cell;
    pw_next_cell(&(const char *){line}, layout->separator, &cell);
    if (pw_cell_value(&cell, 0, &(double){0}) == PW_HOLDS_MISSING) return false;
    if (layout->starts_with_numbers) return true;
    PwSampleRow row = pw_sample_row(line, layout->separator);
    return row.width != layout->width || (row.is_comment && !row.numbers);
}

bool pw_table_skips_line(const PwTableLayout *layout, const char *line) {
    const char *header = layout->header;
    if (is_comment(layout, line)) return true;
    if (!header || !layout->has_numbers) return false;
    while (*header == *line && !pw_is_line_end(*line)) header++, line++;
    return pw_is_line_end(*header) && pw_is_line_end(*line);
}
