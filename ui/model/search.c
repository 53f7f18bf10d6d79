#include "ui/model/search.h"

#include "base/each.h"
#include "base/secrets.h"
#include "report/conceal.h"

enum {
    RESOURCES_AT_ONCE = 256
};

struct SearchIndex {
    const Plan *plan;
    guint count;   /* Of the resources taken in. */
    GString *text; /* In lower case; each resource's ends with a NUL. */
    gsize starts[];
};

static void add_text(GString *out, const char *text)
{
    if (!text || secrets_appear_in(text))
        return;
    gsize start = out->len;
    g_autofree char *folded =
        g_str_is_ascii(text) || !g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_strdown(text, -1);
    g_string_append(out, folded ? folded : text);
    for (char *at = out->str + start; *at; at++)
        *at = g_ascii_tolower(*at);
    g_string_append_c(out, '\n');
}

static void add_value(GString *out, const Value *value)
{
    if (!value || value_is_secret(value))
        return;
    g_autofree char *scalar = value_scalar_text(value);
    add_text(out, scalar);
    for (guint i = 0; i < value_count(value); i++) {
        if (value_kind(value) == VALUE_MAP)
            add_text(out, value_key_at(value, i));
        add_value(out, value_at(value, i));
    }
}

static void add_resource(GString *out, const PlanResource *resource)
{
    add_text(out, resource->name);
    add_text(out, resource->type);
    add_text(out, resource->id);
    FOR_EACH (const Change, change, resource->changes) {
        if (conceal_withholds(change))
            continue;
        add_value(out, change->stored);
        add_value(out, change->drifted ? change->live : NULL);
    }
    g_autoptr(Value) inputs = conceal_properties(resource, resource->inputs);
    g_autoptr(Value) outputs = conceal_properties(resource, resource->outputs);
    add_value(out, inputs);
    add_value(out, outputs);
}

SearchIndex *search_index_new(const Plan *plan)
{
    SearchIndex *index = g_malloc(sizeof *index + plan->resources->len * sizeof(gsize));
    *index = (SearchIndex){plan, .text = g_string_new(NULL)};
    return index;
}

gboolean search_index_is_whole(const SearchIndex *index)
{
    return index->count == index->plan->resources->len;
}

void search_index_grow(SearchIndex *index)
{
    for (guint i = 0; i < RESOURCES_AT_ONCE && !search_index_is_whole(index); i++) {
        const PlanResource *resource = index->plan->resources->pdata[index->count++];
        index->starts[resource->index] = index->text->len;
        if (!resource->implicit)
            add_resource(index->text, resource);
        g_string_append_c(index->text, '\0');
    }
}

void search_index_free(SearchIndex *index)
{
    g_string_free(index->text, TRUE);
    g_free(index);
}

gboolean search_index_has(const SearchIndex *index, guint resource, const char *lower_case)
{
    return strstr(index->text->str + index->starts[resource], lower_case) != NULL;
}
