// Lua's memory.
#pragma once
#include <stddef.h>

// A lua_Alloc. It refuses what would eat into the engine's headroom.
void *pw_heap_allocate(void *unused, void *memory, size_t old_size, size_t size);

// Hands the memory that Lua has freed back to the system. That happens by itself only while Lua goes on allocating,
// so call this before a long sleep.
void pw_heap_trim(void);
