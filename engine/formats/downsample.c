#include "formats/downsample.h"

#include "base/memory.h"
#include "platform/os/jobs.h"

#include <assert.h>

enum { ROWS_PER_TASK = 16 };

// An area that is wholly clear keeps its colour, since a material may ignore alpha.
static const double LEAST_WEIGHT = 1e-6;

typedef struct Job {
    PwPixels from, to;
} Job;

// How much of the pixel at `index` lies between `begin` and `end`.
static double overlap(int index, double begin, double end) { return PW_MIN(index + 1, end) - PW_MAX(index, begin); }

static PwRgba mean_of_area(PwPixels image, double left, double top, double right, double bottom) {
    double sums[3] = {0}, weights = 0, opacity = 0;
    for (int y = (int)top; y < bottom; y++) {
        for (int x = (int)left; x < right; x++) {
            PwRgba pixel = image.pixels[(size_t)y * image.width + x];
            double area = overlap(x, left, right) * overlap(y, top, bottom), alpha = (pixel >> 24) / 255.0;
            double weight = area * (alpha + LEAST_WEIGHT);
            for (int i = 0; i < 3; i++) sums[i] += weight * pw_byte_to_linear((uint8_t)(pixel >> 8 * i));
            weights += weight;
            opacity += area * alpha;
        }
    }
    float rgb[3];
    for (int i = 0; i < 3; i++) rgb[i] = pw_linear_to_srgb((float)(sums[i] / weights));
    return pw_color_pack((PwColor){rgb[0], rgb[1], rgb[2], (float)(opacity / ((right - left) * (bottom - top)))});
}

static void fill_rows(void *context, size_t begin, size_t end) {
    const Job *job = context;
    PwPixels from = job->from, to = job->to;
    for (size_t y = begin; y < end; y++) {
        double top = (double)y * from.height / to.height, bottom = (double)(y + 1) * from.height / to.height;
        for (int x = 0; x < to.width; x++) {
            double left = (double)x * from.width / to.width, right = (double)(x + 1) * from.width / to.width;
            to.pixels[y * to.width + x] = mean_of_area(from, left, top, right, bottom);
        }
    }
}

void pw_downsample(PwPixels from, PwPixels to) {
    assert(to.width <= from.width && to.height <= from.height);
    pw_parallel_for((size_t)to.height, ROWS_PER_TASK, fill_rows, &(Job){from, to});
}
