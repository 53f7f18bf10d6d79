/* The verdict on a reference to the outputs of another stack. */
#include "verdict/decide/kinds.h"

#include "base/each.h"
#include "base/error.h"
#include "resource/urn.h"

/* `name` is STACK, ORGANIZATION/STACK or ORGANIZATION/PROJECT/STACK. */
static Value *load_outputs(const Setup *setup, const char *name, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 3);
    guint count = g_strv_length(parts);
    g_autoptr(Snapshot) snapshot = store_load_stack(setup->store, count == 3 ? parts[1] : NULL,
                                                    count ? parts[count - 1] : "", error);
    if (!snapshot)
        return NULL;
    FOR_EACH (const Entry, entry, snapshot->entries)
        if (g_str_equal(entry->type, STACK_TYPE))
            return value_merge(entry->object.outputs, NULL);
    return value_new_map();
}

static Value *describe_stack(const char *name, const Value *outputs)
{
    Value *secret_names = value_new_list();
    for (guint i = 0; i < value_count(outputs); i++)
        if (value_has_secret(value_at(outputs, i)))
            value_list_take(secret_names, value_new_string(value_key_at(outputs, i)));

    Value *description = value_new_map();
    value_map_take(description, "name", value_new_string(name));
    value_map_take(description, "outputs", value_ref(outputs));
    value_map_take(description, "secretOutputNames", secret_names);
    return description;
}

gboolean decide_stack_reference(Verdict *verdict, Inquiry *inquiry)
{
    const Value *given = value_get(verdict->goal->inputs, "name");
    verdict->action = ACTION_READ;
    if (value_has_unknown(given))
        return TRUE;

    const char *name = value_string(given) ? value_string(given) : verdict->name;
    GError *error = NULL;
    g_autoptr(Value) outputs = load_outputs(&inquiry->baseline->setup, name, &error);
    if (!outputs)
        return inquiry_fail(inquiry, error);
    verdict->result = (Object){.id = g_strdup(name),
                               .inputs = value_ref(verdict->goal->inputs),
                               .outputs = describe_stack(name, outputs)};
    if (verdict->old && g_strcmp0(verdict->old->object.id, name) == 0)
        verdict->action = ACTION_SAME;
    return TRUE;
}
