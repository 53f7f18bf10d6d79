#include "tests/unit/provider/builtin_rig.h"

#include "base/intern.h"

static void keep_line(const char *line, gpointer data)
{
    g_string_append_printf(((Rig *)data)->lines, "%s\n", line);
}

static void keep_complaint(const Complaint *complaint, gpointer data)
{
    g_string_append_printf(((Rig *)data)->complaints, "%s: %s\n",
                           complaint->path ? complaint->path : "", complaint->message);
}

Rig *rig_new(const char *type)
{
    Rig *rig = g_new0(Rig, 1);
    rig->scratch = scratch_new();
    rig->package = builtin_package_new(rig->scratch);
    rig->call = (Call){
        .type = intern(type),
        .cancellable = g_cancellable_new(),
        .on_output = keep_line,
        .on_complaint = keep_complaint,
        .data = rig,
    };
    g_autoptr(Value) config = value_new_map();
    rig->provider = rig->package->class->configure(rig->package, &rig->call, config, NULL);
    rig->lines = g_string_new(NULL);
    rig->complaints = g_string_new(NULL);
    return rig;
}

void rig_free(Rig *rig)
{
    rig->provider->class->free(rig->provider);
    rig->package->class->free(rig->package);
    g_object_unref(rig->call.cancellable);
    object_clear(&rig->object);
    proposal_clear(&rig->proposal);
    g_clear_error(&rig->error);
    g_string_free(rig->lines, TRUE);
    g_string_free(rig->complaints, TRUE);
    scratch_free(rig->scratch);
    g_free(rig);
}

static const Object *old_object(const Rig *rig)
{
    return rig->object.id ? &rig->object : NULL;
}

gboolean rig_plan(Rig *rig, const char *inputs)
{
    g_autoptr(Value) value = test_value(inputs);
    g_clear_error(&rig->error);
    proposal_clear(&rig->proposal);
    PlanRequest request = {.old = old_object(rig), .inputs = value};
    return rig->provider->class->plan(rig->provider, &rig->call, &request, &rig->proposal,
                                      &rig->error);
}

gboolean rig_up(Rig *rig, const char *inputs)
{
    rig_plan(rig, inputs);
    assert_no_error(rig->error);
    assert_null(rig->proposal.replace_paths);
    g_auto(Object) made = {0};
    if (!rig->provider->class->apply(rig->provider, &rig->call, old_object(rig), &rig->proposal,
                                     &made, &rig->error))
        return FALSE;
    assert_true(value_fulfils(made.outputs, rig->proposal.outputs));
    object_assign(&rig->object, &made);
    return TRUE;
}

static gboolean read_into(Rig *rig, const Object *old)
{
    g_auto(Object) live = {0};
    g_clear_error(&rig->error);
    if (!rig->provider->class->read(rig->provider, &rig->call, old, &live, &rig->error))
        return FALSE;
    object_assign(&rig->object, &live);
    return TRUE;
}

gboolean rig_refresh(Rig *rig)
{
    return read_into(rig, &rig->object);
}

gboolean rig_import(Rig *rig, const char *id, const char *hints)
{
    g_auto(Object) wanted = {.id = g_strdup(id), .inputs = hints ? test_value(hints) : NULL};
    return read_into(rig, &wanted);
}

gboolean rig_delete(Rig *rig)
{
    g_clear_error(&rig->error);
    if (!rig->provider->class->delete (rig->provider, &rig->call, &rig->object, &rig->error))
        return FALSE;
    object_assign(&rig->object, &(Object){0});
    return TRUE;
}

const Value *rig_output(const Rig *rig, const char *name)
{
    return value_get(rig->object.outputs, name);
}

gboolean rig_shell(const Rig *rig, const char *script)
{
    int status = -1;
    char *arguments[] = {"/bin/sh", "-c", (char *)script, NULL};
    g_spawn_sync(rig->scratch, arguments, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL);
    return status == 0;
}
