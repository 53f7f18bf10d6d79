/* What reading and editing a stack's config share. */
#pragma once

#include "config/stack_config.h"

#define SALT_KEY "encryptionsalt"
#define SECURE_KEY "secure"

struct StackConfig {
    Project *project;
    char *path;
    const char *name; /* The file as messages show it. */
    GBytes *on_disk;  /* NULL if there is no file. */
    Document *document;
    GHashTable *stack_values; /* Full key to Node. */
    GHashTable *project_values;
    GHashTable *declared_secrets;
};

/* Takes `document` as the config's text from now on. */
void stack_config_adopt(StackConfig *config, Document *document);
/* The ciphertext of a {secure: ...} map; NULL for any other node. */
const char *secure_text(const Node *node);
/* Adds the ciphertext of each secret within `node` to a set. */
void collect_ciphertexts(const Node *node, GHashTable *ciphertexts);
char *stack_config_decrypt(const StackConfig *config, Vault *vault, const char *ciphertext,
                           GError **error);
