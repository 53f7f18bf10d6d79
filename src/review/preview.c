#include "review/preview.h"

#include "base/error.h"

#include <errno.h>
#include <gio/gio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Plans hold secrets in clear, so they stay in memory, and never reach a disk. */
#define PLAN_FD 3
#define PLAN_PATH "/dev/fd/" G_STRINGIFY(PLAN_FD)

static gboolean has_file(const char *directory, const char *pattern)
{
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (g_regex_match_simple(pattern, name, 0, 0))
            return TRUE;
    return FALSE;
}

static gboolean is_installed(Tool tool)
{
    g_autofree char *path = g_find_program_in_path(tool_command(tool));
    return path != NULL;
}

/* The lock file's first line names the tool that keeps it. */
static Tool choose_hcl_tool(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, ".terraform.lock.hcl", NULL);
    g_autofree char *lock = NULL;
    gboolean wants_terraform =
        g_file_get_contents(path, &lock, NULL, NULL) && strstr(lock, "\"terraform init\"");
    return is_installed(TOOL_TERRAFORM) && (wants_terraform || !is_installed(TOOL_OPENTOFU))
               ? TOOL_TERRAFORM
               : TOOL_OPENTOFU;
}

static int memory_file(GError **error)
{
    int fd = memfd_create("plan", MFD_CLOEXEC);
    if (fd < 0)
        fail(error, "%s", g_strerror(errno));
    return fd;
}

/* `output` and `plan` may be -1. */
static gboolean run(PreviewOptions *options, const char *const *words, char *const *more,
                    int output, int plan, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, tool_command(options->tool));
    g_strv_builder_addv(builder, (const char **)words);
    if (more)
        g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) line = g_strv_builder_end(builder);
    if (!is_installed(options->tool))
        return fail(error, "%s is not on the PATH", line[0]);

    /* The tool's own text would show the secrets that it failed to mark. */
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(output < 0 ? G_SUBPROCESS_FLAGS_STDOUT_SILENCE : 0);
    g_subprocess_launcher_set_cwd(launcher, options->directory);
    if (options->stack && tool_reads_hcl(options->tool))
        g_subprocess_launcher_setenv(launcher, "TF_WORKSPACE", options->stack, TRUE);
    if (output >= 0)
        g_subprocess_launcher_take_stdout_fd(launcher, dup(output));
    if (plan >= 0)
        g_subprocess_launcher_take_fd(launcher, dup(plan), PLAN_FD);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)line, error);
    if (!process || !g_subprocess_wait(process, NULL, error))
        return FALSE;
    /* Pulumi reports a program's errors within its JSON. */
    gboolean has_told = options->tool == TOOL_PULUMI && lseek(output, 0, SEEK_END) > 0;
    options->failed = !g_subprocess_get_successful(process);
    return !options->failed || has_told || fail(error, "`%s %s` failed", line[0], line[1]);
}

static int capture(PreviewOptions *options, const char *const *words, char *const *more, int plan,
                   GError **error)
{
    int output = memory_file(error);
    if (output >= 0 && run(options, words, more, output, plan, error) &&
        lseek(output, 0, SEEK_SET) == 0)
        return output;
    if (output >= 0)
        close(output);
    return -1;
}

static int show(PreviewOptions *options, const char *path, int plan, GError **error)
{
    return capture(options, (const char *const[]){"show", "-json", "-no-color", path, NULL}, NULL,
                   plan, error);
}

int preview_binary_plan(PreviewOptions *options, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!tool_reads_hcl(options->tool))
        options->tool = choose_hcl_tool(options->directory);
    int fd = show(options, absolute, -1, error);
    if (fd < 0)
        g_prefix_error(error, "a binary plan needs its tool and its project (-C DIR), and ");
    return fd;
}

/* Planning in a workspace that does not exist would create it, and show an empty one's plan. */
static gboolean check_workspace(const PreviewOptions *options, GError **error)
{
    PreviewOptions anywhere = *options;
    anywhere.stack = NULL;
    int fd = capture(&anywhere, (const char *const[]){"workspace", "list", "-no-color", NULL}, NULL,
                     -1, error);
    if (fd < 0)
        return FALSE;
    g_autoptr(GMappedFile) list = g_mapped_file_new_from_fd(fd, FALSE, error);
    close(fd);
    if (!list)
        return FALSE;
    g_autofree char *text =
        g_strndup(g_mapped_file_get_contents(list), g_mapped_file_get_length(list));
    g_auto(GStrv) names = g_strsplit_set(text ? text : "", "* \n", -1);
    return g_strv_contains((const char *const *)names, options->stack) ||
           fail(error, "`%s workspace list` has no %s", tool_command(options->tool),
                options->stack);
}

static int preview_hcl(PreviewOptions *options, GError **error)
{
    static const char *const words[] = {"plan", "-input=false", "-no-color", ("-out=" PLAN_PATH),
                                        NULL};
    if (options->stack && !check_workspace(options, error))
        return -1;
    int plan = memory_file(error);
    if (plan < 0)
        return -1;
    int output = run(options, words, options->words, -1, plan, error)
                     ? show(options, PLAN_PATH, plan, error)
                     : -1;
    close(plan);
    return output;
}

int preview_project(PreviewOptions *options, GError **error)
{
    if (options->tool == TOOL_BELAY && has_file(options->directory, "^Pulumi\\.ya?ml$"))
        options->tool = TOOL_PULUMI;
    else if (options->tool == TOOL_BELAY && has_file(options->directory, "\\.(tf|tofu)(\\.json)?$"))
        options->tool = choose_hcl_tool(options->directory);
    if (options->tool == TOOL_BELAY) {
        fail_with(error, BELAY_ERROR_USAGE,
                  "there is no Pulumi, OpenTofu or Terraform project in %s; name a FILE, or - for "
                  "standard input",
                  options->directory);
        return -1;
    }
    if (tool_reads_hcl(options->tool))
        return preview_hcl(options, error);
    const char *const words[] = {"preview",
                                 "--json",
                                 "--non-interactive",
                                 "--show-sames",
                                 "--show-replacement-steps",
                                 "--show-reads",
                                 options->stack ? "--stack" : NULL,
                                 options->stack,
                                 NULL};
    return capture(options, words, options->words, -1, error);
}
