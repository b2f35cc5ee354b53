// The parts of clouds that are kept on the graphics card. A cloud is cut into pages in the order of its blocks, so the
// coarse levels that a moving view draws take only the first few. A page is uploaded when it is first drawn, and over
// the budget the one that has been unused for longest is evicted.
#pragma once
#include "geometry/cloud/cloud.h"
#include "gpu/device.h"
#include "gpu/points.h"

typedef struct PwCloudPages PwCloudPages;

PwCloudPages *pw_cloud_pages_new(const PwDevice *device);
void pw_cloud_pages_free(PwCloudPages *pages);

// How many points a page has. It is a multiple of the size of a block.
uint32_t pw_page_size(const PwCloudPages *pages);

// Starts a frame. The pages that a frame has drawn are not evicted for it, or one that needs more than the budget would
// upload all of them every time.
void pw_cloud_pages_begin(PwCloudPages *pages);
// The page with that number, up to date. NULL if there is no room for it: its points must then be streamed.
const PwPointBuffer *pw_cloud_page(PwCloudPages *pages, PwGeometry *geometry, uint32_t number);

// Packs `count` points for the shaders: those from the place `first` on, or those listed from places[first] on.
void pw_pack_points(const PwGeometry *geometry, const uint32_t *places, uint32_t first, uint32_t count, PwPoint *out);
