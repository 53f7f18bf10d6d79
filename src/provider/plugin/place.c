#include "provider/plugin/place.h"

#include "base/path.h"
#include "base/secrets.h"

#include <string.h>

typedef struct {
    const char *provider; /* NULL for any. */
    const char *label;
    const char *path;
    const char *variables[3];
} PlacePart;

/* In the order shown. Of the rows for one path, the first that has a value is used. */
static const PlacePart settings[] = {
    {"aws", "", "region", {"AWS_REGION", "AWS_DEFAULT_REGION"}},
    {"google", "", "region", {"GOOGLE_REGION"}},
    {NULL, "", "region", {NULL}},
    {"aws", "profile ", "profile", {"AWS_PROFILE", "AWS_DEFAULT_PROFILE"}},
    {"aws", "account ", "allowed_account_ids[0]", {NULL}},
    {"aws", "role ", "assume_role[0].role_arn", {"AWS_ROLE_ARN"}},
    {"google", "project ", "project", {"GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT"}},
    {NULL, "project ", "project", {NULL}},
    {"azure-native", "subscription ", "subscriptionId", {"ARM_SUBSCRIPTION_ID"}},
    {"kubernetes", "context ", "context", {NULL}},
    {"azurerm", "subscription ", "subscription_id", {"ARM_SUBSCRIPTION_ID"}},
    {"kubernetes", "context ", "config_context", {"KUBE_CTX"}},
    {"kubernetes", "", "host", {"KUBE_HOST"}},
    {"postgresql", "", "host", {"PGHOST"}},
    {NULL, "", "host", {NULL}},
    {"postgresql", "port ", "port", {"PGPORT"}},
    {"vault", "", "address", {"VAULT_ADDR"}},
    {NULL, "", "address", {NULL}},
    {"aws", "at ", "endpoint", {"AWS_ENDPOINT_URL"}},
    {NULL, "at ", "endpoint", {NULL}},
    {NULL, "at ", "url", {NULL}},
    {NULL, "at ", "uri", {NULL}},
};

static char *setting_text(const PlacePart *setting, const Value *config)
{
    const Value *value = path_lookup(config, setting->path);
    if (!value_is_unset(value))
        return value_is_secret(value) ? g_strdup(SECRET_MASK) : value_scalar_text(value);
    for (const char *const *variable = setting->variables; *variable; variable++)
        if (g_getenv(*variable))
            return g_strdup(g_getenv(*variable));
    return NULL;
}

static void drop_credentials(char *url)
{
    char *scheme_end = strstr(url, "://");
    char *authority = scheme_end ? scheme_end + strlen("://") : url;
    const char *at = strrchr(authority, '@');
    if (at)
        memmove(authority, at + 1, strlen(at));
    authority[strcspn(authority, "?")] = '\0';
}

char *provider_place(const char *provider, const Value *config)
{
    g_autoptr(GString) place = g_string_new(NULL);
    const char *shown = "";
    for (const PlacePart *row = settings; row < settings + G_N_ELEMENTS(settings); row++) {
        gboolean applies = !row->provider || g_str_equal(row->provider, provider);
        g_autofree char *text = applies ? setting_text(row, config) : NULL;
        if (!text || !*text || g_str_equal(row->path, shown))
            continue;
        drop_credentials(text);
        g_string_append_printf(place, "%s%s%s", place->len ? ", " : "", row->label, text);
        shown = row->path;
    }
    return place->len ? secrets_mask(place->str) : NULL;
}
