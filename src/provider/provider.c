#include "provider/provider.h"

gint64 deadline_after(double seconds)
{
    return g_get_monotonic_time() + (gint64)(MIN(seconds, G_MAXINT) * G_USEC_PER_SEC);
}

void proposal_clear(Proposal *proposal)
{
    value_unref(proposal->inputs);
    value_unref(proposal->outputs);
    value_unref(proposal->before);
    value_unref(proposal->after);
    value_unref(proposal->private_state);
    g_clear_pointer(&proposal->replace_paths, g_ptr_array_unref);
    g_clear_pointer(&proposal->unheld_paths, g_ptr_array_unref);
    *proposal = (Proposal){0};
}

void provider_clear(Provider *provider)
{
    value_unref(provider->config);
    g_free(provider->place);
}
