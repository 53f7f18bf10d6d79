/* What a cell is painted as: a report's Role, or one of the parts that only a screen has. */
#pragma once

#include "report/styled.h"

typedef guint Ink;

enum {
    INK_BORDER = ROLE_COUNT,
    INK_FOCUS, /* The border of the pane that has the keys. */
    INK_BADGE, /* The stack's name. */
    INK_ALARM, /* A badge for what needs the operator. */
    INK_SELECTION,
    INK_ECHO, /* The selection, in a pane that does not have the keys. */
    INK_MATCH,
    INK_COUNT,
};

/* As theme files spell it. */
const char *ink_name(Ink ink);
