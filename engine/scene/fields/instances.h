// The `instances` property: a table with a row for each copy of an object's mesh.
#pragma once
#include "scene/props.h"

#define PW_MAX_INSTANCES (1U << 22)

typedef enum PwInstanceColumn {
    PW_INSTANCE_POSITION,
    PW_INSTANCE_DIRECTION, // Where the mesh's +Y points.
    PW_INSTANCE_ROTATION,  // Euler degrees, or a quaternion's x, y, z and w.
    PW_INSTANCE_SCALE,
    PW_INSTANCE_COLOR, // From 0 to 1, or to 255 in bytes.
    PW_INSTANCE_COLUMNS,
} PwInstanceColumn;

// By PwInstanceColumn, and NULL after the last.
extern const char *const pw_instance_column_names[PW_INSTANCE_COLUMNS + 1];

typedef struct PwInstances {
    PwSpec spec;
    // NULL where none is given. The positions set the number of instances, and a column of one row serves them all.
    PwNumbers *columns[PW_INSTANCE_COLUMNS];
} PwInstances;

// A new reference. Give it its columns, and then call pw_instances_seal.
PwInstances *pw_instances_new(void);
// Fails if a column has the wrong shape.
bool pw_instances_seal(PwInstances *instances, PwError *err);

static inline uint32_t pw_instance_count(const PwInstances *instances) {
    return (uint32_t)instances->columns[PW_INSTANCE_POSITION]->count;
}

// From the mesh's space to the object's. False for a row that is not drawn: one with a NaN, or with no direction.
bool pw_instance_transform(const PwInstances *instances, uint32_t row, PwTransform *transform);
// A row of three or four numbers, from 0 to 1 or to 255 in bytes. NaN is grey.
PwColor pw_row_color(const PwNumbers *colors, uint32_t row);
// The row's colour in place of the object's, whose alpha still counts.
PwColor pw_instance_color(const PwInstances *instances, uint32_t row, PwColor own);
