#include "gpu/texture.h"

#include "gpu/counts.h"

#include <glad/gl.h>

// Textures are set up on a unit that no shader reads, so that doing so disturbs nothing.
#define SPARE_UNIT PW_UNITS

static const struct {
    GLint internal;
    GLenum layout, type;
    uint64_t bytes;
} formats[] = {
    [PW_FORMAT_COLOR] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [PW_FORMAT_BYTES] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [PW_FORMAT_IDS] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8},
    [PW_FORMAT_WORD] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4},
    [PW_FORMAT_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4},
    [PW_FORMAT_COVERAGE] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
};

void pw_format_layout(PwFormat format, unsigned *layout, unsigned *type) {
    *layout = formats[format].layout;
    *type = formats[format].type;
}

void pw_texture_bind(const PwTexture *texture, PwUnit unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture->name);
}

static void set_filters(GLint shrinking, GLint enlarging) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, shrinking);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, enlarging);
}

PwTexture pw_texture_new(PwFormat format, int width, int height, const void *pixels) {
    PwTexture texture = {0, width, height, format};
    glGenTextures(1, &texture.name);
    pw_texture_sharpen(&texture);
    if (pixels) pw_gl_counts.uploaded_bytes += formats[format].bytes * width * height;
    glTexImage2D(GL_TEXTURE_2D, 0, formats[format].internal, width, height, 0, formats[format].layout,
                 formats[format].type, pixels);
    if (glGetError() == GL_OUT_OF_MEMORY) pw_texture_free(&texture);
    return texture;
}

PwTexture pw_texture_new_multisampled(PwFormat format, int width, int height, int samples) {
    PwTexture texture = {0, width, height, format};
    glGenTextures(1, &texture.name);
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture.name);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, (GLenum)formats[format].internal, width, height,
                            GL_TRUE);
    if (glGetError() == GL_OUT_OF_MEMORY) pw_texture_free(&texture);
    return texture;
}

void pw_texture_free(PwTexture *texture) {
    if (texture->name) glDeleteTextures(1, &texture->name);
    *texture = (PwTexture){0};
}

void pw_texture_smooth(const PwTexture *texture, bool mipmaps, const int wrap[2]) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    pw_texture_bind(texture, SPARE_UNIT);
    if (mipmaps) glGenerateMipmap(GL_TEXTURE_2D);
    set_filters(mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[wrap[1]]);
}

void pw_texture_sharpen(const PwTexture *texture) {
    pw_texture_bind(texture, SPARE_UNIT);
    set_filters(GL_NEAREST, GL_NEAREST);
}

void pw_texture_write_rows(const PwTexture *texture, int begin, int end, const void *pixels) {
    pw_texture_bind(texture, SPARE_UNIT);
    pw_gl_counts.uploaded_bytes += formats[texture->format].bytes * texture->width * (end - begin);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, begin, texture->width, end - begin, formats[texture->format].layout,
                    formats[texture->format].type, pixels);
}
