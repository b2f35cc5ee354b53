#include "formats/table/sample.h"

#include <string.h>

enum { MOST_ROWS = 300, MOST_COMMENTS = 100000 };

PwSampleRow pw_sample_row(const char *at, char separator) {
    PwSampleRow row = {.begin = at};
    size_t mark = pw_comment_mark(at);
    row.is_comment = mark && (mark == 2 || at[1] == *at || (at[1] != separator && (unsigned char)at[1] <= ' ') ||
                              (separator == ' ' && at[1] == ' '));
    for (bool more = true; more; row.width++) {
        PwSpan cell;
        more = pw_next_cell(&at, separator, &cell);
        unsigned holds = pw_cell_value(&cell, 0, &(double){0});
        size_t length = (size_t)(cell.end - cell.begin);
        if (length) row.used = row.width + 1;
        row.quoted += length && cell.quoted;
        for (size_t i = 0; !cell.quoted && holds == PW_HOLDS_TEXT && i < length; i++)
            row.looks_miscut |= cell.begin[i] == '"' || (separator == ' ' && strchr(",;", cell.begin[i]));
        row.numbers += (holds & PW_HOLDS_NUMBER) != 0;
        row.texts += (holds & PW_HOLDS_TEXT) != 0;
        // "1 200" is a number in France, but here it speaks for two.
        if (holds & PW_HOLDS_NUMBER && !memchr(cell.begin, ' ', length)) row.number_bytes += length;
    }
    row.end = row.is_comment ? pw_line_end(row.begin) : at;
    return row;
}

PwSample pw_sample_rows(const char *text, char separator) {
    PwSample sample = {0};
    size_t rows = 0;
    for (const char *at = text; *(at = pw_skip_line_ends(at)) && rows < MOST_ROWS && sample.count < MOST_COMMENTS;) {
        PwSampleRow row = pw_sample_row(at, separator);
        if (row.used) pw_array_push(&sample, row);
        rows += row.used && !row.is_comment;
        at = row.end;
    }
    return sample;
}

static double share_of_numbers(const PwSampleRow *row) {
    size_t bytes = 1;
    for (const char *at = row->begin; at < row->end; at++) bytes += !strchr(" \t,;|\"", *at);
    return PW_MIN(1.0, (double)(row->number_bytes + (row->number_bytes > 0)) / (double)bytes);
}

// Under a header with no comma, 1,5 is one number.
static bool has_decimal_commas_only(const PwSample *by_commas) {
    bool has_single = false, has_number = false;
    for (size_t i = 0; i < by_commas->count; i++) {
        const PwSampleRow *row = &by_commas->items[i];
        if (row->is_comment) continue;
        has_single |= row->width == 1;
        if (row->width == 1 || (!has_single && row->texts)) continue; // That may be a title.
        if (!has_single || !pw_sample_row(row->begin, PW_NO_SEPARATOR).numbers) return false;
        has_number = true;
    }
    return has_number;
}

static bool has_separator(const PwSampleRow *row) {
    return !row->quoted && row->begin + strcspn(row->begin, ",;\t") < row->end;
}

// A row speaks for a separator if that cuts it, more so if it gets as many cells as the row before, and most if they
// are numbers. Blanks and the lack of a separator would explain any text, so for those only rows with numbers count.
static double rate(const char *text, char separator) {
    PwSample sample = pw_sample_rows(text, separator);
    bool needs_numbers = separator == ' ' || separator == PW_NO_SEPARATOR;
    double score = 0;
    size_t cut = 0, uncut = 0;
    const PwSampleRow *last = NULL;
    for (size_t i = 0; i < sample.count; i++) {
        const PwSampleRow *row = &sample.items[i];
        if (row->is_comment) continue;
        bool is_cut = row->width > 1 || separator == PW_NO_SEPARATOR;
        cut += is_cut;
        uncut += cut && !is_cut;
        if (separator == PW_NO_SEPARATOR && row->numbers && !score && last && has_separator(last)) break;
        double weight = (last && row->width == last->width ? 1 : 0.5) + 2 * share_of_numbers(row);
        if (is_cut && (row->numbers || !needs_numbers)) score += row->looks_miscut ? weight / 4 : weight;
        last = row;
    }
    if (uncut > cut || (separator == ',' && has_decimal_commas_only(&sample))) score = 0;
    pw_array_free(&sample);
    return needs_numbers ? 0.7 * score : score;
}

char pw_find_separator(const char *text) {
    char best = PW_NO_SEPARATOR;
    double best_score = 0;
    for (const char *separator = "\t;,| \n"; *separator; separator++) {
        double score = rate(text, *separator);
        if (score > best_score) best = *separator, best_score = score;
    }
    return best;
}
