#include "cli/job/saved.h"

#include "base/error.h"
#include "base/file.h"
#include "plan/departure.h"
#include "review/documents.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    SHOWN_DIFFERENCES = 20,
};

typedef struct {
    const Plan *plan;
    PlanJsonStyle style;
} Saving;

static void write_plan(FILE *stream, gconstpointer data)
{
    const Saving *saving = data;
    plan_json_write(stream, saving->plan, &saving->style);
    fputc('\n', stream);
}

gboolean saved_plan_write(const char *path, const Plan *plan, const char *seed, GError **error)
{
    Saving saving = {plan, {.whole_values = TRUE, .seed = seed}};
    if (file_stream_private(path, write_plan, &saving, error))
        return TRUE;
    g_prefix_error(error, "cannot save the plan: ");
    return FALSE;
}

/* Takes `fd`. */
static Plan *read_plan(int fd, const char **out_seed, GError **error)
{
    g_autoptr(Documents) documents = documents_new(fd, plan_json_repeats);
    g_autoptr(Value) root = NULL;
    g_autoptr(Value) more = NULL;
    if (!documents_next(documents, &root, error) || !documents_next(documents, &more, error))
        return NULL;
    if (root && !more)
        return plan_json_read(root, out_seed, error);
    fail(error, more ? "it goes on after one JSON document" : "it is empty");
    return NULL;
}

Plan *saved_plan_read(const char *path, const char **out_seed, GError **error)
{
    gboolean piped = g_str_equal(path, "-");
    int fd = piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        fail(error, "%s", g_strerror(errno));
    Plan *plan = fd < 0 ? NULL : read_plan(fd, out_seed, error);
    if (!plan)
        g_prefix_error(error, "cannot read a plan from %s: ", piped ? "standard input" : path);
    return plan;
}

gboolean saved_plan_check(const Plan *saved, const Plan *fresh, GError **error)
{
    g_autoptr(GString) differences = g_string_new(NULL);
    if (g_strcmp0(saved->program_fingerprint, fresh->program_fingerprint) != 0)
        g_string_append(differences, "\n  the program or its config has changed");
    if (g_strcmp0(saved->state_revision, fresh->state_revision) != 0)
        g_string_append(differences, "\n  the state has changed");
    g_autoptr(GPtrArray) departures = plan_departures(saved, fresh);
    for (guint i = 0; i < MIN(departures->len, SHOWN_DIFFERENCES); i++)
        g_string_append_printf(differences, "\n  %s", (const char *)departures->pdata[i]);
    if (departures->len > SHOWN_DIFFERENCES)
        g_string_append_printf(differences, "\n  and %u more", departures->len - SHOWN_DIFFERENCES);
    if (differences->len == 0)
        return TRUE;
    return fail_with(error, BELAY_ERROR_DECIDE,
                     "the saved plan is stale, so nothing was run:%s\nSave and review a new one.",
                     differences->str);
}
