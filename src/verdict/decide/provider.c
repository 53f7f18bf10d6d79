/* The verdict on a provider resource, which also configures its provider. */
#include "verdict/decide/kinds.h"

#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/decide/changes.h"

static Value *describe_plugin(const PackageSpec *spec)
{
    Value *plugin = value_new_map();
    if (spec->source)
        value_map_take(plugin, "source", value_new_string(spec->source));
    if (spec->version)
        value_map_take(plugin, "version", value_new_string(spec->version));
    return plugin;
}

static void note_upgrade(Verdict *verdict)
{
    const Value *before = value_get(verdict->live.private_state, "version");
    const Value *after = value_get(verdict->result.private_state, "version");
    if (!before || value_equal(before, after) || value_get(verdict->result.inputs, "version"))
        return;
    changes_add(&verdict->changes, "version", before, after);
    if (verdict->action == ACTION_SAME)
        verdict->action = ACTION_UPDATE;
}

static gboolean settle_provider_change(Verdict *verdict, Inquiry *inquiry)
{
    g_auto(Proposal) proposal = {0};
    if (!inquiry_compare_configs(inquiry, verdict->package, verdict->live.inputs,
                                 verdict->result.inputs, &proposal))
        return FALSE;
    changes_mark_forcing(verdict->changes, proposal.replace_paths);
    if (changes_force_replace(verdict->changes)) {
        verdict->action = ACTION_REPLACE;
        verdict->certain = changes_are_certain(verdict->changes);
        verdict->provider_deletes_first = proposal.delete_first;
    }
    return TRUE;
}

/* Pulumi keeps the version that was asked for among the inputs, with notes of its own. */
static Value *provider_inputs(const Verdict *verdict, const PackageSpec *asked)
{
    g_autoptr(Value) written = references_flatten(verdict->goal->inputs);
    if (!verdict->package->is_pulumi || !asked->version)
        return g_steal_pointer(&written);
    Value *inputs = value_merge(written, NULL);
    value_map_take(inputs, "version", value_new_string(asked->version));
    return inputs;
}

static Value *with_stored_notes(const Value *inputs, const Entry *old)
{
    const Value *notes = old ? value_get(old->object.inputs, PROVIDER_INTERNAL_KEY) : NULL;
    Value *whole = value_merge(inputs, NULL);
    if (notes)
        value_map_take(whole, PROVIDER_INTERNAL_KEY, value_ref(notes));
    return whole;
}

gboolean decide_provider(Verdict *verdict, Inquiry *inquiry)
{
    Packages *packages = inquiry->baseline->setup.packages;
    Program *program = inquiry->baseline->program;
    PackageSpec spec = program->class->package_spec(program, type_package(verdict->type));
    if (verdict->goal->version)
        spec.version = verdict->goal->version;
    inquiry->subject = verdict->implicit ? spec.name : NULL;

    GError *error = NULL;
    Package *package = verdict->package = packages_get(packages, &spec, &error);
    if (!package)
        return inquiry_fail(inquiry, error);
    g_autoptr(Value) config = provider_inputs(verdict, &spec);
    if (value_has_unknown(config))
        value_assign(&config, decide_mark_secrets(package, verdict->type, config));
    else
        verdict->provider = packages_provider(packages, &spec, &inquiry->call, config, &error);
    if (error)
        return inquiry_fail(inquiry, error);

    const Provider *provider = verdict->provider;
    g_autoptr(Value) inputs =
        with_stored_notes(provider && provider->config ? provider->config : config, verdict->old);
    decide_by_inputs(verdict, inputs);
    if (verdict->action == ACTION_UPDATE && !settle_provider_change(verdict, inquiry))
        return FALSE;
    if (verdict->old && verdict->old->pending_replacement)
        verdict->action = ACTION_CREATE;
    if (verdict->action == ACTION_CREATE || verdict->action == ACTION_REPLACE) {
        g_free(verdict->result.id);
        verdict->result.id = g_uuid_string_random();
    }
    value_assign(&verdict->result.outputs, value_copy(verdict->result.inputs));
    value_map_take(verdict->result.outputs, PROVIDER_INTERNAL_KEY, NULL);
    value_assign(&verdict->result.private_state, describe_plugin(&package->spec));
    note_upgrade(verdict);
    return TRUE;
}
