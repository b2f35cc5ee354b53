#include "formats/read/lines.h"

#include "base/decimal.h"
#include "platform/os/jobs.h"

#include <float.h>
#include <string.h>
#include <strings.h>

enum { WINDOW = 1 << 20, SMALLEST_PIECE = WINDOW / PW_WINDOW_PIECES, LONGEST_QUOTE = 40 };

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static double real_value(const char *text, const PwDecimal *number, bool *needs_double) {
    double value;
    if (!pw_decimal_value(number, &value)) value = strtod(text, NULL);
    int places = abs(number->exponent);
    double power = places < PW_EXACT_POWERS ? pw_powers_of_ten[places] : pow(10, places);
    double error = value <= FLT_MAX ? fabs(value - (float)value) : INFINITY;
    *needs_double = value > FLT_MIN && (number->exponent < 0 ? error * power : error / power) > 0.5;
    return value;
}

// Returns where the number ends, or `p` if none starts there.
static inline const char *scan_number(const char *p, PwToken *token) {
    const char *start = p + (*p == '-' || *p == '+');
    PwDecimal number;
    const char *whole_end = pw_scan_whole_part(start, &number);
    if (number.length && number.length < 8 && (pw_is_blank(*whole_end) || *whole_end == '/')) {
        token->kind = PW_TOKEN_INTEGER;
        token->number = *p == '-' ? -(double)(int32_t)number.digits : (double)(int32_t)number.digits;
        return whole_end;
    }
    const char *end = pw_scan_rest(whole_end, &number);
    if (!number.length) return p;
    double value = real_value(start, &number, &token->needs_double);
    token->kind = end == whole_end ? PW_TOKEN_INTEGER : PW_TOKEN_REAL;
    token->number = *p == '-' ? -value : value;
    return end;
}

const char *pw_scan_number(const char *text, PwToken *token) { return scan_number(text, token); }

static bool is_continuation(const char *p) { return *p == '\\' && is_line_end(p[1 + strspn(p + 1, " \t")]); }

static const char *skip_continuation(const char *p) {
    p += strcspn(p, "\r\n");
    return p + (p[0] == '\r' && p[1] == '\n' ? 2 : 1);
}

// Files that were joined together have a UTF-8 mark in the middle.
static bool is_mark(const char *p) { return p[0] == '\xEF' && p[1] == '\xBB' && p[2] == '\xBF'; }

static const char *scan_token(const char *start, PwToken *token) {
    const char *p = scan_number(start, token);
    if (p != start && pw_is_blank(*p)) return p;
    if (token->kind == PW_TOKEN_INTEGER) {
        while (*p == '/' && token->slashes < 2) p++, token->slashes++;
        if (token->slashes) return p;
    }
    bool starts_comment = *p == '#' && !(p != start && p[-1] == '.' && p[1] && strchr("IQS", p[1])); // Not in "1.#INF".
    if (p != start && (starts_comment || is_continuation(p))) return p;
    token->kind = PW_TOKEN_WORD;
    for (p = start + 1; !pw_is_blank(*p);) p++;
    return p;
}

// A piece ends with a line end, which stops every loop here.
static PwToken *scan_piece(const char *text, const struct PwTextPiece *piece, bool keeps_comments) {
    PwToken *token = piece->first;
    for (const char *p = text + piece->begin, *end = text + piece->end; p < end;) {
        if (pw_is_blank(*p)) {
            if (is_line_end(*p++) && token != piece->first) token[-1].ends_line = true;
        } else if (*p == '#') {
            if (keeps_comments && (token == piece->first || token[-1].ends_line))
                *token++ = (PwToken){.at = (uint32_t)(p - text), .kind = PW_TOKEN_COMMENT};
            while (!is_line_end(*p)) p++;
        } else if (is_continuation(p)) {
            p = skip_continuation(p);
        } else if (is_mark(p)) {
            p += 3;
        } else {
            *token = (PwToken){.at = (uint32_t)(p - text)};
            p = scan_token(p, token++);
        }
    }
    if (token != piece->first) token[-1].ends_line = true;
    return token;
}

