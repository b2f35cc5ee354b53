#include "render/fields.h"

#include "gpu/program.h"
#include "gpu/table.h"
#include "platform/os/jobs.h"
#include "render/programs.h"

// Of a band. A plateau that lies exactly between two bands then takes the upper one, whatever the rounding.
#define BAND_NUDGE 1e-3

enum { ENCODINGS_KEPT = 3, ROWS_AT_ONCE = 256 * PW_FIELD_PAGE, ROWS_PER_TASK = 32768 };
enum { AS_GIVEN = 1 }; // The encoding of a shader's input.

_Static_assert(PW_FIELD_PAGE % PW_TABLE_SIDE == 0, "a page of changes starts a row of its table");
_Static_assert(PW_UNITS - PW_UNIT_INPUTS == MAX_SHADER_INPUTS, "every input has a unit");
_Static_assert(PW_MAX_CONTOUR_LEVELS == MAX_CONTOUR_LEVELS, "the shader has room for every level");

// Whether the subpass draws anything in the object's own colour, which the data's then replaces.
static bool shows_own_color(const PwDrawable *drawable, PwSubpass subpass) {
    const PwRareProps *rare = pw_rare(drawable->props);
    bool has_back_color = subpass.side == PW_SIDE_BACK && rare->back_color.color.a > 0;
    if (subpass.kind == PW_SUBPASS_LABEL || has_back_color) return false;
    if (subpass.style == PW_STYLE_SOLID_WIRE) return subpass.kind == PW_SUBPASS_FACES;
    if (subpass.style == PW_STYLE_SOLID || subpass.style == PW_STYLE_POINTS) return true;
    if (subpass.kind == PW_SUBPASS_FACES && drawable->props->edges == PW_EDGES_FEATURE)
        return false; // It has no wires.
    return rare->wire_color.mode != PW_COLOR_GIVEN && drawable->style != PW_STYLE_SOLID_WIRE;
}

void pw_fields_apply(const PwScene *scene, const PwDrawable *drawable, PwSubpass subpass, PwPass pass,
                     PwPipeline *pipeline) {
    const PwMesh *mesh = pw_data_mesh(scene, drawable->slot);
    PwColorBy *color_by = pw_rare(drawable->props)->color_by;
    if (pipeline->features & PW_FEATURE_INPUTS) pipeline->mesh = mesh;
    const PwField *field = pw_color_by_field(color_by, mesh);
    bool of_faces = subpass.kind == PW_SUBPASS_FACES || subpass.kind == PW_SUBPASS_FINS;
    // A script's shader may cut holes by the colour, so every pass must give it the same.
    bool matters = pass == PW_PASS_COLOR || pipeline->features & PW_FEATURE_SURFACE;
    if (!field || !matters || !shows_own_color(drawable, subpass) || (field->domain == PW_FACE && !of_faces)) return;
    pipeline->mesh = mesh;
    pipeline->color_by = color_by;
    pipeline->features |= PW_FEATURE_MAPPED;
    if (pw_color_by_is_discrete(color_by, field))
        pipeline->features |= PW_FEATURE_DISCRETE;
    else if (color_by->log || pw_color_by_has_contours(color_by))
        pipeline->features |= PW_FEATURE_MAP_OPTIONS;
}

// One field's floats in one encoding.
typedef struct Table {
    PwTexture texture;
    size_t count, word_size;
    uint64_t encoding, version; // The field's version when it was last written.
} Table;

// What hangs on a field, or on a `color_by`, which has only its ramp.
typedef struct Textures {
    PwShared shared;
    PwTrash *trash;
    Table tables[ENCODINGS_KEPT]; // The one used last comes first.
    PwTexture ramp;
} Textures;

static void destroy(void *value) {
    Textures *textures = value;
    for (int i = 0; i < ENCODINGS_KEPT; i++) pw_array_push(&textures->trash->textures, textures->tables[i].texture);
    pw_array_push(&textures->trash->textures, textures->ramp);
    pw_release(textures->trash);
}

