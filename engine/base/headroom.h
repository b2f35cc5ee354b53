// Keeps memory free for the allocations that cannot be refused: the engine's bookkeeping, what it derives from meshes
// while it draws and picks, and the graphics driver's. Whatever a script or a file can grow without end asks here
// first, and is refused while there is still room to go on and save. Safe on any thread.
//
// It takes a system that says no, as under `ulimit -v`. One that promises more memory than it has always has room.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// Whether the scene may grow by `size` bytes. Small sizes are added up, so that most calls cost next to nothing.
bool pw_has_room(size_t size);
// The same for Lua's own memory, which may go on for a while after the scene is refused. Looks at every call.
bool pw_has_last_room(size_t size);

// Notes that something will need so many bytes later on; a negative number, that it is gone.
void pw_headroom_promise(ptrdiff_t size);
// Notes that some job may need so many bytes for as long as it runs.
void pw_headroom_for_job(size_t size);

enum { PW_HEADROOM_STEP = 4 << 20 }; // Growth between two looks.
