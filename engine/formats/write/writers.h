// One writer for each format. They fail only for what is particular to the model: the caller checks the file.
// `file` takes the place of the destination afterwards, so any files that they put beside it are there first.
#pragma once
#include "formats/model_file.h"

#include <stdio.h>

bool pw_write_glb(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);
bool pw_write_obj(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);
bool pw_write_ply(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);
bool pw_write_stl(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);
bool pw_write_vtp(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);
bool pw_write_las(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);

static inline bool pw_fail_write_memory(PwError *err) { return pw_fail(err, "not enough memory to write it"); }

// `name` as one word of ASCII, with %XX for every other byte, and for its first if `escape_first`. To free().
char *pw_escape(const char *name, bool escape_first);
