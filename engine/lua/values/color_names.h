// The named colours of CSS.
#pragma once
#include <stdint.h>

#define PW_COLOR_NAME_COUNT 148

typedef struct PwColorName {
    const char *name;
    uint32_t rgb;
} PwColorName;

// Sorted by name.
extern const PwColorName pw_color_names[PW_COLOR_NAME_COUNT];
