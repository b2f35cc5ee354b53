#include "formats/vtk/scanner.h"

#include "formats/read/lines.h"
#include "formats/read/named.h"

#include <stdarg.h>
#include <stdio.h>

enum { WINDOW = 1 << 16, LONGEST_QUOTE = 40 };

bool pw_vtk_scanner_open(PwVtkScanner *scanner, const PwSource *source, bool is_xml) {
    *scanner = (PwVtkScanner){.source = source, .text = pw_alloc(WINDOW + 1, 1), .is_xml = is_xml};
    int start = pw_text_start(source);
    scanner->offset = (uint64_t)PW_MAX(start, 0);
    return start >= 0;
}

void pw_vtk_scanner_close(PwVtkScanner *scanner) { free(scanner->text); }

void pw_vtk_seek(PwVtkScanner *scanner, uint64_t offset) {
    if (offset < scanner->offset || offset > scanner->offset + scanner->size) {
        scanner->offset = offset;
        scanner->size = 0;
        scanner->text[0] = 0;
    }
    scanner->at = offset - scanner->offset;
}

// After a failure to read, the file seems to end here.
static void move_window(PwVtkScanner *scanner) {
    size_t kept = scanner->size - scanner->at;
    memmove(scanner->text, scanner->text + scanner->at, kept);
    scanner->offset += scanner->at;
    scanner->at = 0;
    size_t more = PW_MIN(WINDOW, pw_vtk_left(scanner)) - kept;
    scanner->size =
        kept + (pw_source_read(scanner->source, scanner->offset + kept, scanner->text + kept, more) ? more : 0);
    scanner->text[scanner->size] = 0;
}

// The text at the scanner's place, with a whole word of it in the window.
static inline const char *here(PwVtkScanner *scanner) {
    if (scanner->size - scanner->at < PW_VTK_WORD_SIZE && scanner->offset + scanner->size < scanner->source->size)
        move_window(scanner);
    return scanner->text + scanner->at;
}

static inline bool has_more(const PwVtkScanner *scanner) { return scanner->at < scanner->size; }
static inline bool is_space(char c) { return c && pw_is_blank(c); }

static void skip_comment(PwVtkScanner *scanner) {
    while (strncmp(here(scanner), "-->", 3) != 0 && has_more(scanner)) scanner->at++;
    if (has_more(scanner)) scanner->at += 3;
}

static inline const char *peek(PwVtkScanner *scanner) {
    for (;;) {
        const char *p = here(scanner);
        if (is_space(*p))
            scanner->at++;
        else if (*p == '<' && scanner->is_xml && strncmp(p, "<!--", 4) == 0)
            skip_comment(scanner);
        else
            return p;
    }
}

const char *pw_vtk_peek(PwVtkScanner *scanner) { return peek(scanner); }

const char *pw_vtk_peek_in_line(PwVtkScanner *scanner) {
    const char *p;
    while (*(p = here(scanner)) == ' ' || *p == '\t') scanner->at++;
    return *p == '\r' || *p == '\n' ? "" : p;
}

static void copy_until(PwVtkScanner *scanner, const char *stops, char out[PW_VTK_WORD_SIZE]) {
    size_t length = 0;
    for (char c; c = *here(scanner), has_more(scanner) && !(c && strchr(stops, c)); scanner->at++)
        if (length < PW_VTK_WORD_SIZE - 1) out[length++] = c;
    out[length] = 0;
}

void pw_vtk_word(PwVtkScanner *scanner, char out[PW_VTK_WORD_SIZE]) {
    peek(scanner);
    copy_until(scanner, " \t\r\n", out);
}

bool pw_vtk_line(PwVtkScanner *scanner, char out[PW_VTK_WORD_SIZE]) {
    uint64_t start = pw_vtk_offset(scanner);
    copy_until(scanner, "\r\n", out);
    const char *end = here(scanner);
    if (has_more(scanner)) scanner->at += end[0] == '\r' && end[1] == '\n' ? 2 : 1;
    return pw_vtk_offset(scanner) > start;
}

