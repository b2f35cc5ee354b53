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
// The same for Lua's own memory, which may go on for a while after the scene is refused. Looks at every call.
bool pw_has_last_room(size_t size);

// Notes that something will need so many bytes later on; a negative number, that it is gone.
void pw_headroom_promise(ptrdiff_t size);
// Notes that some job may need so many bytes for as long as it runs.
void pw_headroom_for_job(size_t size);

enum { PW_HEADROOM_STEP = 4 << 20 }; // Growth between two looks.
