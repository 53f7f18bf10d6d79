#include "provider/install/lockfile.h"

#include "base/each.h"
#include "base/error.h"
#include "base/file.h"
#include "base/turn.h"
#include "config/yaml/document.h"
#include "config/yaml/emit.h"
#include "provider/install/version.h"
#include "provider/package.h"

#define HEADING                                                 \
    "# The plugins that this project runs. Commit this file.\n" \
    "# belay writes it; `belay plugin install --upgrade` moves it to newer versions.\n"

static const GPtrArray *entries(const Node *map, Diagnostics *diagnostics)
{
    return map && map->kind != VALUE_NULL && node_expect(map, VALUE_MAP, diagnostics) ? map->items
                                                                                      : NULL;
}

static Value *read_hashes(const Node *map, Diagnostics *diagnostics)
{
    Value *hashes = map ? value_new_map() : NULL;
    FOR_EACH (const Node, hash, entries(map, diagnostics)) {
        g_autofree char *text = g_ascii_strdown(hash->text ? hash->text : "", -1);
        if (!g_regex_match_simple("^[0-9a-f]{64}\\z", text, 0, 0))
            diagnostics_add(diagnostics, SEVERITY_ERROR, hash->position,
                            "a hash is 64 hexadecimal digits");
        value_map_take(hashes, hash->key, value_new_string(text));
    }
    return hashes;
}

static Value *read_pin(const Node *node, Diagnostics *diagnostics)
{
    static const char *const keys[] = {PIN_URL, PIN_ARCHIVES, PIN_PROGRAMS, NULL};
    Value *pin = value_new_map();
    if (!version_is_exact(node->key))
        diagnostics_add(diagnostics, SEVERITY_ERROR, node->key_position,
                        "\"%s\" is not a version like 1.2.3", node->key);
    if (!node_check_keys(node, keys, diagnostics))
        return pin;
    if (node_expect(node_get(node, PIN_URL), VALUE_STRING, diagnostics))
        value_map_take(pin, PIN_URL, value_new_string(node_get_text(node, PIN_URL)));
    value_map_take(pin, PIN_ARCHIVES, read_hashes(node_get(node, PIN_ARCHIVES), diagnostics));
    value_map_take(pin, PIN_PROGRAMS, read_hashes(node_get(node, PIN_PROGRAMS), diagnostics));
    return pin;
}

static Value *read_plugins(const Node *root, Diagnostics *diagnostics)
{
    Value *lock = value_new_map();
    FOR_EACH (const Node, plugin, entries(root, diagnostics)) {
        Value *versions = value_new_map();
        FOR_EACH (const Node, version, entries(plugin, diagnostics))
            value_map_take(versions, version->key, read_pin(version, diagnostics));
        value_map_take(lock, plugin->key, versions);
    }
    return lock;
}

Value *lockfile_load(const char *project_directory, GError **error)
{
    g_autofree char *path = g_build_filename(project_directory, LOCKFILE_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return value_new_map();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Document) document = document_load(path, LOCKFILE_NAME, diagnostics);
    g_autoptr(Value) lock = document ? read_plugins(document_root(document), diagnostics) : NULL;
    if (diagnostics->len == 0)
        return g_steal_pointer(&lock);
    g_autofree char *cause = diagnostic_format(diagnostics->pdata[0]);
    fail(error, "%s", cause);
    return NULL;
}

static Value *rewrite(const char *project_directory, const char *key, const char *version,
                      const Value *pin, GError **error)
{
    g_autoptr(Value) lock = lockfile_load(project_directory, error);
    if (!lock)
        return NULL;
    Value *versions = value_get(lock, key) ? value_copy(value_get(lock, key)) : value_new_map();
    value_map_take(versions, version, pin ? value_ref(pin) : NULL);
    value_map_take(lock, key, versions);

    GString *text = g_string_new(HEADING);
    yaml_append(text, lock, 0);
    g_autoptr(GBytes) content = g_string_free_to_bytes(g_string_append_c(text, '\n'));
    g_autofree char *path = g_build_filename(project_directory, LOCKFILE_NAME, NULL);
    return file_replace(path, content, error) ? g_steal_pointer(&lock) : NULL;
}

Value *lockfile_update(const char *project_directory, const char *key, const char *version,
                       const Value *pin, GError **error)
{
    g_auto(Turn) turn = turn_wait(project_directory, error);
    return turn >= 0 ? rewrite(project_directory, key, version, pin, error) : NULL;
}

const char *pin_hash(const Value *pin, const char *kind)
{
    return value_string(value_get(value_get(pin, kind), PLUGIN_PLATFORM));
}

Value *pin_new(const char *kind, const char *hash)
{
    Value *hashes = value_new_map();
    value_map_take(hashes, PLUGIN_PLATFORM, value_new_string(hash));
    Value *pin = value_new_map();
    value_map_take(pin, kind, hashes);
    return pin;
}

Value *pin_merge(const Value *trusted, const Value *more)
{
    Value *pin = trusted ? value_copy(trusted) : value_new_map();
    for (guint i = 0; i < value_count(more); i++) {
        const Value *known = value_get(pin, value_key_at(more, i));
        if (!known)
            value_map_take(pin, value_key_at(more, i), value_ref(value_at(more, i)));
        else if (value_kind(known) == VALUE_MAP)
            value_map_take(pin, value_key_at(more, i), value_merge(value_at(more, i), known));
    }
    return pin;
}
