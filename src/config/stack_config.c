#include "config/stack_config_private.h"

#include "base/each.h"
#include "base/error.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/text.h"

#include <string.h>

static char *relative_path(const Project *project, const char *stack)
{
    /* As in Pulumi, a stack's file has the extension of its project's. */
    g_autofree char *file = g_strconcat("Pulumi.", stack, strrchr(project->file, '.'), NULL);
    return g_build_filename(project->config_directory ? project->config_directory : "", file, NULL);
}

char *stack_config_path(const Project *project, const char *stack)
{
    g_autofree char *relative = relative_path(project, stack);
    return g_canonicalize_filename(relative, project->directory);
}

static const Node *root_of(const StackConfig *config)
{
    return document_root(config->document);
}

static GPtrArray *config_entries(const Node *root)
{
    const Node *entries = node_get(root, "config");
    return entries && entries->kind == VALUE_MAP ? entries->items : NULL;
}

static void index_value(const StackConfig *config, GHashTable *values, const char *key,
                        const Node *value)
{
    if (value)
        g_hash_table_insert(values, (gpointer)stack_config_full_key(config, key), (gpointer)value);
}

void stack_config_adopt(StackConfig *config, Document *document)
{
    document_free(config->document);
    config->document = document;
    g_hash_table_remove_all(config->stack_values);
    FOR_EACH (const Node, entry, config_entries(root_of(config)))
        index_value(config, config->stack_values, entry->key, entry);
}

static void index_project(StackConfig *config)
{
    FOR_EACH (const Node, entry, config_entries(document_root(config->project->document))) {
        index_value(config, config->project_values, entry->key, config_entry_value(entry));
        const Node *secret = node_get(entry, "secret");
        if (secret && value_bool(secret->scalar))
            index_value(config, config->declared_secrets, entry->key, entry);
    }
}

static void check_entries(const StackConfig *config, Diagnostics *diagnostics)
{
    const Node *entries = node_get(root_of(config), "config");
    if (entries && entries->kind != VALUE_NULL)
        node_expect(entries, VALUE_MAP, diagnostics);
    FOR_EACH (const Node, entry, config_entries(root_of(config))) {
        const Node *winner = stack_config_node(config, entry->key);
        if (winner != entry)
            diagnostics_add(diagnostics, SEVERITY_ERROR, winner->key_position,
                            "%s is set twice; it is first set on line %u, as %s", winner->key,
                            entry->key_position.line, entry->key);
    }
}

static void check_services(const Node *root, Diagnostics *diagnostics)
{
    const char *provider = node_get_text(root, "secretsprovider");
    if (provider && !g_str_equal(provider, "passphrase"))
        diagnostics_add(diagnostics, SEVERITY_ERROR, node_get(root, "secretsprovider")->position,
                        "the secrets provider %.*s is not supported; belay needs a passphrase. "
                        "Switch with `pulumi stack change-secrets-provider passphrase`",
                        (int)strcspn(provider, ":"), provider);

    const Node *environment = node_get(root, "environment");
    if (environment && environment->items && environment->items->len > 0)
        diagnostics_add(diagnostics, SEVERITY_ERROR, environment->key_position,
                        "Pulumi ESC environments are not supported; put their values under config");
}

static gboolean check(const StackConfig *config, Diagnostics *diagnostics)
{
    static const char *const keys[] = {"config",       SALT_KEY,      "secretsprovider",
                                       "encryptedkey", "environment", NULL};
    guint earlier = diagnostics->len;
    if (root_of(config)->kind != VALUE_NULL)
        node_check_keys(root_of(config), keys, diagnostics);
    check_entries(config, diagnostics);
    check_services(root_of(config), diagnostics);
    return diagnostics->len == earlier;
}

StackConfig *stack_config_load(const Project *project, const char *stack, Diagnostics *diagnostics)
{
    g_autofree char *name = relative_path(project, stack);
    g_autoptr(StackConfig) config = g_new0(StackConfig, 1);
    config->project = project_ref(project);
    config->path = stack_config_path(project, stack);
    config->name = intern(name);
    config->stack_values = g_hash_table_new(NULL, NULL);
    config->project_values = g_hash_table_new(NULL, NULL);
    config->declared_secrets = g_hash_table_new(NULL, NULL);
    index_project(config);

    g_autoptr(GError) error = NULL;
    config->on_disk = file_read(config->path, &error);
    if (error && !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, NO_POSITION, "%s", error->message);
        return NULL;
    }

    g_autoptr(GBytes) empty = g_bytes_new_static("", 0);
    Document *document =
        document_parse(config->on_disk ? config->on_disk : empty, name, diagnostics);
    if (!document)
        return NULL;
    stack_config_adopt(config, document);
    return check(config, diagnostics) ? g_steal_pointer(&config) : NULL;
}

