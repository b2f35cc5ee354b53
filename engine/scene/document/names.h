// The attached objects by name. The index is made by the first search, and kept up to date from then on.
#pragma once
#include "scene/document/document.h"

// Both do nothing for an object with no name.
void pw_names_add(PwDocument *document, PwSlot slot);
void pw_names_remove(PwDocument *document, PwSlot slot);
// Drops the index, before so many changes that making it again is cheaper.
void pw_names_forget(PwDocument *document);

// The oldest listed object of that name, or 0.
PwSlot pw_names_find(PwDocument *document, const char *name, size_t length);
