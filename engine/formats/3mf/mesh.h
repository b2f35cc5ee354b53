// Turns an object's mesh into the pieces that nodes can show.
#pragma once
#include "formats/3mf/slicer.h"

// Fills object->pieces and uses the mesh up. `settings` may be NULL. If they divide the mesh into volumes, a piece's
// `part` is its volume's number from 1, or 0 outside all of them; volumes that are not printed get no piece.
bool pw_3mf_cut_mesh(Pw3mfDocument *document, Pw3mfObject *object, const PwSlicerItem *settings);
