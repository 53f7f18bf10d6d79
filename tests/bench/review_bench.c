/* Usage: review_bench [MEGABYTES]
 * Times the opening of a large OpenTofu plan: one root, and chains of five that hang on it. */
#include "review/forecast.h"
#include "review/intake.h"

#include <stdio.h>
#include <sys/resource.h>

enum {
    MEGABYTES = 50,
    CHAIN = 5,
    ATTRIBUTES = 20,
    RESOURCE_BYTES = 3660,
    TARGET_MS = 2000,
};

static guint parent_of(guint index)
{
    return index % CHAIN == 1 ? 0 : index - 1;
}

static void write_values(FILE *out, guint index, gboolean is_old)
{
    fputc('{', out);
    for (guint i = 0; i < ATTRIBUTES; i++)
        fprintf(out, "\"attribute_%02u\":\"value-%u-%u\",", i, index, i);
    if (is_old)
        fprintf(out, "\"id\":\"id-%u\",\"parent\":\"id-%u\",", index, parent_of(index));
    fprintf(out, "\"name\":\"role-%u\",\"size\":%d,\"tags\":{\"team\":\"shop\"}}", index,
            index == 0 && !is_old);
}

static void write_head(FILE *out, guint index)
{
    fprintf(out,
            "%s{\"address\":\"aws_iam_role.r%u\",\"mode\":\"managed\",\"type\":\"aws_iam_role\","
            "\"name\":\"r%u\",\"provider_name\":\"registry.opentofu.org/hashicorp/aws\",",
            index ? "," : "", index, index);
}

static void write_state(FILE *out, guint count, gboolean is_old)
{
    fputs("{\"root_module\":{\"resources\":[", out);
    for (guint i = 0; i < count; i++) {
        write_head(out, i);
        fputs("\"values\":", out);
        write_values(out, i, is_old);
        if (is_old && i > 0)
            fprintf(out, ",\"depends_on\":[\"aws_iam_role.r0\",\"aws_iam_role.r%u\"]",
                    parent_of(i));
        fputs(",\"sensitive_values\":{\"tags\":{}}}", out);
    }
    fputs("]}}", out);
}

static void write_change(FILE *out, guint index)
{
    write_head(out, index);
    fputs("\"change\":{\"actions\":[\"delete\",\"create\"],\"before\":", out);
    write_values(out, index, TRUE);
    fputs(",\"after\":", out);
    write_values(out, index, FALSE);
    fprintf(out,
            ",\"after_unknown\":{\"id\":true,\"parent\":true},\"before_sensitive\":{\"tags\":{}},"
            "\"after_sensitive\":{\"tags\":{}},\"replace_paths\":[[\"%s\"]]}}",
            index ? "parent" : "size");
}

static void write_plan(FILE *out, guint count)
{
    fputs("{\"format_version\":\"1.2\",\"terraform_version\":\"1.11.5\",\"planned_values\":", out);
    write_state(out, count, FALSE);
    fputs(",\"resource_changes\":[", out);
    for (guint i = 0; i < count; i++)
        write_change(out, i);
    fputs("],\"prior_state\":{\"values\":", out);
    write_state(out, count, TRUE);
    fputs("},\"configuration\":{\"root_module\":{\"resources\":[", out);
    for (guint i = 0; i < count; i++) {
        write_head(out, i);
        if (i == 0)
            fputs("\"expressions\":{\"size\":{\"constant_value\":1}}}", out);
        else
            fprintf(out, "\"expressions\":{\"parent\":{\"references\":[\"aws_iam_role.r%u.id\"]}}}",
                    parent_of(i));
    }
    fputs("]}}}", out);
}

static gboolean measure(const char *path, long size, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    g_autoptr(Catalog) catalog = catalog_new(NULL, mistakes);
    g_autoptr(Intake) intake = intake_open(path, &(PreviewOptions){.directory = "."}, error);
    g_autoptr(Plan) plan = intake ? forecast_plan(intake->foreign, NULL, catalog, error) : NULL;
    if (!plan)
        return FALSE;
    double opening = g_timer_elapsed(timer, NULL) * 1e3;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);

    g_timer_start(timer);
    g_autoptr(Decisions) decisions = decisions_with(
        NULL, &(Decision){.kind = DECISION_IGNORE, .name = "aws_iam_role.r0", .path = "size"});
    g_autoptr(Plan) decided = forecast_plan(intake->foreign, decisions, catalog, error);
    printf("| Plan | Replaces | Opens in | Target | Peak memory | A decision "
           "|\n|---|---|---|---|---|---|\n"
           "| %.0f MB | %u | %.0f ms | %d ms | %ld MiB | %.0f ms |\n",
           (double)size / 1e6, plan->summary[ACTION_REPLACE], opening, TARGET_MS,
           usage.ru_maxrss >> 10, g_timer_elapsed(timer, NULL) * 1e3);
    return decided != NULL;
}

int main(int argc, char **argv)
{
    guint64 megabytes = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 10) : MEGABYTES;
    FILE *file = tmpfile();
    g_assert(file);
    write_plan(file, megabytes * 1000000 / RESOURCE_BYTES);
    fflush(file);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", fileno(file));
    g_autoptr(GError) error = NULL;
    if (!measure(path, ftell(file), &error))
        fprintf(stderr, "%s\n", error->message);
    fclose(file);
    return error != NULL;
}
