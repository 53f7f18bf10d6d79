#include "program/sdk/launch/config.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/value_json.h"

typedef struct {
    Source source;
    char *text;
} Leaf;

static void leaf_clear(gpointer data)
{
    Leaf *leaf = data;
    value_unref(leaf->source.config_value);
    g_free(leaf->text);
}

static void pair_free(gpointer pair)
{
    g_free(((Pu__Pair *)pair)->value);
    g_free(pair);
}

static void add_leaves(SdkConfig *config, const char *key, const Value *value, const Node *node,
                       Position position)
{
    position = node ? node_entry_position(node) : position;
    g_autofree char *text = value_scalar_text(value);
    if (text && *text) {
        Leaf leaf = {{.config_key = intern(key),
                      .config_value = value_ref(value),
                      .config_position = position},
                     g_steal_pointer(&text)};
        g_array_append_val(config->leaves, leaf);
    }
    for (guint i = 0; i < value_count(value); i++) {
        PathPart part = {.key = value_key_at(value, i), .index = i};
        g_autoptr(GString) inner = g_string_new(key);
        path_append_part(inner, &part);
        add_leaves(config, inner->str, value_at(value, i), node_at(node, &part), position);
    }
}

static void add_key(SdkConfig *config, const Setting *setting, const char *key, const Value *value)
{
    char *text = value_is_unset(value) ? g_strdup("") : value_scalar_text(value);
    Pu__Pair pair = PU__PAIR__INIT;
    pair.key = (char *)intern(key);
    pair.value = text ? text : value_dump(value);
    g_ptr_array_add(config->pairs, g_memdup2(&pair, sizeof pair));
    if (value_has_secret(value))
        g_ptr_array_add(config->secret_keys, pair.key);

    const char *short_key = config_key_within(key, setting->project->name);
    add_leaves(config, short_key ? short_key : key, value, stack_config_node(setting->config, key),
               NO_POSITION);
}

SdkConfig *sdk_config_new(const Setting *setting, Diagnostics *diagnostics)
{
    g_autoptr(SdkConfig) config = g_new(SdkConfig, 1);
    *config = (SdkConfig){g_ptr_array_new_with_free_func(pair_free), g_ptr_array_new(),
                          g_array_new(FALSE, FALSE, sizeof(Leaf))};
    g_array_set_clear_func(config->leaves, leaf_clear);

    g_autoptr(GPtrArray) keys = stack_config_keys(setting->config);
    FOR_EACH (const char, key, keys) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Value) value = stack_config_value(setting->config, key, setting->vault, &error);
        if (error) {
            diagnostics_add(diagnostics, SEVERITY_ERROR,
                            node_entry_position(stack_config_node(setting->config, key)), "%s",
                            error->message);
            return NULL;
        }
        add_key(config, setting, key, value);
    }
    return g_steal_pointer(&config);
}

void sdk_config_free(SdkConfig *config)
{
    g_ptr_array_unref(config->pairs);
    g_ptr_array_unref(config->secret_keys);
    g_array_unref(config->leaves);
    g_free(config);
}

char **sdk_config_export(const SdkConfig *config, char **environment)
{
    g_autoptr(Value) values = value_new_map();
    FOR_EACH (const Pu__Pair, pair, config->pairs)
        value_map_take(values, pair->key, value_new_string(pair->value));
    g_autoptr(Value) secret_keys = value_new_list();
    FOR_EACH (const char, key, config->secret_keys)
        value_list_take(secret_keys, value_new_string(key));

    g_autofree char *values_json = value_dump(values);
    g_autofree char *keys_json = value_dump(secret_keys);
    environment = g_environ_setenv(environment, "PULUMI_CONFIG", values_json, TRUE);
    return g_environ_setenv(environment, "PULUMI_CONFIG_SECRET_KEYS", keys_json, TRUE);
}

/* "prod" is in "db-prod", and not in "product". */
static gboolean has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        const char *end = at + strlen(word);
        if ((at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(*at)) &&
            (!g_ascii_isalnum(*end) || !g_ascii_isalnum(end[-1])))
            return TRUE;
    }
    return FALSE;
}

static gboolean shows_in(const Value *input, const char *word)
{
    if (value_string(input))
        return has_word(value_string(input), word);
    for (guint i = 0; i < value_count(input); i++)
        if (shows_in(value_at(input, i), word))
            return TRUE;
    g_autofree char *text = value_scalar_text(input);
    return g_strcmp0(text, word) == 0;
}

void sdk_config_trace(const SdkConfig *config, const Value *input, Origin *origin)
{
    for (guint i = 0; i < config->leaves->len; i++) {
        const Leaf *leaf = &g_array_index(config->leaves, Leaf, i);
        if (shows_in(input, leaf->text))
            origin_add_source(origin, &leaf->source);
    }
}
