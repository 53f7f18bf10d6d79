#include "cli/plan/saved.h"

#include "base/each.h"
#include "base/error.h"
#include "base/file.h"
#include "base/input.h"
#include "plan/departure.h"

#include <errno.h>

enum {
    SHOWN_DIFFERENCES = 20,
};

gboolean saved_plan_write(const char *path, const Plan *plan, gboolean target_dependents,
                          const char *seed, GError **error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        return fail(error, "cannot save the plan: %s", g_strerror(errno));
    plan_json_write(memory, plan,
                    &(PlanJsonStyle){.whole_values = TRUE,
                                     .target_dependents = target_dependents,
                                     .seed = seed});
    fputc('\n', memory);
    fclose(memory);

    g_autoptr(GBytes) content = g_bytes_new_static(text, size);
    if (file_replace_private(path, content, error))
        return TRUE;
    g_prefix_error(error, "cannot save the plan: ");
    return FALSE;
}

Plan *saved_plan_read(const char *path, PlanJsonStyle *out_style, GError **error)
{
    gboolean piped = g_str_equal(path, "-");
    g_autoptr(GBytes) content = piped ? input_read(stdin, FILE_MAX_MEBIBYTES, error)
                                      : input_read_path(path, FILE_MAX_MEBIBYTES, error);
    Plan *plan = content ? plan_json_read(content, out_style, error) : NULL;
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
