#include "ui/term/ink.h"

static const char *const NAMES[INK_COUNT] = {
    [ROLE_TEXT] = "text",
    [ROLE_MUTED] = "muted",
    [ROLE_STRONG] = "strong",
    [ROLE_ACCENT] = "accent",
    [ROLE_TYPE] = "type",
    [ROLE_SOURCE] = "source",
    [ROLE_EDGE] = "edge",
    [ROLE_CAUSE] = "cause",
    [ROLE_BLAST] = "blast",
    [ROLE_SAME] = "same",
    [ROLE_CREATE] = "create",
    [ROLE_UPDATE] = "update",
    [ROLE_REPLACE] = "replace",
    [ROLE_DELETE] = "delete",
    [ROLE_READ] = "read",
    [ROLE_ADDED] = "added",
    [ROLE_REMOVED] = "removed",
    [ROLE_ADDED_WORD] = "added-word",
    [ROLE_REMOVED_WORD] = "removed-word",
    [ROLE_UNKNOWN] = "unknown",
    [ROLE_SECRET] = "secret",
    [ROLE_OK] = "ok",
    [ROLE_RUNNING] = "running",
    [ROLE_WARNING] = "warning",
    [ROLE_DANGER] = "danger",
    [INK_BORDER] = "border",
    [INK_FOCUS] = "focus",
    [INK_BADGE] = "badge",
    [INK_ALARM] = "alarm",
    [INK_SELECTION] = "selection",
    [INK_ECHO] = "echo",
    [INK_MATCH] = "match",
};

const char *ink_name(Ink ink)
{
    return NAMES[ink];
}
