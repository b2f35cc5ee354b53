// The names that one warning lists, such as the properties that a file has and a model does not.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// A zeroed list is empty. A file can have any number of names, so "..." stands for those that do not fit.
typedef struct PwNameList {
    char text[1024]; // The names with commas between them.
    bool full;
} PwNameList;

// Adds the first `length` bytes of `name`, unless the list has that name already.
void pw_name_list_add(PwNameList *list, const char *name, size_t length);
void pw_name_list_add_text(PwNameList *list, const char *name);
