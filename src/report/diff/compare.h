/* Two versions of a value, drawn as their difference. Values must have been through conceal.h. */
#pragma once

#include "report/diff/sheet.h"

/* Any two values; either may be absent. Equal ones are drawn only if the sheet is unfolded. */
void compare_values(Sheet *sheet, const Place *place, const Value *before, const Value *after);

/* Two lists that differ. */
void compare_lists(Sheet *sheet, const Place *place, const Value *before, const Value *after);

/* Two texts that differ, line by line. */
void compare_lines(Sheet *sheet, const Place *place, const char *before, const char *after);

/* "3 unchanged"; NULL for none, or where the sheet shows them. */
char *unchanged_note(const Sheet *sheet, guint count);
