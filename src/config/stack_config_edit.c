#include "config/stack_config_private.h"

#include "base/error.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/turn.h"
#include "config/yaml/edit.h"

#include <errno.h>
#include <string.h>

static gboolean edit(StackConfig *config, const Path *path, const Value *value, GError **error)
{
    Document *edited = document_edit(config->document, path, value, error);
    if (!edited) {
        g_prefix_error(error, "%s: ", config->name);
        return FALSE;
    }
    stack_config_adopt(config, edited);
    return TRUE;
}

static const Node *stack_node(const StackConfig *config, const char *key)
{
    return g_hash_table_lookup(config->stack_values, stack_config_full_key(config, key));
}

/* The path from the file's root, with `key` spelled as the file has it. */
static Path *whole_path(const StackConfig *config, const char *key, const Path *inner)
{
    const Node *existing = stack_node(config, key);
    guint length = 2 + (inner ? inner->length : 0);
    Path *path = g_malloc0(sizeof(Path) + length * sizeof(PathPart));
    path->length = length;
    path->parts[0].key = intern("config");
    path->parts[1].key = existing ? existing->key : stack_config_full_key(config, key);
    for (guint i = 2; i < length; i++)
        path->parts[i] = inner->parts[i - 2];
    return path;
}

static gboolean check_inner(const StackConfig *config, const char *key, const Path *inner,
                            GError **error)
{
    const Node *node = stack_node(config, key);
    for (guint i = 0; inner && i < inner->length; i++) {
        const PathPart *part = &inner->parts[i];
        if (part->wildcard)
            return fail(error, "a config path cannot hold *");
        if (g_strcmp0(part->key, SECURE_KEY) == 0)
            return fail(error, "the key \"" SECURE_KEY "\" is reserved for secrets");
        if (node && secure_text(node))
            return fail(error, "this path goes into a secret, which can only be set whole");
        node = node_at(node, part);
    }
    return TRUE;
}

static Value *encrypt_value(const StackConfig *config, const Value *value, Vault *vault,
                            GError **error)
{
    g_autofree char *text = value_scalar_text(value);
    if (!text || !stack_config_salt(config)) {
        fail(error, "a secret must be a single value, in a config that has a salt");
        return NULL;
    }
    g_autofree char *ciphertext = vault_encrypt(vault, stack_config_salt(config), text, error);
    if (!ciphertext)
        return NULL;
    Value *secure = value_new_map();
    value_map_take(secure, SECURE_KEY, value_new_string(ciphertext));
    return secure;
}

gboolean stack_config_set(StackConfig *config, const char *key, const Path *inner,
                          const Value *value, Vault *vault, GError **error)
{
    if (!check_inner(config, key, inner, error))
        return FALSE;
    g_autoptr(Value) stored =
        value_has_secret(value) ? encrypt_value(config, value, vault, error) : value_ref(value);
    g_autoptr(Path) path = whole_path(config, key, inner);
    return stored && edit(config, path, stored, error);
}

gboolean stack_config_remove(StackConfig *config, const char *key, const Path *inner,
                             GError **error)
{
    if (!check_inner(config, key, inner, error))
        return FALSE;
    const Node *node = stack_node(config, key);
    for (guint i = 0; inner && i < inner->length; i++)
        node = node_at(node, &inner->parts[i]);
    if (!node)
        return fail(error, "%s does not set it", config->name);
    g_autoptr(Path) path = whole_path(config, key, inner);
    return edit(config, path, NULL, error);
}

static Document *with_salt(const Document *document, const char *salt, GError **error)
{
    g_autoptr(Path) path = path_parse(SALT_KEY, NULL);
    g_autoptr(Value) value = value_new_string(salt);
    return document_edit(document, path, value, error);
}

gboolean stack_config_set_salt(StackConfig *config, const char *salt, GError **error)
{
    if (stack_config_has_secrets(config))
        return fail(error, "%s has secrets under another salt", config->name);
    return stack_config_reencrypt(config, NULL, NULL, salt, error);
}

/* A ciphertext is unique, so replacing its text reaches it however the YAML is laid out. */
static gboolean reencrypt_text(const StackConfig *config, GString *text, Vault *old_vault,
                               Vault *new_vault, const char *new_salt, GError **error)
{
    g_autoptr(GHashTable) ciphertexts = g_hash_table_new(g_str_hash, g_str_equal);
    collect_ciphertexts(document_root(config->document), ciphertexts);
    g_autofree const char **olds = (const char **)g_hash_table_get_keys_as_array(ciphertexts, NULL);
    for (const char **old = olds; *old; old++) {
        g_autofree char *plain = stack_config_decrypt(config, old_vault, *old, error);
        g_autofree char *new = plain ? vault_encrypt(new_vault, new_salt, plain, error) : NULL;
        if (!new)
            return FALSE;
        if (g_string_replace(text, *old, new, 0) == 0)
            return fail(error, "a secret is written with escapes; write it on one line with none");
    }
    return TRUE;
}

gboolean stack_config_reencrypt(StackConfig *config, Vault *old_vault, Vault *new_vault,
                                const char *new_salt, GError **error)
{
    g_autoptr(Document) salted = with_salt(config->document, new_salt, error);
    g_autoptr(GString) text = salted ? document_text(salted, error) : NULL;
    if (!text || !reencrypt_text(config, text, old_vault, new_vault, new_salt, error)) {
        g_prefix_error(error, "%s: ", config->name);
        return FALSE;
    }

    g_autoptr(GBytes) content = g_bytes_new(text->str, text->len);
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    Document *document = document_parse(content, config->name, ignored);
    if (!document)
        return fail(error, "%s: its secrets cannot be rewritten in place", config->name);
    stack_config_adopt(config, document);
    return TRUE;
}

static gboolean replace_file(StackConfig *config, GError **error)
{
    g_autoptr(GBytes) current = file_read(config->path, NULL);
    if (current && config->on_disk ? !g_bytes_equal(current, config->on_disk)
                                   : current != config->on_disk)
        return fail(error, "%s changed meanwhile, so nothing was written; try again", config->name);

    GBytes *content = document_content(config->document);
    if (!file_replace(config->path, content, error))
        return FALSE;
    g_bytes_unref(config->on_disk);
    config->on_disk = g_bytes_ref(content);
    return TRUE;
}

gboolean stack_config_save(StackConfig *config, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(config->path);
    if (g_mkdir_with_parents(directory, 0777) != 0)
        return fail(error, "cannot write %s: %s", config->name, g_strerror(errno));

    /* Keeps another belay from writing between the comparison and the rename. */
    g_auto(Turn) turn = turn_wait(directory, error);
    return turn >= 0 && replace_file(config, error);
}
