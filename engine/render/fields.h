// A mesh's named data on its way to the shaders. Each field is a table of its own (gpu/table.h), which the vertex
// shader reads by the rows that a meshlet carries. So new values upload that table, and pack no meshlet again.
#pragma once
#include "render/subpass.h"
#include "scene/fields/color_by.h"

// Adds what an object's `color_by` and its shader's inputs need to the pipeline of a subpass. Safe on any thread.
void pw_fields_apply(const PwScene *scene, const PwDrawable *drawable, PwSubpass subpass, PwPass pass,
                     PwPipeline *pipeline);

// Uploads the data that has changed, and binds all that the pipeline reads. The program must be in use.
bool pw_bind_fields(const PwDevice *device, const PwPipeline *pipeline, unsigned program, PwError *err);
