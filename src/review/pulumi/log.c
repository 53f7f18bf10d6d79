#include "review/pulumi/reader.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "review/masks.h"

static void step_free(gpointer data)
{
    PulumiStep *step = data;
    Value *values[] = {step->old, step->new, step->keys, step->diffs, step->detailed_diff};
    for (guint i = 0; i < G_N_ELEMENTS(values); i++)
        value_unref(values[i]);
    g_free(step);
}

PulumiLog *pulumi_log_new(void)
{
    PulumiLog *log = g_new0(PulumiLog, 1);
    log->steps = g_ptr_array_new_with_free_func(step_free);
    log->latest = g_hash_table_new(NULL, NULL);
    log->refreshes = g_hash_table_new(NULL, NULL);
    log->diagnostics = diagnostics_new();
    log->said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return log;
}

void pulumi_log_free(PulumiLog *log)
{
    g_ptr_array_unref(log->steps);
    g_hash_table_unref(log->latest);
    g_hash_table_unref(log->refreshes);
    g_ptr_array_unref(log->diagnostics);
    g_hash_table_unref(log->said);
    value_unref(log->config);
    g_free(log);
}

gboolean pulumi_log_is_whole(const PulumiLog *log)
{
    return log->is_whole;
}

void pulumi_log_mark_failed(PulumiLog *log)
{
    log->failed = TRUE;
}

gboolean pulumi_is_event(const Value *document)
{
    FOR_EACH_VALUE (member, value_kind(document) == VALUE_MAP ? document : NULL)
        if (g_str_has_suffix(value_key_at(document, member_index), "Event"))
            return TRUE;
    return value_get(document, "sequence") && value_get(document, "timestamp");
}

gboolean pulumi_is_preview(const Value *document)
{
    return value_get(document, "changeSummary") ||
           text_in(value_at(value_get(document, "steps"), 0), "op") ||
           text_in(value_at(value_get(document, "diagnostics"), 0), "message");
}

static Value *decode_secret(const Value *secret)
{
    const char *json = text_in(secret, "plaintext");
    g_autoptr(Value) plain = json ? value_parse(json, NULL) : value_ref(value_get(secret, "value"));
    if (plain && g_strcmp0(value_string(plain), SECRET_MASK) != 0)
        return value_to_secret(plain);
    g_autoptr(Value) blind = value_new_string(SECRET_MASK);
    return value_to_masked(blind);
}

static Value *decode(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (g_strcmp0(value_string(value), UNKNOWN_SENTINEL) == 0)
        return value_new_unknown();
    if (g_strcmp0(value_string(value), SECRET_MASK) == 0)
        return value_to_masked(value);
    return special_is(value, SIGNATURE_SECRET) ? decode_secret(value) : NULL;
}

static Value *decode_state(const Value *state)
{
    return value_kind(state) == VALUE_MAP ? value_rewrite(state, decode, NULL) : NULL;
}

/* What is secret among the inputs or the outputs, old or new, is secret in all four. */
static void share_secrecy(PulumiStep *step)
{
    static const char *const parts[] = {"inputs", "outputs"};
    Value **states[] = {&step->old, &step->new};
    for (guint i = 0; i < 4; i++) {
        const Value *source = value_get(*states[i / 2], parts[i % 2]);
        if (!value_has_secret(source))
            continue;
        g_autoptr(Value) mask = value_new_map();
        value_map_take(mask, parts[0], value_ref(source));
        value_map_take(mask, parts[1], value_ref(source));
        mask_like(&step->old, mask);
        mask_like(&step->new, mask);
    }
}

static const Value *either(const Value *map, const char *in_events, const char *in_previews)
{
    return value_get(map, value_get(map, in_events) ? in_events : in_previews);
}

static void fill_step(PulumiStep *step, const Value *source)
{
    step->op = intern(text_in(source, "op"));
    value_assign(&step->old, decode_state(either(source, "old", "oldState")));
    value_assign(&step->new, decode_state(either(source, "new", "newState")));
    value_assign(&step->keys, value_ref(either(source, "keys", "replaceReasons")));
    value_assign(&step->diffs, value_ref(either(source, "diffs", "diffReasons")));
    value_assign(&step->detailed_diff, value_ref(value_get(source, "detailedDiff")));
    step->is_refresh |= g_str_equal(step->op, "refresh");
    share_secrecy(step);
}

/* Objects that await their delete share a URN with the current one. */
static gpointer object_key(const Value *source)
{
    const Value *old = value_get(source, "old");
    const char *mark = flag_in(old, "delete") ? " superseded " : " current ";
    g_autofree char *key = g_strconcat(text_in(source, "urn"), mark, text_in(old, "id"), NULL);
    return (gpointer)intern(key);
}

