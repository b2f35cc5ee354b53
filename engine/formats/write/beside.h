// The files that are written beside a model, and named after it. They never take the place of another's file.
#pragma once
#include "formats/model_file.h"

// A name that is free, or that of this model's own text file if that is still as it was written.
bool pw_name_text_beside(const char *model, const char *ending, char name[PW_SIDE_NAME_SIZE], PwError *err);
// In one step, under a first line of comment by which a later save knows the file.
bool pw_write_text_beside(const char *model, const char *name, const char *text, size_t size, PwError *err);

// An image is named after its contents too, so that no save has to replace one.
bool pw_write_image_beside(const char *model, const PwImage *image, char name[PW_SIDE_NAME_SIZE], PwError *err);
