// Shows a kind's function the live scene in the middle of a run.
//
// The script itself sees a cold start. A function that joins two objects, though, has to see them where the user has
// put them. So a staged object takes the values that the merge would give it as soon as such a function touches it, and
// gets its declared ones back when the function has returned.
#pragma once
#include "scene/document/document.h"

// Call whenever a script uses an object. It covers the object's ancestors too.
void pw_preview_object(PwDocument *document, PwSlot slot);
// Takes the previews back, but for the values that have been set since.
void pw_preview_end(PwDocument *document);

// Once the script has run: brings what was made at run time out of the hidden group, and under the staged objects.
void pw_preview_placed_objects(PwDocument *document);
