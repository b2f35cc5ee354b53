#include "render/shader_inputs.h"

#include "base/memory.h"
#include "render/user_shader.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LOADER_BYTES = 128 + MAX_SHADER_INPUTS * (PW_LONGEST_INPUT_NAME + 64) };

typedef struct Word {
    const char *at; // NULL at the end of the text.
    size_t length;
} Word;

typedef struct Parser {
    const PwShader *shader;
    PwShaderInputs *inputs;
    char assignments[LOADER_BYTES];
    PwError *err;
} Parser;

static Word word_after(Word word) {
    word.at = pw_user_word(word.at + word.length, &word.length);
    return word;
}

static bool is_word(Word word, const char *text) {
    return word.at && word.length == strlen(text) && strncmp(word.at, text, word.length) == 0;
}

static bool is_one_of(Word word, const char *const texts[]) {
    while (*texts && !is_word(word, *texts)) texts++;
    return *texts;
}

static bool fail_at(const Parser *parser, const char *place, const char *cause) {
    int line = 1;
    for (const char *at = parser->shader->source->chars; at < place; at++) line += *at == '\n';
    return pw_fail(parser->err, "%s:%d: %s", parser->shader->path->chars, line, cause);
}

// Takes the declaration that runs from the word `first` to its names, and leaves only the type of it.
static bool take_declaration(Parser *parser, Word first, Word in) {
    static const char *const precisions[] = {"lowp", "mediump", "highp", NULL};
    static const char *const smooth_types[] = {"float", "vec2", "vec3", "vec4", NULL};
    static const char *const flat_types[] = {"int",   "ivec2", "ivec3", "ivec4", "uint",
                                             "uvec2", "uvec3", "uvec4", "bool",  NULL};
    PwShaderInputs *inputs = parser->inputs;
    Word type = word_after(in);
    if (is_one_of(type, precisions)) type = word_after(type);
    if (!is_one_of(type, smooth_types) && !is_one_of(type, flat_types))
        return fail_at(parser, in.at, "a mesh's data is read as a number or a vector, such as `in float NAME;`");
    bool is_flat = is_word(first, "flat") || is_one_of(type, flat_types);
    for (char *at = inputs->source + (first.at - parser->shader->source->chars),
              *end = at + (in.at + in.length - first.at);
         at < end; at++)
        if (*at != '\n') *at = ' ';

    Word name = type;
    for (char after = ','; after == ',';) {
        name = word_after(name);
        after = name.at ? *pw_user_skip_blanks(name.at + name.length) : '\0';
        if ((after != ',' && after != ';') || name.length > PW_LONGEST_INPUT_NAME)
            return fail_at(parser, in.at, "a mesh's data is declared by its name alone, such as `in float NAME;`");
        if (inputs->count == MAX_SHADER_INPUTS)
            return fail_at(parser, name.at, "a shader reads at most 8 of a mesh's data");
        memcpy(inputs->names[inputs->count], name.at, name.length);
        size_t used = strlen(parser->assignments);
        (void)snprintf(parser->assignments + used, sizeof parser->assignments - used, "%s = %.*s(pw_input(%u, %s)); ",
                       inputs->names[inputs->count], (int)type.length, type.at, inputs->count,
                       is_flat ? "true" : "false");
        inputs->count++;
    }
    return true;
}

static bool take_declarations(Parser *parser) {
    static const char *const qualifiers[] = {"flat", "smooth", NULL};
    Word before = {0};
    int depth = 0; // Within parentheses, `in` marks a function's parameter.
    for (const char *at = parser->shader->source->chars; *(at = pw_user_skip_blanks(at));) {
        if (!isalnum((unsigned char)*at) && *at != '_') {
            depth += (*at == '(') - (*at == ')');
            at += *at == '#' ? strcspn(at, "\n") : 1;
            continue;
        }
        Word word = word_after((Word){at, 0});
        if (!depth && is_word(word, "in") &&
            !take_declaration(parser, is_one_of(before, qualifiers) ? before : word, word))
            return false;
        before = word;
        at += word.length;
    }
    return true;
}

bool pw_shader_inputs_find(const PwShader *shader, PwShaderInputs *inputs, PwError *err) {
    size_t length = shader->source->length, room = (size_t)2 * LOADER_BYTES;
    *inputs = (PwShaderInputs){.source = memcpy(pw_alloc(length + room, 1), shader->source->chars, length)};
    Parser parser = {shader, inputs, .err = err};
    bool ok = take_declarations(&parser);
    if (ok && inputs->count) {
        (void)snprintf(inputs->source + length, room, "\nvec4 pw_input(int, bool);\nvoid pw_load_inputs() { %s}\n",
                       parser.assignments);
        return true;
    }
    free(inputs->source);
    *inputs = (PwShaderInputs){0};
    return ok;
}

static bool stands_for(const char *identifier, const char *name) {
    while (*name && (*identifier == *name || (*identifier == '_' && !isalnum((unsigned char)*name))))
        identifier++, name++;
    return !*identifier && !*name;
}

PwField *pw_shader_input_field(const PwShaderInputs *inputs, uint32_t number, const PwMesh *mesh) {
    const char *name = inputs->names[number];
    PwField *field = pw_mesh_field(mesh, PW_VERTEX, name);
    if (!field) field = pw_mesh_field(mesh, PW_FACE, name);
    for (uint32_t i = 0; !field && i < pw_fields_count(mesh->fields); i++)
        if (stands_for(name, mesh->fields->items[i]->name->chars)) field = mesh->fields->items[i];
    return field;
}
