// A text file as lines of words and numbers. All cores turn the text into tokens, a window of the file at a time, so a
// reader is a plain loop over lines. Takes a BOM, any line ending, tabs, blank lines, # comments and \ continuations.
#pragma once
#include "formats/read/source.h"

#include <string.h>

#define PW_MAX_LINE_LENGTH (1U << 24)

enum { PW_TOKEN_WORD, PW_TOKEN_INTEGER, PW_TOKEN_REAL, PW_TOKEN_COMMENT };

typedef struct PwToken {
    double number;
    uint32_t at; // In the window's text.
    uint8_t kind;
    uint8_t slashes;   // How many follow an integer and part it from the next, as in OBJ's 1/2/3 and 1//3.
    bool needs_double; // The nearest float differs in the digits that were written.
    bool ends_line;
} PwToken;

// Fills in a zeroed token from the number at `text`. Returns where it ends, or `text` if no number starts there.
const char *pw_scan_number(const char *text, PwToken *token);

enum { PW_WINDOW_PIECES = 32 };

typedef struct PwLines {
    const PwToken *tokens;   // The current line.
    uint32_t count;          // At least 1.
    bool keeps_comments;     // Set it after opening, and a line that is all comment comes as one PW_TOKEN_COMMENT.
    char separator;          // Likewise, a character that is to part tokens as a blank does;
    bool has_decimal_commas; // and that commas stand for decimal points.

    const PwSource *source;
    uint64_t offset;   // Of the window in the file.
    size_t size, room; // The window's whole lines, and how many bytes `text` can take.
    char *text;
    PwToken *all_tokens;
    const PwToken *next;
    size_t piece, pieces; // The window is cut into pieces at line ends, one for a thread at a time.
    struct PwTextPiece {
        size_t begin, end;
        PwToken *first, *after;
    } cuts[PW_WINDOW_PIECES];
} PwLines;

// Starts at `offset`. Fails for text that is not in an 8-bit encoding. Close it whatever happens.
bool pw_lines_open(PwLines *lines, const PwSource *source, uint64_t offset);
void pw_lines_close(PwLines *lines);

// The length of a UTF-8 mark at the start of the file, or -1 with a failure recorded for UTF-16 or UTF-32.
int pw_text_start(const PwSource *source);

// The slow half of pw_lines_next.
bool pw_lines_advance(PwLines *lines);

// Moves to the next line that has tokens. False at the end of the file, or with a failure recorded.
static inline bool pw_lines_next(PwLines *lines) {
    if (lines->next == lines->cuts[lines->piece].after && !pw_lines_advance(lines)) return false;
    const PwToken *token = lines->tokens = lines->next;
    while (!token->ends_line) token++;
    lines->next = token + 1;
    lines->count = (uint32_t)(lines->next - lines->tokens);
    return true;
}

// For values that may run over several lines: once token *i is past the line's end, it becomes the next line's first.
static inline bool pw_lines_flow(PwLines *lines, uint32_t *i) {
    if (*i < lines->count) return true;
    *i = 0;
    return pw_lines_next(lines) || pw_source_fail_line(lines->source, lines->source->size, "the file is cut off");
}

static inline uint64_t pw_lines_offset(const PwLines *lines) { return lines->offset + lines->tokens->at; }

// When a value is missing from a line, its record takes the first value of the next line instead, and
// every later value shifts. To catch that, the first finds where a record starts, and the second checks its end.
static inline bool pw_lines_begin_flowing(PwLines *lines, uint32_t *i, uint64_t *start) {
    if (!pw_lines_flow(lines, i)) return false;
    *start = *i ? UINT64_MAX : pw_lines_offset(lines);
    return true;
}
static inline bool pw_lines_end_flowing(const PwLines *lines, uint32_t i, uint64_t start) {
    return start == UINT64_MAX || start == pw_lines_offset(lines) || i == lines->count;
}

// Whether the current line is the file's last, and has no line end.
static inline bool pw_lines_is_unfinished(const PwLines *lines) {
    const char *text = lines->text + lines->tokens[lines->count - 1].at;
    return lines->offset + lines->size > lines->source->size &&
           text + strcspn(text, "\r\n") == lines->text + lines->size - 1;
}

static inline const char *pw_lines_text(const PwLines *lines, uint32_t i) { return lines->text + lines->tokens[i].at; }
static inline bool pw_is_blank(char c) { return (unsigned char)c <= ' '; }

// Whether the line has a token `i` that is `word`, given in lower case, in any letter case.
static inline bool pw_lines_is(const PwLines *lines, uint32_t i, const char *word) {
    if (i >= lines->count) return false;
    const char *text = pw_lines_text(lines, i);
    for (; *word; word++, text++)
        if (*text != *word && !(*text >= 'A' && *text <= 'Z' && *text - 'A' + 'a' == *word)) return false;
    return pw_is_blank(*text);
}

// The line's text after token `i`, without the blanks around it, to free(). Continued lines are joined by a space.
char *pw_lines_rest(const PwLines *lines, uint32_t i);
// The text of a line that is all comment, without its mark, to free().
char *pw_lines_comment(const PwLines *lines);

// Both record a failure at the current line. The second says that token `i` is missing or is not `wanted`.
#define pw_lines_fail(lines, ...) pw_source_fail_line((lines)->source, pw_lines_offset(lines), __VA_ARGS__)
bool pw_lines_expected(const PwLines *lines, uint32_t i, const char *wanted);

// Token `i` as a finite number.
static inline bool pw_lines_number(const PwLines *lines, uint32_t i, double *out) {
    const PwToken *token = &lines->tokens[i];
    bool valid = i < lines->count && token->kind != PW_TOKEN_WORD && !token->slashes && isfinite(token->number);
    *out = valid ? token->number : 0;
    return valid || pw_lines_expected(lines, i, "a number");
}

// Whether the line has a token `i` that spells NaN or infinity, as "nan", "-nan(ind)", "inf" and "-1.#IND" do.
bool pw_lines_is_nan(const PwLines *lines, uint32_t i);

// Token `i` as a finite number, or as NaN where the file says that it has none.
static inline bool pw_lines_value(const PwLines *lines, uint32_t i, double *out) {
    if (i >= lines->count || lines->tokens[i].kind != PW_TOKEN_WORD || !pw_lines_is_nan(lines, i))
        return pw_lines_number(lines, i, out);
    *out = NAN;
    return true;
}

// Token `i` as a whole number from 0 to below `limit`; `wanted` says what it is for.
bool pw_lines_count(const PwLines *lines, uint32_t i, uint32_t limit, const char *wanted, uint32_t *out);

// Tokens `i` to `i + 2` as a position, which may have NaN in it. Sets *needs_doubles if floats cannot hold its digits.
static inline bool pw_lines_point(const PwLines *lines, uint32_t i, PwVec3 *out, bool *needs_doubles) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!pw_lines_value(lines, i + axis, &out->v[axis])) return false;
        *needs_doubles |= lines->tokens[i + axis].needs_double;
    }
    return true;
}
