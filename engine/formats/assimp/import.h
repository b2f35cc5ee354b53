// 3MF, COLLADA and FBX are read by Assimp, in a second copy of this program. A file that makes Assimp crash, hang or
// swell takes down only that process, and the main one never loads the library.
//
// The child answers on PW_IMPORT_CHANNEL: notes, each a kind and a text with a zero byte after it, then a saved scene.
#pragma once
#include "formats/read/reader.h"

#define PW_IMPORT_OPTION "--import-model"
#define PW_IMPORT_IGNORE_COLORS "ignore-material-colors"

enum { PW_IMPORT_CHANNEL = 3 };
enum { PW_IMPORT_SIDE_FILE = 'F', PW_IMPORT_WARNING = 'W', PW_IMPORT_ERROR = 'E', PW_IMPORT_MODEL = 'M' };

// A program that reads models starts with: if (pw_import_requested(argc, argv)) return pw_import_main(argv);
bool pw_import_requested(int argc, char **argv);
int pw_import_main(char **argv);

// The reader that the child runs.
bool pw_read_with_assimp(PwReader *reader);