bool pw_vtk_expected(PwVtkScanner *scanner, const char *format, ...) {
    char wanted[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(wanted, sizeof wanted, format, arguments);
    va_end(arguments);
    const char *text = peek(scanner);
    int length = 0;
    while (length < LONGEST_QUOTE && !pw_is_blank(text[length])) length++;
    if (pw_vtk_left(scanner) == (uint64_t)length)
        return pw_source_fail_line(scanner->source, pw_vtk_offset(scanner), "the file is cut off: expected %s", wanted);
    return pw_source_fail_line(scanner->source, pw_vtk_offset(scanner), "expected %s, found '%.*s'", wanted, length,
                               text);
}

// Returns where the number ends, or `text` if it is none of that type.
static inline const char *scan_value(PwVtkScanner *scanner, const char *text, PwScalar type, void *out) {
    PwToken token = {0};
    const char *end = pw_scan_number(text, &token);
    char *library_end = NULL;
    if (end == text) { // It may be "nan" or "inf".
        token.number = strtod(text, &library_end);
        end = library_end;
    }
    scanner->needs_doubles |= token.needs_double;
    if (type == PW_I64 && token.kind == PW_TOKEN_INTEGER && fabs(token.number) >= 0x1p53)
        memcpy(out, &(uint64_t){strtoull(text, NULL, 10)}, sizeof(uint64_t));
    else if (!pw_scalar_is_whole(type) || pw_scalar_holds(type, token.number))
        pw_scalar_put(out, type, token.number);
    else
        return text;
    return pw_is_blank(*end) || (scanner->is_xml && (*end == '<' || *end == ']')) ? end : text;
}

size_t pw_vtk_scan_numbers(PwVtkScanner *scanner, PwScalar type, void *out, size_t most) {
    size_t count = 0;
    for (size_t size = pw_scalar_size(type); count < most; count++) {
        const char *text = peek(scanner), *end = scan_value(scanner, text, type, (char *)out + count * size);
        if (end == text || end - text >= PW_VTK_WORD_SIZE) break;
        scanner->at += (size_t)(end - text);
    }
    return count;
}

bool pw_vtk_read_bytes(PwVtkScanner *scanner, void *out, size_t size) {
    uint64_t offset = pw_vtk_offset(scanner);
    if (size > pw_vtk_left(scanner)) return false;
    if (size <= scanner->size - scanner->at)
        memcpy(out, scanner->text + scanner->at, size);
    else if (!pw_source_read(scanner->source, offset, out, size))
        return false;
    pw_vtk_seek(scanner, offset + size);
    return true;
}

bool pw_vtk_read_base64(PwVtkScanner *scanner, PwBase64 *state, void *out, size_t size) {
    for (size_t made = 0; made < size;) {
        const char *start = here(scanner), *text = start;
        made += pw_base64_decode(state, &text, (char *)out + made, size - made);
        if (text == start) return false;
        scanner->at += (size_t)(text - start);
    }
    return true;
}

#define SWAP_ALL(Type, swap)                                                                                           \
    for (size_t i = 0; i < count; i++) ((Type *)numbers->values)[i] = swap(((Type *)numbers->values)[i])

void pw_vtk_swap_bytes(PwNumbers *numbers) {
    size_t count = numbers->count * numbers->width, size = pw_scalar_size(numbers->type);
    if (size == 2) SWAP_ALL(uint16_t, __builtin_bswap16);
    if (size == 4) SWAP_ALL(uint32_t, __builtin_bswap32);
    if (size == 8) SWAP_ALL(uint64_t, __builtin_bswap64);
}

PwNumbers *pw_vtk_unpack_bits(const PwSource *source, PwNumbers *packed, size_t count, size_t width) {
    PwNumbers *numbers = packed ? pw_source_numbers(source, PW_U8, count, width) : NULL;
    for (size_t i = 0; numbers && i < count * width; i++)
        ((uint8_t *)numbers->values)[i] = ((const uint8_t *)packed->values)[i / 8] >> (7 - i % 8) & 1;
    pw_release(packed);
    return numbers;
}
