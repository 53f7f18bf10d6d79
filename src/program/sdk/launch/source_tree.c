#include "program/sdk/launch/source_tree.h"

#include "base/each.h"
#include "base/file.h"

#include <fnmatch.h>

static const char *const source_patterns[] = {
    "*.[jt]s",   "*.[cm][jt]s", "*.[jt]sx", "package*.json",  "tsconfig*.json",
    "*.lock",    "pnpm-*.yaml", "*.py",     "pyproject.toml", "requirements*.txt",
    "*.go",      "go.mod",      "go.sum",   "*.[cf]s",        "*.vb",
    "*.??proj",  "*.java",      "*.kt",     "*.scala",        "pom.xml",
    "*.gradle*", NULL,
};
static const char *const installed_folders[] = {"node_modules", "site-packages", "dist-packages",
                                                "vendor", NULL};
static const char *const built_folders[] = {"__pycache__", "bin", "obj", "target", NULL};

/* The .gitignore of one directory, and through `outer`, of those around it. */
typedef struct Ignores {
    const char *directory;
    char **patterns;
    const struct Ignores *outer;
} Ignores;

gboolean path_is_installed(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, G_DIR_SEPARATOR_S, -1);
    for (char **part = parts; *part; part++)
        if (g_strv_contains(installed_folders, *part))
            return TRUE;
    return FALSE;
}

static gboolean is_source_name(const char *name)
{
    for (const char *const *pattern = source_patterns; *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_source_folder(const char *path, const char *name)
{
    g_autofree char *environment = g_build_filename(path, "pyvenv.cfg", NULL);
    return !g_strv_contains(installed_folders, name) && !g_strv_contains(built_folders, name) &&
           !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
           !g_file_test(environment, G_FILE_TEST_EXISTS);
}

static char **read_patterns(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, ".gitignore", NULL);
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    char **patterns = g_strsplit(text ? text : "", "\n", -1);
    for (char **pattern = patterns; *pattern; pattern++)
        if (g_str_has_suffix(g_strchomp(*pattern), "/"))
            (*pattern)[strlen(*pattern) - 1] = '\0';
    return patterns;
}

static gboolean matches(const char *pattern, const char *relative, const char *name)
{
    if (g_str_has_prefix(pattern, "**/"))
        pattern += strlen("**/");
    if (!strchr(pattern, '/'))
        return fnmatch(pattern, name, 0) == 0;
    return fnmatch(pattern + (*pattern == '/'), relative, FNM_PATHNAME) == 0;
}

static gboolean is_ignored(const Ignores *ignores, const char *path, const char *name)
{
    if (!ignores)
        return FALSE;
    gboolean ignored = is_ignored(ignores->outer, path, name);
    const char *relative = path + strlen(ignores->directory) + 1;
    for (char **pattern = ignores->patterns; *pattern; pattern++) {
        gboolean negated = **pattern == '!';
        if (matches(*pattern + negated, relative, name))
            ignored = !negated;
    }
    return ignored;
}

static void record(SourceFiles *files, const char *directory, const Ignores *outer)
{
    g_auto(GStrv) patterns = read_patterns(directory);
    Ignores ignores = {directory, patterns, outer};
    g_autoptr(GPtrArray) names = directory_list(directory, NULL);
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (*name == '.' || is_ignored(&ignores, path, name))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (is_source_folder(path, name))
                record(files, path, &ignores);
        } else if (is_source_name(name)) {
            g_autofree char *digest = path_digest(path, NULL);
            source_files_add(files, path, digest);
        }
    }
}

void source_tree_record(SourceFiles *files, const char *project_directory,
                        const char *program_directory)
{
    record(files, project_directory, NULL);
    if (!g_str_equal(project_directory, program_directory))
        record(files, program_directory, NULL);
}