static void replace(char *text, const struct PwTextPiece *piece, char from, char to) {
    for (size_t i = piece->begin, end = piece->end; i < end; i++) text[i] = text[i] == from ? to : text[i];
}

static void scan_pieces(void *context, size_t begin, size_t end) {
    PwLines *lines = context;
    for (struct PwTextPiece *piece = lines->cuts + begin; piece < lines->cuts + end; piece++) {
        if (lines->separator) replace(lines->text, piece, lines->separator, ' ');
        if (lines->has_decimal_commas) replace(lines->text, piece, ',', '.');
        piece->after = scan_piece(lines->text, piece, lines->keeps_comments);
    }
}

// Whether a line that does not go on ends just before `at`.
static bool can_cut(const char *text, size_t at) {
    if (!is_line_end(text[at - 1])) return false;
    size_t end = at - 1 - (at > 1 && text[at - 1] == '\n' && text[at - 2] == '\r');
    while (end && (text[end - 1] == ' ' || text[end - 1] == '\t')) end--;
    return end == 0 || text[end - 1] != '\\';
}

static void cut_window(PwLines *lines) {
    size_t step = PW_MAX(SMALLEST_PIECE, lines->size / PW_WINDOW_PIECES + 1);
    lines->pieces = 0;
    for (size_t begin = 0, end; begin < lines->size; begin = end) {
        for (end = PW_MIN(begin + step, lines->size); end < lines->size && !can_cut(lines->text, end);) end++;
        // A token and what parts it from the next take two bytes at least.
        PwToken *first = lines->all_tokens + begin / 2 + lines->pieces;
        lines->cuts[lines->pieces++] = (struct PwTextPiece){begin, end, first, first};
    }
}

static bool make_room(PwLines *lines, size_t room) {
    free(lines->text);
    free(lines->all_tokens);
    lines->room = room;
    lines->text = pw_source_alloc(lines->source, room + 2, 1);
    lines->all_tokens = pw_source_alloc(lines->source, room / 2 + PW_WINDOW_PIECES + 2, sizeof(PwToken));
    return lines->text && lines->all_tokens;
}

// Fills the window with as many whole lines as fit, and at least one.
static bool read_window(PwLines *lines) {
    const PwSource *source = lines->source;
    for (;;) {
        size_t size = PW_MIN(lines->room, source->size - lines->offset);
        if (!pw_source_read(source, lines->offset, lines->text, size)) return false;
        // Some programs write the zero that ends their string too.
        if (size && lines->offset + size == source->size && !lines->text[size - 1]) lines->text[size - 1] = ' ';
        const char *zero = memchr(lines->text, 0, size);
        if (zero)
            return pw_source_fail_line(source, lines->offset + (uint64_t)(zero - lines->text),
                                       "a zero byte: the file is corrupt, or is not UTF-8 text");
        if (lines->offset + size == source->size)
            lines->text[size++] = '\n';
        else
            while (size && !can_cut(lines->text, size)) size--;
        lines->text[size] = 0;
        lines->size = size;
        if (size) return true;
        if (lines->room >= PW_MAX_LINE_LENGTH)
            return pw_source_fail_line(source, lines->offset, "the line is over %u bytes long", PW_MAX_LINE_LENGTH);
        if (!make_room(lines, 4 * lines->room)) return false;
    }
}

bool pw_lines_advance(PwLines *lines) {
    while (lines->next == lines->cuts[lines->piece].after) {
        if (lines->piece + 1 < lines->pieces) {
            lines->piece++;
        } else {
            if (lines->offset + lines->size >= lines->source->size || lines->source->failure->failed) return false;
            lines->offset += lines->size;
            if (!read_window(lines)) return false;
            cut_window(lines);
            pw_parallel_for(lines->pieces, 1, scan_pieces, lines);
            lines->piece = 0;
        }
        lines->next = lines->cuts[lines->piece].first;
    }
    return true;
}

