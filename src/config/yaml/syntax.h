/* libyaml's places and complaints, in belay's terms. `file` is interned. */
#pragma once

#include "base/diagnostic.h"

#include <yaml.h>

Position position_of_mark(const char *file, yaml_mark_t mark);
/* Says why `parser` has failed on `content`, with the likely cause. */
void syntax_report(const yaml_parser_t *parser, GBytes *content, const char *file,
                   Diagnostics *diagnostics);
