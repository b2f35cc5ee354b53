// The unit and the up axis that programs declare in a comment, in formats that have no field for them.
#pragma once
#include "geometry/vector.h"

#include <stdbool.h>

// Zero where the comment does not say.
typedef struct PwDeclaration {
    double meters_per_unit;
    PwVec3 up;
} PwDeclaration;

// Reads one line, such as "File units = inches" (SketchUp), "This file uses centimeters as units" (Maya), "UNITS=mm" or
// "Vertical axis: z" (Nerfstudio). False if it declares nothing.
bool pw_declaration_read(const char *comment, PwDeclaration *out);
