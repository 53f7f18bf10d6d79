/* belay config: a stack's settings, in Pulumi.<stack>.yaml. */
#include "cli/command.h"

#include "base/each.h"
#include "base/error.h"
#include "base/input.h"
#include "base/value_json.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "cli/console/values.h"
#include "cli/workspace.h"
#include "config/stack_config.h"

#include <string.h>

#define MAX_VALUE_MEBIBYTES 16
#define NOT_TEXT "the value is not UTF-8 text; keep binary data in base64"

/* The config that a command works on, and the key that it names, if any. */
typedef struct {
    const Arguments *arguments;
    Workspace *workspace;
    StackConfig *config;
    const char *key;
    Path *inner; /* With --path, the way into the key's value. */
} ConfigTarget;

static void target_clear(ConfigTarget *target)
{
    g_clear_pointer(&target->config, stack_config_free);
    g_clear_pointer(&target->workspace, workspace_free);
    g_free(target->inner);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ConfigTarget, target_clear)

static gboolean read_key(ConfigTarget *target, const char *word, GError **error)
{
    target->key = word;
    if (arguments_has(target->arguments, "path")) {
        Path *path = target->inner = path_parse(word, error);
        if (!path)
            return FALSE;
        target->key = path->parts[0].key;
        memmove(path->parts, path->parts + 1, --path->length * sizeof(PathPart));
    }
    if (target->key && g_utf8_validate(word, -1, NULL) &&
        g_regex_match_simple("^[^:]+(:[^:]+)?$", target->key, 0, 0))
        return TRUE;
    return fail_with(error, BELAY_ERROR_USAGE, "a config key is NAME or NAMESPACE:NAME");
}

static gboolean target_open(ConfigTarget *target, const Arguments *arguments, GError **error)
{
    target->arguments = arguments;
    if (arguments->count > 0 && !read_key(target, arguments->words[0], error))
        return FALSE;
    target->workspace = workspace_open_existing(arguments, NULL, error);
    if (!target->workspace)
        return FALSE;

    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    target->config =
        stack_config_load(target->workspace->settings, target->workspace->stack, diagnostics);
    output_diagnostics(diagnostics);
    return target->config || fail(error, "cannot read the config");
}

static const Value *narrow(const ConfigTarget *target, const Value *whole)
{
    return target->inner ? path_get(whole, target->inner) : whole;
}

/* The value of `key`. Asks for the passphrase only if the part that is wanted needs it. */
static Value *reveal(const ConfigTarget *target, const char *key, GError **error)
{
    g_autoptr(Value) whole = stack_config_value(target->config, key, NULL, NULL);
    if (value_has_unknown(narrow(target, whole))) {
        if (!workspace_need_passphrase(target->workspace, error))
            return NULL;
        value_assign(&whole,
                     stack_config_value(target->config, key, target->workspace->vault, error));
        if (!whole)
            return NULL;
    }
    if (!narrow(target, whole))
        fail(error, "the stack %s has no config %s", target->workspace->stack,
             target->arguments->words[0]);
    return value_ref(narrow(target, whole));
}

/* As `pulumi config --json` prints a value. */
static json_t *entry_json(const Value *value, gboolean shown)
{
    json_t *entry = json_pack("{sb}", "secret", value_has_secret(value));
    if (!shown)
        return entry;
    g_autofree char *text = values_text(value, TRUE);
    json_object_set_new(entry, "value", json_string(text));
    if (value_is_container(value))
        json_object_set_new(entry, "objectValue", value_to_json(value, NULL, NULL, NULL));
    return entry;
}

static gboolean get_run(const Arguments *arguments, GError **error)
{
    g_auto(ConfigTarget) target = {0};
    g_autoptr(Value) value =
        target_open(&target, arguments, error) ? reveal(&target, target.key, error) : NULL;
    if (!value)
        return FALSE;
    if (arguments_has(arguments, "json")) {
        g_autoptr(json_t) json = entry_json(value, TRUE);
        output_json(json);
    } else {
        values_print_one(value, TRUE);
    }
    return TRUE;
}

