#include "ui/model/search.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"

/* If either side is secret, the plain side would give it away. */
static gboolean is_withheld(const Change *change)
{
    return change->hidden || value_has_secret(change->stored) || value_has_secret(change->live) ||
           value_has_secret(change->desired);
}

Value *resource_masked_value(const PlanResource *resource, const Value *value)
{
    Value *masked = value_ref(value);
    FOR_EACH (const Change, change, resource->changes) {
        g_autoptr(Path) path = is_withheld(change) ? path_parse(change->path, NULL) : NULL;
        if (!path || !path_get(masked, path))
            continue;
        g_autoptr(Value) secret = value_to_masked(path_get(masked, path));
        Value *replaced = path_set(masked, path, secret, NULL);
        if (replaced)
            value_assign(&masked, replaced);
    }
    return masked;
}

static gboolean text_contains(const char *text, const char *query)
{
    return text && strcasestr(text, query) && !secrets_appear_in(text);
}

static gboolean value_contains(const Value *value, const char *query)
{
    if (!value || value_is_secret(value))
        return FALSE;
    if (value_kind(value) == VALUE_STRING)
        return text_contains(value_string(value), query);
    for (guint i = 0; i < value_count(value); i++)
        if ((value_kind(value) == VALUE_MAP && text_contains(value_key_at(value, i), query)) ||
            value_contains(value_at(value, i), query))
            return TRUE;
    g_autofree char *scalar = value_scalar_text(value);
    return text_contains(scalar, query);
}

static gboolean shown_value_contains(const PlanResource *resource, const Value *value,
                                     const char *query)
{
    g_autoptr(Value) masked = resource_masked_value(resource, value);
    return value_contains(masked, query);
}

gboolean resource_contains(const PlanResource *resource, const char *query)
{
    if (text_contains(resource->name, query) || text_contains(resource->type, query) ||
        text_contains(resource->id, query))
        return TRUE;
    FOR_EACH (const Change, change, resource->changes)
        if (!is_withheld(change) && (value_contains(change->stored, query) ||
                                     (change->drifted && value_contains(change->live, query))))
            return TRUE;
    return shown_value_contains(resource, resource->outputs, query) ||
           shown_value_contains(resource, resource->inputs, query);
}
