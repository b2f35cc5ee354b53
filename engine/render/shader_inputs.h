// The named data that a script's shader reads, which it declares as `in float NAME;` or `in vec3 NAME;`.
//
// One file serves both stages, and in neither is such a variable a real input. So the declarations become those of
// plain global variables, and a function is added that fills them. The engine calls it before the script's functions.
#pragma once
#include "base/error.h"
#include "render/layout.h"
#include "scene/props.h"

enum { PW_LONGEST_INPUT_NAME = 127 };

typedef struct PwShaderInputs {
    uint32_t count;
    char names[MAX_SHADER_INPUTS][PW_LONGEST_INPUT_NAME + 1];
    char *source; // The shader's text with those changes, and every line in its place. NULL if it has no inputs.
} PwShaderInputs;

// On success the caller frees inputs->source. An error names the shader's file and line.
bool pw_shader_inputs_find(const PwShader *shader, PwShaderInputs *inputs, PwError *err);

// The data for an input, vertex data first; or NULL. An underscore also stands for any byte that GLSL allows in no
// name.
PwField *pw_shader_input_field(const PwShaderInputs *inputs, uint32_t number, const PwMesh *mesh);
