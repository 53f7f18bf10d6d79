#include "verdict/causes.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "resource/urn.h"
#include "verdict/changes.h"
#include "verdict/overlay.h"

Cause *verdict_add_cause(Verdict *verdict, CauseKind kind, const char *path, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Cause *cause = causes_add(&verdict->causes, kind, path);
    cause->detail = *detail ? secrets_mask(detail) : NULL;
    cause->source = verdict->goal ? goal_position_of(verdict->goal, path) : NO_POSITION;
    return cause;
}

static guint count_causes(const Verdict *verdict)
{
    return verdict->causes ? verdict->causes->len : 0;
}

/* `, "a" → "b"`; nothing where the values are secret or hidden, or too large to tell apart so. */
static char *transition(const Change *change, const Value *before, const Value *after)
{
    if (change->hidden || value_has_secret(before) || value_has_secret(after) ||
        value_has_secret(change->live) || value_has_secret(change->desired))
        return g_strdup("");
    g_autofree char *from = value_brief(before);
    g_autofree char *to = value_brief(after);
    if (g_str_equal(from, to) || strstr(from, SECRET_MASK) || strstr(to, SECRET_MASK))
        return g_strdup("");
    return g_strdup_printf(", %s → %s", from, to);
}

static const Value *output_of(const Object *object, const char *path)
{
    return path ? path_lookup(object->outputs, path) : NULL;
}

static gboolean output_changes(const Verdict *upstream, const char *path)
{
    if (!upstream->old)
        return TRUE;
    const Value *after = output_of(&upstream->result, path);
    if (!path || g_str_equal(path, "id"))
        return g_strcmp0(upstream->old->object.id, upstream->result.id) != 0;
    return !upstream->result.outputs || value_has_unknown(after) ||
           !value_equal(output_of(&upstream->old->object, path), after);
}

static gboolean any_output_changes(const Verdict *upstream)
{
    return upstream->action != ACTION_SAME || output_changes(upstream, NULL) ||
           !value_equal(upstream->old->object.outputs, upstream->result.outputs);
}

static gboolean has_cause(const Verdict *verdict, const char *path, const char *upstream,
                          Position source)
{
    FOR_EACH (const Cause, cause, verdict->causes)
        if (cause->path == path && cause->upstream == upstream &&
            (upstream || (cause->source.file == source.file && cause->source.line == source.line)))
            return TRUE;
    return FALSE;
}

static void blame_resource(Verdict *verdict, const Change *change, const Origin *origin,
                           const Source *source, const Verdict *upstream)
{
    if (!upstream || has_cause(verdict, change->path, upstream->urn, NO_POSITION))
        return;

    gboolean changes = source->any_output ? any_output_changes(upstream)
                                          : output_changes(upstream, source->output);
    const char *output = source->output ? source->output : source->any_output ? "*" : "id";
    Cause *cause = NULL;
    if (changes && upstream->action != ACTION_SAME) {
        cause = verdict_add_cause(verdict, CAUSE_UPSTREAM, change->path, "%s", "");
        cause->upstream = upstream->urn;
        cause->upstream_path = source->output;
    } else if (changes) {
        cause = verdict_add_cause(verdict, CAUSE_DRIFT, change->path, "%s.%s changed outside belay",
                                  upstream->name, output);
        cause->needs_refresh = !upstream->old || !upstream->old->external;
    } else if (upstream->stored->twin) {
        cause = verdict_add_cause(verdict, CAUSE_OPERATOR, change->path,
                                  "an earlier run replaced %s, and stopped before this",
                                  upstream->name);
    }
    if (cause)
        cause->source = origin->position;
}

static void blame_config(Verdict *verdict, const Change *change, const Source *source)
{
    const Value *before =
        value_get(value_get(verdict->old->context, CONTEXT_CONFIG), source->config_key);
    if (!before || value_equal(before, source->config_value) ||
        has_cause(verdict, change->path, NULL, source->config_position))
        return;
    if (source->function) {
        g_autofree char *effect = transition(change, change->stored, change->desired);
        verdict_add_cause(verdict, CAUSE_DRIFT, change->path, "%s now returns something else%s",
                          type_short_name(source->function), effect)
            ->source = source->config_position;
        return;
    }
    g_autofree char *values = transition(change, before, source->config_value);
    verdict_add_cause(verdict, CAUSE_CONFIG, change->path, "config %s changed%s",
                      source->config_key, values)
        ->source = source->config_position;
}

static gboolean input_changed(const Verdict *verdict, const char *path)
{
    const Value *before =
        path_lookup(overlay_own_inputs(verdict->old->patches, &verdict->old->object), path);
    const Value *after = path_lookup(verdict->result.inputs, path);
    return value_has_unknown(after) ||
           !(value_equal(before, after) || (value_is_unset(before) && value_is_unset(after)));
}

/* A function is not called until the resources that its arguments come from have changed, so its
 * result is unknown even where those arguments are not. */
