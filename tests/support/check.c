#include "tests/support/check.h"

#include "base/value_json.h"

/* No test may reach a real registry, however it is started. */
__attribute__((constructor)) static void forbid_downloads(void)
{
    g_setenv("BELAY_PLUGIN_DOWNLOADS", "off", TRUE);
}

static Value *decode_special(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (g_strcmp0(value_string(value), "?") == 0)
        return value_new_unknown();
    g_autoptr(Value) inner = value_rewrite(value_get(value, "$secret"), decode_special, NULL);
    return value_to_secret(inner);
}

Value *test_value(const char *json)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    g_autoptr(Value) parsed = value_parse(text, NULL);
    if (!parsed)
        fail_msg("not JSON: %s", json);
    return value_rewrite(parsed, decode_special, NULL);
}

static json_t *encode_special(const Value *special, gpointer data, GError **error)
{
    if (!value_is_secret(special))
        return json_string("?");
    g_autoptr(Value) plain = value_to_plain(special);
    return json_pack("{so}", "$secret", value_to_json(plain, encode_special, data, error));
}

void check_value(const Value *actual, const char *json, const char *file, int line)
{
    g_autoptr(Value) expected = test_value(json);
    if (value_identical(actual, expected))
        return;
    g_autoptr(json_t) shown = value_to_json(actual, encode_special, NULL, NULL);
    g_autofree char *text = json_dumps(shown, JSON_ENCODE_ANY);
    print_error("expected %s\n but got %s\n", json, actual ? text : "nothing");
    _fail(file, line);
}

void check_contains(const char *text, const char *part, gboolean wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    print_error("expected %s\"%s\" in:\n%s\n", wanted ? "" : "no ", part, text ? text : "(null)");
    _fail(file, line);
}

void check_no_error(const GError *error, const char *file, int line)
{
    if (!error)
        return;
    print_error("unexpected error: %s\n", error->message);
    _fail(file, line);
}
