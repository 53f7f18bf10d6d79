#include "ui/editor.h"

static const char *editor_command(void)
{
    static const char *const VARIABLES[] = {"VISUAL", "EDITOR"};
    for (gsize i = 0; i < G_N_ELEMENTS(VARIABLES); i++) {
        const char *command = g_getenv(VARIABLES[i]);
        if (command && *command)
            return command;
    }
    return "vi";
}

gboolean editor_open(const char *directory, Position position, GError **error)
{
    /* The variable is shell text, as it is for git. The file's name is only ever an argument. */
    g_autofree char *script = g_strdup_printf("%s \"$@\" </dev/tty >/dev/tty", editor_command());
    g_autofree char *line = g_strdup_printf("+%u", MAX(position.line, 1));
    g_autofree char *base = g_canonicalize_filename(directory ? directory : ".", NULL);
    g_autofree char *path = g_canonicalize_filename(position.file, base);
    char *argv[] = {"/bin/sh", "-c", script, "editor", line, path, NULL};
    int status = 0;
    if (g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, error) &&
        g_spawn_check_wait_status(status, error))
        return TRUE;
    g_prefix_error(error, "%s: ", editor_command());
    return FALSE;
}
