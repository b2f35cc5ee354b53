#pragma once
#include "platform/os/memory.h"
