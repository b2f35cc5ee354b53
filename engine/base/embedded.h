// Files built into the program: "scripts/pickwire/...", "shaders/...", "fonts/sans.ttf" and "fonts/mono.ttf".
#pragma once

typedef struct PwEmbedded {
    const char *name;
    const char *begin, *end; // A zero byte follows at `end`.
} PwEmbedded;

// Ends with an entry that has no name.
extern const PwEmbedded pw_embedded_files[];

// NULL if there is no such file.
const PwEmbedded *pw_embedded_find(const char *name);
