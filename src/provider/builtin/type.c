#include "provider/builtin/type.h"

const Value *job_input(const BuiltinJob *job, const char *name)
{
    return value_get(job->inputs, name);
}

const Value *job_old_input(const BuiltinJob *job, const char *name)
{
    return job->old ? value_get(job->old->inputs, name) : NULL;
}

const Value *job_old_output(const BuiltinJob *job, const char *name)
{
    return job->old ? value_get(job->old->outputs, name) : NULL;
}

gboolean job_keeps(const BuiltinJob *job, const char *name)
{
    const Value *before = job_old_input(job, name);
    const Value *after = job_input(job, name);
    if (!job->old || value_has_unknown(after))
        return FALSE;
    return (value_is_unset(before) && value_is_unset(after)) || value_equal(before, after);
}

gboolean job_imports(const BuiltinJob *job)
{
    return job->old->outputs == NULL;
}

void job_warn(const BuiltinJob *job, const char *format, ...)
{
    if (!job->call->on_complaint)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    job->call->on_complaint(&(Complaint){SEVERITY_WARNING, NULL, message}, job->call->data);
}

Value *secret_if(gboolean secret, Value *value)
{
    if (secret)
        value_assign(&value, value_to_secret(value));
    return value;
}
