// One of an MTL file's texture statements, such as "map_Kd -s 2 2 -clamp on old wall.png".
#pragma once
#include "formats/obj/materials.h"
#include "formats/read/lines.h"

typedef struct PwObjMap {
    char *file; // To free(); NULL if the line names none.
    PwObjMapping mapping;
    PwWrap wrap;
} PwObjMap;

// Options may come in any order, before the file's name or after it. The name may have blanks, and be in quotes.
PwObjMap pw_obj_read_map(const PwLines *lines);
