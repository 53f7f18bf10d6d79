#include "review/intake.h"

#include "base/error.h"
#include "report/plan_json.h"
#include "review/terraform.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void intake_free(Intake *intake)
{
    g_free(intake->name);
    value_unref(intake->saved);
    g_clear_pointer(&intake->foreign, foreign_free);
    g_clear_pointer(&intake->stream, documents_free);
    g_clear_pointer(&intake->log, pulumi_log_free);
    g_free(intake);
}

gboolean intake_refuse(const Intake *intake, GError **error)
{
    g_prefix_error(error, "cannot read a plan from %s: ", intake->name);
    return FALSE;
}

static gboolean refuse_foreign(const Value *document, GError **error)
{
    static const struct {
        const char *key, *what;
    } signs[] = {
        {"@level",
         "the log of `plan -json`, which has no values; use `plan -out=PLAN` and review PLAN"},
        {"encrypted_data", "an encrypted state or plan; pipe in `tofu show -json PLAN`"},
        {"lineage", "a Terraform or OpenTofu state, not a plan"},
        {"provider_schemas", "a provider schema, not a plan"},
        {"format_version",
         "a Terraform or OpenTofu state, not a plan; give `show -json` a plan file"},
        {"resourcePlans",
         "one of Pulumi's update plans, which has no old values; use `pulumi preview --json`"},
        {"deployment", "a Pulumi stack's state, not a plan"},
        {"checkpoint", "a Pulumi stack's state, not a plan"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
        if (value_get(document, signs[i].key))
            return fail(error, "it is %s", signs[i].what);
    return fail(error, "it is JSON, but not a plan of OpenTofu, Terraform, Pulumi or belay");
}

static gboolean is_terraform_plan(const Value *document)
{
    return value_get(document, "format_version") &&
           (value_get(document, "planned_values") || value_get(document, "resource_changes") ||
            value_get(document, "configuration"));
}

static gboolean read_document(Intake *intake, const Value *document, Tool tool, GError **error)
{
    if (value_get(document, "version") && value_get(document, "summary")) {
        intake->saved = value_ref(document);
    } else if (is_terraform_plan(document)) {
        intake->foreign = terraform_read(document, tool, error);
    } else if (!pulumi_is_preview(document)) {
        refuse_foreign(document, error);
    } else if (pulumi_log_add_preview(intake->log, document, error)) {
        intake->foreign = pulumi_read(intake->log, TRUE);
    }
    return intake->saved || intake->foreign;
}

static gboolean take_events(Intake *intake, GError **error)
{
    for (;;) {
        g_autoptr(Value) event = documents_pop(intake->stream);
        if (!event)
            break;
        if (!pulumi_log_add_event(intake->log, event, error))
            return FALSE;
    }
    if (!documents_ended(intake->stream))
        return TRUE;
    if (!pulumi_log_is_whole(intake->log))
        return fail(error, "it is cut short: Pulumi's events end before their summary");
    intake->foreign = pulumi_read(intake->log, TRUE);
    return TRUE;
}

gboolean intake_continue(Intake *intake, GError **error)
{
    return (documents_feed(intake->stream, error) && take_events(intake, error)) ||
           intake_refuse(intake, error);
}

static gboolean recognise(Intake *intake, Tool tool, GError **error)
{
    g_autoptr(Value) first = NULL;
    g_autoptr(Value) second = NULL;
    if (!documents_next(intake->stream, &first, error))
        return FALSE;
    if (!first)
        return fail(error, "it is empty");
    if (pulumi_is_event(first))
        return pulumi_log_add_event(intake->log, first, error) && take_events(intake, error);
    return read_document(intake, first, tool, error) &&
           documents_next(intake->stream, &second, error) &&
           (!second || fail(error, "it goes on after the plan, with a second JSON document"));
}

/* A zip archive, or OpenTofu's encrypted wrapping of one. A pipe has no beginning to look at. */
static gboolean is_binary_plan(int fd)
{
    char start[64] = "";
    return pread(fd, start, sizeof start - 1, 0) > 0 &&
           (g_str_has_prefix(start, ZIP_MARK) ||
            g_str_has_prefix(start, "{\"meta\":{\"key_provider."));
}

static int open_file(const char *path, PreviewOptions *options, GError **error)
{
    gboolean piped = g_str_equal(path, "-");
    int fd = piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        fail(error, "%s", g_strerror(errno));
    if (fd < 0 || piped || !is_binary_plan(fd))
        return fd;
    close(fd);
    return preview_binary_plan(options, path, error);
}

static gboolean repeats(const char *section, const Value *object, const char *key)
{
    return terraform_repeats(section, object, key) || plan_json_repeats(section, object, key);
}

Intake *intake_open(const char *path, const PreviewOptions *options, GError **error)
{
    g_autoptr(Intake) intake = g_new0(Intake, 1);
    PreviewOptions preview = *options;
    intake->name = g_strdup(!path                    ? "the project"
                            : g_str_equal(path, "-") ? "standard input"
                                                     : path);
    intake->log = pulumi_log_new();
    int fd = path ? open_file(path, &preview, error) : preview_project(&preview, error);
    if (preview.failed)
        pulumi_log_mark_failed(intake->log);
    intake->stream = fd < 0 ? NULL : documents_new(fd, repeats);
    if (intake->stream && recognise(intake, preview.tool, error))
        return g_steal_pointer(&intake);
    intake_refuse(intake, error);
    return NULL;
}
