#include "formats/name_list.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 60 };

static bool has_name(const PwNameList *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list->text; (at = strstr(at, name)); at++) {
        bool starts = at == list->text || (at - list->text > 2 && memcmp(at - 2, ", ", 2) == 0);
        if (starts && (!at[length] || at[length] == ',')) return true;
    }
    return false;
}

void pw_name_list_add(PwNameList *list, const char *name, size_t length) {
    if (list->full || !length) return;
    char shown[LONGEST_NAME + 1] = {0};
    // Names come from files, whose control characters must not reach a terminal.
    for (size_t i = 0; i < length && i < LONGEST_NAME; i++) shown[i] = (unsigned char)name[i] < ' ' ? '?' : name[i];
    if (has_name(list, shown)) return;
    size_t used = strlen(list->text);
    list->full = used + strlen(shown) + sizeof ", , ..." > sizeof list->text;
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", list->full ? "..." : shown);
}

void pw_name_list_add_text(PwNameList *list, const char *name) { pw_name_list_add(list, name, strlen(name)); }
