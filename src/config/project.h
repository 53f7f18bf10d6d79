/* A project's settings, from its Pulumi.yaml. Immutable, so any thread may read it. */
#pragma once

#include "config/yaml/document.h"

/* An entry of `packages`. All interned; all but `name` may be NULL. */
typedef struct {
    const char *name, *source, *version, *download_url;
} ProjectPackage;

typedef struct {
    char *directory; /* Absolute. */
    /* All interned. */
    const char *file; /* "Pulumi.yaml", within `directory`. */
    const char *name;
    const char *runtime;
    const char *main;             /* Or NULL. */
    const char *backend_url;      /* Or NULL. */
    const char *config_directory; /* stackConfigDir, relative to `directory`; or NULL. */
    gboolean refresh;             /* FALSE only under `options: {refresh: never}`. */
    GPtrArray *packages;          /* ProjectPackage. */
    Document *document;
} Project;

/* The project in `start_directory` or the nearest above it. NULL, with errors, if there is none or
 * it is bad. */
Project *project_find(const char *start_directory, Diagnostics *diagnostics);
/* The project as it is on disk now. Parses it again only if its file has changed. */
Project *project_reload(const Project *project, Diagnostics *diagnostics);
Project *project_ref(const Project *project);
void project_unref(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_unref)

/* The `options` of its runtime, or NULL. */
const Node *project_runtime_options(const Project *project);
/* Where its program runs: `main`, or the directory that holds that file. Absolute. */
char *project_program_directory(const Project *project);
/* The Python environment that the options name, absolute; or NULL. */
char *project_virtualenv(const Project *project);
/* The words that start its Python, for its program and for its dynamic providers. */
GStrv project_python_command(const Project *project);

/* NULL if `packages` does not list it. */
const ProjectPackage *project_package(const Project *project, const char *name);
/* Whether an entry of a project's `config` declares a key, rather than being just its value. */
gboolean config_is_declaration(const Node *entry);
/* The value that such an entry gives its key, or NULL. */
const Node *config_entry_value(const Node *entry);
