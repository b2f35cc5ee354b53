// Text in UTF-8, from whatever a file has.
#pragma once
#include "base/error.h"

#include <stddef.h>

bool pw_is_utf8(const char *text, size_t length);

// Exchanges *text, which came from base/memory.h, for its UTF-8 without a byte order mark. Two spare bytes must follow
// it, and follow the result. With no `encoding`, it is UTF-8, UTF-16 after that one's mark, or else Windows-1252.
bool pw_text_to_utf8(char **text, size_t *size, const char *encoding, PwError *err);
