// The `color_by` property, and the colour scale that it comes to on a mesh.
//
// Colouring has two steps. Each row of the data becomes one float, here; and shaders/color_map.glsl turns that into a
// colour. The floats depend on little but the data, so a new range or map seldom has to make them again.
#pragma once
#include "scene/fields/color_maps.h"
#include "scene/props.h"

#define PW_MAX_CONTOUR_LEVELS 32
#define PW_MAX_BANDS 256 // Also of the steps between contours.

typedef struct PwColorClass {
    double value;
    PwRgba color;
} PwColorClass;

// Where a number is 0, its option is not given.
typedef struct PwColorBy {
    PwSpec spec;
    PwString *data;
    PwString *map_name; // NULL for the default map, or for a list of colours.
    bool is_bare_name;  // It was given as the name of its data, and reads back as that.
    bool map_is_list, has_range, has_domain, has_classes, log;
    PwDomain domain;
    double range[2];
    uint32_t component; // From 1. Without one, a vector's length is mapped.
    uint32_t bands, contour_steps, level_count;
    double levels[PW_MAX_CONTOUR_LEVELS]; // Contours at values of the script's choice.
    PwColorMap map;
    PwShared *gpu; // The renderer's data; released with this.
    uint32_t class_count;
    PwColorClass classes[]; // By ascending value.
} PwColorBy;

// A new reference, with the default map and room for so many classes. Fill it in, and then call pw_color_by_seal.
PwColorBy *pw_color_by_new(size_t classes);
// Fails if its options contradict each other.
bool pw_color_by_seal(PwColorBy *color_by, PwError *err);

// The mesh's data of its name, vertex data first; or NULL.
PwField *pw_color_by_find(const PwColorBy *color_by, const PwMesh *mesh);
// The data that it shows of this mesh, or NULL if the mesh lacks that. Either argument may be NULL. Safe on any thread.
PwField *pw_color_by_field(const PwColorBy *color_by, const PwMesh *mesh);

static inline bool pw_color_by_has_contours(const PwColorBy *color_by) {
    return color_by->contour_steps || color_by->level_count;
}

// Into how many steps its contours cut the range, if it has such contours. A single one lies in the middle.
static inline uint32_t pw_contour_steps(const PwColorBy *color_by) {
    return color_by->contour_steps == 1 ? 2 : color_by->contour_steps;
}

// Whether each place takes the value of its face or its nearest vertex, and none in between.
static inline bool pw_color_by_is_discrete(const PwColorBy *color_by, const PwField *field) {
    return field->domain == PW_FACE || color_by->has_classes ||
           (pw_scalar_is_whole(field->numbers->type) && !pw_color_by_has_contours(color_by));
}

// Its pointers are borrowed.
typedef struct PwColorScale {
    PwColorBy *color_by;
    PwField *field;
    double range[2];       // As given, or else that of the data. For classes, from the first to the last.
    double offset, factor; // A value becomes the float (value - offset) * factor, which keeps it precise and in range.
    uint64_t encoding;     // Two scales with the same one make the same floats of the same data.
} PwColorScale;

// False if there is nothing to colour by. The first call after a change to the data may go through all of it.
bool pw_color_scale(PwColorBy *color_by, const PwMesh *mesh, PwColorScale *scale);

// Writes the floats of `count` rows: those from `first` on, or those listed from rows[first] on. A class becomes its
// place in the list of classes, or -1 if it has none. Safe on any thread.
void pw_color_values(const PwColorScale *scale, const uint32_t *rows, size_t first, size_t count, float *out);
// Whether the data's own numbers are those floats already.
bool pw_color_values_are_given(const PwColorScale *scale);

// The value that lies that share of the way through the range, and the other way round.
double pw_color_scale_value(const PwColorScale *scale, double share);
double pw_color_scale_share(const PwColorScale *scale, double value);
// The ends of the range as floats, or their base-2 logarithms on a log scale. They always differ.
void pw_color_scale_ends(const PwColorScale *scale, double ends[2]);
