/* A property whose live value is not the stored one. */
#pragma once

#include "report/diff/sheet.h"

enum {
    VERSION_STORED,
    VERSION_LIVE,
    VERSION_DESIRED,
    VERSION_COUNT,
};

/* The three versions, which have been through conceal.h: side by side, or stacked if they do not
 * fit. Large ones are drawn as two diffs. */
void drift_render(Sheet *sheet, const Place *place, Value *const *versions);
