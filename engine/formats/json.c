#include "formats/json.h"

#include "formats/write/json.h"

#include <ctype.h>
#include <math.h>
#include <utf8proc.h>

// Copies the string that starts at `at`, up to its closing quote, and returns where that is.
static const char *mend_string(PwBytes *out, const char *at) {
    pw_put(out, at++, 1);
    while (*at && *at != '"') {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = *at == '\\' && at[1] ? 2 : utf8proc_iterate((const uint8_t *)at, -1, &code);
        char escape[8];
        if (size < 1 || (uint8_t)*at < ' ') {
            pw_put(out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", (uint8_t)*at++));
        } else {
            pw_put(out, at, (size_t)size);
            at += size;
        }
    }
    return at;
}

static void mend(PwBytes *out, const char *at) {
    while (*at) {
        if (*at == '"') at = mend_string(out, at);
        char *end = (char *)at + (*at != 0);
        if ((isdigit((uint8_t)*at) || (*at == '-' && isdigit((uint8_t)at[1]))) && isinf(strtod(at, &end)))
            pw_put_text(out, "null");
        else
            pw_put(out, at, (size_t)(end - at));
        at = end;
    }
}

json_t *pw_json_parse(const char *text, json_error_t *error) {
    enum { FLAGS = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL };
    int mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_t *root = json_loads(text + mark, FLAGS, error);
    if (!root && error->line >= 0) {
        PwBytes mended = {0};
        mend(&mended, text + mark);
        if (mended.count && !mended.exhausted) root = json_loadb(mended.items, mended.count, FLAGS, error);
        free(mended.items);
    }
    error->position += mark;
    return root;
}

static void put_value(PwBytes *out, json_t *value) {
    const char *key;
    size_t index = 0;
    json_t *child;
    switch (json_typeof(value)) {
    case JSON_STRING: pw_put_quoted(out, json_string_value(value), json_string_length(value)); break;
    case JSON_REAL: pw_put_number(out, "", json_real_value(value), false); break;
    case JSON_OBJECT:
        pw_put_text(out, "{");
        json_object_foreach(value, key, child) {
            pw_json_string(out, NULL, key);
            pw_put_text(out, ":");
            put_value(out, child);
        }
        pw_put_text(out, "}");
        break;
    case JSON_ARRAY:
        pw_put_text(out, "[");
        json_array_foreach(value, index, child) {
            pw_json_key(out, NULL);
            put_value(out, child);
        }
        pw_put_text(out, "]");
        break;
    default: pw_put_text(out, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    }
}

char *pw_json_text(json_t *value) {
    PwBytes text = {0};
    put_value(&text, value);
    pw_put(&text, "", 1);
    if (text.exhausted) pw_array_free(&text);
    return text.items;
}