int pw_text_start(const PwSource *source) {
    uint8_t mark[4] = {1, 1, 1, 1};
    if (!pw_source_read(source, 0, mark, PW_MIN(source->size, sizeof mark))) return -1;
    bool wide = memcmp(mark, "\xFF\xFE", 2) == 0 || memcmp(mark, "\xFE\xFF", 2) == 0 ||
                memcmp(mark, "\0\0\xFE\xFF", 4) == 0 || (mark[0] && !mark[1] && mark[2] && !mark[3]);
    if (!wide) return memcmp(mark, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    pw_source_fail_line(source, 0, "the text is UTF-16 or UTF-32; save it as UTF-8");
    return -1;
}

bool pw_lines_open(PwLines *lines, const PwSource *source, uint64_t offset) {
    *lines = (PwLines){.source = source, .offset = offset};
    int start = offset ? 0 : pw_text_start(source);
    if (start < 0) return false;
    lines->offset += (uint64_t)start;
    return make_room(lines, PW_MIN(WINDOW, source->size));
}

void pw_lines_close(PwLines *lines) {
    free(lines->text);
    free(lines->all_tokens);
    *lines = (PwLines){0};
}

static const char *skip_spaces(const char *p) {
    while (pw_is_blank(*p) && *p && !is_line_end(*p)) p++;
    return p;
}

char *pw_lines_rest(const PwLines *lines, uint32_t i) {
    const char *p = pw_lines_text(lines, i), *last = pw_lines_text(lines, lines->count - 1);
    while (!pw_is_blank(*p)) p++;
    const char *end = last + strcspn(last, "\r\n");
    char *text = pw_alloc((size_t)(end - p) + 1, 1), *out = text;
    for (p = skip_spaces(p); p < end;) {
        if (pw_is_blank(p[-1]) && is_continuation(p))
            p = skip_spaces(skip_continuation(p));
        else
            *out++ = *p++;
    }
    while (out > text && pw_is_blank(out[-1])) out--;
    *out = 0;
    return text;
}

char *pw_lines_comment(const PwLines *lines) {
    const char *begin = skip_spaces(pw_lines_text(lines, 0) + 1);
    return pw_text_copy(begin, strcspn(begin, "\r\n"));
}

bool pw_lines_is_nan(const PwLines *lines, uint32_t i) {
    static const char *const spellings[] = {"nan", "inf", "infinity", "1.#ind", "1.#inf", "1.#qnan", "1.#snan"};
    if (i >= lines->count || lines->tokens[i].kind != PW_TOKEN_WORD) return false;
    const char *text = pw_lines_text(lines, i);
    text += *text == '-' || *text == '+';
    for (size_t k = 0; k < PW_COUNT(spellings); k++) {
        size_t length = strlen(spellings[k]);
        if (strncasecmp(text, spellings[k], length) != 0) continue;
        if (*text == '1' || text[length] == '(' || pw_is_blank(text[length])) return true;
    }
    return false;
}

bool pw_lines_expected(const PwLines *lines, uint32_t i, const char *wanted) {
    if (i >= lines->count) return pw_lines_fail(lines, "expected %s, but the line ends", wanted);
    const char *text = pw_lines_text(lines, i);
    int length = 0;
    while (length < LONGEST_QUOTE && !pw_is_blank(text[length])) length++;
    return pw_lines_fail(lines, "expected %s, found '%.*s'", wanted, length, text);
}

bool pw_lines_count(const PwLines *lines, uint32_t i, uint32_t limit, const char *wanted, uint32_t *out) {
    const PwToken *token = &lines->tokens[i];
    *out = 0;
    if (i >= lines->count || token->kind == PW_TOKEN_WORD || token->slashes || token->number < 0 ||
        token->number != floor(token->number))
        return pw_lines_expected(lines, i, wanted);
    if (token->number >= limit)
        return pw_lines_fail(lines, "expected %s below %u, found %.0f", wanted, limit, token->number);
    *out = (uint32_t)token->number;
    return true;
}
