// XYZ and PTS: a point on each line of text. Neither has a standard. The lines before the first point may be a title,
// the names of the columns, and the number of points; in a PTS file such a number starts each scan.
#include "formats/points/columns.h"
#include "formats/points/guess.h"
#include "formats/read/lines.h"

#include <stdio.h>
#include <strings.h>

enum { LONGEST_PREAMBLE = 1 << 16, FIRST_CAPACITY = 256 };

typedef struct Xyz {
    PwReader *reader;
    const PwSource *source;
    PwLines lines;
    PwStrings names;               // Those of the columns, if the file has them.
    PW_ARRAY(PwNumbers *) columns; // Each has the narrowest type that holds its values so far, and rows to spare.
    size_t count, capacity;
    PwIndices scans;     // The first point of each.
    uint64_t due;        // How many points there should be by the end of the current scan.
    bool *needs_doubles; // By column.
} Xyz;

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

static bool starts_with_number(const char *line) {
    const char *end = pw_scan_number(line, &(PwToken){0});
    if (end != line)
        return !*end || strchr(" \t,;", *end) || !strpbrk(line, "ABCDFGHIJKLMNOPQRSTUVWXYZabcdfghijklmnopqrstuvwxyz");
    return strncasecmp(line + (*line == '-'), "nan", 3) == 0 && strchr(" \t,;(", line[3 + (*line == '-')]);
}

static bool is_count(const char *line) { return !*skip_blanks(line + strspn(line, "0123456789")); }

// Commas part the numbers, unless something else does: then they are decimal commas, as in "1,5 2,5 3" or "1,5;2,5;3".
static void choose_separator(Xyz *xyz, const char *line) {
    size_t words = 0;
    bool has_loose_comma = false;
    for (const char *p = line; *p && *p != '#'; p = skip_blanks(p), words++) {
        const char *start = p;
        p += strcspn(p, " \t");
        has_loose_comma |= *start == ',' || p[-1] == ',';
    }
    xyz->lines.separator = strchr(line, ';') ? ';' : has_loose_comma || words < 3 ? ',' : 0;
    xyz->lines.has_decimal_commas = xyz->lines.separator != ',';
}

// Later lines must have as many values as the first, so only there could a gap shift the columns unnoticed.
static bool has_empty_cell(const char *line, char separator) {
    const char gap[] = {separator, ' ', '\t', 0};
    for (const char *p = line; separator && (p = strchr(p, separator)); p++)
        if (*skip_blanks(p + 1) == separator && p[strspn(p, gap)]) return true;
    return false;
}

static void split_names(Xyz *xyz, const char *line) {
    char separator = xyz->lines.separator;
    const char *stops = separator && strchr(line, separator) ? (char[]){separator, 0} : strchr(line, '\t') ? "\t" : " ";
    for (line += strspn(line, "#/ \t"); *line; line = skip_blanks(line + (*line != 0))) {
        const char *name = line + strspn(line, "\"'"), *end = line + strcspn(line, stops);
        line = end;
        while (end > name && strchr("\"' \t", end[-1])) end--;
        pw_array_push(&xyz->names, pw_text_copy(name, (size_t)(PW_MAX(end, name) - name)));
    }
}

static bool names_a_position(const PwStrings *names) {
    unsigned found = 0;
    for (size_t i = 0; i < names->count; i++)
        for (unsigned axis = 0; axis < 3; axis++)
            if (strcasecmp(names->items[i], (char[]){"xyz"[axis], 0}) == 0) found |= 1U << axis;
    return found == 7;
}

static void keep_comment(Xyz *xyz, const char *line) {
    line += strspn(line, "#/ \t");
    pw_reader_heed_comment(xyz->reader, line);
    pw_reader_keep_comment(xyz->reader, "comment", line);
}

// Cuts the next line that has any text out of *rest; NULL if there is none.
static char *next_line(char **rest) {
    char *line = *rest + strspn(*rest, " \t\r\n"), *end = line + strcspn(line, "\r\n");
    *rest = end + (*end != 0);
    *end = 0;
    return *line ? line : NULL;
}

