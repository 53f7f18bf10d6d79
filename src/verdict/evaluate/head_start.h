/* Starts the default providers that the state has, and their refreshes, while the program is still
 * starting. They are configured as the program will ask, so it finds them running. */
#pragma once

#include "verdict/evaluate/evaluation.h"

void head_start_give(Evaluation *evaluation);
