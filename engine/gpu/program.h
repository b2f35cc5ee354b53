// Shader programs.
#pragma once
#include "base/array.h"
#include "base/error.h"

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

// For a uniform that is set often.
int pw_uniform_location(unsigned program, const char *name);
void pw_uniform_vec4_at(int location, const float *values, int count);

// A uniform of a script's shader: one whose name does not start with "pw_" or "gl_".
typedef struct PwUserUniform {
    char name[256];
    int location, length;
    unsigned type;
} PwUserUniform;

typedef PW_ARRAY(PwUserUniform) PwUserUniforms;

// Lists those of the program in use, and sets them to zero. Fails for a type that cannot be set, which a linked program
// never has.
bool pw_user_uniforms_find(unsigned program, PwUserUniforms *uniforms, PwError *err);
// Sets them all in the program in use. `lookup` writes up to 16 numbers over zeros.
void pw_user_uniforms_set(const PwUserUniforms *uniforms,
                          void (*lookup)(const void *context, const char *name, float values[16]), const void *context);