// Opens the lines at the first point. `heading` is the last line of text before it, which may name the columns.
static bool read_preamble(Xyz *xyz, char *text, char **heading) {
    char *rest = text + PW_MAX(pw_text_start(xyz->source), 0), *line;
    while ((line = next_line(&rest)) && (is_count(line) || !starts_with_number(line))) {
        if (is_count(line)) {
            xyz->due = strtoull(line, NULL, 10);
            pw_array_push(&xyz->scans, 0);
            continue;
        }
        if (*heading) keep_comment(xyz, *heading);
        *heading = line;
    }
    if (!line)
        return pw_source_fail(xyz->source, "%s",
                              xyz->due && !*heading ? "the file is cut off before its first point"
                                                    : "it has no line that starts with the numbers x, y and z");
    if (!pw_lines_open(&xyz->lines, xyz->source, (uint64_t)(line - text))) return false;
    choose_separator(xyz, line);
    return !has_empty_cell(line, xyz->lines.separator) ||
           pw_source_fail_line(xyz->source, (uint64_t)(line - text), "a value is missing between two '%c'",
                               xyz->lines.separator);
}

// A line of as many words as there are columns names them. Unless it has x, y and z, those are the first three.
static void take_heading(Xyz *xyz, const char *heading) {
    split_names(xyz, heading);
    bool has_position = names_a_position(&xyz->names), is_comment = *heading == '#' || *heading == '/';
    if (has_position && xyz->names.count != xyz->columns.count)
        pw_reader_warn(xyz->reader, "the heading is not used: it has %zu names for %zu columns", xyz->names.count,
                       xyz->columns.count);
    if (xyz->names.count != xyz->columns.count || (!has_position && (is_comment || xyz->names.count == 3))) {
        pw_strings_free(&xyz->names);
        keep_comment(xyz, heading);
    }
    for (size_t axis = 0; !has_position && xyz->names.count && axis < 3; axis++) {
        free(xyz->names.items[axis]);
        xyz->names.items[axis] = pw_text_copy(&"xyz"[axis], 1);
    }
}

static bool make_columns(Xyz *xyz) {
    uint32_t count = xyz->lines.count;
    if (count < 3) return pw_lines_expected(&xyz->lines, count, "the numbers x, y and z");
    if (count > PW_MAX_NAMED_ARRAYS) return pw_lines_fail(&xyz->lines, "it has over %d columns", PW_MAX_NAMED_ARRAYS);
    xyz->needs_doubles = pw_alloc(count, sizeof *xyz->needs_doubles);
    for (uint32_t i = 0; i < count; i++) pw_array_push(&xyz->columns, pw_numbers_adopt(PW_U8, 0, 1, pw_alloc(1, 1)));
    return true;
}

static bool resize(const Xyz *xyz, PwNumbers *column, size_t capacity) {
    void *values = pw_try_realloc(column->values, capacity, pw_scalar_size(column->type));
    if (values) column->values = values;
    return values || pw_source_fail_memory(xyz->source);
}

static bool widen(Xyz *xyz, PwNumbers **column, double value) {
    PwScalar least = pw_scalar_holds(PW_U16, value) ? PW_U16 : pw_scalar_holds(PW_I32, value) ? PW_I32 : PW_F64;
    PwNumbers *wider = pw_numbers_convert(*column, least);
    if (!wider) return pw_source_fail_memory(xyz->source);
    pw_release(*column);
    *column = wider;
    return resize(xyz, wider, xyz->capacity);
}

static bool read_point(Xyz *xyz) {
    const PwLines *lines = &xyz->lines;
    if (pw_lines_is_unfinished(lines) && (lines->count < PW_MAX(xyz->columns.count, 3) || xyz->count + 1 < xyz->due))
        return pw_lines_fail(lines, "the file is cut off in point %zu", xyz->count + 1);
    if (!xyz->columns.count && !make_columns(xyz)) return false;
    if (lines->count != xyz->columns.count)
        return pw_lines_fail(lines, "the line has %u values, but the first point has %zu", lines->count,
                             xyz->columns.count);
    if (xyz->count == PW_MAX_ELEMENTS) return pw_lines_fail(lines, "a mesh holds at most %u points", PW_MAX_ELEMENTS);
    bool is_full = xyz->count == xyz->capacity;
    if (is_full) xyz->capacity = PW_MAX(2 * xyz->capacity, FIRST_CAPACITY);
    for (uint32_t i = 0; i < lines->count; i++) {
        PwNumbers **column = &xyz->columns.items[i];
        double value;
        if ((is_full && !resize(xyz, *column, xyz->capacity)) || !pw_lines_value(lines, i, &value) ||
            (!pw_scalar_holds((*column)->type, value) && !widen(xyz, column, value)))
            return false;
        xyz->needs_doubles[i] |= lines->tokens[i].needs_double;
        pw_numbers_set(*column, (*column)->count++, 0, value);
    }
    xyz->count++;
    return true;
}

