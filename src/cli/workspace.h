/* The project and stack that a command works on, and the questions that it may ask about them. */
#pragma once

#include "cli/command.h"
#include "config/project.h"
#include "state/store.h"

typedef struct {
    const char *directory;  /* Absolute: the folder that holds Pulumi.yaml. */
    char *config_directory; /* Absolute: where the stacks' config files are. */
    char *config_path;      /* This stack's, which need not exist. */
    const char *project;    /* Interned, as are the next two. */
    const char *stack;      /* From -s, or else the selected one, or else "dev". */
    const char *theme;      /* The stack's `belay:theme`, or NULL. */
    char *salt;             /* The stack config's, or NULL. */
    gboolean has_secret_config;
    Project *settings; /* Pulumi.yaml, as it was when this was opened. */
    Vault *vault;
    Backend backend; /* Its URL is NULL for the local state. */
    Store *store;    /* Open, and not locked. */
} Workspace;

/* The project in or above -C or the current folder, and nothing more. */
Project *workspace_find_project(const Arguments *arguments, GError **error);

/* Finds that project, and opens its stack `stack`; NULL means that of -s, or else the selected one.
 * Creates nothing on disk. */
Workspace *workspace_open(const Arguments *arguments, const char *stack, GError **error);
/* The same, and then workspace_check_stack(). */
Workspace *workspace_open_existing(const Arguments *arguments, const char *stack, GError **error);
/* The two halves of workspace_open(). Neither prints, and both are safe on any thread. The first
 * reads the project and the stack's config, and leaves `store` NULL. */
Workspace *workspace_read(const Arguments *arguments, const char *stack, GError **error);
gboolean workspace_open_store(Workspace *workspace, GError **error);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* Prints what the store has to tell. */
void workspace_notify(const Workspace *workspace);

/* Fails for a stack that nobody has made, whose name is likely a slip. "dev" always exists. */
gboolean workspace_check_stack(Workspace *workspace, GError **error);

/* Puts a passphrase in the vault, asking on the terminal if the environment gave none: twice if
 * the stack has no salt yet, and otherwise until it fits. Call it before anything is encrypted or
 * decrypted. With no passphrase and no terminal it is BELAY_ERROR_PASSPHRASE. */
gboolean workspace_need_passphrase(Workspace *workspace, GError **error);

/* TRUE with --yes. Otherwise shows `what` ("Remove db from the state") with the stack and the
 * backend, and wants "yes" typed. No terminal, or another answer, is BELAY_ERROR_DECIDE. */
gboolean workspace_consent(Workspace *workspace, const Arguments *arguments, const char *what,
                           GError **error);
