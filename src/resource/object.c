#include "resource/object.h"

void object_clear(Object *object)
{
    g_free(object->id);
    value_unref(object->inputs);
    value_unref(object->outputs);
    value_unref(object->private_state);
    *object = (Object){0};
}

void object_assign(Object *object, const Object *source)
{
    Object copy = {
        .id = g_strdup(source->id),
        .inputs = value_ref(source->inputs),
        .outputs = value_ref(source->outputs),
        .private_state = value_ref(source->private_state),
    };
    object_clear(object);
    *object = copy;
}

gboolean object_identical(const Object *a, const Object *b)
{
    return g_strcmp0(a->id, b->id) == 0 && value_identical(a->inputs, b->inputs) &&
           value_identical(a->outputs, b->outputs) &&
           value_identical(a->private_state, b->private_state);
}

char *object_label(const char *type, const char *id)
{
    return g_strconcat(type, " ", id, NULL);
}
