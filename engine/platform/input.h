// What a window reports, before anything is made of it.
#pragma once
#include "base/array.h"

typedef enum PwInputType {
    PW_INPUT_MOVE,
    PW_INPUT_EXIT,
    PW_INPUT_PRESS,
    PW_INPUT_RELEASE,
    PW_INPUT_WHEEL,
    PW_INPUT_KEY_DOWN,
    PW_INPUT_KEY_UP,
    PW_INPUT_TEXT,
    PW_INPUT_RESIZE,
    PW_INPUT_FILE_DROP,
    PW_INPUT_CLOSE,
    PW_INPUT_BLUR,
} PwInputType;

typedef struct PwWindowSize {
    double width, height; // Points.
    double scale;         // Pixels a point.
} PwWindowSize;

enum { PW_KEY_NAME_SIZE = 16 };

// Any of the names may be empty.
typedef struct PwKey {
    char name[PW_KEY_NAME_SIZE];     // What the layout makes of it, shift aside: a word, or a character in lower case.
    char symbol[PW_KEY_NAME_SIZE];   // What shift makes of it, if that is down and gives more than a capital.
    char physical[PW_KEY_NAME_SIZE]; // The character at its place on a US keyboard, after "pad_" on the number pad.
    bool repeated;
} PwKey;

typedef struct PwInput {
    PwInputType type;
    bool ctrl, shift, alt, super;
    double time;   // Seconds on pw_clock_seconds.
    double x, y;   // Where the pointer was, in points.
    double dx, dy; // Wheel steps.
    PwWindowSize size;
    PwKey key;
    const char *button; // A literal.
    unsigned character; // The code point of a text event.
    char *paths;        // Owned. The dropped files, each ended by a zero byte, and then an empty one.
} PwInput;

typedef PW_ARRAY(PwInput) PwInputs;
