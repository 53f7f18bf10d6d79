#include "verdict/evaluate/providers.h"

#include "base/each.h"
#include "resource/urn.h"

static const Verdict *default_provider(Evaluation *evaluation, const ProviderWish *wish)
{
    const char *package = type_package(wish->type);
    g_autofree char *type = g_strconcat(PROVIDER_TYPE_PREFIX, package, NULL);
    g_autofree char *name = g_strjoin("_", "default", wish->version, NULL);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');

    const Setup *setup = &evaluation->baseline->setup;
    const Verdict *known =
        evaluation_find(evaluation, urn_make(setup->stack, setup->project, NULL, type, name));
    if (known)
        return known;

    Program *program = evaluation->baseline->program;
    g_autoptr(GError) error = NULL;
    g_autoptr(Goal) goal = goal_new(type, name);
    goal->version = wish->version;
    goal->inputs = program->class->provider_config(program, package, &error);
    if (goal->inputs)
        return evaluation_enter_default(evaluation, g_steal_pointer(&goal));
    diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR, wish->position, "%s",
                    error->message);
    return NULL;
}

static const Verdict *provider_of_package(const Evaluation *evaluation, const char *urn,
                                          const char *package)
{
    const Verdict *provider = evaluation_find(evaluation, urn);
    return provider && type_is_provider(provider->type) && type_package(provider->type) == package
               ? provider
               : NULL;
}

static const Verdict *inherited_provider(const Evaluation *evaluation, const char *parent_urn,
                                         const char *package)
{
    const Verdict *parent = evaluation_find(evaluation, parent_urn);
    for (; parent; parent = parent->kin.parent) {
        const Verdict *provider = provider_of_package(evaluation, parent->goal->provider, package);
        FOR_EACH (const char, urn, parent->goal->providers)
            provider = provider ? provider : provider_of_package(evaluation, urn, package);
        if (provider)
            return provider;
    }
    return NULL;
}

const Verdict *providers_choose(Evaluation *evaluation, const ProviderWish *wish)
{
    const char *package = type_package(wish->type);
    if (!wish->provider) {
        const Verdict *inherited = inherited_provider(evaluation, wish->parent, package);
        return inherited ? inherited : default_provider(evaluation, wish);
    }
    const Verdict *provider = provider_of_package(evaluation, wish->provider, package);
    if (!provider)
        diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR, wish->position,
                        "%s is not a provider for %s", urn_name(wish->provider), package);
    return provider;
}

const Verdict *providers_choose_for_call(Evaluation *evaluation, const Invocation *invocation)
{
    ProviderWish wish = {invocation->token, invocation->parent, invocation->provider,
                         invocation->version, invocation->position};
    return providers_choose(evaluation, &wish);
}

typedef struct {
    const Evaluation *evaluation;
    const Verdict *provider;
    ProviderFunc on_found;
    gpointer data;
} Loan;

static void conclude(gpointer data)
{
    const Loan *loan = data;
    gboolean ok = loan->provider && evaluation_has_result(loan->evaluation, loan->provider->urn);
    loan->on_found(ok, ok ? loan->provider->provider : NULL, loan->data);
}

void providers_lend(Monitor *monitor, const Invocation *invocation, ProviderFunc on_found,
                    gpointer data)
{
    Evaluation *evaluation = (Evaluation *)monitor;
    Loan *loan = g_new(Loan, 1);
    *loan = (Loan){evaluation, providers_choose_for_call(evaluation, invocation), on_found, data};
    g_ptr_array_add(evaluation->loans, loan);
    evaluation_after(evaluation, loan->provider, conclude, loan);
}
