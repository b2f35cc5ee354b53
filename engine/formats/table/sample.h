// The first rows of a table's text, from which its layout is worked out.
#pragma once
#include "base/array.h"
#include "formats/table/cells.h"

// A row that is not blank, cut into cells by some separator.
typedef struct PwSampleRow {
    const char *begin, *end;
    size_t width;                  // Its cells...
    size_t used;                   // ...without the empty ones at its end.
    size_t numbers, texts, quoted; // How many of them are each.
    size_t number_bytes;
    bool looks_miscut; // A cell has a stray quote in it; or, where blanks have cut them, a comma or a semicolon.
    bool is_comment;   // It starts with a comment's mark and a blank, so it says nothing about the table's rows.
} PwSampleRow;

typedef PW_ARRAY(PwSampleRow) PwSample;

PwSampleRow pw_sample_row(const char *at, char separator);
// The caller frees it.
PwSample pw_sample_rows(const char *text, char separator);
// The separator that best explains the text, or PW_NO_SEPARATOR.
char pw_find_separator(const char *text);
