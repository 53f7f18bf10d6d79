#include "verdict/secrecy.h"

#include "base/each.h"
#include "base/secrets.h"

/* `value`, secret wherever `model` is. */
static Value *mark_like(const Value *value, const Value *model)
{
    if (value_is_unset(value) || !value_has_secret(model))
        return value_ref(value);
    if (value_is_secret(model) || value_kind(value) != value_kind(model))
        return value_to_secret(value);

    Value *marked = value_copy(value);
    for (guint i = 0; i < value_count(value); i++) {
        const char *key = value_key_at(value, i);
        const Value *counterpart = key ? value_get(model, key) : value_at(model, i);
        value_list_replace(marked, i, mark_like(value_at(value, i), counterpart));
    }
    return marked;
}

static void mark_output(Object *object, const char *name)
{
    const Value *output = value_get(object->outputs, name);
    if (!output || value_is_secret(output))
        return;
    Value *outputs = value_copy(object->outputs);
    value_map_take(outputs, name, value_to_secret(output));
    value_assign(&object->outputs, outputs);
}

void secrecy_mark(Object *object, const Options *options)
{
    FOR_EACH (const char, name, options->additional_secret_outputs)
        mark_output(object, name);
    if (value_kind(object->outputs) == VALUE_MAP)
        value_assign(&object->outputs, mark_like(object->outputs, object->inputs));
    value_assign(&object->inputs, secrets_mark_copies(object->inputs));
    value_assign(&object->outputs, secrets_mark_copies(object->outputs));
}

void secrecy_carry_over(Object *live, const Object *stored, const Options *options)
{
    value_assign(&live->inputs, mark_like(live->inputs, stored->inputs));
    value_assign(&live->outputs, mark_like(live->outputs, stored->outputs));
    secrecy_mark(live, options);

    /* Most objects have not drifted; sharing their values halves the memory of a large plan. */
    if (object_identical(live, stored))
        object_assign(live, stored);
}
