#include "tests/unit/program/trial.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/value_json.h"
#include "resource/urn.h"
#include "tests/support/packages.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__})

static const Member members[] = {
    {.token = "tf-toy:index:toy_box",
     .inputs = NAMES("size", "label", "tags", "peer", NULL),
     .required = NAMES(NULL),
     .outputs = NAMES("size", "label", "tags", "peer", "arn", NULL)},
    {.token = "tf-toy:index:toy_lid",
     .inputs = NAMES("box", NULL),
     .required = NAMES("box", NULL),
     .outputs = NAMES("box", "arn", NULL)},
    {.token = "tf-toy:index:toy_find",
     .inputs = NAMES("query", NULL),
     .required = NAMES(NULL),
     .outputs = NAMES("query", "found", NULL)},
    {.token = "pulumi:providers:tf-toy",
     .inputs = NAMES("region", "token", NULL),
     .required = NAMES(NULL),
     .outputs = NAMES("region", NULL)},
};

static const Member *toy_describe(G_GNUC_UNUSED Package *package, MemberKind kind,
                                  const char *token, GError **error)
{
    if (kind == MEMBER_PROVIDER)
        token = "pulumi:providers:tf-toy";
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        if (g_str_equal(members[i].token, token))
            return &members[i];
    fail(error, "unknown type %s", token);
    return NULL;
}

static void toy_free(Package *package)
{
    g_free(package);
}

static const PackageClass toy_class = {.describe = toy_describe, .free = toy_free};

typedef struct {
    const char *name;
    const char *urn;
    Value *id, *outputs;
    AnswerFunc on_answer;
    gpointer data;
} Request;

static void request_free(gpointer data)
{
    Request *request = data;
    value_unref(request->id);
    value_unref(request->outputs);
    g_free(request);
}

static void register_resource(Monitor *monitor, Goal *goal, AnswerFunc on_answer, gpointer data)
{
    Trial *trial = (Trial *)monitor;
    assert_true(g_hash_table_insert(trial->goals, (gpointer)goal->name, goal));
    g_autofree char *id = g_strconcat(goal->name, "-id", NULL);
    g_autofree char *arn = g_strconcat("arn:", goal->name, NULL);
    gboolean is_new = g_str_has_prefix(goal->name, "new");
    Request request = {goal->name,
                       urn_make("dev", "test", goal->parent, goal->type, goal->name),
                       is_new ? value_new_unknown() : value_new_string(id),
                       value_copy(goal->inputs),
                       on_answer,
                       data};
    value_map_take(request.outputs, "arn", is_new ? value_new_unknown() : value_new_string(arn));
    if (g_str_has_suffix(goal->type, "StackReference"))
        value_map_take(request.outputs, "outputs", test_value("{'url': 'https://x'}"));
    g_queue_push_tail(&trial->requests, g_memdup2(&request, sizeof request));
}

static void invoke(Monitor *monitor, const Invocation *invocation, AnswerFunc on_answer,
                   gpointer data)
{
    Trial *trial = (Trial *)monitor;
    g_string_append_printf(trial->invocations, "%s(%s)", invocation->token,
                           trial_names(trial, invocation->dependencies));
    Request request = {"", .outputs = value_new_map(), .on_answer = on_answer, .data = data};
    value_map_take(request.outputs, "found", value_ref(value_get(invocation->arguments, "query")));
    g_queue_push_tail(&trial->requests, g_memdup2(&request, sizeof request));
}

static void register_outputs(Monitor *monitor, const char *urn, const Value *outputs)
{
    assert_null(urn);
    value_assign(&((Trial *)monitor)->outputs, value_ref(outputs));
}

static void finish(Monitor *monitor, gboolean complete)
{
    Trial *trial = (Trial *)monitor;
    assert_false(trial->finished);
    assert_true(g_queue_is_empty(&trial->requests));
    trial->finished = TRUE;
    trial->complete = complete;
}

static const MonitorClass monitor_class = {.register_resource = register_resource,
                                           .invoke = invoke,
                                           .register_outputs = register_outputs,
                                           .finish = finish};

