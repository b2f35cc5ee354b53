// The plain faces of a large mesh, drawn without meshlets.
//
// A software driver shades vertices on one thread, which then spends most of its time waiting for meshlets to arrive
// from memory. After the triangle filter few triangles are left, so it is quicker to write out just their vertices, on
// all threads, as ordinary attributes. They are the very numbers that a meshlet would hold, so the pixels are the same.
// A mesh whose vertices move in every frame also has no meshlets to pack again.
#pragma once
#include "render/draw.h"

// Whether that serves for a draw item. Not on a worker thread, since it may work out the mesh's normals.
bool pw_can_stream_faces(const PwGpu *gpu, const PwQueuedItem *queued);

// Draws `count` such items of the queue, which are all of one subpass of one object.
bool pw_stream_faces(const PwDrawJob *job, uint32_t first, uint32_t count, PwError *err);
