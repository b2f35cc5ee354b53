// What a file has besides its bytes: an owner, a group, a mode and extended attributes, which include its ACL.
#pragma once
#include <stdbool.h>

// Gives the open file `to` those of the file at `from`. False if this user may not give it all of them; `to` is then
// for its owner alone.
bool pw_file_copy_attributes(const char *from, int to);
