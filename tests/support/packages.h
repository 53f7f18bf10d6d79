#pragma once

#include "provider/packages.h"
#include "tests/support/scratch.h"

/* Those of an empty project, which it writes into `scratch`. */
Packages *test_packages(const Scratch *scratch);
