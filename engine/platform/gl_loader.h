// What the window and the headless context have in common.
#pragma once

typedef void (*PwGlProc)(void);

#define PW_GL_ADVICE                                                                                                   \
    "Pickwire needs OpenGL 3.3. Install your graphics card's driver, or Mesa, which also works without a card:\n"      \
    "  Debian, Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri\n"                                              \
    "  Fedora:         sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers\n"                                     \
    "  Arch:           sudo pacman -S mesa"