static void blame_deferred_call(Verdict *verdict, GHashTable *needs, const Change *change,
                                const Origin *origin)
{
    for (guint i = 0; i < origin->sources->len; i++) {
        const Verdict *upstream =
            g_hash_table_lookup(needs, g_array_index(origin->sources, Source, i).urn);
        if (!upstream || upstream->action == ACTION_SAME ||
            has_cause(verdict, change->path, upstream->urn, NO_POSITION))
            continue;
        Cause *cause =
            verdict_add_cause(verdict, CAUSE_UPSTREAM, change->path,
                              "it is looked up only once %s has changed", upstream->name);
        cause->upstream = upstream->urn;
        cause->source = origin->position;
    }
}

/* Blames what the input at `path` is computed from, or failing that, the way it is written. */
static void blame_input(Verdict *verdict, GHashTable *needs, const Change *change, const char *path)
{
    guint before = count_causes(verdict);
    FOR_EACH (const Origin, origin, verdict->goal->origins) {
        if (!origin->sources || !path_overlaps(origin->path, path))
            continue;
        for (guint i = 0; i < origin->sources->len; i++) {
            const Source *source = &g_array_index(origin->sources, Source, i);
            if (source->urn)
                blame_resource(verdict, change, origin, source,
                               g_hash_table_lookup(needs, source->urn));
            else
                blame_config(verdict, change, source);
        }
        if (count_causes(verdict) == before && value_has_unknown(change->desired))
            blame_deferred_call(verdict, needs, change, origin);
    }
    if (count_causes(verdict) > before)
        return;
    g_autofree char *values =
        path == change->path ? transition(change, change->stored, change->desired) : g_strdup("");
    verdict_add_cause(verdict, CAUSE_CODE, change->path, "%s changed in the program%s", path,
                      values)
        ->source = goal_position_of(verdict->goal, path);
}

static const char *stored_version(const Verdict *verdict)
{
    return value_string(value_get(verdict->old->context, CONTEXT_VERSION));
}

static gboolean provider_upgraded(const Verdict *verdict)
{
    return verdict->provider && stored_version(verdict) &&
           g_strcmp0(stored_version(verdict), verdict->provider->version) != 0;
}

/* Links to the provider's own change where there is one, so that all it causes share a root. */
static gboolean blame_provider_change(Verdict *verdict, const char *path)
{
    const Verdict *provider = verdict->provider_verdict;
    if (provider && provider->old && provider->action != ACTION_SAME)
        verdict_add_cause(verdict, CAUSE_UPSTREAM, path, "its provider changed")->upstream =
            provider->urn;
    else if (provider_upgraded(verdict))
        verdict_add_cause(verdict, CAUSE_PROVIDER, path, "provider %s was upgraded, %s → %s",
                          type_package(verdict->type), stored_version(verdict),
                          verdict->provider->version);
    else if (provider &&
             (verdict->moved || !provider->old || provider->old->urn != verdict->old->provider))
        verdict_add_cause(verdict, CAUSE_PROVIDER, path, "its provider is now %s", provider->name);
    else
        return FALSE;
    return TRUE;
}

static void blame_drift(Verdict *verdict, const Change *change)
{
    g_autofree char *values = transition(change, change->stored, change->live);
    verdict_add_cause(verdict, CAUSE_DRIFT, change->path, "%s changed outside belay%s",
                      change->path, values)
        ->needs_refresh = TRUE;
}

/* Returns FALSE for a change that only the provider can account for. */
static gboolean blame_change(Verdict *verdict, GHashTable *needs, const Change *change)
{
    const char *root = path_root(change->path);
    /* What a newer provider reports for the first time has not drifted. */
    gboolean is_news = !change->stored && provider_upgraded(verdict);
    if (input_changed(verdict, change->path))
        blame_input(verdict, needs, change, change->path);
    else if (change->drifted && !is_news)
        blame_drift(verdict, change);
    else if (root && input_changed(verdict, root))
        blame_input(verdict, needs, change, root);
    else
        return FALSE;
    return TRUE;
}

/* A provider may derive a property from the others, or from its own settings and defaults. */
static void blame_derived(Verdict *verdict, GHashTable *needs, const Change *change)
{
    if (blame_provider_change(verdict, change->path))
        return;

    guint before = count_causes(verdict);
    FOR_EACH (const Change, other, verdict->changes)
        if (input_changed(verdict, other->path))
            blame_input(verdict, needs, change, other->path);
    if (count_causes(verdict) > before)
        return;
    g_autofree char *values = transition(change, change->live, change->desired);
    verdict_add_cause(verdict, CAUSE_PROVIDER, change->path,
                      "the provider wants another %s, though the program has not changed it%s",
                      change->path, values);
}

static void credit_option(Verdict *verdict, const Change *change, guint from)
{
    if (!change->forces_replace || verdict->patch_target ||
        paths_overlap(verdict->forcing_paths, change->path))
        return;
    for (guint i = from; i < count_causes(verdict); i++) {
        Cause *cause = verdict->causes->pdata[i];
        g_autofree char *detail = cause->detail;
        cause->detail = g_strconcat(detail ? detail : "", detail ? ", and " : "",
                                    "replaceOnChanges makes that a replace", NULL);
        if (cause->kind == CAUSE_CODE)
            cause->kind = CAUSE_OPTION;
    }
}

