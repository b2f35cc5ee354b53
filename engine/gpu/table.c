#include "gpu/table.h"

#include "base/memory.h"
#include "gpu/counts.h"

#include <assert.h>
#include <glad/gl.h>

void pw_word_table_bind(const PwTexture *table, PwUnit unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, table->name);
}

static GLenum type_of(size_t word_size) { return word_size == 1 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT; }

static size_t sides_for(size_t count) { return (count + PW_TABLE_SIDE - 1) / PW_TABLE_SIDE; }

PwTexture pw_word_table_new(size_t count, size_t word_size) {
    if (!count || count > PW_MAX_TABLE_WORDS) return (PwTexture){0};
    PwTexture table = {.width = (int)PW_MIN(count, PW_TABLE_SIDE),
                       .height = (int)PW_MIN(sides_for(count), PW_TABLE_SIDE)};
    glGenTextures(1, &table.name);
    pw_word_table_bind(&table, PW_UNITS);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, word_size == 1 ? GL_R8UI : GL_R32UI, table.width, table.height,
                 (GLsizei)sides_for(sides_for(count)), 0, GL_RED_INTEGER, type_of(word_size), NULL);
    if (glGetError() == GL_OUT_OF_MEMORY) pw_texture_free(&table);
    return table;
}

void pw_word_table_write(const PwTexture *table, size_t first, size_t count, size_t word_size, const void *words) {
    assert(first % PW_TABLE_SIDE == 0);
    pw_word_table_bind(table, PW_UNITS);
    pw_gl_counts.uploaded_bytes += count * word_size;
    for (size_t done = 0; done < count;) { // The whole rows of one layer at a time, and then the start of a row.
        size_t row = (first + done) / PW_TABLE_SIDE, y = row % PW_TABLE_SIDE, layer = row / PW_TABLE_SIDE;
        size_t width = PW_MIN(count - done, PW_TABLE_SIDE), height = PW_MIN((count - done) / width, PW_TABLE_SIDE - y);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, (GLint)y, (GLint)layer, (GLsizei)width, (GLsizei)height, 1,
                        GL_RED_INTEGER, type_of(word_size), (const char *)words + done * word_size);
        done += width * height;
    }
}
