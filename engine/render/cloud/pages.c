#include "render/cloud/pages.h"

#include "platform/os/jobs.h"

enum { PAGE_POINTS = 1 << 18, FEWEST_PAGES = 8 };

typedef struct Page {
    const struct Table *table;
    PwPointBuffer buffer;
    uint32_t count;   // Of its points, while it has a buffer.
    uint32_t version; // The cloud's, when it was last written.
    uint64_t frame;   // The last that drew it.
} Page;

// It is reference-counted because a cloud gives its pages back when it is freed, which may be after the renderer.
struct PwCloudPages {
    PwShared shared;
    PwTrash *trash;
    uint32_t page_size;
    size_t budget, used; // In points.
    uint64_t frame;
    PW_ARRAY(Page *) resident;
    PW_ARRAY(PwPoint) packed;
};

// What hangs on a cloud.
typedef struct Table {
    PwShared shared;
    PwCloudPages *pages;
    Page items[];
} Table;

static void destroy_pages(void *value) {
    PwCloudPages *pages = value;
    pw_array_free(&pages->resident);
    pw_array_free(&pages->packed);
    pw_release(pages->trash);
}

PwCloudPages *pw_cloud_pages_new(const PwDevice *device) {
    PwCloudPages *pages = pw_shared_new(sizeof *pages, destroy_pages);
    pages->trash = pw_retain(device->trash);
    pages->budget = device->point_memory / sizeof(PwPoint);
    pages->page_size = PAGE_POINTS;
    while (pages->budget && pages->budget < (size_t)FEWEST_PAGES * pages->page_size) pages->page_size /= 2;
    return pages;
}

static void evict(PwCloudPages *pages, size_t index) {
    Page *page = pages->resident.items[index];
    pages->resident.items[index] = pages->resident.items[--pages->resident.count];
    pages->used -= page->count;
    pw_array_push(&pages->trash->points, page->buffer);
    *page = (Page){0};
}

void pw_cloud_pages_free(PwCloudPages *pages) {
    while (pages->resident.count) evict(pages, 0);
    pw_release(pages);
}

uint32_t pw_page_size(const PwCloudPages *pages) { return pages->page_size; }

void pw_cloud_pages_begin(PwCloudPages *pages) { pages->frame++; }

static void destroy_table(void *value) {
    Table *table = value;
    for (size_t i = table->pages->resident.count; i--;)
        if (table->pages->resident.items[i]->table == table) evict(table->pages, i);
    pw_release(table->pages);
}

static Table *table_of(PwCloudPages *pages, PwCloud *cloud) {
    if (!cloud->gpu) {
        size_t count = (cloud->count + pages->page_size - 1) / pages->page_size;
        cloud->gpu = pw_shared_new(sizeof(Table) + count * sizeof(Page), destroy_table);
        ((Table *)cloud->gpu)->pages = pw_retain(pages);
    }
    return (Table *)cloud->gpu;
}

static bool make_room(PwCloudPages *pages, uint32_t count) {
    while (pages->used + count > pages->budget) {
        Page **resident = pages->resident.items;
        size_t oldest = 0;
        for (size_t i = 1; i < pages->resident.count; i++)
            if (resident[i]->frame < resident[oldest]->frame) oldest = i;
        if (!pages->resident.count || resident[oldest]->frame == pages->frame) return false;
        evict(pages, oldest);
        pw_trash_empty(pages->trash);
    }
    return true;
}

typedef struct Packing {
    const PwGeometry *geometry;
    const uint32_t *places;
    uint32_t first;
    PwPoint *out;
} Packing;

static void pack(void *context, size_t begin, size_t end) {
    const Packing *job = context;
    const PwMeshData *data = &job->geometry->data;
    const PwRgba *colors = data->colors_by_corner ? NULL : data->colors;
    for (size_t i = begin; i < end; i++) {
        uint32_t place = job->places ? job->places[job->first + i] : job->first + (uint32_t)i;
        uint32_t vertex = job->out[i].vertex = pw_cloud_vertex(job->geometry->cloud, place);
        __builtin_prefetch(data->positions[vertex]);
        if (colors) __builtin_prefetch(&colors[vertex]);
    }
    for (PwPoint *point = &job->out[begin]; point < &job->out[end]; point++) {
        memcpy(point->position, data->positions[point->vertex], sizeof point->position);
        point->color = colors ? colors[point->vertex] : UINT32_MAX;
    }
}

void pw_pack_points(const PwGeometry *geometry, const uint32_t *places, uint32_t first, uint32_t count, PwPoint *out) {
    pw_parallel_for(count, 2048, pack, &(Packing){geometry, places, first, out});
}

// `start` is the place of the page's first point.
static bool upload(PwCloudPages *pages, const PwGeometry *geometry, Page *page, uint32_t start) {
    uint32_t count = PW_MIN(geometry->cloud->count - start, pages->page_size);
    if (!make_room(pages, count)) return false;
    pw_array_reserve(&pages->packed, count);
    pw_pack_points(geometry, NULL, start, count, pages->packed.items);
    if (!pw_point_buffer_reset(&page->buffer, pages->packed.items, count, true)) {
        pw_point_buffer_free(&page->buffer);
        pages->budget = pages->used; // The card has less than was hoped for.
        return false;
    }
    page->count = count;
    pages->used += count;
    pw_array_push(&pages->resident, page);
    return true;
}

static void upload_changes(const PwGeometry *geometry, Page *page, uint32_t start) {
    PwBufferWrites writes = {0};
    for (uint32_t first = 0; first < page->count; first += PW_BLOCK_POINTS) {
        uint32_t block = (start + first) / PW_BLOCK_POINTS, count = pw_block_size(geometry->cloud, block);
        if (geometry->cloud->versions[block] > page->version)
            pw_pack_points(geometry, NULL, start + first, count,
                           pw_buffer_writes_add(&writes, first * sizeof(PwPoint), count * sizeof(PwPoint)));
    }
    pw_buffer_write(&page->buffer.points, &writes);
    pw_buffer_writes_free(&writes);
}

const PwPointBuffer *pw_cloud_page(PwCloudPages *pages, PwGeometry *geometry, uint32_t number) {
    Table *table = table_of(pages, geometry->cloud);
    Page *page = &table->items[number];
    uint32_t start = number * pages->page_size;
    if (page->count && page->version != geometry->cloud->version) upload_changes(geometry, page, start);
    if (!page->count && !upload(pages, geometry, page, start)) return NULL;
    page->table = table;
    page->version = geometry->cloud->version;
    page->frame = pages->frame;
    return &page->buffer;
}
