#include "render/clustering.h"

#include "platform/os/jobs.h"

static void build(void *context, size_t begin, size_t end) {
    const PwUnclustered *items = context;
    for (size_t i = begin; i < end; i++) {
        items[i].geometry->claimed = false;
        pw_clusters_of(items[i].geometry, items[i].kind);
    }
}

void pw_clustering_run(PwClustering *clustering) {
    // A geometry may be listed many times, and only one thread may build in it. So its first entry moves to the front.
    PwUnclustered *items = clustering->items;
    size_t firsts = 0;
    for (size_t i = 0; i < clustering->count; i++) {
        PwUnclustered item = items[i];
        if (item.geometry->claimed) continue;
        item.geometry->claimed = true;
        items[i] = items[firsts];
        items[firsts++] = item;
    }
    pw_parallel_for(firsts, 4, build, items);
    build(items, firsts, clustering->count); // Those that are wanted in a second kind.
    clustering->count = 0;
}
