#include "gpu/program.h"

#include "gpu/texture.h"

#include <glad/gl.h>
#include <math.h>
#include <string.h>

static bool attach(GLuint program, const PwShaderSource *source, PwError *err) {
    GLsizei count = 0;
    while (count < (GLsizei)PW_COUNT(source->texts) && source->texts[count]) count++;
    GLuint shader = glCreateShader(source->fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, count, source->texts, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        glAttachShader(program, shader);
    else
        glGetShaderInfoLog(shader, sizeof err->message, NULL, err->message);
    glDeleteShader(shader); // The program keeps it alive.
    return compiled;
}

unsigned pw_program_link(const PwShaderSource *sources, size_t count, PwError *err) {
    static const char *const samplers[PW_UNIT_INPUTS] = {
        "pw_meshlets", "pw_constants", "pw_packets", "pw_image", "pw_atlas", "pw_source", "pw_extra",
        "pw_tiles",    "pw_nearest",   "pw_front",   "pw_back",  "pw_ramp",  "pw_values"};
    GLuint program = glCreateProgram();
    GLint linked = GL_TRUE;
    for (size_t i = 0; i < count && linked; i++) linked = attach(program, &sources[i], err);
    if (linked) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (!linked) glGetProgramInfoLog(program, sizeof err->message, NULL, err->message);
    }
    if (linked) glUseProgram(program);
    PwUserUniforms uniforms = {0};
    bool usable = linked && pw_user_uniforms_find(program, &uniforms, err);
    pw_array_free(&uniforms);
    if (!usable) {
        glDeleteProgram(program);
        return 0;
    }
    for (int unit = 0; unit < PW_UNIT_INPUTS; unit++) pw_uniform_int(program, samplers[unit], unit);
    GLint inputs[PW_UNITS - PW_UNIT_INPUTS];
    for (int unit = PW_UNIT_INPUTS; unit < PW_UNITS; unit++) inputs[unit - PW_UNIT_INPUTS] = unit;
    glUniform1iv(glGetUniformLocation(program, "pw_inputs"), PW_COUNT(inputs), inputs);
    return program;
}

void pw_program_free(unsigned program) { glDeleteProgram(program); }
void pw_program_use(unsigned program) { glUseProgram(program); }

int pw_uniform_location(unsigned program, const char *name) { return glGetUniformLocation(program, name); }
void pw_uniform_vec4_at(int location, const float *values, int count) { glUniform4fv(location, count, values); }

void pw_uniform_vec4(unsigned program, const char *name, const float *values, int count) {
    glUniform4fv(glGetUniformLocation(program, name), count, values);
}

void pw_uniform_uvec4(unsigned program, const char *name, const unsigned *values, int count) {
    glUniform4uiv(glGetUniformLocation(program, name), count, values);
}

void pw_uniform_int(unsigned program, const char *name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}

// False for a type that it cannot set.
static bool set_uniform(GLint location, GLenum type, GLsizei length, const float values[16]) {
    GLint whole[16];
    for (int i = 0; i < 16; i++) whole[i] = (GLint)lrintf(PW_CLAMP(values[i], -2e9F, 2e9F));
    switch (type) {
    case GL_FLOAT:
    case GL_BOOL: glUniform1fv(location, PW_MIN(length, 16), values); break;
    case GL_FLOAT_VEC2:
    case GL_BOOL_VEC2: glUniform2fv(location, PW_MIN(length, 8), values); break;
    case GL_FLOAT_VEC3:
    case GL_BOOL_VEC3: glUniform3fv(location, PW_MIN(length, 5), values); break;
    case GL_FLOAT_VEC4:
    case GL_BOOL_VEC4: glUniform4fv(location, PW_MIN(length, 4), values); break;
    case GL_INT: glUniform1iv(location, PW_MIN(length, 16), whole); break;
    case GL_INT_VEC2: glUniform2iv(location, PW_MIN(length, 8), whole); break;
    case GL_INT_VEC3: glUniform3iv(location, PW_MIN(length, 5), whole); break;
    case GL_INT_VEC4: glUniform4iv(location, PW_MIN(length, 4), whole); break;
    case GL_UNSIGNED_INT: glUniform1uiv(location, PW_MIN(length, 16), (const GLuint *)whole); break;
    case GL_FLOAT_MAT2: glUniformMatrix2fv(location, 1, GL_FALSE, values); break;
    case GL_FLOAT_MAT3: glUniformMatrix3fv(location, 1, GL_FALSE, values); break;
    case GL_FLOAT_MAT4: glUniformMatrix4fv(location, 1, GL_FALSE, values); break;
    case GL_SAMPLER_2D: glUniform1i(location, PW_UNIT_IMAGE); return length == 1; // The object's texture.
    default: return false;
    }
    return true;
}

bool pw_user_uniforms_find(unsigned program, PwUserUniforms *uniforms, PwError *err) {
    GLint count;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    uniforms->count = 0;
    for (GLint i = 0; i < count; i++) {
        PwUserUniform uniform;
        char *name = uniform.name;
        glGetActiveUniform(program, (GLuint)i, sizeof uniform.name, NULL, &uniform.length, &uniform.type, name);
        if (strncmp(name, "pw_", 3) == 0 || strncmp(name, "gl_", 3) == 0) continue;
        uniform.location = glGetUniformLocation(program, name);
        char *last = strrchr(name, '[');
        if (last && strcmp(last, "[0]") == 0) *last = '\0';
        // A second kind of sampler would share a unit with the engine's, and a block would have no buffer behind it.
        if (uniform.location < 0 || !set_uniform(uniform.location, uniform.type, uniform.length, (const float[16]){0}))
            return pw_fail(err, "the uniform '%s' has a type that a script cannot set, or is in a block", name);
        pw_array_push(uniforms, uniform);
    }
    return true;
}

void pw_user_uniforms_set(const PwUserUniforms *uniforms,
                          void (*lookup)(const void *context, const char *name, float values[16]),
                          const void *context) {
    for (const PwUserUniform *uniform = uniforms->items; uniform < uniforms->items + uniforms->count; uniform++) {
        float values[16] = {0};
        lookup(context, uniform->name, values);
        set_uniform(uniform->location, uniform->type, uniform->length, values);
    }
}
