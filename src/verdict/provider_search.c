#include "verdict/provider_search.h"

typedef struct {
    const Evaluation *evaluation;
    const Verdict *provider;
    ProviderFunc on_found;
    gpointer data;
} Search;

static void conclude(gpointer data)
{
    const Search *search = data;
    gboolean ok =
        search->provider && evaluation_has_result(search->evaluation, search->provider->urn);
    search->on_found(ok, ok ? search->provider->provider : NULL, search->data);
}

void provider_search_start(Monitor *monitor, const Invocation *invocation, ProviderFunc on_found,
                           gpointer data)
{
    Evaluation *evaluation = (Evaluation *)monitor;
    ProviderWish wish = {invocation->token, invocation->parent, invocation->provider,
                         invocation->version, invocation->position};
    Search *search = g_new(Search, 1);
    *search = (Search){evaluation, evaluation_provider(evaluation, &wish), on_found, data};
    g_ptr_array_add(evaluation->searches, search);
    evaluation_after(evaluation, search->provider, conclude, search);
}
