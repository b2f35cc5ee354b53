// Textures, buffers and programs that are waiting to be deleted. An image or a shader may be released at any time, when
// another engine's context is current or its own is gone, so its OpenGL objects go here first.
#pragma once
#include "base/array.h"
#include "base/shared.h"
#include "gpu/points.h"
#include "gpu/texture.h"

typedef struct PwTrash {
    PwShared shared;
    PW_ARRAY(PwTexture) textures;
    PW_ARRAY(PwPointBuffer) points;
    PwIndices programs;
} PwTrash;

PwTrash *pw_trash_new(void);
// The context that they belong to must be current. What is left when the trash goes has gone with that context.
void pw_trash_empty(PwTrash *trash);
