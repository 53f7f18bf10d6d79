/* Starts the default providers that the state has, and their refreshes, while the program is still
 * starting. They are configured as the program will ask, so it finds them running.
 * What fails is tried again when the program does ask, since it may have had to log in first. */
#pragma once

#include "verdict/evaluate/evaluation.h"

void head_start_give(Evaluation *evaluation);
