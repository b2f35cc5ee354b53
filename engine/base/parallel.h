#pragma once
#include "platform/os/jobs.h"
