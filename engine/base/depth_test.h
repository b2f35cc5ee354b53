// The comparisons that let a fragment through, as OpenGL has them; the default comes first.
#pragma once

typedef enum PwDepthTest {
    PW_DEPTH_LEQUAL,
    PW_DEPTH_LESS,
    PW_DEPTH_EQUAL,
    PW_DEPTH_GREATER,
    PW_DEPTH_GEQUAL,
    PW_DEPTH_NOTEQUAL,
    PW_DEPTH_ALWAYS,
    PW_DEPTH_NEVER,
} PwDepthTest;
