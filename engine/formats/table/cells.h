// The cells of a table's text: where each begins and ends (RFC 4180, or set apart by blanks), and what it holds.
//
// The text must end with a line end and then a zero byte, and have no other zero byte. That stops every loop here.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define PW_NO_SEPARATOR '\n' // For a table of one column.

// A cell without the blanks and the quotes around it. Quotes inside are still doubled.
typedef struct PwSpan {
    const char *begin, *end;
    bool quoted;
    bool unclosed; // It starts with a quote that nothing closes.
} PwSpan;

static inline bool pw_is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline const char *pw_line_end(const char *at) {
    while (!pw_is_line_end(*at)) at++;
    return at;
}
// Past any line ends, to the start of the next line that is not empty.
static inline const char *pw_skip_line_ends(const char *at) {
    while (pw_is_line_end(*at)) at++;
    return at;
}

// Reads the cell at *at, and moves on to the next. After a row's last cell it returns false, with *at on the line end.
bool pw_next_cell(const char **at, char separator, PwSpan *cell);
// How many bytes the mark of a comment takes at `at`, which is "#", "%" or "//"; or 0.
size_t pw_comment_mark(const char *at);

// What a cell holds. Gathered over a column, these decide how it is read.
enum {
    PW_HOLDS_NUMBER = 1,
    PW_HOLDS_TEXT = 2,
    PW_HOLDS_MISSING = 4,      // A word for a missing number, such as NA or #DIV/0!.
    PW_HOLDS_POINT = 8,        // A number that shows its decimal mark to be the point, as 1.5 and 1,234,567 do.
    PW_HOLDS_COMMA = 16,       // Likewise for the comma.
    PW_HOLDS_DOUBT_POINT = 32, // Such as 1.234, where the mark may as well set thousands apart.
    PW_HOLDS_DOUBT_COMMA = 64,
    PW_HOLDS_LONG = 128,     // A whole number that a double would round.
    PW_HOLDS_FRACTION = 256, // A number that is not written as a whole one.
    PW_HOLDS_EMPTY = 512,
    PW_HOLDS_BARE = 1024, // A number that has no quotes, or that has them only because of its comma.
};

// Returns what the cell holds, and stores its number or NaN. `decimal` settles the doubtful cases; with 0 their mark is
// taken for the decimal one.
unsigned pw_cell_value(const PwSpan *cell, char decimal, double *value);

// What a number with these many digits before and after its one mark holds. `mark` is '.' or ','.
static inline unsigned pw_holds_mark(char mark, char first_digit, ptrdiff_t before, ptrdiff_t after) {
    bool doubtful = after == 3 && before >= 1 && before <= 3 && first_digit != '0';
    if (mark == '.') return doubtful ? PW_HOLDS_DOUBT_POINT : PW_HOLDS_POINT;
    return doubtful ? PW_HOLDS_DOUBT_COMMA : PW_HOLDS_COMMA;
}

// Whether a spreadsheet would run the text as a formula, were it not for the apostrophes that it may start with.
bool pw_is_formula(const char *text, size_t length);
// Copies the cell's text to `out`, which may be where the cell is, and returns its length. It undoes what
// pw_table_write does to text.
size_t pw_cell_text(const PwSpan *cell, char *out);