static Textures *textures_at(const PwDevice *device, PwShared **place) {
    if (!*place) {
        *place = pw_shared_new(sizeof(Textures), destroy);
        ((Textures *)*place)->trash = pw_retain(device->trash);
    }
    return (Textures *)*place;
}

// The field's table for that encoding, with room for `count` floats; or NULL if the driver has no memory for it.
static Table *table_for(const PwDevice *device, PwField *field, uint64_t encoding, size_t count, size_t word_size) {
    Table *tables = textures_at(device, &field->gpu)->tables;
    size_t place = 0;
    while (place < ENCODINGS_KEPT - 1 && tables[place].encoding != encoding) place++;
    Table table = tables[place];
    memmove(tables + 1, tables, place * sizeof table);
    if (table.count != count || table.word_size != word_size || !table.texture.name) {
        pw_texture_free(&table.texture);
        table = (Table){.texture = pw_word_table_new(count, word_size), .count = count, .word_size = word_size};
    }
    if (table.encoding != encoding) table.version = 0;
    table.encoding = encoding;
    tables[0] = table;
    return table.texture.name ? tables : NULL;
}

// Makes a field's floats: those that a colour scale maps, or if there is none the first `width` numbers of each row.
typedef struct Conversion {
    PwField *field;
    const PwColorScale *scale;
    size_t width, first;
    float *floats;
} Conversion;

static void convert(void *context, size_t begin, size_t end) {
    const Conversion *job = context;
    if (job->scale) pw_color_values(job->scale, NULL, job->first + begin, end - begin, job->floats + begin);
    for (size_t row = begin; !job->scale && row < end; row++)
        for (size_t k = 0; k < job->width; k++)
            job->floats[row * job->width + k] = (float)pw_numbers_get(job->field->numbers, job->first + row, k);
}

// The classes of a large cloud then take a quarter of the memory, and of the time to upload.
static bool has_few_classes(const PwColorScale *scale) {
    return scale && scale->color_by->has_classes && scale->color_by->class_count <= MOST_BYTE_CLASSES;
}

// Turns the floats into bytes, in place. layout.glsl says how.
static void narrow_classes(float *floats, size_t count) {
    for (size_t first = 0; first < count; first += PW_TABLE_SIDE) {
        uint8_t bytes[PW_TABLE_SIDE];
        size_t size = PW_MIN(count - first, sizeof bytes);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)(int)(isnan(floats[first + i]) ? BYTE_CLASS_NAN : floats[first + i] + 1);
        memcpy((uint8_t *)floats + first, bytes, size);
    }
}

static void upload(const Table *table, Conversion job, PwRowRange rows) {
    const PwNumbers *numbers = job.field->numbers;
    if (job.scale ? pw_color_values_are_given(job.scale) : numbers->type == PW_F32 && numbers->width == job.width) {
        pw_word_table_write(&table->texture, rows.begin * job.width, (rows.end - rows.begin) * job.width, sizeof(float),
                            pw_numbers_at(numbers, rows.begin, 0));
        return;
    }
    job.floats = pw_realloc(NULL, PW_MIN(rows.end - rows.begin, ROWS_AT_ONCE) * job.width, sizeof(float));
    for (job.first = rows.begin; job.first < rows.end; job.first += ROWS_AT_ONCE) {
        size_t count = PW_MIN(rows.end - job.first, ROWS_AT_ONCE);
        pw_parallel_for(count, ROWS_PER_TASK, convert, &job);
        if (table->word_size == 1) narrow_classes(job.floats, count);
        pw_word_table_write(&table->texture, job.first * job.width, count * job.width, table->word_size, job.floats);
    }
    free(job.floats);
}

static bool bind_table(const PwDevice *device, Conversion job, PwUnit unit, PwError *err) {
    PwField *field = job.field;
    Table *table = table_for(device, field, job.scale ? job.scale->encoding : AS_GIVEN,
                             field->numbers->count * job.width, has_few_classes(job.scale) ? 1 : sizeof(float));
    if (!table) return pw_fail(err, "not enough graphics memory for the data '%s'", field->name->chars);
    for (PwRowRange rows = {0}; pw_field_next_change(field, table->version, &rows);) upload(table, job, rows);
    table->version = field->version;
    pw_word_table_bind(&table->texture, unit);
    return true;
}

