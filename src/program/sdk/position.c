#include "program/sdk/position.h"

#include "base/file.h"
#include "base/intern.h"
#include "program/sdk/launch/source_tree.h"

/* a.js:3:7 or a.ts(3,7), or else Python's "a.py", line 3. */
#define MENTION                                                        \
    "(?<![^\\s\"'(])([^\\s\"'(]{1,500}\\.[a-z]{1,5})(?:[:(]|\", line " \
    ")(\\d+)(?:[:,](\\d+))?\\)?(: )?"
#define PYTHON_TRACE "Traceback (most recent call last)"

/* The file as positions name it; NULL unless it is the user's. */
static const char *own_file(const Launch *launch, const char *path)
{
    const char *in_project = directory_relative(launch->setting->project->directory, path);
    const char *in_program = directory_relative(launch->directory, path);
    if (in_project)
        return path_is_installed(in_project) ? NULL : intern(in_project);
    return in_program && !path_is_installed(in_program) ? intern(path) : NULL;
}

static Position position_of_place(const Launch *launch, const Sdk__Place *place)
{
    g_autofree char *path = place ? g_filename_from_uri(place->uri, NULL, NULL) : NULL;
    const char *file = path ? own_file(launch, path) : NULL;
    return file ? (Position){file, MAX(place->line, 0), MAX(place->column, 0)} : NO_POSITION;
}

Position position_of_call(const Launch *launch, const Sdk__Place *place, const Sdk__Trace *trace)
{
    Position position = position_of_place(launch, place);
    for (gsize i = 0; !position.file && trace && i < trace->n_frames; i++)
        position = position_of_place(launch, trace->frames[i]->place);
    return position;
}

gboolean trace_is_in_callback(const Sdk__Trace *trace)
{
    /* Where the SDKs for Node, Python and Go implement apply(). */
    static const char *const files[] = {"pulumi/output.ts", "pulumi/output.js", "pulumi/output.py",
                                        "/go/internal/types.go"};
    for (gsize i = 0; trace && i < trace->n_frames; i++) {
        const Sdk__Place *place = trace->frames[i]->place;
        for (guint f = 0; place && f < G_N_ELEMENTS(files); f++)
            if (g_str_has_suffix(place->uri, files[f]))
                return TRUE;
    }
    return !trace || trace->n_frames == 0;
}

static guint number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (guint)g_ascii_strtoull(digits, NULL, 10) : 0;
}

static Position position_of_mention(const Launch *launch, const GMatchInfo *match)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *path = g_canonicalize_filename(name, launch->directory);
    const char *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? own_file(launch, path) : NULL;
    return (Position){file, number_in(match, 2), number_in(match, 3)};
}

static GString *with_relative_paths(const Launch *launch, const char *message)
{
    g_autofree char *url = g_strconcat("file://", launch->directory, G_DIR_SEPARATOR_S, NULL);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    GString *text = g_string_new(valid);
    g_string_replace(text, url, "", 0);
    g_autofree char *itself = g_strconcat("'", launch->directory, "/'", NULL);
    g_string_replace(text, itself, "'.'", 0);
    g_string_replace(text, url + strlen("file://"), "", 0);
    return text;
}

char *position_extract(const Launch *launch, const char *message, Position *position)
{
    g_autoptr(GString) text = with_relative_paths(launch, message);
    gboolean innermost_is_last = strstr(text->str, PYTHON_TRACE) != NULL;
    g_autoptr(GRegex) mention = g_regex_new(MENTION, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(mention, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Position found = position_of_mention(launch, match);
        if (!found.file)
            continue;
        *position = found;
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (start == 0 && text->str[end - 1] == ' ')
            return g_strdup(text->str + end);
        if (!innermost_is_last)
            break;
    }
    return g_strdup(text->str);
}
