// For a hot function that gains from wide vector instructions: it is built twice, and the processor's own is chosen.
#pragma once
#include <stdint.h> // For __GLIBC__.

// The loader chooses before ThreadSanitizer has started, which crashes such a build.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define PW_WIDE __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define PW_WIDE
#endif
