// The system's allocator, and headroom: memory kept free for allocations that cannot be refused, such as the engine's
// bookkeeping and the graphics driver's. Large input asks here where it enters, and is refused while there is still
// room to save. That works only where the system refuses memory, as under `ulimit -v`. Safe on any thread.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// Tunes the allocator of the whole process, so it is for the program to call, before it starts any thread.
void pw_memory_init(void);
// The bytes that malloc has given out, to anyone in the process, and not got back.
size_t pw_heap_size(void);

// Whether the scene may grow by `size` bytes. Small sizes are added up, so that most calls cost next to nothing.
bool pw_has_room(size_t size);
// The same for Lua's own memory, which may go on for a while after the scene is refused. Probes at every call.
bool pw_has_last_room(size_t size);

// A mesh gets its trees and buffers when it is first drawn, which is too late to refuse it. So it adds their size to
// the headroom (negative when it goes), and says how much one job on it may take for a while.
void pw_headroom_keep(ptrdiff_t lasting, size_t job);

enum { PW_HEADROOM_STEP = 4 << 20 }; // Growth between two probes.
