// Stops Lua code that never returns.
//
// A hook that counts instructions would halve the speed of every script, so there is none until the watchdog finds
// the main thread busy. The hook then asks a Lua function whether to stop. If so it stays, and raises at every
// instruction of a script's until none is left on the stack, so that no pcall can hold it off. The library's own code
// is never cut short, which keeps its state whole.
#pragma once
#include <lua.h>

// Adds allow_interrupts and interrupting to the table on top of the stack.
void pw_open_interrupts(lua_State *L);
