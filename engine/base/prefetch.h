// Asking for memory ahead of its use, so that several waits for it overlap.
#pragma once
#include <stddef.h>

static inline void pw_prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)memory + at);
    if (size > 1) __builtin_prefetch((const char *)memory + size - 1);
    __asm__ volatile(""); // Or GCC finds that a function which only prefetches has no effect, and drops its calls.
}