static gboolean add_step(PulumiLog *log, const Value *source, GError **error)
{
    if (!text_in(source, "op") || !text_in(source, "urn"))
        return fail(error, "it is damaged: step number %u lacks its op or URN",
                    log->steps->len + 1);
    PulumiStep *step = g_new(PulumiStep, 1);
    *step = (PulumiStep){.index = log->steps->len, .urn = intern(text_in(source, "urn"))};
    fill_step(step, source);

    /* A preview does not mark what its refresh found, but the resource's real step follows. */
    PulumiStep *earlier = g_hash_table_lookup(log->latest, step->urn);
    if (earlier && !log->is_stream && !flag_in(earlier->old, "delete") &&
        g_strv_contains((const char *const[]){"update", "delete", NULL}, earlier->op) &&
        !flag_in(step->old, "delete"))
        earlier->is_refresh = TRUE;
    step->follows_refresh = earlier && earlier->is_refresh && !g_str_equal(earlier->op, "delete");
    if (step->is_refresh)
        g_hash_table_insert(log->refreshes, object_key(source), step);
    g_ptr_array_add(log->steps, step);
    g_hash_table_insert(log->latest, (gpointer)step->urn, step);
    return TRUE;
}

/* It says what a refresh found, and what the stack's outputs become. */
static gboolean add_result(PulumiLog *log, const Value *source, GError **error)
{
    PulumiStep *step = g_hash_table_lookup(log->latest, intern(text_in(source, "urn")));
    if (!step || !text_in(source, "op"))
        return add_step(log, source, error);
    gpointer refresh = NULL;
    if (g_hash_table_steal_extended(log->refreshes, object_key(source), NULL, &refresh))
        fill_step(refresh, source);
    else if (g_str_equal(step->op, "refresh") || g_str_equal(urn_type(step->urn), STACK_TYPE))
        fill_step(step, source);
    return TRUE;
}

/* An error is the tool's, and must not keep its plan from being shown. */
static void add_message(PulumiLog *log, const Value *message, Severity severity)
{
    const char *text = text_in(message, "message"), *urn = text_in(message, "urn");
    if (!text || flag_in(message, "ephemeral") || text_is(message, "severity", "debug"))
        return;
    g_auto(GStrv) pieces = g_regex_split_simple("<\\{%.*?%\\}>|^(?:warning|error): ", text, 0, 0);
    g_autofree char *plain = g_strstrip(g_strjoinv("", pieces));
    log->failed |=
        text_is(message, "severity", "error") || text_is(message, "enforcementLevel", "mandatory");
    if (text_is(message, "severity", "error") || text_is(message, "severity", "warning"))
        severity = SEVERITY_WARNING;
    /* It repeats some once for each plugin that it starts. */
    if (*plain && g_hash_table_add(log->said, g_strconcat(plain, urn, NULL)))
        diagnostics_add(log->diagnostics, severity, NO_POSITION, "Pulumi says%s%s: %s",
                        urn && *urn ? " of " : "", urn ? urn_name(urn) : "", plain);
}

gboolean pulumi_log_add_event(PulumiLog *log, const Value *event, GError **error)
{
    const Value *summary = value_get(event, "summaryEvent");
    log->is_stream = TRUE;
    if (!pulumi_is_event(event))
        return fail(error, "it mixes Pulumi's events with other JSON");
    if (value_get(event, "resourcePreEvent"))
        return add_step(log, value_get(value_get(event, "resourcePreEvent"), "metadata"), error);
    if (value_get(event, "resOutputsEvent"))
        return add_result(log, value_get(value_get(event, "resOutputsEvent"), "metadata"), error);
    if (value_get(event, "preludeEvent"))
        value_assign(&log->config,
                     value_ref(value_get(value_get(event, "preludeEvent"), "config")));
    add_message(log, value_get(event, "diagnosticEvent"), SEVERITY_INFO);
    add_message(log, value_get(event, "policyEvent"), SEVERITY_WARNING);
    log->failed |= value_get(event, "resOpFailedEvent") || text_is(summary, "result", "failed");
    log->is_run |= value_get(event, "resOpFailedEvent") ||
                   (value_get(summary, "isPreview") && !flag_in(summary, "isPreview"));
    /* Pulumi ends its events without a summary if it fails before its first step. */
    log->failed |= value_get(event, "cancelEvent") && !log->is_whole;
    log->is_whole |= summary || value_get(event, "cancelEvent");
    return TRUE;
}

gboolean pulumi_log_add_preview(PulumiLog *log, const Value *preview, GError **error)
{
    log->config = value_ref(value_get(preview, "config"));
    log->is_whole = TRUE;
    FOR_EACH_VALUE (step, value_get(preview, "steps"))
        if (!add_step(log, step, error))
            return FALSE;
    FOR_EACH_VALUE (message, value_get(preview, "diagnostics"))
        add_message(log, message, SEVERITY_INFO);
    return TRUE;
}

const char *state_provider(const Value *state)
{
    return provider_reference_urn(text_in(state, "provider"));
}
