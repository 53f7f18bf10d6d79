#include "verdict/evaluate/prefetch.h"

#include "base/each.h"
#include "verdict/baseline/inquiry.h"

#define READERS 16

typedef struct {
    const Evaluation *evaluation;
    Provider *provider;
    GPtrArray *stored;
    int next;
} Prefetch;

static void read_some(gpointer data)
{
    Prefetch *prefetch = data;
    Baseline *baseline = prefetch->evaluation->baseline;
    Stored *stored = NULL;
    while (!g_cancellable_is_cancelled(baseline->setup.cancellable) &&
           !g_atomic_int_get(&prefetch->evaluation->gave_up) &&
           (stored = each_at(prefetch->stored, g_atomic_int_add(&prefetch->next, 1)))) {
        g_auto(Inquiry) inquiry;
        g_auto(Object) live = {0};
        inquiry_init(&inquiry, baseline, stored->entry->urn, stored->entry->type, NULL);
        inquiry_refresh(&inquiry, prefetch->provider, stored, &live);
    }
}

static void prefetch_clear(gpointer data)
{
    g_ptr_array_unref(((Prefetch *)data)->stored);
}

static void release(gpointer prefetch)
{
    g_rc_box_release_full(prefetch, prefetch_clear);
}

void prefetch_start(const Evaluation *evaluation, const Verdict *provider)
{
    const Baseline *baseline = evaluation->baseline;
    if (!baseline->setup.refresh || !provider->old || provider->action == ACTION_REPLACE ||
        !provider->provider || !provider->provider->is_plugin)
        return;

    Prefetch *prefetch = g_rc_box_new(Prefetch);
    *prefetch = (Prefetch){evaluation, provider->provider, g_ptr_array_new(), 0};
    FOR_EACH (Stored, stored, baseline->stored)
        if (stored->entry->provider == provider->old->urn && entry_is_real(stored->entry) &&
            !stored->entry->external)
            g_ptr_array_add(prefetch->stored, stored);

    for (guint i = 0; i < MIN(READERS, prefetch->stored->len); i++)
        loop_work_now(baseline->setup.loop, read_some, release, g_rc_box_acquire(prefetch));
    release(prefetch);
}
