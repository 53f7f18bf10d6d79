#include "resource/secrecy.h"

#include "base/each.h"
#include "base/secrets.h"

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
