#include "verdict/verdict.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/secrets.h"
#include "resource/urn.h"
#include "verdict/overlay.h"

Verdict *verdict_new(const char *urn, Goal *goal)
{
    Verdict *verdict = g_new(Verdict, 1);
    *verdict = (Verdict){
        .urn = urn,
        .name = goal ? goal->name : urn_name(urn),
        .type = goal ? goal->type : urn_type(urn),
        .parent = goal ? goal->parent : NULL,
        .goal = goal,
        .needs = g_ptr_array_new(),
        .certain = TRUE,
    };
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    GPtrArray *const arrays[] = {verdict->needs,  verdict->ignored,  verdict->changes,
                                 verdict->causes, verdict->old_keys, verdict->new_keys,
                                 verdict->uses,   verdict->users,    verdict->diagnostics,
                                 verdict->awaits, verdict->patchers};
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
    return action_destroys(verdict->action) && verdict->owns_object;
}

gboolean verdict_recreates(const Verdict *verdict)
{
    return verdict->action == ACTION_REPLACE || (verdict->action == ACTION_CREATE && verdict->old);
}

gboolean verdict_is_patch(const Verdict *verdict)
{
    return g_str_equal(verdict->type, PATCH_TYPE);
}

gboolean verdict_is_absent(const Verdict *verdict)
{
    return verdict->excluded && (!verdict->old || verdict->old->pending_replacement);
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

static void add_link(Entry *entry, const Goal *goal, const char *path, const char *urn)
{
    Link link = {path_root(path), urn};
    if (!link.property || !value_get(goal->inputs, link.property))
        return;
    if (!entry->links)
        entry->links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_array_append_val(entry->links, link);
}

static void sort_links(GArray *links)
{
    g_array_sort(links, link_compare);
    Link *items = (Link *)links->data;
    guint kept = 1;
    for (guint i = 1; i < links->len; i++)
        if (link_compare(&items[i], &items[kept - 1]) != 0)
            items[kept++] = items[i];
    g_array_set_size(links, kept);
}

/* Records what each input is computed from: resources as links, and config in the context. */
static void record_sources(Entry *entry, const Verdict *verdict)
{
    g_autoptr(Value) config = value_new_map();
    FOR_EACH (const Origin, origin, verdict->goal->origins) {
        for (guint i = 0; origin->sources && i < origin->sources->len; i++) {
            const Source *source = &g_array_index(origin->sources, Source, i);
            if (source->urn)
                add_link(entry, verdict->goal, origin->path, source->urn);
            else
                value_map_take(config, source->config_key,
                               secrets_mark_copies(source->config_value));
        }
    }
    if (entry->links)
        sort_links(entry->links);

    g_autoptr(Value) context = value_new_map();
    if (value_count(config) > 0)
        value_map_take(context, CONTEXT_CONFIG, value_ref(config));
    if (verdict->provider && verdict->provider->version)
        value_map_take(context, CONTEXT_VERSION, value_new_string(verdict->provider->version));
    if (verdict->goal->in_callback)
        value_map_take(context, CONTEXT_IN_CALLBACK, value_new_bool(TRUE));
    entry->context = value_count(context) > 0 ? value_ref(context) : NULL;
}

Entry *verdict_entry(const Verdict *verdict, const Baseline *baseline)
{
    const Goal *goal = verdict->goal;
    Entry *entry = entry_new(verdict->urn);
    entry->parent = verdict->parent || verdict->implicit ? verdict->parent : baseline->root_urn;
    if (verdict->provider_verdict) {
        entry->provider = verdict->provider_verdict->urn;
        entry->provider_id = intern(verdict->provider_verdict->result.id);
    }
    object_assign(&entry->object, &verdict->result);
    options_assign(&entry->options, &goal->options);
    entry->dependencies = each_at(goal->dependencies, 0) ? names_ref(goal->dependencies) : NULL;
    entry->custom = goal->custom;
    entry->external = goal->read_id || g_str_equal(goal->type, STACK_REFERENCE_TYPE);
    entry->patches = value_ref(verdict->patches);
    entry->extra = verdict->old ? value_ref(verdict->old->extra) : NULL;
    record_sources(entry, verdict);
    return entry;
}

GPtrArray *verdict_keys_of(const Verdict *verdict, const Baseline *baseline, const Object *object)
{
    Provider *provider = verdict->provider;
    if (!provider || value_kind(object->outputs) != VALUE_MAP)
        return NULL;
    const char *const *identity =
        provider->class->identity ? provider->class->identity(provider, verdict->type) : NULL;
    g_autoptr(Value) properties = value_merge(object->inputs, object->outputs);
    return catalog_keys(baseline->catalog, verdict->type, properties, identity);
}
