#include "review/causes.h"

#include "base/value_json.h"
#include "report/conceal.h"
#include "review/fields.h"

gboolean values_differ_in_spelling(const Value *before, const Value *after)
{
    const char *text = value_string(before);
    return value_is_unset(after) && !value_bool(before) && value_number(before) == 0 &&
           value_count(before) == 0 && (!text || !*text);
}

void narrow_to_difference(const Value **before, const Value **after)
{
    FOR_EACH_VALUE (old, *before) {
        const char *key = value_key_at(*before, old_index);
        const Value *new = key ? value_get(*after, key) : value_at(*after, old_index);
        if (!value_equal(old, new)) {
            *after = value_kind(*after) == VALUE_UNKNOWN ? *after : new;
            *before = old;
            narrow_to_difference(before, after);
            return;
        }
    }
}

static char *describe_change(const char *path, const char *where, const Value *before,
                             const Value *after)
{
    Value *sides[] = {value_ref(before), value_ref(after)};
    conceal_versions(sides, G_N_ELEMENTS(sides));
    g_autoptr(Value) from = sides[0];
    g_autoptr(Value) to = sides[1];
    g_autofree char *label = conceal_label(path);
    g_autofree char *old_text = value_brief(from);
    g_autofree char *new_text = value_brief(to);
    if (g_str_equal(old_text, new_text))
        return g_strdup_printf("%s changed %s", label, where);
    return g_strdup_printf("%s changed %s, %s → %s", label, where, old_text, new_text);
}

Cause *causes_add_change(GPtrArray **causes, CauseKind kind, const char *path, const char *where,
                         const Value *before, const Value *after)
{
    Cause *cause = causes_add(causes, kind, path);
    cause->detail = describe_change(path, where, before, after);
    return cause;
}

Cause *causes_add_link(GPtrArray **causes, const char *path, const PlanResource *upstream,
                       const char *attribute)
{
    Cause *cause = causes_add(causes, CAUSE_UPSTREAM, path);
    cause->upstream = upstream->urn;
    cause->upstream_path = attribute;
    return cause;
}