static void print_json(const Value *values, gboolean show_secrets)
{
    g_autoptr(json_t) json = json_object();
    for (guint i = 0; i < value_count(values); i++) {
        const Value *value = value_at(values, i);
        json_object_set_new(json, value_key_at(values, i),
                            entry_json(value, show_secrets || !value_has_secret(value)));
    }
    output_json(json);
}

static gboolean list_run(const Arguments *arguments, GError **error)
{
    g_auto(ConfigTarget) target = {0};
    if (!target_open(&target, arguments, error))
        return FALSE;
    gboolean show_secrets = arguments_has(arguments, "show-secrets");
    g_autoptr(GPtrArray) keys = stack_config_keys(target.config);
    g_autoptr(Value) values = value_new_map();
    FOR_EACH (const char, key, keys) {
        Value *value = show_secrets ? reveal(&target, key, error)
                                    : stack_config_value(target.config, key, NULL, error);
        if (!value)
            return FALSE;
        value_map_take(values, key, value);
    }

    if (arguments_has(arguments, "json"))
        print_json(values, show_secrets);
    else if (keys->len > 0)
        values_print_all(values, show_secrets);
    else
        output_notice("the stack %s has no config", target.workspace->stack);
    return TRUE;
}

/* All of standard input, without its last line end. */
static char *read_input(GError **error)
{
    g_autoptr(GBytes) raw = input_read(stdin, MAX_VALUE_MEBIBYTES, error);
    g_autoptr(GBytes) content = raw ? input_decode(raw, error) : NULL;
    if (!content) {
        g_prefix_error(error, "cannot read the value: ");
        return NULL;
    }
    gsize size = g_bytes_get_size(content);
    if (size == 0) {
        fail_with(error, BELAY_ERROR_USAGE, "give a value after the key, or on standard input");
        return NULL;
    }
    g_autofree char *text = g_strndup(g_bytes_get_data(content, NULL), size);
    if (strlen(text) != size) {
        fail(error, NOT_TEXT);
        return NULL;
    }
    gsize line_end = g_str_has_suffix(text, "\r\n") ? 2 : g_str_has_suffix(text, "\n");
    return g_strndup(text, size - line_end);
}

static char *read_value_text(const Arguments *arguments, gboolean secret, GError **error)
{
    if (arguments->count > 1)
        return g_strdup(arguments->words[1]);
    if (!prompt_available())
        return read_input(error);
    char *text = secret ? prompt_hidden("Value:") : prompt_line("Value:");
    if (!text)
        fail(error, "no value was given");
    return text;
}

/* As in Pulumi, only a plain value within a structure is typed. */
static Value *make_value(const ConfigTarget *target, const char *text, gboolean secret)
{
    if (!secret && target->inner && target->inner->length > 0) {
        g_autoptr(Value) typed = value_parse(text, NULL);
        g_autofree char *canonical = value_scalar_text(typed);
        if (g_strcmp0(canonical, text) == 0 &&
            (value_is_int(typed) || value_kind(typed) == VALUE_BOOL))
            return g_steal_pointer(&typed);
    }
    g_autoptr(Value) string = value_new_string(text);
    return secret ? value_to_secret(string) : g_steal_pointer(&string);
}

/* A forgotten --secret must not put a password in the file. */
static gboolean wants_secret(const ConfigTarget *target)
{
    if (arguments_has(target->arguments, "plaintext"))
        return FALSE;
    g_autoptr(Value) old = stack_config_value(target->config, target->key, NULL, NULL);
    return arguments_has(target->arguments, "secret") || value_is_secret(narrow(target, old)) ||
           stack_config_declares_secret(target->config, target->key);
}

