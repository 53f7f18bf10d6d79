#include "provider/provider.h"

void proposal_clear(Proposal *proposal)
{
    value_unref(proposal->inputs);
    value_unref(proposal->outputs);
    value_unref(proposal->before);
    value_unref(proposal->after);
    value_unref(proposal->private_state);
    g_clear_pointer(&proposal->replace_paths, g_ptr_array_unref);
    *proposal = (Proposal){0};
}
