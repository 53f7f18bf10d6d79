#include "verdict/recording.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/secrets.h"
#include "resource/urn.h"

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
    if (verdict->kin.provider) {
        entry->provider = verdict->kin.provider->urn;
        entry->provider_id = intern(verdict->kin.provider->result.id);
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
