// What a misspelt name was meant to be.
#pragma once

// `names` ends with NULL. Of equally near ones the first wins. NULL if none is near enough to be meant.
const char *pw_nearest_name(const char *name, const char *const names[]);