static bool end_scan(Xyz *xyz, uint64_t offset) {
    if (!xyz->scans.count || xyz->count == xyz->due) return true;
    uint32_t first = xyz->scans.items[xyz->scans.count - 1];
    unsigned long long found = xyz->count - first, due = xyz->due - first;
    if (found < due)
        return pw_source_fail_line(xyz->source, offset, "the file is cut off after %llu of a scan's %llu points", found,
                                   due);
    pw_reader_warn_line(xyz->reader, offset, "a scan has %llu points, though its count is %llu", found, due);
    return true;
}

static bool starts_scan(const Xyz *xyz) {
    return xyz->lines.count == 1 && xyz->scans.count && xyz->lines.tokens->kind == PW_TOKEN_INTEGER;
}

static bool begin_scan(Xyz *xyz) {
    uint32_t count;
    if (!end_scan(xyz, pw_lines_offset(&xyz->lines)) ||
        !pw_lines_count(&xyz->lines, 0, PW_MAX_ELEMENTS + 1, "a number of points", &count))
        return false;
    xyz->due = xyz->count + count;
    return pw_source_push(xyz->source, &xyz->scans, (uint32_t)xyz->count);
}

static bool add_scan_numbers(const Xyz *xyz, PwFields **fields) {
    PwNumbers *numbers = pw_source_numbers(xyz->source, PW_U32, xyz->count, 1);
    for (uint32_t i = 0, scan = 0; numbers && i < xyz->count; i++) {
        while (scan < xyz->scans.count && xyz->scans.items[scan] <= i) scan++;
        ((uint32_t *)numbers->values)[i] = scan;
    }
    return pw_add_named(xyz->source, fields, PW_VERTEX, "scan", numbers) != NULL;
}

static bool add_cloud(Xyz *xyz) {
    PwWhole whole = {0};
    if (!xyz->names.count)
        pw_guess_column_names(xyz->reader, &xyz->names, xyz->columns.items, xyz->columns.count, xyz->scans.count > 0);
    for (size_t i = 0; i < xyz->columns.count; i++) {
        const char *name = xyz->names.items[i];
        if (*name && !name[1] && strchr("xyzXYZ", *name)) xyz->reader->needs_doubles |= xyz->needs_doubles[i];
        resize(xyz, xyz->columns.items[i], xyz->count);
        pw_add_named(xyz->source, &whole.data.fields, PW_VERTEX, name, xyz->columns.items[i]);
    }
    xyz->columns.count = 0;
    if (pw_length(xyz->reader->model->up) == 0) xyz->reader->model->up = pw_vec3(0, 0, 1);
    bool ok = !xyz->source->failure->failed && (xyz->scans.count < 2 || add_scan_numbers(xyz, &whole.data.fields)) &&
              pw_add_columns_as_cloud(xyz->reader, &whole);
    pw_whole_free(&whole);
    return ok;
}

bool pw_read_xyz(PwReader *reader) {
    const PwSource *source = &reader->source;
    Xyz xyz = {.reader = reader, .source = source};
    char *text = pw_text_start(source) >= 0 ? pw_source_load(source, 0, PW_MIN(source->size, LONGEST_PREAMBLE)) : NULL;
    char *heading = NULL;
    bool ok = text && read_preamble(&xyz, text, &heading);
    while (ok && pw_lines_next(&xyz.lines)) ok = starts_scan(&xyz) ? begin_scan(&xyz) : read_point(&xyz);
    ok = ok && !source->failure->failed && end_scan(&xyz, source->size) &&
         (xyz.count || pw_source_fail(source, "it holds no points"));
    if (ok && heading) take_heading(&xyz, heading);
    ok = ok && add_cloud(&xyz);
    pw_lines_close(&xyz.lines);
    pw_strings_free(&xyz.names);
    for (size_t i = 0; i < xyz.columns.count; i++) pw_release(xyz.columns.items[i]);
    void *arrays[] = {text, (void *)xyz.columns.items, xyz.scans.items, xyz.needs_doubles};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
    return ok;
}