static void explain_changes(Verdict *verdict)
{
    g_autoptr(GHashTable) needs = g_hash_table_new(NULL, NULL);
    FOR_EACH (Verdict, need, verdict->needs)
        g_hash_table_insert(needs, (gpointer)need->urn, need);

    gboolean is_replace = verdict->action == ACTION_REPLACE;
    const Change *unexplained = NULL;
    FOR_EACH (const Change, change, verdict->changes) {
        guint before = count_causes(verdict);
        if (is_replace && !change->forces_replace)
            break;
        if (!blame_change(verdict, needs, change) && !unexplained)
            unexplained = change;
        credit_option(verdict, change, before);
    }
    if (unexplained && !verdict->causes)
        blame_derived(verdict, needs, unexplained);
}

static void explain_provider(Verdict *verdict)
{
    const char *package = type_package(verdict->type);
    FOR_EACH (const Change, change, verdict->changes) {
        if (verdict->action == ACTION_REPLACE && !change->forces_replace)
            break;
        g_autofree char *values = transition(change, change->stored, change->desired);
        if (g_str_equal(change->path, "version"))
            verdict_add_cause(verdict, CAUSE_PROVIDER, change->path, "provider %s was upgraded%s",
                              package, values);
        else
            verdict_add_cause(verdict, CAUSE_PROVIDER, change->path, "provider %s has another %s%s",
                              package, change->path, values);
    }
}

static void explain_existing(Verdict *verdict)
{
    if (type_is_provider(verdict->type))
        explain_provider(verdict);
    else if (verdict->moved || verdict->blind)
        blame_provider_change(verdict, NULL);
    else
        explain_changes(verdict);
    if (verdict->causes)
        return;

    if (verdict->patch_target)
        verdict_add_cause(verdict, CAUSE_UPSTREAM, "target", "its target is new")->upstream =
            verdict->patch_target->urn;
    else if (verdict->old->init_errors)
        verdict_add_cause(verdict, CAUSE_PROVIDER, NULL, "its last change failed halfway");
    else if (!blame_provider_change(verdict, NULL))
        verdict_add_cause(verdict, CAUSE_PROVIDER, NULL, "the provider reports a change");
}

static void explain_absent_object(Verdict *verdict)
{
    if (verdict->old->pending_replacement)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL,
                          "an earlier run deleted it to replace it, and did not create it again");
    else
        verdict_add_cause(verdict, CAUSE_DRIFT, NULL, "it was deleted outside belay")
            ->needs_refresh = TRUE;
}

static void explain_removal(Verdict *verdict, Command command)
{
    const Entry *old = verdict->old;
    if (verdict->taken_over_by)
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "its object stays, as %s",
                          verdict->taken_over_by->name);
    else if (old->pending_replacement ||
             (entry_is_real(old) && !old->external && !verdict->live.id))
        explain_absent_object(verdict);
    else if (old->superseded)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL,
                          "an earlier run replaced it, and did not delete the old object");
    else if (verdict->awaits)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL,
                          "it is undetermined, and the operator asked to delete it first");
    else if (command == COMMAND_DESTROY)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL, "the stack is being destroyed");
    else
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "it is no longer in the program%s",
                          old->options.retain_on_delete ? "; retainOnDelete keeps the object" : "");
}

static void explain_hidden(Verdict *verdict)
{
    FOR_EACH (const Verdict, awaited, verdict->awaits)
        verdict_add_cause(verdict, CAUSE_UPSTREAM, NULL,
                          "the program may register it once the outputs of %s are known",
                          awaited->name)
            ->upstream = awaited->urn;
}

static void explain_arrival(Verdict *verdict)
{
    if (verdict->action == ACTION_IMPORT)
        verdict_add_cause(verdict, CAUSE_OPTION, NULL, "the option import names \"%s\"",
                          verdict->goal->options.import_id);
    else if (verdict->action == ACTION_READ)
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "the program reads it");
    else if (verdict->old)
        explain_absent_object(verdict);
    else
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "it is new in the program");
}

void verdict_explain(Verdict *verdict, Command command)
{
    /* A demand for a replace means nothing where there is no object to replace. */
    if (verdict->action != ACTION_REPLACE) {
        g_clear_pointer(&verdict->causes, g_ptr_array_unref);
        verdict->certain = TRUE;
    }
    if (verdict->action == ACTION_SAME || verdict->failed)
        return;

    if (verdict->hidden)
        explain_hidden(verdict);
    else if (action_removes(verdict->action))
        explain_removal(verdict, command);
    else if (!verdict->goal)
        verdict_add_cause(verdict, CAUSE_DRIFT, NULL, "it changed outside belay");
    else if (verdict->action == ACTION_UPDATE || verdict->action == ACTION_REPLACE)
        explain_existing(verdict);
    else
        explain_arrival(verdict);
}
