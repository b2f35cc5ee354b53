#pragma once
#include "platform/os/file.h"
