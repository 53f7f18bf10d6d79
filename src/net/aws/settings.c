#include "net/aws/settings.h"

#include "base/error.h"

const char *aws_variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

const char *aws_either_variable(const char *name, const char *older_name)
{
    return aws_variable(name) ? aws_variable(name) : aws_variable(older_name);
}

gboolean aws_is_true(const char *text)
{
    return text && (g_ascii_strcasecmp(text, "true") == 0 || g_str_equal(text, "1"));
}

typedef struct {
    GHashTable *values;
    gboolean is_config; /* There, but not among credentials, profiles are headed "profile NAME". */
    char *section;
    char *parent; /* The last key, if it had no value: indented keys belong to it. */
} Parser;

static void begin_section(Parser *parser, char *heading)
{
    heading[strcspn(heading, "]")] = '\0';
    g_strstrip(heading);
    gboolean is_bare = !parser->is_config || g_str_equal(heading, "default");
    g_free(parser->section);
    g_clear_pointer(&parser->parent, g_free);
    parser->section = g_strconcat(is_bare ? "profile " : "", heading, NULL);
    g_hash_table_insert(parser->values, g_strdup(parser->section), NULL);
}

static char *without_comment(char *value)
{
    for (char *at = value; *at; at++) {
        if (g_ascii_isspace(at[0]) && (at[1] == '#' || at[1] == ';'))
            at[1] = '\0';
    }
    return g_strstrip(value);
}

/* GKeyFile has neither nested keys nor comments after ";". */
static void parse_line(Parser *parser, char *line)
{
    gboolean is_nested = parser->parent && g_ascii_isspace(*line);
    char *equals = strchr(g_strstrip(line), '=');
    if (*line == '[')
        begin_section(parser, line + 1);
    if (!equals || !parser->section || strchr("[#;", *line))
        return;
    *equals = '\0';
    const char *value = without_comment(equals + 1);
    g_autofree char *name = g_ascii_strdown(g_strchomp(line), -1);
    char *key = is_nested ? g_strconcat(parser->section, "\n", parser->parent, ".", name, NULL)
                          : g_strconcat(parser->section, "\n", name, NULL);
    g_hash_table_insert(parser->values, key, *value ? g_strdup(value) : NULL);
    if (!is_nested) {
        g_free(parser->parent);
        parser->parent = *value ? NULL : g_steal_pointer(&name);
    }
}

static void read_file(GHashTable *values, const char *variable, const char *name)
{
    g_autofree char *usual = g_build_filename(g_get_home_dir(), ".aws", name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(aws_variable(variable) ? aws_variable(variable) : usual, &text, NULL,
                             NULL))
        return;
    Parser parser = {.values = values, .is_config = g_str_equal(name, "config")};
    g_auto(GStrv) lines =
        g_strsplit(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\n", 0);
    for (char **line = lines; *line; line++)
        parse_line(&parser, *line);
    g_free(parser.section);
    g_free(parser.parent);
}

AwsSettings *aws_settings_new(const char *profile, GError **error)
{
    g_autoptr(AwsSettings) settings = g_new0(AwsSettings, 1);
    settings->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    read_file(settings->values, "AWS_CONFIG_FILE", "config");
    read_file(settings->values, "AWS_SHARED_CREDENTIALS_FILE", "credentials");

    settings->profile_is_given = profile != NULL;
    profile = profile ? profile : aws_either_variable("AWS_PROFILE", "AWS_DEFAULT_PROFILE");
    settings->profile = g_strdup(profile ? profile : "default");
    g_autofree char *section = g_strconcat("profile ", settings->profile, NULL);
    if (g_str_equal(settings->profile, "default") ||
        g_hash_table_contains(settings->values, section))
        return g_steal_pointer(&settings);
    fail(error, "there is no AWS profile \"%s\"", profile);
    return NULL;
}

void aws_settings_free(AwsSettings *settings)
{
    g_hash_table_unref(settings->values);
    g_free(settings->profile);
    g_free(settings);
}

const char *aws_profile_value(const AwsSettings *settings, const char *profile, const char *key)
{
    g_autofree char *name = g_strconcat("profile ", profile, "\n", key, NULL);
    return g_hash_table_lookup(settings->values, name);
}

const char *aws_setting(const AwsSettings *settings, const char *variable, const char *key)
{
    const char *value = aws_variable(variable);
    return value ? value : aws_profile_value(settings, settings->profile, key);
}

const char *aws_region(const AwsSettings *settings)
{
    const char *region = aws_variable("AWS_REGION");
    return region ? region : aws_setting(settings, "AWS_DEFAULT_REGION", "region");
}

const char *aws_endpoint(const AwsSettings *settings, const char *service)
{
    if (aws_is_true(aws_setting(settings, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
                                "ignore_configured_endpoint_urls")))
        return NULL;
    g_autofree char *capitals = g_ascii_strup(service, -1);
    g_autofree char *variable = g_strconcat("AWS_ENDPOINT_URL_", capitals, NULL);
    const char *services = aws_profile_value(settings, settings->profile, "services");
    g_autofree char *nested =
        g_strdup_printf("services %s\n%s.endpoint_url", services ? services : "", service);
    const char *const choices[] = {
        aws_variable(variable),
        aws_variable("AWS_ENDPOINT_URL"),
        g_hash_table_lookup(settings->values, nested),
        aws_profile_value(settings, settings->profile, "endpoint_url"),
    };
    for (guint i = 0; i < G_N_ELEMENTS(choices); i++) {
        if (choices[i])
            return choices[i];
    }
    return NULL;
}

static const char *domain_of(const char *region)
{
    static const struct {
        const char *prefix, *domain;
    } partitions[] = {
        {"cn-", "amazonaws.com.cn"},    {"eusc-", "amazonaws.eu"},
        {"us-iso-", "c2s.ic.gov"},      {"us-isob-", "sc2s.sgov.gov"},
        {"us-isof-", "csp.hci.ic.gov"}, {"eu-isoe-", "cloud.adc-e.uk"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(partitions); i++) {
        if (g_str_has_prefix(region, partitions[i].prefix))
            return partitions[i].domain;
    }
    return "amazonaws.com";
}

char *aws_standard_endpoint(const char *service, const char *region)
{
    return g_strdup_printf("https://%s.%s.%s", service, region, domain_of(region));
}
