/* Terraform providers, through the provider registry protocol. */
#include "base/error.h"
#include "base/intern.h"
#include "provider/install/publisher.h"
#include "provider/install/terraform/locate.h"
#include "provider/install/version.h"

enum {
    HOST,
    NAMESPACE,
    TYPE,
};

static char **split_address(const char *source)
{
    gboolean has_host = strchr(source, '/') != strrchr(source, '/');
    g_autofree char *whole = g_strconcat(has_host ? "" : TF_DEFAULT_HOST "/", source, NULL);
    return g_strsplit(whole, "/", -1);
}

/* The base URL of the host's registry. */
static char *discover(const Fetcher *fetcher, const char *host, GError **error)
{
    g_autofree char *url = g_strdup_printf("https://%s/.well-known/terraform.json", host);
    g_autofree char *base = NULL;
    g_autoptr(Value) services = fetch_json(fetcher, url, &base, error);
    const char *link = value_string(value_get(services, "providers.v1"));
    if (services && !link)
        fail(error, "%s has no provider registry", host);
    return link ? fetch_resolve(base, link, error) : NULL;
}

/* The document at NAMESPACE/TYPE/`rest`. `absent` says what a 404 means. */
static Value *ask(const Fetcher *fetcher, char **address, const char *rest, const char *absent,
                  char **out_base, GError **error)
{
    g_autofree char *service = discover(fetcher, address[HOST], error);
    g_autofree char *link = g_strjoin("/", address[NAMESPACE], address[TYPE], rest, NULL);
    g_autofree char *url = service ? fetch_resolve(service, link, error) : NULL;
    if (!url)
        return NULL;
    GError *cause = NULL;
    Value *document = fetch_json(fetcher, url, out_base, &cause);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        g_prefix_error(&cause, "%s has %s: ", address[HOST], absent);
    if (cause)
        g_propagate_error(error, cause);
    return document;
}

static gboolean has_text(const Value *map, const char *key, const char *text)
{
    return g_strcmp0(value_string(value_get(map, key)), text) == 0;
}

/* A registry need not list protocols or platforms. */
static gboolean speaks_our_protocol(const Value *release)
{
    const Value *protocols = value_get(release, "protocols");
    for (guint i = 0; i < value_count(protocols); i++) {
        const char *protocol = value_string(value_at(protocols, i));
        if (protocol && constraint_allows(">= 5, < 7", protocol))
            return TRUE;
    }
    return value_count(protocols) == 0;
}

static gboolean is_our_platform(const Value *platform)
{
    return has_text(platform, "os", "linux") && has_text(platform, "arch", PLUGIN_ARCH);
}

static gboolean runs_here(const Value *release)
{
    const Value *platforms = value_get(release, "platforms");
    gboolean built = value_count(platforms) == 0;
    for (guint i = 0; i < value_count(platforms); i++)
        built |= is_our_platform(value_at(platforms, i));
    return built && speaks_our_protocol(release);
}

static const char *choose(const Fetcher *fetcher, const PluginName *wanted, GError **error)
{
    g_auto(GStrv) address = split_address(wanted->key);
    g_autoptr(Value) listing = ask(fetcher, address, "versions", "no such provider", NULL, error);
    const Value *releases = value_get(listing, "versions");
    const char *best = NULL;
    const char *newest = NULL;
    for (guint i = 0; i < value_count(releases); i++) {
        const char *version = value_string(value_get(value_at(releases, i), "version"));
        if (!version_is_exact(version) || !runs_here(value_at(releases, i)))
            continue;
        newest = version_newer(newest, version, NULL);
        best = version_newer(best, version, wanted->version);
    }
    if (listing && !best)
        fail(error, "%s has no such version for " PLUGIN_PLATFORM " and protocol 5 or 6%s%s",
             address[HOST], newest ? "; its newest is " : "", newest ? newest : "");
    return intern(best);
}

/* Other platforms' hashes go in the lock file too, so that a whole team is held to it. */
static Value *hashes_by_platform(const Value *sums, const char *filename)
{
    Value *archives = value_new_map();
    for (guint i = 0; i < value_count(sums); i++) {
        g_auto(GStrv) parts =
            g_regex_split_simple("_(linux_[a-z0-9]+)\\.zip\\z", value_key_at(sums, i), 0, 0);
        if (parts[0] && parts[1])
            value_map_take(archives, parts[1], value_ref(value_at(sums, i)));
    }
    value_map_take(archives, PLUGIN_PLATFORM, value_ref(value_get(sums, filename)));
    return archives;
}

static gboolean read_package(const Fetcher *fetcher, const Value *package, const char *base,
                             Release *release, GError **error)
{
    const char *filename = value_string(value_get(package, "filename"));
    const char *shasum = value_string(value_get(package, "shasum"));
    const char *download_link = value_string(value_get(package, "download_url"));
    const char *sums_link = value_string(value_get(package, "shasums_url"));
    if (!filename || !shasum || !download_link || !sums_link)
        return fail(error, "the registry gave no filename, shasum, download_url or shasums_url");
    if (!is_our_platform(package) || !speaks_our_protocol(package))
        return fail(error,
                    "the registry's package is not for " PLUGIN_PLATFORM " and protocol 5 or 6");

    g_autofree char *sums_url = fetch_resolve(base, sums_link, error);
    g_autoptr(Value) sums = sums_url ? fetch_sums(fetcher, sums_url, error) : NULL;
    if (!sums)
        return FALSE;
    const char *listed = value_string(value_get(sums, filename));
    if (!listed || g_ascii_strcasecmp(listed, shasum) != 0)
        return fail(error, "the registry and its SHA256SUMS disagree about %s", filename);
    release->archives = hashes_by_platform(sums, filename);
    release->urls[0] = fetch_resolve(base, download_link, error);
    return release->urls[0] != NULL;
}

static gboolean describe(const Fetcher *fetcher, const PluginName *exact, Release *out_release,
                         GError **error)
{
    g_auto(GStrv) address = split_address(exact->key);
    g_autofree char *cache = tf_download_root();
    out_release->folder = g_build_filename(cache, address[HOST], address[NAMESPACE], address[TYPE],
                                           exact->version, PLUGIN_PLATFORM, NULL);
    out_release->program = g_strconcat(TF_PROGRAM_PREFIX, address[TYPE], NULL);

    g_autofree char *rest = g_strconcat(exact->version, "/download/linux/" PLUGIN_ARCH, NULL);
    g_autofree char *base = NULL;
    g_autoptr(Value) package =
        ask(fetcher, address, rest, "no such version for " PLUGIN_PLATFORM, &base, error);
    return package && read_package(fetcher, package, base, out_release, error);
}

const Publisher registry_publisher = {
    .family = "terraform",
    .key = tf_source,
    .locate = tf_locate,
    .choose = choose,
    .describe = describe,
    .list = tf_list_installed,
};
