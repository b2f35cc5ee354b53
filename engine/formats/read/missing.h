// Vertices with no position. A depth camera writes NaN where it saw nothing, and an exporter where a sum went wrong.
// They are left out with the elements that use them, and all else keeps the file's numbers.
#pragma once
#include "formats/read/parts.h"

// Gives the whole its vertices, and takes them over whatever happens. Call it once its elements and ranges are
// complete. If some have no position, it warns and cuts their elements out of the ranges; a whole with no ranges then
// gets some.
bool pw_whole_take_vertices(PwReader *reader, PwWhole *whole, PwVec3 *vertices, size_t count);
// The same for a whole that has its positions as floats already, and knows some of them to be missing.
bool pw_whole_drop_missing(PwReader *reader, PwWhole *whole);
// Either of the two, for rows of three floats or doubles that nobody else holds. Takes them over whatever happens.
bool pw_whole_take_positions(PwReader *reader, PwWhole *whole, PwNumbers *positions);

// Gives a whole that has no ranges one for all its faces, one for its lines and one for its list of points.
bool pw_whole_add_full_ranges(const PwSource *source, PwWhole *whole);

// For a file of one mesh, whose only ranges are those that those above made. Uses `whole` up.
bool pw_reader_add_only_whole(PwReader *reader, PwWhole *whole, PwMaterial material);
