#include "resource/secrecy.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"

static Value *mark_at(const Value *value, const Path *path, guint depth)
{
    if (depth == path->length)
        return value_to_secret(value);
    if (value_count(value) == 0 || value_is_secret(value))
        return value_ref(value);

    Value *marked = value_copy(value);
    for (guint i = 0; i < value_count(value); i++)
        if (path_part_selects(&path->parts[depth], value, i))
            value_replace_at(marked, i, mark_at(value_at(value, i), path, depth + 1));
    return marked;
}

/* Pulumi's SDKs name an output as it is, even where a path would have to quote it. */
static void mark_output(Object *object, const char *name)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    path_append_key(quoted, name);
    g_autoptr(Path) path = path_parse(value_get(object->outputs, name) ? quoted->str : name, NULL);
    if (path)
        value_assign(&object->outputs, mark_at(object->outputs, path, 0));
}

void secrecy_mark(Object *object, const Options *options)
{
    FOR_EACH (const char, name, options->additional_secret_outputs)
        mark_output(object, name);
    if (value_kind(object->outputs) == VALUE_MAP)
        value_assign(&object->outputs, secrets_mark_like(object->outputs, object->inputs));
    value_assign(&object->inputs, secrets_mark_copies(object->inputs));
    value_assign(&object->outputs, secrets_mark_copies(object->outputs));
}

void secrecy_carry_over(Object *live, const Object *stored, const Options *options)
{
    value_assign(&live->inputs, secrets_mark_like(live->inputs, stored->inputs));
    value_assign(&live->outputs, secrets_mark_like(live->outputs, stored->outputs));
    secrecy_mark(live, options);

    /* Most objects have not drifted; sharing their values halves the memory of a large plan. */
    if (object_identical(live, stored))
        object_assign(live, stored);
}
