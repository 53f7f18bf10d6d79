#include "verdict/verdict.h"

#include "base/secrets.h"
#include "resource/overlay.h"
#include "resource/urn.h"

Verdict *verdict_new(const char *urn, Goal *goal)
{
    Verdict *verdict = g_new(Verdict, 1);
    *verdict = (Verdict){
        .urn = urn,
        .name = goal ? goal->name : urn_name(urn),
        .type = goal ? goal->type : urn_type(urn),
        .parent = goal ? goal->parent : NULL,
        .goal = goal,
        .kin.needs = g_ptr_array_new(),
        .certain = TRUE,
    };
    return verdict;
}

void verdict_retire(Verdict *verdict)
{
    verdict->proposal = NULL;
    verdict->forcing_paths = NULL;
    g_clear_pointer(&verdict->memos, g_ptr_array_unref);
    g_clear_pointer(&verdict->changes, g_ptr_array_unref);
}

void verdict_free(Verdict *verdict)
{
    verdict_retire(verdict);
    GPtrArray *const arrays[] = {
        verdict->kin.needs,     verdict->terms.ignored, verdict->causes,     verdict->ties.old_keys,
        verdict->ties.new_keys, verdict->ties.uses,     verdict->ties.users, verdict->diagnostics,
        verdict->terms.awaits,  verdict->kin.patchers};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        if (arrays[i])
            g_ptr_array_unref(arrays[i]);
    g_clear_pointer(&verdict->goal, goal_unref);
    object_clear(&verdict->live);
    object_clear(&verdict->result);
    value_unref(verdict->patches);
    g_free(verdict);
}

void verdict_set_stored(Verdict *verdict, Stored *stored)
{
    verdict->stored = stored;
    verdict->old = stored ? stored->entry : NULL;
}

Cause *verdict_add_cause(Verdict *verdict, CauseKind kind, const char *path, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Cause *cause = causes_add(&verdict->causes, kind, path);
    cause->detail = secrets_mask(detail);
    cause->source = verdict->goal ? verdict->goal->position : NO_POSITION;
    return cause;
}

gboolean verdict_removes(const Verdict *verdict)
{
    return verdict->action == ACTION_REPLACE || action_removes(verdict->action);
}

gboolean verdict_deletes_object(const Verdict *verdict)
{
    const Entry *old = verdict->old;
    return action_destroys(verdict->action) && old && entry_is_real(old) &&
           !verdict->terms.taken_over_by && !old->options.retain_on_delete &&
           !(verdict->goal && verdict->goal->options.retain_on_delete);
}

gboolean verdict_recreates(const Verdict *verdict)
{
    return verdict->action == ACTION_REPLACE || (verdict->action == ACTION_CREATE && verdict->old);
}

gboolean verdict_is_patch(const Verdict *verdict)
{
    return g_str_equal(verdict->type, PATCH_TYPE);
}

gboolean verdict_is_named(const Verdict *verdict, const Choices *choices, DecisionKind kind)
{
    return choices_find(choices, kind, verdict->name, verdict->urn) != NULL;
}

gboolean verdict_is_absent(const Verdict *verdict)
{
    return verdict->excluded && (!verdict->old || verdict->old->pending_replacement);
}

const char *verdict_claimed_id(const Verdict *verdict)
{
    if (!verdict->goal)
        return NULL;
    return verdict->result.id ? verdict->result.id : verdict->goal->options.import_id;
}

static gboolean may_ask_plugin(const Verdict *verdict)
{
    gboolean is_custom = verdict->goal ? verdict->goal->custom : verdict->old->custom;
    if (!is_custom || g_str_equal(verdict->type, STACK_REFERENCE_TYPE))
        return FALSE;
    return verdict_is_patch(verdict) || !g_str_has_prefix(verdict->type, "belay:");
}

void verdict_work(const Verdict *verdict, Loop *loop, LoopJob work, LoopJob done, gpointer data)
{
    if (may_ask_plugin(verdict))
        loop_work(loop, work, done, data);
    else
        loop_work_here(loop, work, done, data);
}

Value *verdict_id(const Verdict *verdict)
{
    if (!verdict->goal->custom)
        return NULL;
    g_autoptr(Value) id =
        verdict->result.id ? value_new_string(verdict->result.id) : value_new_unknown();
    return secrets_mark_copies(id);
}

Value *verdict_outputs(const Verdict *verdict)
{
    if (!verdict->result.outputs)
        return verdict->result.id || !verdict->goal->custom ? value_new_map() : value_new_unknown();
    return overlay_unpatched_outputs(verdict->patches, verdict->result.outputs);
}

GPtrArray *verdict_keys_of(const Verdict *verdict, const Baseline *baseline, const Object *object)
{
    Provider *provider = verdict->provider;
    /* One that is left out has no provider if the program has dropped that. */
    if ((!provider && !verdict->excluded) || value_kind(object->outputs) != VALUE_MAP)
        return NULL;
    const char *const *identity = provider && provider->class->identity
                                      ? provider->class->identity(provider, verdict->type)
                                      : NULL;
    g_autoptr(Value) properties = value_merge(object->inputs, object->outputs);
    return catalog_keys(baseline->catalog, verdict->type, properties, identity);
}
