#include "verdict/explain/blame.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/path_tree.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "resource/origin_index.h"
#include "resource/overlay.h"
#include "resource/urn.h"
#include "verdict/baseline/succession.h"
#include "verdict/recording.h"

#define REPLACED_EARLIER "an earlier run replaced %s, and stopped before this"

typedef struct {
    Verdict *verdict;
    const Baseline *baseline;
    const OriginIndex *origins;
    const PathTree *forcing; /* By the provider's word. */
    GHashTable *needs;       /* From a URN to its Verdict. */

    const Change *change; /* The one being traced, */
    GHashTable *blamed;   /* and the URNs and config keys that it is put down to so far. */
    const Cause *cascade; /* The verdict's demand on account of one property, or NULL. */
} Blame;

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

static Position position_of(const Blame *blame, const char *path)
{
    g_autoptr(GPtrArray) around = origin_index_around(blame->origins, path);
    return origins_position_of(around, path, blame->verdict->goal->position);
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

/* Notes that the change is put down to `upstream`. FALSE if a cause says so already. */
static gboolean is_news(const Blame *blame, const Verdict *upstream)
{
    const Cause *cascade = blame->cascade;
    return g_hash_table_add(blame->blamed, (gpointer)upstream->urn) &&
           !(cascade && cascade->path == blame->change->path && cascade->upstream == upstream->urn);
}

/* Whether the resource accounts for the change. */
static gboolean blame_resource(const Blame *blame, const Origin *origin, const Source *source)
{
    const Verdict *upstream = g_hash_table_lookup(blame->needs, source->urn);
    if (!upstream)
        return FALSE;
    gboolean changes = source->any_output ? any_output_changes(upstream)
                                          : output_changes(upstream, source->output);
    if (!changes && !upstream->stored->twin)
        return FALSE;
    if (!is_news(blame, upstream))
        return TRUE;

    Verdict *verdict = blame->verdict;
    const char *path = blame->change->path;
    Cause *cause = NULL;
    if (!changes) {
        cause = verdict_add_cause(verdict, CAUSE_OPERATOR, path, REPLACED_EARLIER, upstream->name);
    } else if (upstream->action == ACTION_SAME) {
        const char *whole = source->any_output ? "*" : "id";
        cause = verdict_add_cause(verdict, CAUSE_DRIFT, path, "%s.%s changed outside belay",
                                  upstream->name, source->output ? source->output : whole);
        cause->needs_refresh = !upstream->old || !upstream->old->external;
    } else {
        cause = causes_add(&verdict->causes, CAUSE_UPSTREAM, path);
        cause->upstream = upstream->urn;
        cause->upstream_path = source->output;
    }
    cause->source = origin->position;
    return TRUE;
}

/* Whether the config value, or the function's result, accounts for the change. */
static gboolean blame_config(const Blame *blame, const Source *source)
{
    Verdict *verdict = blame->verdict;
    const Change *change = blame->change;
    const Value *before =
        value_get(value_get(verdict->old->context, CONTEXT_CONFIG), source->config_key);
    if (!before || value_equal(before, source->config_value))
        return FALSE;
    if (!g_hash_table_add(blame->blamed, (gpointer)intern(source->config_key)))
        return TRUE;

    g_autofree char *values = source->function ? transition(change, change->stored, change->desired)
                                               : transition(change, before, source->config_value);
    Cause *cause = source->function
                       ? verdict_add_cause(verdict, CAUSE_DRIFT, change->path,
                                           "%s now returns something else%s",
                                           type_short_name(source->function), values)
                       : verdict_add_cause(verdict, CAUSE_CONFIG, change->path,
                                           "config %s changed%s", source->config_key, values);
    cause->source = source->config_position;
    return TRUE;
}

/* A function is not called until the resources that its arguments come from have changed, so its
 * result is unknown even where those arguments are not. */
static gboolean blame_deferred_call(const Blame *blame, const Origin *origin)
{
    gboolean found = FALSE;
    for (guint i = 0; i < origin->sources->len; i++) {
        const Verdict *upstream =
            g_hash_table_lookup(blame->needs, g_array_index(origin->sources, Source, i).urn);
        if (!upstream || upstream->action == ACTION_SAME)
            continue;
        found = TRUE;
        if (!is_news(blame, upstream))
            continue;
        Cause *cause =
            verdict_add_cause(blame->verdict, CAUSE_UPSTREAM, blame->change->path,
                              "it is looked up only once %s has changed", upstream->name);
        cause->upstream = upstream->urn;
        cause->source = origin->position;
    }
    return found;
}

/* What a callback makes has no link to the resource whose outputs it was given. */
static gboolean blame_earlier_replace(const Blame *blame, const char *path)
{
    Verdict *verdict = blame->verdict;
    const Entry *replaced =
        succession_find(blame->baseline, path_lookup(verdict->old->object.inputs, path),
                        path_lookup(verdict->result.inputs, path));
    if (replaced)
        verdict_add_cause(verdict, CAUSE_OPERATOR, blame->change->path, REPLACED_EARLIER,
                          urn_name(replaced->urn))
            ->source = position_of(blame, path);
    return replaced != NULL;
}

/* A config key that the input uses, and whose earlier value is not on record, as in a state that
 * Pulumi wrote; or NULL. */
static const char *unrecorded_config(const Verdict *verdict, const GPtrArray *origins)
{
    const Value *recorded = value_get(verdict->old->context, CONTEXT_CONFIG);
    FOR_EACH (const Origin, origin, origins)
        for (guint i = 0; origin->sources && i < origin->sources->len; i++) {
            const Source *source = &g_array_index(origin->sources, Source, i);
            if (source->config_key && !source->function && !value_get(recorded, source->config_key))
                return source->config_key;
        }
    return NULL;
}

/* Blames what the input at `path` is computed from, or failing that, the way it is written. */
static void blame_input(const Blame *blame, const char *path)
{
    const Change *change = blame->change;
    g_autoptr(GPtrArray) origins = origin_index_around(blame->origins, path);
    gboolean is_unknown = value_has_unknown(change->desired);
    gboolean found = FALSE;
    FOR_EACH (const Origin, origin, origins) {
        for (guint i = 0; origin->sources && i < origin->sources->len; i++) {
            const Source *source = &g_array_index(origin->sources, Source, i);
            found |=
                source->urn ? blame_resource(blame, origin, source) : blame_config(blame, source);
        }
        if (!found && is_unknown && origin->sources)
            found = blame_deferred_call(blame, origin);
    }
    if (found || blame_earlier_replace(blame, path))
        return;

    const char *key = unrecorded_config(blame->verdict, origins);
    g_autofree char *values =
        path == change->path ? transition(change, change->stored, change->desired) : g_strdup("");
    Cause *cause = verdict_add_cause(blame->verdict, CAUSE_CODE, change->path,
                                     "%s changed in the program%s%s%s", path,
                                     key ? " or in config " : "", key ? key : "", values);
    cause->source = position_of(blame, path);
}

static void blame_drift(const Blame *blame)
{
    const Change *change = blame->change;
    g_autofree char *values = transition(change, change->stored, change->live);
    Cause *cause = verdict_add_cause(blame->verdict, CAUSE_DRIFT, change->path,
                                     "%s changed outside belay%s", change->path, values);
    cause->source = position_of(blame, change->path);
    cause->needs_refresh = TRUE;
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
Cause *blame_provider(Verdict *verdict, const char *path)
{
    const Verdict *provider = verdict->kin.provider;
    if (provider && provider->old && provider->action != ACTION_SAME) {
        Cause *cause = verdict_add_cause(verdict, CAUSE_UPSTREAM, path, "its provider changed");
        cause->upstream = provider->urn;
        return cause;
    }
    if (provider_upgraded(verdict))
        return verdict_add_cause(verdict, CAUSE_PROVIDER, path, "provider %s was upgraded, %s → %s",
                                 type_package(verdict->type), stored_version(verdict),
                                 verdict->provider->version);
    if (provider &&
        (verdict->moved || !provider->old || provider->old->urn != verdict->old->provider))
        return verdict_add_cause(verdict, CAUSE_PROVIDER, path, "its provider is now %s",
                                 provider->name);
    return NULL;
}

static gboolean input_changed(const Verdict *verdict, const char *path)
{
    const Value *before =
        path_lookup(overlay_own_inputs(verdict->old->patches, &verdict->old->object), path);
    const Value *after = path_lookup(verdict->result.inputs, path);
    return value_has_unknown(after) ||
           !(value_equal(before, after) || (value_is_unset(before) && value_is_unset(after)));
}

/* Returns FALSE for a change that only the provider can account for. */
static gboolean blame_change(const Blame *blame)
{
    const Change *change = blame->change;
    const char *root = path_root(change->path);
    /* What a newer provider reports for the first time has not drifted. */
    gboolean is_first_report = !change->stored && provider_upgraded(blame->verdict);
    if (input_changed(blame->verdict, change->path))
        blame_input(blame, change->path);
    else if (change->drifted && !is_first_report)
        blame_drift(blame);
    else if (root && input_changed(blame->verdict, root))
        blame_input(blame, root);
    else
        return FALSE;
    return TRUE;
}

/* A provider may derive a property from the others, or from its own settings and defaults. */
static void blame_derived(const Blame *blame)
{
    Verdict *verdict = blame->verdict;
    const Change *change = blame->change;
    Cause *cause = blame_provider(verdict, change->path);
    FOR_EACH (const Change, other, cause ? NULL : verdict->changes)
        if (input_changed(verdict, other->path))
            blame_input(blame, other->path);
    if (!verdict->causes) {
        g_autofree char *values = transition(change, change->live, change->desired);
        cause = verdict_add_cause(
            verdict, CAUSE_PROVIDER, change->path,
            "the provider wants another %s, though the program has not changed it%s", change->path,
            values);
    }
    if (cause)
        cause->source = position_of(blame, change->path);
}

static void credit_option(const Blame *blame, guint from)
{
    const Verdict *verdict = blame->verdict;
    const Change *change = blame->change;
    if (!change->forces_replace || verdict->kin.patch_target ||
        path_tree_overlaps(blame->forcing, change->path))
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

static void turn_to(Blame *blame, const Change *change)
{
    blame->change = change;
    g_hash_table_remove_all(blame->blamed);
}

void blame_changes(Verdict *verdict, const Baseline *baseline)
{
    g_autoptr(OriginIndex) origins = origin_index_new(verdict->goal);
    g_autoptr(PathTree) forcing = path_tree_new(verdict->forcing_paths);
    g_autoptr(GHashTable) needs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    Blame blame = {.verdict = verdict,
                   .baseline = baseline,
                   .origins = origins,
                   .forcing = forcing,
                   .needs = needs,
                   .blamed = blamed};
    FOR_EACH (Verdict, need, verdict->kin.needs)
        g_hash_table_insert(needs, (gpointer)need->urn, need);
    FOR_EACH (const Cause, demand, verdict->causes)
        if (demand->path)
            blame.cascade = demand;

    const Change *unexplained = NULL;
    FOR_EACH (const Change, change, verdict->changes) {
        if (verdict->action == ACTION_REPLACE && !change->forces_replace)
            break;
        guint before = count_causes(verdict);
        turn_to(&blame, change);
        if (!blame_change(&blame) && !unexplained)
            unexplained = change;
        credit_option(&blame, before);
    }
    if (unexplained && !verdict->causes) {
        turn_to(&blame, unexplained);
        blame_derived(&blame);
    }
}

void blame_settings(Verdict *provider)
{
    const char *package = type_package(provider->type);
    FOR_EACH (const Change, change, provider->changes) {
        if (provider->action == ACTION_REPLACE && !change->forces_replace)
            break;
        g_autofree char *values = transition(change, change->stored, change->desired);
        Cause *cause =
            g_str_equal(change->path, "version")
                ? verdict_add_cause(provider, CAUSE_PROVIDER, change->path,
                                    "provider %s was upgraded%s", package, values)
                : verdict_add_cause(provider, CAUSE_PROVIDER, change->path,
                                    "provider %s has another %s%s", package, change->path, values);
        cause->source = goal_position_of(provider->goal, change->path);
    }
}
