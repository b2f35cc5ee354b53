#pragma once
#include "formats/downsample.h"
