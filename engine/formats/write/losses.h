// What a model has that a format with no hierarchy may have no place for, so that a save can name it.
#pragma once
#include "formats/model_file.h"
#include "formats/write/flat.h"

typedef enum PwLoss {
    PW_LOSS_COLORS = 1 << 0,
    PW_LOSS_VERTEX_ALPHA = 1 << 1,
    PW_LOSS_CORNER_COLORS = 1 << 2,
    PW_LOSS_TEXTURES = 1 << 3,
    PW_LOSS_NORMALS = 1 << 4,
    PW_LOSS_CORNER_NORMALS = 1 << 5,
    PW_LOSS_LINES = 1 << 6,
    PW_LOSS_POINTS = 1 << 7, // Among faces or lines.
    PW_LOSS_FACE_DATA = 1 << 8,
    PW_LOSS_NAMES = 1 << 9, // Of several parts.
    PW_LOSS_VERTEX_DATA = 1 << 10,
    PW_LOSS_FACES = 1 << 11,
    PW_LOSS_OBJECT_COLORS = 1 << 12,
    PW_LOSS_BLENDED_FACES = 1 << 13, // Corner colours too, for a format that keeps one for each face.
    PW_LOSS_CORNER_UVS = 1 << 14,
} PwLoss;

// Warns, once, of those of `losses` that the model has. No such format holds meshes in screen space.
void pw_warn_of_losses(PwDestination *destination, const PwModel *model, const PwFlat *flat, unsigned losses);
