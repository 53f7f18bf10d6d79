/* One version of a value, drawn whole. Values must have been through conceal.h. */
#pragma once

#include "report/diff/sheet.h"

/* Adds a value that is short enough to the last line, or else returns FALSE. */
gboolean whole_inline(Styled *out, const Value *value, Role role);
/* Adds lines for any value, each with `sign`. */
void whole_render(Styled *out, const Value *value, const Place *place, Sign sign);
/* Adds one line of a long text. */
void whole_line(Styled *out, guint indent, Sign sign, const char *line);

/* The label of an item of a list or a map. */
char *item_label(const Value *container, guint index);

/* Whether it is a list or a map to go into: not a secret, an asset, an archive or a reference. */
gboolean is_structure(const Value *value);
/* Whether it is a string of several lines, and no secret. */
gboolean is_long_text(const Value *value);
/* The text of an asset or the files of an archive, where the value itself holds them; or NULL. */
const Value *special_content(const Value *value);
/* The lines of a text. A newline at its end adds none. */
GPtrArray *text_lines(const char *text);
