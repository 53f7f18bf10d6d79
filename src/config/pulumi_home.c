#include "config/pulumi_home.h"

#define FOLDER_NAME ".pulumi"

char *pulumi_home(void)
{
    const char *moved = g_getenv("PULUMI_HOME");
    g_autofree char *usual = g_build_filename(g_get_home_dir(), FOLDER_NAME, NULL);
    return g_canonicalize_filename(moved && *moved ? moved : usual, NULL);
}

static void add_checkpoints(GPtrArray *paths, const char *folder, const char *project,
                            const char *stack)
{
    static const char *const endings[] = {".json", ".json.gz", ".json.zst"};
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++)
        g_ptr_array_add(paths,
                        g_strconcat(folder, "/stacks/", project, "/", stack, endings[i], NULL));
}

/* Pulumi writes this once a stack is selected in the folder, whatever its backend. */
static void add_workspaces(GPtrArray *paths, const char *home, const char *directory,
                           const char *project)
{
    static const char *const names[] = {"Pulumi.yaml", "Pulumi.yml"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *file = g_build_filename(directory, names[i], NULL);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, file, -1);
        g_ptr_array_add(paths, g_strconcat(home, "/workspaces/", project, "-", digest,
                                           "-workspace.json", NULL));
    }
}

char *pulumi_trace_find(const char *project_directory, const char *project, const char *stack)
{
    g_autofree char *usual_home = g_build_filename(g_get_home_dir(), FOLDER_NAME, NULL);
    g_autofree char *in_project = g_build_filename(project_directory, FOLDER_NAME, NULL);
    g_autofree char *home = pulumi_home();

    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    add_checkpoints(paths, in_project, project, stack);
    add_checkpoints(paths, usual_home, project, stack);
    add_workspaces(paths, home, project_directory, project);
    for (guint i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR))
            return g_ptr_array_steal_index(paths, i);
    return NULL;
}
