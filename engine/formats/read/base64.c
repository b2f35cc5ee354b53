#include "formats/read/base64.h"

#include "platform/os/jobs.h"

#include <string.h>

enum { BLANK = 64, PADDING, OTHER };

static uint8_t values[256];

static void fill_values(void) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(values, OTHER, sizeof values);
    for (uint8_t i = 0; alphabet[i]; i++) values[(uint8_t)alphabet[i]] = i;
    values[' '] = values['\t'] = values['\r'] = values['\n'] = BLANK;
    values['='] = PADDING;
}

size_t pw_base64_decode(PwBase64 *state, const char **text, void *out, size_t size) {
    static atomic_bool filled;
    pw_once(&filled, fill_values);
    const char *p = *text;
    uint32_t bits = state->bits, held = state->held;
    size_t made = 0;
    for (uint32_t value; made < size && (value = values[(uint8_t)*p]) != OTHER; p++) {
        if (value == PADDING) held = 0;
        if (value >= BLANK) continue;
        bits = bits << 6 | value;
        held += 6;
        if (held >= 8) ((uint8_t *)out)[made++] = (uint8_t)(bits >> (held -= 8));
    }
    *state = (PwBase64){bits, held};
    *text = p;
    return made;
}