void stack_config_free(StackConfig *config)
{
    if (!config)
        return;
    project_unref(config->project);
    g_free(config->path);
    g_bytes_unref(config->on_disk);
    document_free(config->document);
    g_hash_table_unref(config->stack_values);
    g_hash_table_unref(config->project_values);
    g_hash_table_unref(config->declared_secrets);
    g_free(config);
}

const char *stack_config_name(const StackConfig *config)
{
    return config->name;
}

const char *stack_config_salt(const StackConfig *config)
{
    return node_get_text(root_of(config), SALT_KEY);
}

const char *stack_config_text(const StackConfig *config, const char *key)
{
    const Node *node = stack_config_node(config, key);
    return node && node->kind != VALUE_NULL ? node->text : NULL;
}

GBytes *stack_config_content(const StackConfig *config)
{
    GBytes *content = document_content(config->document);
    return config->on_disk || g_bytes_get_size(content) > 0 ? content : NULL;
}

const char *secure_text(const Node *node)
{
    return node->items && node->items->len == 1 ? node_get_text(node, SECURE_KEY) : NULL;
}

void collect_ciphertexts(const Node *node, GHashTable *ciphertexts)
{
    if (secure_text(node))
        g_hash_table_add(ciphertexts, (gpointer)secure_text(node));
    FOR_EACH (const Node, item, node->items)
        collect_ciphertexts(item, ciphertexts);
}

gboolean stack_config_has_secrets(const StackConfig *config)
{
    g_autoptr(GHashTable) ciphertexts = g_hash_table_new(g_str_hash, g_str_equal);
    collect_ciphertexts(root_of(config), ciphertexts);
    return g_hash_table_size(ciphertexts) > 0;
}

const char *stack_config_full_key(const StackConfig *config, const char *key)
{
    if (strchr(key, ':'))
        return intern(key);
    g_autofree char *full = g_strconcat(config->project->name, ":", key, NULL);
    return intern(full);
}

GPtrArray *stack_config_keys(const StackConfig *config)
{
    GPtrArray *keys = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer key = NULL;
    g_hash_table_iter_init(&iterator, config->stack_values);
    while (g_hash_table_iter_next(&iterator, &key, NULL))
        g_ptr_array_add(keys, key);
    g_hash_table_iter_init(&iterator, config->project_values);
    while (g_hash_table_iter_next(&iterator, &key, NULL))
        if (!g_hash_table_contains(config->stack_values, key))
            g_ptr_array_add(keys, key);
    g_ptr_array_sort(keys, text_compare_items);
    return keys;
}

const Node *stack_config_node(const StackConfig *config, const char *key)
{
    key = stack_config_full_key(config, key);
    const Node *node = g_hash_table_lookup(config->stack_values, key);
    return node ? node : g_hash_table_lookup(config->project_values, key);
}

gboolean stack_config_declares_secret(const StackConfig *config, const char *key)
{
    return g_hash_table_contains(config->declared_secrets, stack_config_full_key(config, key));
}

char *stack_config_decrypt(const StackConfig *config, Vault *vault, const char *ciphertext,
                           GError **error)
{
    const char *salt = stack_config_salt(config);
    if (salt)
        return vault_decrypt(vault, salt, ciphertext, error);
    fail(error, "%s has secrets but no " SALT_KEY ", so they cannot be decrypted", config->name);
    return NULL;
}

static Value *decode_secret(const StackConfig *config, const char *ciphertext, Vault *vault,
                            GError **error)
{
    g_autofree char *text = vault ? stack_config_decrypt(config, vault, ciphertext, error) : NULL;
    if (vault && !text)
        return NULL;
    g_autoptr(Value) plain = text ? value_new_string(text) : value_new_unknown();
    return value_to_secret(plain);
}

static Value *decode(const StackConfig *config, const Node *node, Vault *vault, GError **error)
{
    if (node->scalar)
        return value_ref(node->scalar);
    if (secure_text(node))
        return decode_secret(config, secure_text(node), vault, error);

    g_autoptr(Value) container = node->kind == VALUE_MAP ? value_new_map() : value_new_list();
    FOR_EACH (const Node, item, node->items) {
        Value *value = decode(config, item, vault, error);
        if (!value)
            return NULL;
        value_add(container, item->key, value);
    }
    return g_steal_pointer(&container);
}

Value *stack_config_value(const StackConfig *config, const char *key, Vault *vault, GError **error)
{
    const Node *node = stack_config_node(config, key);
    if (!node)
        return NULL;
    g_autoptr(Value) value = decode(config, node, vault, error);
    if (!value)
        g_prefix_error(error, "config %s: ", key);
    return stack_config_declares_secret(config, key) ? value_to_secret(value) : value_ref(value);
}