/* One salt for state and config means one passphrase, and one slow key derivation. */
static gboolean prepare_encryption(ConfigTarget *target, GError **error)
{
    Workspace *workspace = target->workspace;
    if (!workspace_need_passphrase(workspace, error))
        return FALSE;
    if (stack_config_salt(target->config))
        return TRUE;
    const char *state_salt = store_salt(workspace->store);
    g_autofree char *salt =
        state_salt ? g_strdup(state_salt) : vault_make_salt(workspace->vault, error);
    return salt && stack_config_set_salt(target->config, salt, error);
}

static gboolean set_run(const Arguments *arguments, GError **error)
{
    if (arguments_has(arguments, "secret") && arguments_has(arguments, "plaintext"))
        return fail_with(error, BELAY_ERROR_USAGE, "choose one of --secret and --plaintext");
    g_auto(ConfigTarget) target = {0};
    if (!target_open(&target, arguments, error))
        return FALSE;
    gboolean secret = wants_secret(&target);
    g_autofree char *text = read_value_text(arguments, secret, error);
    if (!text)
        return FALSE;
    if (!g_utf8_validate(text, -1, NULL))
        return fail(error, NOT_TEXT);

    g_autoptr(Value) value = make_value(&target, text, secret);
    return (!secret || prepare_encryption(&target, error)) &&
           stack_config_set(target.config, target.key, target.inner, value, target.workspace->vault,
                            error) &&
           stack_config_save(target.config, error);
}

static gboolean remove_run(const Arguments *arguments, GError **error)
{
    g_auto(ConfigTarget) target = {0};
    if (!target_open(&target, arguments, error))
        return FALSE;
    if (stack_config_remove(target.config, target.key, target.inner, error))
        return stack_config_save(target.config, error);
    g_prefix_error(error, "cannot remove %s: ", arguments->words[0]);
    return FALSE;
}

static const Flag path_flags[] = {
    {"path", 0, FLAG_SWITCH, NULL,
     "KEY is a path into a map or a list, such as tags.team or zones[0]"},
    {0},
};

static const Flag json_flags[] = {{"json", 'j', FLAG_SWITCH, NULL, "Print JSON"}, {0}};

static const Flag list_flags[] = {
    {"show-secrets", 0, FLAG_SWITCH, NULL, "Decrypt and show secrets"}, {0}};

static const Flag set_flags[] = {
    {"secret", 0, FLAG_SWITCH, NULL, "Encrypt the value"},
    {"plaintext", 0, FLAG_SWITCH, NULL, "Store it in clear, though the key is a secret"},
    {0},
};

static const Subcommand commands[] = {
    {.name = "ls",
     .summary = "List the keys and their values (the default)",
     .examples = "belay config\nbelay config --json --show-secrets",
     .flags = list_flags,
     .shared_flags = json_flags,
     .run = list_run},
    {.name = "set",
     .synopsis = "KEY [VALUE]",
     .min_words = 1,
     .max_words = 2,
     .summary = "Set a key; with no VALUE, read standard input or ask",
     .examples = "belay config set tf-aws:region eu-west-1\n"
                 "belay config set --secret dbPassword\n"
                 "belay config set --path tags.team payments",
     .flags = set_flags,
     .shared_flags = path_flags,
     .run = set_run},
    {.name = "get",
     .synopsis = "KEY",
     .min_words = 1,
     .max_words = 1,
     .summary = "Print a key's value, decrypted if it is secret",
     .examples = "belay config get cidr\nbelay config get --path 'zones[0]'",
     .flags = json_flags,
     .shared_flags = path_flags,
     .run = get_run},
    {.name = "rm",
     .synopsis = "KEY",
     .min_words = 1,
     .max_words = 1,
     .summary = "Remove a key",
     .examples = "belay config rm cidr\nbelay config rm --path tags.team",
     .shared_flags = path_flags,
     .run = remove_run},
    {0},
};

const CommandGroup config_commands = {
    .name = "config",
    .summary = "Read and change a stack's config",
    .commands = commands,
    .fallback = "ls",
};
