#include "verdict/decide.h"

#include "base/each.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/changes.h"
#include "verdict/secrecy.h"

void decide_by_inputs(Verdict *verdict, const Value *inputs)
{
    const Entry *old = verdict->old;
    if (old) {
        object_assign(&verdict->live, &old->object);
        object_assign(&verdict->result, &old->object);
    }
    const Value *old_inputs = verdict->live.inputs;
    value_assign(&verdict->result.inputs,
                 inputs_ignoring(inputs, old_inputs, old ? verdict->ignored : NULL));
    verdict->changes = changes_between(old_inputs, verdict->result.inputs);
    if (old)
        verdict->action = verdict->changes ? ACTION_UPDATE : ACTION_SAME;
    else
        verdict->action = ACTION_CREATE;
}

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

static gboolean decide_provider(Verdict *verdict, Inquiry *inquiry)
{
    Program *program = inquiry->baseline->program;
    Packages *packages = inquiry->baseline->setup.packages;
    PackageSpec spec = program->class->package_spec(program, type_package(verdict->type));
    if (verdict->goal->version)
        spec.version = verdict->goal->version;
    inquiry->subject = verdict->implicit ? spec.name : NULL;

    GError *error = NULL;
    Package *package = verdict->package = packages_get(packages, &spec, &error);
    if (!package)
        return inquiry_fail(inquiry, error);
    g_autoptr(Value) config = provider_inputs(verdict, &spec);
    if (!value_has_unknown(config))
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

static gboolean decide_read(Verdict *verdict, Inquiry *inquiry)
{
    g_autofree char *id = value_scalar_text(verdict->goal->read_id);
    g_autoptr(Value) hints = references_flatten(verdict->goal->inputs);
    verdict->action = ACTION_READ;
    if (verdict->deferred || !verdict->provider || value_has_unknown(verdict->goal->read_id) ||
        value_has_unknown(hints))
        return TRUE;
    if (!id)
        return inquiry_report(inquiry, SEVERITY_ERROR, NULL, "the id to read must be a string");
    inquiry->call.is_external = TRUE;
    if (!inquiry_look_up(inquiry, verdict->provider, id, hints, &verdict->result))
        return FALSE;

    const Entry *old = verdict->old;
    if (old && old->external && g_strcmp0(old->object.id, verdict->result.id) == 0)
        verdict->action = ACTION_SAME;
    return TRUE;
}

/* Reads what the program no longer has, or what a command without the program is about. */
static gboolean read_stored(Verdict *verdict, Inquiry *inquiry)
{
    const Entry *old = verdict->old;
    gboolean is_real = entry_is_real(old);
    if (is_real && !verdict->provider) {
        GError *error = NULL;
        verdict->provider =
            baseline_stored_provider(inquiry->baseline, old, &inquiry->call, &error);
        if (!verdict->provider)
            return inquiry_fail(inquiry, error);
    }
    if (is_real)
        return decide_find_live(verdict, inquiry);
    if (!old->pending_replacement)
        object_assign(&verdict->live, &old->object);
    return TRUE;
}

static gboolean decide_leftover(Verdict *verdict, Inquiry *inquiry)
{
    const Entry *old = verdict->old;
    verdict->action = verdict->hidden ? ACTION_UNDETERMINED : ACTION_FORGET;
    if (old->external || old->pending_replacement || verdict->taken_over_by)
        return TRUE;
    if (!read_stored(verdict, inquiry))
        return FALSE;
    if (!verdict->hidden &&
        (!entry_is_real(old) || (verdict->live.id && !old->options.retain_on_delete)))
        verdict->action = ACTION_DELETE;
    return TRUE;
}

static gboolean decide_refresh(Verdict *verdict, Inquiry *inquiry)
{
    if (!entry_is_real(verdict->old))
        return TRUE;
    if (!read_stored(verdict, inquiry))
        return FALSE;
    if (!verdict->live.id) {
        verdict->action = ACTION_FORGET;
        return TRUE;
    }
    object_assign(&verdict->result, &verdict->live);
    changes_from_drift(verdict);
    verdict->action = verdict->changes ? ACTION_UPDATE : ACTION_SAME;
    return TRUE;
}

static gboolean decide_goal(Verdict *verdict, Inquiry *inquiry)
{
    if (type_is_provider(verdict->type))
        return decide_provider(verdict, inquiry);
    if (verdict_is_patch(verdict))
        return decide_patch(verdict, inquiry);
    if (verdict->goal->read_id)
        return decide_read(verdict, inquiry);
    if (verdict->goal->custom)
        return decide_managed(verdict, inquiry);
    decide_by_inputs(verdict, verdict->goal->inputs);
    return TRUE;
}

static void keep_as_stored(Verdict *verdict)
{
    if (!verdict->old || verdict->old->pending_replacement)
        return;
    object_assign(&verdict->live, &verdict->old->object);
    object_assign(&verdict->result, &verdict->old->object);
    verdict->patches = value_ref(verdict->old->patches);
}

static gboolean rewrites_record(const Verdict *verdict, const Baseline *baseline)
{
    g_autoptr(Entry) entry = verdict_entry(verdict, baseline);
    /* Pulumi leaves out inputs that are empty. */
    gboolean has_inputs =
        value_count(verdict->result.inputs) + value_count(verdict->live.inputs) > 0;
    return !entry_same_relations(entry, verdict->old) ||
           (!entry->external && has_inputs &&
            !value_identical(verdict->result.inputs, verdict->live.inputs));
}

static gboolean decide(Verdict *verdict, Inquiry *inquiry, Command command)
{
    if (verdict->excluded) {
        keep_as_stored(verdict);
        return TRUE;
    }
    if (!verdict->goal)
        return command == COMMAND_REFRESH ? decide_refresh(verdict, inquiry)
                                          : decide_leftover(verdict, inquiry);
    if (!decide_goal(verdict, inquiry))
        return FALSE;
    secrecy_mark(&verdict->result, &verdict->goal->options);
    verdict->rewrites_record =
        verdict->action == ACTION_SAME && rewrites_record(verdict, inquiry->baseline);
    return TRUE;
}

static gboolean owns_object(const Verdict *verdict)
{
    return verdict->old && entry_is_real(verdict->old) && !verdict->old->options.retain_on_delete &&
           !(verdict->goal && verdict->goal->options.retain_on_delete);
}

void verdict_decide(Verdict *verdict, Baseline *baseline, Command command)
{
    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, baseline, verdict->urn, verdict->type, verdict->goal);
    inquiry.moment = verdict->moment;
    verdict->holds_data = catalog_holds_data(baseline->catalog, verdict->type);
    verdict->owns_object = owns_object(verdict);
    verdict->failed = !decide(verdict, &inquiry, command);
    verdict->diagnostics = g_steal_pointer(&inquiry.diagnostics);
    if (verdict->failed)
        verdict->action = ACTION_UNDETERMINED;
}
