#include "formats/table/cells.h"

#include "formats/read/lines.h"

#include <strings.h>

enum { LONGEST_NUMBER = 400 }; // A double written out in full has 309 digits before its point.

static bool is_padding(char c, char separator) { return c == ' ' || (c == '\t' && separator != '\t'); }
static bool ends_cell(char c, char separator) {
    return c == separator || pw_is_line_end(c) || (separator == ' ' && c == '\t');
}

static const char *skip_padding(const char *at, char separator) {
    while (is_padding(*at, separator)) at++;
    return at;
}

// Returns where the cell stops, or NULL if its quote is only a part of its text.
static const char *read_quoted(const char *quote, char separator, PwSpan *cell) {
    const char *close = strchr(quote + 1, '"');
    while (close && close[1] == '"') close = strchr(close + 2, '"');
    const char *after = close && separator != ' ' ? skip_padding(close + 1, separator) : close ? close + 1 : NULL;
    if (after && ends_cell(*after, separator)) {
        *cell = (PwSpan){.begin = quote + 1, .end = close, .quoted = true};
        return after;
    }
    cell->unclosed = !close || memchr(quote, '\n', (size_t)(close - quote)) != NULL;
    return NULL;
}

bool pw_next_cell(const char **at, char separator, PwSpan *cell) {
    const char *begin = skip_padding(*at, separator);
    *cell = (PwSpan){.begin = begin};
    const char *stop = *begin == '"' ? read_quoted(begin, separator, cell) : NULL;
    if (!stop) {
        for (stop = begin; !ends_cell(*stop, separator);) stop++;
        for (cell->end = stop; cell->end > begin && is_padding(cell->end[-1], separator);) cell->end--;
    }
    if (separator == ' ') stop = skip_padding(stop, separator);
    bool more = !pw_is_line_end(*stop);
    *at = stop + (more && separator != ' ');
    return more;
}

size_t pw_comment_mark(const char *at) { return *at == '#' || *at == '%' ? 1 : at[0] == '/' && at[1] == '/' ? 2 : 0; }

static bool is_one_of(const char *text, size_t length, const char *const words[]) {
    for (; *words; words++)
        if (strlen(*words) == length && strncasecmp(text, *words, length) == 0) return true;
    return false;
}

