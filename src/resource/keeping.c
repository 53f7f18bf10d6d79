#include "resource/keeping.h"

#include "base/each.h"
#include "base/path.h"
#include "resource/special.h"

Value *inputs_ignoring(const Value *inputs, const Value *old_inputs, const GPtrArray *ignored)
{
    Value *result = value_ref(inputs);
    FOR_EACH (const char, text, ignored) {
        g_autoptr(Path) path = path_parse(text, NULL);
        if (path)
            value_assign(&result, path_copy(result, old_inputs, path));
    }
    return result;
}

Value *outputs_to_store(const Value *stored, const Value *registered)
{
    g_autoptr(Value) flat = references_flatten(registered);
    Value *outputs = value_new_map();
    for (guint i = 0; value_key_at(flat, i); i++) {
        const char *name = value_key_at(flat, i);
        const Value *output = value_at(flat, i);
        value_map_take(outputs, name,
                       value_ref(value_has_unknown(output) ? value_get(stored, name) : output));
    }
    return outputs;
}
