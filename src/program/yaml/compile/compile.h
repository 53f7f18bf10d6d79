/* Turns the text of a YAML program into a Template. */
#pragma once

#include "program/setting.h"
#include "program/yaml/template.h"
#include "provider/packages.h"

/* NULL if the program has errors; all of them are in `diagnostics`. Borrows `setting`. */
Template *template_compile(Setting *setting, Packages *packages, Diagnostics *diagnostics);
