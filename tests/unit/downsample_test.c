// Smaller images: means in linear light, by area and by alpha.
#include "check.h"
#include "formats/downsample.h"

static const PwRgba BLACK = 0xff000000, WHITE = 0xffffffff, RED = 0xff0000ff, CLEAR_GREEN = 0x0000ff00;

static PwRgba mean_of(PwRgba first, PwRgba second) {
    PwRgba mean = 0;
    pw_downsample((PwPixels){(PwRgba[]){first, second}, 2, 1}, (PwPixels){&mean, 1, 1});
    return mean;
}

int main(void) {
    CHECK(mean_of(BLACK, WHITE) == 0xffbcbcbc); // Half the light is 188 in sRGB.
    CHECK(mean_of(RED, CLEAR_GREEN) == 0x800000ff);
    CHECK(mean_of(CLEAR_GREEN, CLEAR_GREEN) == CLEAR_GREEN);

    // Of three rows made into two, the middle one counts a third in each: 156 in sRGB.
    PwRgba tall[] = {BLACK, RED, WHITE, RED, BLACK, RED}, small[4] = {0};
    pw_downsample((PwPixels){tall, 2, 3}, (PwPixels){small, 2, 2});
    CHECK(small[0] == 0xff9c9c9c && small[1] == RED && small[2] == 0xff9c9c9c && small[3] == RED);
    return check_status();
}
