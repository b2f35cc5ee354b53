#include "formats/write/json.h"

void pw_put_quoted(PwBytes *out, const char *text, size_t length) {
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *plain = text, *end = text + length;
    pw_put_text(out, "\"");
    for (; text < end; text++) {
        if ((uint8_t)*text >= ' ' && *text != '"' && *text != '\\') continue;
        char escape[8];
        const char *known = *text ? strchr(special, *text) : NULL;
        snprintf(escape, sizeof escape, known ? "\\%c" : "\\u%04x", known ? letters[known - special] : (uint8_t)*text);
        pw_put(out, plain, (size_t)(text - plain));
        pw_put_text(out, escape);
        plain = text + 1;
    }
    pw_put(out, plain, (size_t)(end - plain));
    pw_put_text(out, "\"");
}

void pw_json_string(PwBytes *out, const char *key, const char *text) {
    pw_json_key(out, key);
    pw_put_quoted(out, text, strlen(text));
}

void pw_json_floats(PwBytes *out, const char *key, const float *values, int count) {
    pw_json_key(out, key);
    for (int i = 0; i < count; i++) pw_put_number(out, i ? "," : "[", values[i], true);
    pw_put_text(out, "]");
}

void pw_json_doubles(PwBytes *out, const char *key, const double *values, int count) {
    pw_json_key(out, key);
    for (int i = 0; i < count; i++) pw_put_number(out, i ? "," : "[", values[i], false);
    pw_put_text(out, "]");
}
