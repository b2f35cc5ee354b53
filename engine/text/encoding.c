#include "text/encoding.h"

#include "base/memory.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

bool pw_is_utf8(const char *text, size_t length) {
    const uint8_t *at = (const uint8_t *)text, *end = at + length;
    for (uint64_t word; end - at >= 8 && (memcpy(&word, at, 8), !(word & 0x8080808080808080U));) at += 8;
    for (utf8proc_int32_t code; at < end;) {
        utf8proc_ssize_t size = *at < 128 ? 1 : utf8proc_iterate(at, end - at, &code);
        if (size < 1) return false;
        at += size;
    }
    return true;
}

static bool convert(char **text, size_t *size, const char *encoding, PwError *err) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return pw_fail(err, "the encoding '%s' is not known", encoding);
    size_t left = *size, room = 3 * left; // No byte becomes more than three.
    char *result = pw_try_realloc(NULL, room + 2, 1), *in = *text, *out = result;
    bool ok =
        result ? iconv(converter, &in, &left, &out, &room) != (size_t)-1 ||
                     pw_fail(err, "at byte offset %zu: the text is not %s; name its encoding", *size - left, encoding)
               : pw_fail(err, "not enough memory for its text");
    iconv_close(converter);
    free(ok ? *text : result);
    if (ok) *text = result, *size = (size_t)(out - result);
    return ok;
}

bool pw_text_to_utf8(char **text, size_t *size, const char *encoding, PwError *err) {
    bool is_wide = *size >= 2 && (memcmp(*text, "\xFF\xFE", 2) == 0 || memcmp(*text, "\xFE\xFF", 2) == 0);
    if (!encoding && !pw_is_utf8(*text, *size)) encoding = is_wide ? "UTF-16" : "WINDOWS-1252";
    if (encoding && !convert(text, size, encoding, err)) return false;
    if (*size >= 3 && memcmp(*text, "\xEF\xBB\xBF", 3) == 0) memmove(*text, *text + 3, *size -= 3);
    return true;
}
