/* The driver of a plan that can only be looked at. */
#pragma once

#include "plan/driver.h"

Driver *viewer_new(const Plan *plan);