static unsigned word_value(const char *text, size_t length, double *value) {
    static const char *const missing[] = {"na",           "n/a",          "null",    "none",    "-",     "--",
                                          "\xE2\x80\x93", "#n/a",         "#div/0!", "#value!", "#num!", "#ref!",
                                          "#null!",       "\xE2\x80\x94", "#name?",  "<na>",    NULL};
    static const char *const nans[] = {"nan", "nan(ind)", "1.#ind", "1.#qnan", "1.#snan", NULL};
    static const char *const infinities[] = {"inf", "infinity", "1.#inf", NULL};
    if (length > sizeof "-infinity") return PW_HOLDS_TEXT;
    if (is_one_of(text, length, missing)) return PW_HOLDS_MISSING;
    size_t sign = *text == '-' || *text == '+';
    bool infinite = is_one_of(text + sign, length - sign, infinities);
    if (infinite) *value = *text == '-' ? -INFINITY : INFINITY;
    return infinite || is_one_of(text + sign, length - sign, nans) ? PW_HOLDS_NUMBER | PW_HOLDS_FRACTION
                                                                   : PW_HOLDS_TEXT;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Copies the cell, with plain characters for a typeset minus, and for each space or apostrophe between thousands.
static void copy_plainly(const char *at, const char *end, char *out) {
    static const struct {
        const char *written;
        char plain;
    } forms[] = {{"\xE2\x88\x92", '-'},  {"\xC2\xA0", '\''},     {"\xE2\x80\xAF", '\''},
                 {"\xE2\x80\x89", '\''}, {"\xE2\x80\x99", '\''}, {" ", '\''}};
    for (; at < end; at++, out++) {
        *out = *at;
        for (size_t i = 0; (*at & 128 || *at == ' ') && i < PW_COUNT(forms); i++) {
            size_t length = strlen(forms[i].written);
            if ((size_t)(end - at) < length || memcmp(at, forms[i].written, length) != 0) continue;
            *out = forms[i].plain;
            at += length - 1;
            break;
        }
    }
    *out = 0;
}

// Accountants write -0.25 as (0.25), and some old programs as 0.25-. Without the decimal mark, either may be a label.
static void move_minus(char *text) {
    size_t last = strlen(text) - 1;
    if (!strpbrk(text, ".,")) return;
    if (*text == '(' && text[last] == ')') {
        *text = '-';
        text[last] = 0;
    } else if (text[last] == '-') {
        memmove(text + 1, text, last);
        *text = '-';
    }
}

// Whether digits that start at `first` are set apart in thousands by the mark at `mark`. One point or comma before
// three digits leaves it open.
static bool is_grouped(const char *first, const char *mark, char decimal) {
    if (!*mark || !strchr(".,'", *mark) || mark == first || mark - first > 3 || *first == '0') return false;
    if (!is_digit(mark[1]) || !is_digit(mark[2]) || !is_digit(mark[3]) || is_digit(mark[4])) return false;
    return *mark == '\'' || mark[4] == '.' || mark[4] == ',' || (!mark[4] && decimal && decimal != *mark);
}

// Rewrites a number in place as C would write it. Returns what its marks tell.
static unsigned normalize(char *text, char decimal) {
    char *first = text + (*text == '-' || *text == '+'), *in = first + strspn(first, "0123456789"), *out = in;
    unsigned holds = 0;
    char group = is_grouped(first, in, decimal) ? *in : 0;
    for (; group && *in == group && strspn(in + 1, "0123456789") == 3; in += 4, out += 3) memmove(out, in + 1, 3);
    if (group == '.' || group == ',') holds = group == '.' ? PW_HOLDS_COMMA : PW_HOLDS_POINT;
    if ((*in == '.' || (*in == ',' && is_digit(in[1]))) && *in != group) {
        ptrdiff_t decimals = (ptrdiff_t)strspn(in + 1, "0123456789");
        holds = pw_holds_mark(*in, *first, in - first, in[1 + decimals] ? 0 : decimals) | PW_HOLDS_FRACTION;
        *in = '.';
    } else if (group && *in == group) {
        return PW_HOLDS_TEXT;
    }
    memmove(out, in, strlen(in) + 1);
    char *exponent = strpbrk(out, "eEdD");
    if (!exponent) return holds;
    // Fortran writes 1.5D+03. A code such as 3D4 is no number.
    if ((*exponent | 32) == 'd' && !(holds & PW_HOLDS_FRACTION)) return PW_HOLDS_TEXT;
    *exponent = 'e';
    return holds | PW_HOLDS_FRACTION;
}

static unsigned number_value(const char *begin, const char *end, char decimal, double *value) {
    char text[LONGEST_NUMBER + 1];
    if (end - begin > LONGEST_NUMBER || !(is_digit(*begin) || strchr("+-.(\xE2", *begin))) return PW_HOLDS_TEXT;
    copy_plainly(begin, end, text);
    move_minus(text);
    unsigned holds = normalize(text, decimal);
    PwToken token = {0};
    const char *stop = pw_scan_number(text, &token);
    if (holds == PW_HOLDS_TEXT || stop == text || *stop) return PW_HOLDS_TEXT;
    *value = token.number;
    bool is_long = !(holds & PW_HOLDS_FRACTION) && fabs(*value) >= 0x1p53;
    return holds | PW_HOLDS_NUMBER | (is_long ? PW_HOLDS_LONG : 0);
}

unsigned pw_cell_value(const PwSpan *cell, char decimal, double *value) {
    const char *begin = cell->begin, *end = cell->end;
    while (begin < end && *begin == ' ') begin++;
    while (begin < end && end[-1] == ' ') end--;
    *value = NAN;
    if (begin == end) return PW_HOLDS_EMPTY;
    unsigned holds = number_value(begin, end, decimal, value);
    if (holds == PW_HOLDS_TEXT) holds = word_value(begin, (size_t)(end - begin), value);
    if (!(holds & PW_HOLDS_NUMBER)) return holds;
    if (!cell->quoted || memchr(begin, ',', (size_t)(end - begin))) return holds | PW_HOLDS_BARE;
    // Quotes around 007 are there to keep its zeros.
    return *begin == '0' && is_digit(begin[1]) && !(holds & PW_HOLDS_FRACTION) ? PW_HOLDS_TEXT : holds;
}

bool pw_is_formula(const char *text, size_t length) {
    size_t i = 0;
    while (i < length && text[i] == '\'') i++;
    while (i < length && (text[i] == ' ' || text[i] == '\n')) i++;
    return i < length && text[i] && strchr("=+-@\t\r", text[i]);
}

size_t pw_cell_text(const PwSpan *cell, char *out) {
    const char *at = cell->begin;
    at += at < cell->end && *at == '\'' && pw_is_formula(at, (size_t)(cell->end - at));
    size_t length = 0;
    for (; at < cell->end; at += 1 + (cell->quoted && out[length - 1] == '"')) out[length++] = *at;
    return length;
}
