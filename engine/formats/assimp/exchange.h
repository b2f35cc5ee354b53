// COLLADA and FBX are read by Assimp in a child process, so the main one never loads the library.
#pragma once
#include "formats/read/reader.h"

#define PW_IMPORT_MODEL_OPTION "--import-model"

// The child's half of pw_read_imported.
_Noreturn void pw_answer_with_model(const char *path, bool ignore_material_colors);

// The reader that the child runs.
bool pw_read_with_assimp(PwReader *reader);
