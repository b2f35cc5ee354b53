#include "geometry/grid.h"

#include "geometry/mesh_data.h"
#include "platform/os/jobs.h"

#include <stdlib.h>

enum { VERTICES_A_JOB = 1 << 16 };

bool pw_grid_is_sound(const PwGrid *grid) {
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(grid->step.v[axis]) >= 1e-30 && fabs(grid->step.v[axis]) <= 1e12)) return false;
    return pw_length(grid->offset) <= PW_MAX_COORDINATE;
}

PwVec3 pw_grid_vertex(const PwGrid *grid, uint32_t i, PwVec3 rounded) {
    for (int axis = 0; axis < 3; axis++) {
        double steps = (rounded.v[axis] - grid->offset.v[axis]) / grid->step.v[axis];
        double low = grid->low_bytes ? grid->low_bytes[i][axis] : 0, unit = grid->low_bytes ? 256 : 1;
        rounded.v[axis] = (rint((steps - low) / unit) * unit + low) * grid->step.v[axis] + grid->offset.v[axis];
    }
    return rounded;
}

// How many steps a position can be out by, once it is a float measured from `origin`.
static double error_in_steps(const PwGrid *grid, PwBox box, PwVec3 origin) {
    double worst = 0;
    for (int axis = 0; axis < 3; axis++) {
        double reach = PW_MAX(box.max.v[axis] - origin.v[axis], origin.v[axis] - box.min.v[axis]);
        double size = fabs(origin.v[axis]) + fabs(grid->offset.v[axis]) + reach;
        worst = PW_MAX(worst, (reach * 0x1p-24 + size * 0x1p-49) / fabs(grid->step.v[axis]));
    }
    return worst;
}

static void place_vertices(void *context, size_t begin, size_t end) {
    const PwMeshData data = *(PwMeshData *)context;
    for (size_t i = begin; i < end; i++) {
        int32_t steps[3];
        memcpy(steps, data.positions[i], sizeof steps);
        for (int axis = 0; axis < 3; axis++) {
            double place = steps[axis] * data.grid.step.v[axis] + data.grid.offset.v[axis];
            data.positions[i][axis] = (float)(place - data.origin.v[axis]);
            if (data.grid.low_bytes) data.grid.low_bytes[i][axis] = (uint8_t)steps[axis];
            if (data.exact) data.exact[i].v[axis] = place;
        }
    }
}

bool pw_mesh_data_place_on_grid(PwMeshData *data, PwGrid grid, const int32_t low[3], const int32_t high[3],
                                PwError *err) {
    PwVec3 ends[2];
    for (int axis = 0; axis < 3; axis++) {
        ends[0].v[axis] = low[axis] * grid.step.v[axis] + grid.offset.v[axis];
        ends[1].v[axis] = high[axis] * grid.step.v[axis] + grid.offset.v[axis];
    }
    if (!(pw_length(ends[0]) + pw_length(ends[1]) <= PW_MAX_COORDINATE))
        return pw_fail(err, "a vertex lies beyond %g", PW_MAX_COORDINATE);
    PwBox box = pw_box_add(pw_box_add(pw_box_empty(), ends[0]), ends[1]);
    data->origin = pw_choose_origin(box);
    if (error_in_steps(&grid, box, data->origin) >= 0.5) data->origin = pw_box_centre(box);
    double error = pw_grid_is_sound(&grid) ? error_in_steps(&grid, box, data->origin) : INFINITY;
    if (error >= 128) data->exact = pw_try_alloc(data->vertex_count, sizeof *data->exact);
    if (error >= 0.5 && error < 128) grid.low_bytes = pw_try_alloc(data->vertex_count, sizeof *grid.low_bytes);
    if (error >= 0.5 && !data->exact && !grid.low_bytes)
        return pw_fail(err, "not enough memory for %u vertices", data->vertex_count);
    data->grid = grid;
    pw_parallel_for(data->vertex_count, VERTICES_A_JOB, place_vertices, data);
    if (data->exact) data->grid = (PwGrid){0};
    return true;
}
