// Loops spread over all cores.
#pragma once
#include <stddef.h>

typedef void (*PwRangeFn)(void *context, size_t begin, size_t end);

// How many threads a loop runs on at most.
size_t pw_parallel_width(void);

// Calls `fn` on [0, count) in ranges that start at multiples of `triangle_size`, and returns when all are done.
// Callable from any thread. A loop started while another one runs (or inside it) runs on the caller's thread.
void pw_parallel_for(size_t count, size_t triangle_size, PwRangeFn fn, void *context);
