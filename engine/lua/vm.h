// The Lua state that the whole program runs in.
#pragma once
#include "lua/context.h"

// Runs the command line, which is Lua: scripts/pickwire/app/cli.lua. Returns the exit code.
int pw_vm_run(PwContext *context, char **argv);
