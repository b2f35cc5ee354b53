// The jobs that this program does when it is started as its own child. See platform/os/child.h.
#pragma once

// A program that reads models or images calls this first. It does not return if the arguments ask for such a job.
void pw_import_if_requested(int argc, char **argv);
