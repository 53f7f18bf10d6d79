/* belay:local:Command */
#include "base/error.h"
#include "base/value_json.h"
#include "provider/builtin/shell.h"
#include "provider/builtin/tree.h"

#define PREVIOUS_OUTPUT "PULUMI_COMMAND_STDOUT"
/* Linux starts no program that has a variable of 128 KiB. */
#define MAX_PREVIOUS_OUTPUT_KIB 127

/* The input whose script a create or an update runs, or NULL if it runs none. */
static const char *due_script(const BuiltinJob *job)
{
    if (job_keeps(job, "create") && job_keeps(job, "update") && job_keeps(job, "dir") &&
        job_keeps(job, "environment"))
        return NULL;
    if (job->old && job_input(job, "update"))
        return "update";
    return job_input(job, "create") ? "create" : NULL;
}

static Value *kept_stdout(const BuiltinJob *job)
{
    const Value *kept = job_old_output(job, "stdout");
    return secret_if(value_has_secret(job->inputs), kept ? value_ref(kept) : value_new_string(""));
}

static Value *predict_stdout(const BuiltinJob *job)
{
    if (!due_script(job))
        return kept_stdout(job);
    return secret_if(value_has_secret(job->inputs), value_new_unknown());
}

static char **make_environment(const BuiltinJob *job)
{
    static const char *const withheld[] = {"PULUMI_CONFIG_PASSPHRASE",
                                           "PULUMI_CONFIG_PASSPHRASE_FILE", PREVIOUS_OUTPUT};
    char **environment = g_get_environ();
    for (gsize i = 0; i < G_N_ELEMENTS(withheld); i++)
        environment = g_environ_unsetenv(environment, withheld[i]);

    const Value *variables = job_input(job, "environment");
    for (guint i = 0; i < value_count(variables); i++) {
        g_autofree char *text = value_scalar_text(value_at(variables, i));
        if (text)
            environment = g_environ_setenv(environment, value_key_at(variables, i), text, TRUE);
    }

    const char *previous = value_string(job_old_output(job, "stdout"));
    if (previous && strlen(previous) > (gsize)MAX_PREVIOUS_OUTPUT_KIB << 10)
        job_warn(job, PREVIOUS_OUTPUT " is not set, since the last output is over %d KiB",
                 MAX_PREVIOUS_OUTPUT_KIB);
    else if (previous && *previous)
        environment = g_environ_setenv(environment, PREVIOUS_OUTPUT, previous, TRUE);
    return environment;
}

/* Runs the script in the input `name`, and returns its output. */
static Value *run_script(const BuiltinJob *job, const char *name, GError **error)
{
    const Value *dir = job_input(job, "dir");
    g_autofree char *directory =
        tree_resolve(job->site, value_string(dir) ? value_string(dir) : "");
    if (!g_file_test(directory, G_FILE_TEST_IS_DIR)) {
        g_autofree char *shown = value_brief(dir);
        fail(error, "cannot run the %s command: its dir, %s, is not a folder", name, shown);
        return NULL;
    }
    gboolean secret = value_has_secret(job->inputs);
    gboolean truncated = FALSE;
    g_auto(GStrv) environment = make_environment(job);
    ShellRequest request = {
        .script = value_string(job_input(job, name)),
        .directory = directory,
        .environment = environment,
        .hide_output = secret || value_is_secret(job_old_output(job, "stdout")),
    };
    g_autofree char *output = shell_run(job->call, &request, &truncated, error);
    if (truncated)
        job_warn(job, "stdout keeps only the first %d MiB of the output", SHELL_OUTPUT_LIMIT_MIB);
    return output ? secret_if(secret, value_new_string(output)) : NULL;
}

static gboolean apply_command(const BuiltinJob *job, Object *object, GError **error)
{
    const char *script = due_script(job);
    Value *output = script ? run_script(job, script, error) : kept_stdout(job);
    value_map_take(object->outputs, "stdout", output);
    return output != NULL;
}

/* What a script did cannot be inspected, so an adoption takes the operator's word for it. */
static gboolean read_command(const BuiltinJob *job, Object *object, G_GNUC_UNUSED GError **error)
{
    value_map_take(object->outputs, "stdout", kept_stdout(job));
    return TRUE;
}

static gboolean delete_command(const BuiltinJob *job, GError **error)
{
    if (!value_string(job_input(job, "delete")))
        return TRUE;
    g_autoptr(Value) output = run_script(job, "delete", error);
    return output != NULL;
}

const BuiltinType command_type = {
    .token = "belay:local:Command",
    .inputs =
        {
            {.name = "create", .kind = INPUT_TEXT},
            {.name = "update", .kind = INPUT_TEXT},
            {.name = "delete", .kind = INPUT_TEXT},
            {.name = "dir", .kind = INPUT_PATH},
            {.name = "environment", .kind = INPUT_ENVIRONMENT},
            {.name = "triggers", .kind = INPUT_ANY, .replaces = TRUE},
        },
    .computed = "stdout",
    .predict = predict_stdout,
    .read = read_command,
    .apply = apply_command,
    .delete = delete_command,
};
