// Shader programs.
#pragma once
#include "base/error.h"

#include <stddef.h>

// One shader object: its texts are joined in order, up to the first NULL. A stage may have several objects.
typedef struct PwShaderSource {
    bool fragment;
    const char *texts[24];
} PwShaderSource;

// 0 on failure, with the driver's log as the error. Samplers named as in texture.h are pointed at their units.
unsigned pw_program_link(const PwShaderSource *sources, size_t count, PwError *err);
void pw_program_free(unsigned program);
void pw_program_use(unsigned program);

// These set uniforms of the program in use, and ignore a name that it does not have.
void pw_uniform_vec4(unsigned program, const char *name, const float *values, int count);
void pw_uniform_uvec4(unsigned program, const char *name, const unsigned *values, int count);
void pw_uniform_int(unsigned program, const char *name, int value);

// Sets every uniform whose name does not start with "pw_" or "gl_". `lookup` writes up to 16
// numbers over zeros, or is NULL. Fails for a type that cannot be set, which a linked program never has.
bool pw_uniforms_fill(unsigned program, void (*lookup)(const void *context, const char *name, float values[16]),
                      const void *context, PwError *err);
