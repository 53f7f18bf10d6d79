/* Structural diffs of properties. No secret, or copy of one, is ever shown. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

typedef struct {
    guint width; /* For side by side, and to choose between one line and several. */
    gboolean side_by_side;
    gboolean unfolded; /* Show unchanged parts too. */
} DiffStyle;

/* Adds the lines for an array of Change. Drifted ones show stored, live and desired values. */
void diff_render(Styled *out, const GPtrArray *changes, const DiffStyle *style);

/* Adds a whole value as an indented tree. */
void value_render(Styled *out, const Value *value, guint indent);
