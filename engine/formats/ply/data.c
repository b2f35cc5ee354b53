#include "formats/ply/data.h"

#include "formats/read/reader.h"

void pw_ply_bind_data(PwPlyElement *element) {
    for (size_t i = 0; element->count && i < element->properties.count; i++)
        if (element->properties.items[i].use == PW_PLY_SKIP) element->properties.items[i].use = PW_PLY_DATA;
}

static void skip(PwPlyProperty *property) {
    pw_release(property->data);
    property->data = NULL;
    property->use = PW_PLY_SKIP;
}

bool pw_ply_fit_data(const PwSource *source, PwPlyFormat format, const PwPlyElement *element, PwPlyProperty *property,
                     size_t width) {
    if (property->data ? property->data->width != width : !width || width > source->size / element->count) {
        skip(property);
    } else if (!property->data) {
        // Text can hold more than the type that it declares, so it is narrowed only once it has all been seen.
        PwScalar type = format == PW_PLY_ASCII ? PW_F64 : property->type;
        property->stride = width * pw_scalar_size(type);
        property->out = pw_source_alloc(source, element->count, property->stride);
        property->data = pw_numbers_adopt(type, element->count, width, property->out);
        return property->data;
    }
    return true;
}

static bool fits_declared_type(const PwPlyProperty *property) {
    const PwNumbers *numbers = property->data;
    if (property->type == PW_F32) return !property->needs_doubles;
    for (size_t i = 0; i < numbers->count * numbers->width; i++)
        if (!pw_scalar_holds(property->type, pw_numbers_get(numbers, 0, i))) return false;
    return true;
}

void pw_ply_take_data(PwPlyElement *element, PwDomain domain, PwMeshData *data) {
    for (size_t i = 0; element && i < element->properties.count; i++) {
        PwPlyProperty *property = &element->properties.items[i];
        if (property->use != PW_PLY_DATA) continue;
        char *name = pw_unescape(pw_text_copy(property->name, strlen(property->name)));
        if (!property->data || !*name || pw_fields_find(data->fields, domain, name)) {
            skip(property);
        } else {
            bool narrows = property->data->type != property->type && fits_declared_type(property);
            PwNumbers *narrow = narrows ? pw_numbers_convert(property->data, property->type) : NULL;
            pw_fields_put(&data->fields, domain, name, narrow ? narrow : pw_retain(property->data));
            pw_release(property->data);
            property->data = NULL;
        }
        free(name);
    }
}