// A smooth ramp is as fine as it can be with every colour of the map on a texel of its own.
static PwTexture make_ramp(const PwColorBy *by) {
    PwRgba colors[PW_MAX_MAP_COLORS] = {0};
    uint32_t gaps = by->map.count - 1, smooth = (PW_MAX_MAP_COLORS - 1) / gaps * gaps + 1;
    uint32_t count = by->has_classes ? PW_MAX(by->class_count, 1) : by->bands ? by->bands : smooth;
    for (uint32_t i = 0; i < by->class_count; i++) colors[i] = by->classes[i].color;
    if (!by->has_classes) pw_color_map_resample(&by->map, count, colors);
    return pw_texture_new(PW_FORMAT_BYTES, (int)count, 1, colors);
}

// shaders/color_map.glsl says what each of these holds.
static bool bind_color_scale(const PwDevice *device, const PwColorScale *scale, bool shows_marks, unsigned program,
                             PwError *err) {
    PwColorBy *by = scale->color_by;
    PwTexture *ramp = &textures_at(device, &by->gpu)->ramp;
    if (!ramp->name) *ramp = make_ramp(by);
    if (!ramp->name) return pw_fail(err, "out of graphics memory");
    pw_texture_bind(ramp, PW_UNIT_RAMP);

    double ends[2] = {0, 1};
    if (!by->has_classes) pw_color_scale_ends(scale, ends);
    float last = (float)ramp->width - 1, texels = by->has_classes ? 1 : by->bands ? last + 1 : last;
    const float settings[3][4] = {{(float)ends[0], (float)(1 / (ends[1] - ends[0])), by->log, by->has_classes},
                                  {texels, by->bands ? BAND_NUDGE : 0.5F, last, scale->field->domain == PW_FACE},
                                  {(float)pw_contour_steps(by), (float)by->level_count, shows_marks}};
    pw_uniform_vec4(program, "pw_color_map", settings[0], PW_COUNT(settings));
    if (!by->level_count) return true;
    float levels[PW_MAX_CONTOUR_LEVELS] = {0};
    for (uint32_t i = 0; i < by->level_count; i++)
        levels[i] = (float)PW_CLAMP(pw_color_scale_share(scale, by->levels[i]), -1e30, 1e30);
    pw_uniform_vec4(program, "pw_contour_levels", levels, PW_MAX_CONTOUR_LEVELS / 4);
    return true;
}

// shaders/tables.glsl says what a kind holds.
static bool bind_inputs(const PwDevice *device, const PwPipeline *pipeline, unsigned program, PwError *err) {
    const PwShaderInputs *inputs = &((const PwShaderPrograms *)pipeline->shader->gpu)->inputs;
    float kinds[MAX_SHADER_INPUTS][4] = {0};
    for (uint32_t i = 0; i < inputs->count; i++) {
        PwField *field = pw_shader_input_field(inputs, i, pipeline->mesh);
        if (!field || !field->numbers->count) continue;
        size_t width = PW_MIN(field->numbers->width, 4);
        if (!bind_table(device, (Conversion){field, .width = width}, PW_UNIT_INPUTS + i, err)) return false;
        kinds[i][0] = (float)width;
        kinds[i][1] = field->domain == PW_FACE;
        kinds[i][2] = pw_scalar_is_whole(field->numbers->type);
    }
    pw_uniform_vec4(program, "pw_input_kinds", kinds[0], MAX_SHADER_INPUTS);
    return true;
}

bool pw_bind_fields(const PwDevice *device, const PwPipeline *pipeline, unsigned program, PwError *err) {
    if (pipeline->features & PW_FEATURE_INPUTS && !bind_inputs(device, pipeline, program, err)) return false;
    PwColorScale scale;
    if (!pw_color_scale(pipeline->color_by, pipeline->mesh, &scale)) return true;
    return bind_color_scale(device, &scale, !pipeline->mesh->geometry->colored_by_face, program, err) &&
           bind_table(device, (Conversion){scale.field, &scale, .width = 1}, PW_UNIT_VALUES, err);
}
