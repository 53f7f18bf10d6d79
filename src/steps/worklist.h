/* The verdicts that a walk of the graph has reached, each once, in that order. */
#pragma once

#include "verdict/verdict.h"

typedef struct {
    GPtrArray *verdicts;
    gboolean *reached; /* By index. */
} Worklist;

static inline Worklist worklist_init(guint verdict_count)
{
    return (Worklist){g_ptr_array_new(), g_new0(gboolean, verdict_count)};
}

static inline void worklist_add(Worklist *work, const Verdict *verdict)
{
    if (!work->reached[verdict->index])
        g_ptr_array_add(work->verdicts, (gpointer)verdict);
    work->reached[verdict->index] = TRUE;
}

static inline void worklist_clear(Worklist *work)
{
    g_ptr_array_unref(work->verdicts);
    g_free(work->reached);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Worklist, worklist_clear)
