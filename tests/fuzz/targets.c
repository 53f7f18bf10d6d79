#include "tests/fuzz/targets.h"

#include "plan/decision.h"
#include "provider/terraform/value/wire.h"
#include "report/plan_json.h"
#include "review/forecast.h"
#include "review/intake.h"
#include "rpc/frame.h"
#include "rpc/pulumi/properties.h"
#include "state/deployment.h"
#include "tests/unit/program/trial.h"

/* msgpack-c asks for as many items as a header claims, and copes with a refusal. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=1024";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static char *text_of(GBytes *data)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(data, &size);
    return g_strndup(size ? bytes : "", size);
}

static gboolean run_program(const char *text)
{
    /* These read files, and none but the scratch project's is any business of a test. */
    if (strstr(text, "readFile") || strstr(text, "Archive") || strstr(text, "Asset") ||
        strstr(text, "fn::file"))
        return FALSE;
    g_autoptr(Trial) trial = trial_new(text, NULL);
    if (!trial_load(trial))
        return FALSE;
    trial_run(trial);
    return trial->complete;
}

static gboolean parse_program(GBytes *data)
{
    g_autofree char *text = text_of(data);
    return run_program(text);
}

static gboolean parse_expression(GBytes *data)
{
    g_autofree char *text = text_of(data);
    g_autofree char *program = g_strconcat("variables: {a: {b: [1, {c: x}], d.e: 2}}\n"
                                           "resources: {box: {type: toy_box}}\n"
                                           "outputs:\n  result: ",
                                           text, NULL);
    return run_program(program);
}

static gboolean parse_path(GBytes *data)
{
    g_autofree char *text = text_of(data);
    g_autoptr(Path) path = path_parse(text, NULL);
    path_overlaps(text, "a.b[1]");
    path_root(text);
    if (!path)
        return FALSE;
    g_autoptr(Value) root = test_value("{'a': {'b': [1, {'c': '?'}]}, 's': {'$secret': [2]}}");
    g_autoptr(Value) empty = value_new_map();
    path_get(root, path);
    value_unref(path_set(root, path, root, NULL));
    value_unref(path_set(root, path, NULL, NULL));
    value_unref(path_copy(empty, root, path));
    return TRUE;
}

/* What is read must also read back from the way that it is written. */
static gboolean parse_decision(GBytes *data)
{
    g_autofree char *text = text_of(data);
    Decision decision;
    if (!decision_parse_flag(text, &decision, NULL))
        return FALSE;
    g_autofree char *written = decision_format(&decision);
    Decision again;
    if (!decision_parse_flag(written, &again, NULL) || !decision_equal(&decision, &again))
        g_error("%s does not read back", written);
    return TRUE;
}

static gboolean parse_frame(GBytes *data)
{
    g_autoptr(GByteArray) stream = g_bytes_unref_to_array(g_bytes_ref(data));
    auto_message Pu__Struct *message = frame_unpack(stream, &pu__struct__descriptor, NULL);
    g_autoptr(Value) value = message ? properties_decode(message, 0, NULL) : NULL;
    return value != NULL;
}

static gboolean parse_msgpack(GBytes *data)
{
    g_autoptr(Value) type =
        test_value("['object', {'s': 'string', 'n': 'number', 'b': 'bool', 'd': 'dynamic',"
                   " 'l': ['list', 'string'], 'e': ['set', 'number'], 'm': ['map', 'dynamic'],"
                   " 't': ['tuple', ['bool', 'string']]}]");
    g_autoptr(TfShape) shape = tf_shape_from_type(type);
    g_autoptr(TfTypes) types = tf_types_new();
    gsize size = 0;
    gpointer bytes = g_bytes_unref_to_data(g_bytes_ref(data), &size);
    g_autoptr(TfPacked) packed = tf_packed_new(bytes, size);
    g_autoptr(Value) value = tf_unpack(shape, packed, types, NULL);
    if (value)
        tf_packed_free(tf_pack(shape, value, types));
    return value != NULL;
}

static gboolean write_back(Plan *taken)
{
    g_autoptr(Plan) plan = taken;
    if (!plan)
        return FALSE;
    FILE *sink = fopen("/dev/null", "we");
    plan_json_write(sink, plan, &(PlanJsonStyle){.whole_values = TRUE});
    fclose(sink);
    return TRUE;
}

static gboolean parse_saved_plan(GBytes *data)
{
    g_autofree char *text = text_of(data);
    g_autoptr(Value) root = value_parse(text, NULL);
    return write_back(plan_json_read(root, NULL, NULL));
}

static gboolean parse_foreign_plan(GBytes *data)
{
    /* For a binary plan, belay would start OpenTofu. */
    g_autofree char *text = text_of(data);
    if (g_str_has_prefix(text, "PK") || g_str_has_prefix(text, "{\"meta\""))
        return FALSE;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch, "plan", NULL);
    g_file_set_contents_full(path, g_bytes_get_data(data, NULL), (gssize)g_bytes_get_size(data),
                             G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autoptr(Intake) intake = intake_open(path, &(PreviewOptions){.directory = scratch}, NULL);
    while (intake && !intake->saved && !intake->foreign)
        if (!intake_continue(intake, NULL))
            return FALSE;
    if (!intake || !intake->foreign)
        return FALSE;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Catalog) catalog = catalog_new(scratch, diagnostics);
    return write_back(forecast_plan(intake->foreign, NULL, catalog, NULL));
}

static gboolean parse_state(GBytes *data)
{
    g_autoptr(Vault) vault = vault_new();
    g_autoptr(Snapshot) snapshot = deployment_import(data, vault, NULL);
    if (!snapshot || !deployment_check(snapshot, "test", "dev", NULL))
        return FALSE;
    g_bytes_unref(deployment_export(snapshot, &(Cipher){vault, NULL}, TRUE, NULL));
    return TRUE;
}

const FuzzTarget fuzz_targets[] = {
    {"program", parse_program},
    {"expression", parse_expression},
    {"path", parse_path},
    {"decision", parse_decision},
    {"frame", parse_frame},
    {"msgpack", parse_msgpack},
    {"saved-plan", parse_saved_plan},
    {"terraform-plan", parse_foreign_plan},
    {"pulumi-plan", parse_foreign_plan},
    {"state", parse_state},
    {0},
};