Trial *trial_new(const char *program, const char *stack_config)
{
    Trial *trial = g_new0(Trial, 1);
    trial->monitor = (Monitor){.class = &monitor_class, .diagnostics = diagnostics_new()};
    trial->scratch = scratch_new();
    trial->vault = vault_new();
    trial->goals = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)goal_unref);
    trial->invocations = g_string_new(NULL);
    trial->packages = test_packages(trial->scratch);
    Package toy = {.class = &toy_class, .spec.name = intern("tf-toy")};
    packages_add(trial->packages, g_memdup2(&toy, sizeof toy));

    g_autofree char *text = g_strconcat("name: test\nruntime: yaml\n", program, NULL);
    scratch_write(trial->scratch, "Pulumi.yaml", text);
    if (stack_config)
        scratch_write(trial->scratch, "Pulumi.dev.yaml", stack_config);
    return trial;
}

void trial_free(Trial *trial)
{
    if (trial->program)
        trial->program->class->free(trial->program);
    g_queue_clear_full(&trial->requests, request_free);
    g_hash_table_unref(trial->goals);
    g_string_free(trial->invocations, TRUE);
    g_ptr_array_unref(trial->monitor.diagnostics);
    value_unref(trial->outputs);
    packages_free(trial->packages);
    vault_free(trial->vault);
    scratch_free(trial->scratch);
    g_free(trial->text);
    g_free(trial);
}

gboolean trial_load(Trial *trial)
{
    if (trial->program)
        trial->program->class->free(trial->program);
    Diagnostics *diagnostics = trial->monitor.diagnostics;
    g_autoptr(Project) project = project_find(trial->scratch, diagnostics);
    trial->program =
        project ? program_load_project(project, "dev", trial->vault, trial->packages, diagnostics)
                : NULL;
    return trial->program != NULL;
}

void trial_start(Trial *trial)
{
    if (!trial->program && !trial_load(trial))
        fail_msg("%s", trial_diagnostics(trial));
    g_queue_clear_full(&trial->requests, request_free);
    g_hash_table_remove_all(trial->goals);
    trial->finished = FALSE;
    trial->program->class->start(trial->program, &trial->monitor);
}

static void answer(Request *request)
{
    Answer answer = {.ok = !g_str_has_prefix(request->name, "bad"),
                     .urn = request->urn,
                     .id = request->id,
                     .outputs = request->outputs};
    request->on_answer(&answer, request->data);
    request_free(request);
}

void trial_answer(Trial *trial, const char *name)
{
    for (guint i = 0; i < trial->requests.length; i++) {
        if (g_str_equal(((Request *)g_queue_peek_nth(&trial->requests, i))->name, name)) {
            answer(g_queue_pop_nth(&trial->requests, i));
            return;
        }
    }
    fail_msg("%s has not registered", name);
}

void trial_run(Trial *trial)
{
    trial_start(trial);
    while (!g_queue_is_empty(&trial->requests))
        answer(g_queue_pop_head(&trial->requests));
    assert_true(trial->finished);
}

const Goal *trial_goal(const Trial *trial, const char *name)
{
    return g_hash_table_lookup(trial->goals, name);
}

static const char *keep(Trial *trial, GString *text)
{
    g_free(trial->text);
    return trial->text = g_string_free(text, FALSE);
}

const char *trial_diagnostics(Trial *trial)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const Diagnostic, diagnostic, trial->monitor.diagnostics) {
        g_autofree char *line = diagnostic_format(diagnostic);
        g_string_append_printf(text, "%s\n", line);
    }
    return keep(trial, text);
}

const char *trial_names(Trial *trial, const GPtrArray *urns)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const char, urn, urns)
        g_string_append_printf(text, "%s%s", urn_index ? "," : "", urn_name(urn));
    return keep(trial, text);
}

static void append_source(GString *text, const Source *source)
{
    if (source->urn) {
        g_string_append_printf(text, " %s.%s", urn_name(source->urn),
                               source->output ? source->output : "*");
        return;
    }
    if (source->function) {
        g_string_append_printf(text, " %s()", type_short_name(source->function));
        return;
    }
    g_autofree char *value = value_dump(source->config_value);
    g_autofree char *place = position_format(source->config_position);
    g_string_append_printf(text, " %s=%s@%s", source->config_key, value, place);
}

const char *trial_origin(Trial *trial, const char *name, const char *path)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const Origin, origin, trial_goal(trial, name)->origins) {
        if (!g_str_equal(origin->path, path))
            continue;
        g_string_append_printf(text, "%u:", origin->position.line);
        for (guint i = 0; origin->sources && i < origin->sources->len; i++)
            append_source(text, &g_array_index(origin->sources, Source, i));
    }
    return keep(trial, text);
}
