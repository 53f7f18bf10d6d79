#include "provider/builtin/inputs.h"

#include "base/error.h"
#include "base/path.h"
#include "base/text.h"
#include "provider/builtin/mode.h"
#include "provider/builtin/tree.h"
#include "provider/complaints.h"

static const BuiltinInput *find_input(const BuiltinType *type, const char *name)
{
    for (const BuiltinInput *input = type->inputs; input->name; input++)
        if (g_strcmp0(input->name, name) == 0)
            return input;
    return NULL;
}

static Value *check_text(const Value *value, GError **error)
{
    ValueKind kind = value_kind(value);
    if (kind == VALUE_STRING || kind == VALUE_UNKNOWN)
        return value_ref(value);
    /* A fraction may have lost its spelling, as 1.10 does. */
    if (kind != VALUE_BOOL && !value_is_int(value)) {
        fail(error, "must be a string, not %s", value_kind_name(kind));
        return NULL;
    }
    g_autofree char *text = value_scalar_text(value);
    return secret_if(value_is_secret(value), value_new_string(text));
}

static Value *check_path(const Value *value, GError **error)
{
    if (g_strcmp0(value_string(value), "") == 0) {
        fail(error, "must not be empty");
        return NULL;
    }
    return check_text(value, error);
}

static Value *check_mode(const Value *value, GError **error)
{
    mode_t mode = 0;
    return mode_parse(value, &mode, error) ? mode_to_value(mode) : NULL;
}

static Value *check_flag(const Value *value, GError **error)
{
    g_autofree char *text = value_scalar_text(value);
    gboolean truth = g_strcmp0(text, "true") == 0;
    if (truth || g_strcmp0(text, "false") == 0)
        return value_new_bool(truth);
    fail(error, "must be true or false");
    return NULL;
}

static Value *check_length(const Value *value, GError **error)
{
    g_autofree char *text = value_scalar_text(value);
    gint64 length = 0;
    if (text && g_ascii_string_to_signed(text, 10, 1, MAX_RANDOM_LENGTH, &length, NULL))
        return value_new_int(length);
    fail(error, "must be a whole number from 1 to %d", MAX_RANDOM_LENGTH);
    return NULL;
}

static Value *check_variable(const char *name, const Value *value, GError **error)
{
    if (!*name || strchr(name, '=')) {
        fail(error, "cannot have a variable whose name is empty or holds \"=\"");
        return NULL;
    }
    Value *text = check_text(value, error);
    if (!text)
        g_prefix_error(error, "variable %s ", name);
    return text;
}

static Value *check_environment(const Value *value, GError **error)
{
    if (value_kind(value) != VALUE_MAP) {
        fail(error, "must be a map, not %s", value_kind_name(value_kind(value)));
        return NULL;
    }
    g_autoptr(Value) variables = value_new_map();
    for (guint i = 0; i < value_count(value); i++) {
        if (value_is_unset(value_at(value, i)))
            continue;
        Value *text = check_variable(value_key_at(value, i), value_at(value, i), error);
        if (!text)
            return NULL;
        value_map_take(variables, value_key_at(value, i), text);
    }
    return g_steal_pointer(&variables);
}

static Value *check_input(const BuiltinJob *job, const BuiltinInput *input, GError **error)
{
    static Value *(*const checks[])(const Value *, GError **) = {
        [INPUT_TEXT] = check_text,     [INPUT_PATH] = check_path,
        [INPUT_MODE] = check_mode,     [INPUT_FLAG] = check_flag,
        [INPUT_LENGTH] = check_length, [INPUT_ENVIRONMENT] = check_environment,
    };
    const Value *value = job_input(job, input->name);
    if (value_is_unset(value)) {
        if (input->required)
            fail(error, "is required");
        return NULL;
    }
    if (!checks[input->kind] || value_kind(value) == VALUE_UNKNOWN || job_keeps(job, input->name))
        return value_ref(value);
    Value *checked = checks[input->kind](value, error);
    return checked ? secret_if(value_is_secret(value), checked) : NULL;
}

static void complain(Complaints *complaints, const char *name, const char *problem)
{
    g_autofree char *message = g_strdup_printf("%s %s", name, problem);
    complaints_add_worded(complaints, SEVERITY_ERROR, name, message);
}

static void complain_of_stranger(Complaints *complaints, const BuiltinType *type, const char *name)
{
    const char *names[MAX_INPUTS + 1] = {0};
    for (guint i = 0; type->inputs[i].name; i++)
        names[i] = type->inputs[i].name;
    g_autofree char *suggestion = text_suggest(name, names);
    g_autofree char *problem = g_strdup_printf("is not an input of %s%s", type->token, suggestion);
    complain(complaints, name, problem);
}

Value *inputs_check(const BuiltinType *type, const BuiltinJob *job, GError **error)
{
    Complaints complaints = {.call = job->call};
    g_autoptr(Value) checked = value_new_map();
    for (const BuiltinInput *input = type->inputs; input->name; input++) {
        g_autoptr(GError) problem = NULL;
        value_map_take(checked, input->name, check_input(job, input, &problem));
        if (problem)
            complain(&complaints, input->name, problem->message);
    }
    for (guint i = 0; i < value_count(job->inputs); i++)
        if (!find_input(type, value_key_at(job->inputs, i)))
            complain_of_stranger(&complaints, type, value_key_at(job->inputs, i));
    return complaints_finish(&complaints, error) ? g_steal_pointer(&checked) : NULL;
}

static gboolean is_blank(const Value *value)
{
    return value_is_unset(value) || (value_is_container(value) && value_count(value) == 0);
}

/* Whether two values that differ still describe the same object. */
static gboolean equivalent(const Site *site, BuiltinInputKind kind, const Value *a, const Value *b)
{
    if (value_has_unknown(b))
        return FALSE;
    if (kind == INPUT_PATH)
        return tree_same_path(site, value_string(a), value_string(b));
    if (kind == INPUT_FLAG)
        return value_bool(a) == value_bool(b);
    return is_blank(a) && is_blank(b);
}

typedef struct {
    const BuiltinType *type;
    const Site *site;
    Proposal *proposal;
} Comparison;

static void note_difference(const char *path, const Value *before, const Value *after,
                            gpointer data)
{
    const Comparison *comparison = data;
    const BuiltinInput *input = find_input(comparison->type, path_root(path));
    comparison->proposal->changed = TRUE;
    if (input && input->replaces && !equivalent(comparison->site, input->kind, before, after))
        g_ptr_array_add(comparison->proposal->replace_paths, (gpointer)path);
}

void inputs_compare(const BuiltinType *type, const BuiltinJob *job, Proposal *proposal)
{
    proposal->changed = type->is_stale && type->is_stale(job);
    proposal->replace_paths = g_ptr_array_new();
    path_differences(job->old->inputs, job->inputs, note_difference,
                     &(Comparison){type, job->site, proposal});
    if (proposal->replace_paths->len == 0)
        g_clear_pointer(&proposal->replace_paths, g_ptr_array_unref);
}
