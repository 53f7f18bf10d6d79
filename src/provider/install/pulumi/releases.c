/* Pulumi's plugins, from the places where Pulumi looks for their releases. */
#include "base/error.h"
#include "base/intern.h"
#include "provider/install/publisher.h"
#include "provider/install/pulumi/locate.h"
#include "provider/install/version.h"

#define GITHUB_SCHEME "github://api.github.com/"
#define GITLAB_SCHEME "gitlab://"
#define FALLBACK_URL "https://get.pulumi.com/releases/plugins"
#define URL_PART "[\\w.-]+"

/* "OWNER/REPOSITORY", if the plugin is released on GitHub; otherwise NULL. */
static char *github_repository(const PluginName *name)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^" GITHUB_SCHEME "(" URL_PART ")(?:/(" URL_PART "))?/?\\z",
                             name->url ? name->url : GITHUB_SCHEME "pulumi", 0, 0);
    if (!parts[0] || !parts[1])
        return NULL;
    return parts[2] && *parts[2] ? g_strdup_printf("%s/%s", parts[1], parts[2])
                                 : g_strdup_printf("%s/pulumi-%s", parts[1], name->key);
}

/* The URL of the project's releases, if the plugin is released on GitLab; otherwise NULL. */
static char *gitlab_releases(const PluginName *name)
{
    g_auto(GStrv) parts = g_regex_split_simple("^" GITLAB_SCHEME "([^/]+)/([^/]+)/?\\z",
                                               name->url ? name->url : "", 0, 0);
    return parts[0] && parts[1]
               ? g_strdup_printf("https://%s/api/v4/projects/%s/releases", parts[1], parts[2])
               : NULL;
}

static char *latest_url(const PluginName *name)
{
    g_autofree char *repository = github_repository(name);
    g_autofree char *releases = gitlab_releases(name);
    if (repository)
        return g_strdup_printf("https://api.github.com/repos/%s/releases/latest", repository);
    return releases ? g_strconcat(releases, "/permalink/latest", NULL) : NULL;
}

static const char *choose(const Fetcher *fetcher, const PluginName *wanted, GError **error)
{
    g_autofree char *url = latest_url(wanted);
    if (!url) {
        fail(error, "its pluginDownloadURL cannot tell the latest version; give a version");
        return NULL;
    }
    g_autoptr(Value) release = fetch_json(fetcher, url, NULL, error);
    const char *tag = value_string(value_get(release, "tag_name"));
    const char *version = tag ? tag + (*tag == 'v') : NULL;
    if (version_is_exact(version))
        return intern(version);
    if (release)
        fail(error, "the tag of its latest release is not a version; give a version");
    return NULL;
}

static char *asset_name(const PluginName *name, const char *arch)
{
    return g_strdup_printf(PU_PROGRAM_PREFIX "%s-v%s-linux-%s.tar.gz", name->key, name->version,
                           arch);
}

/* No protocol promises this file, so its absence is no error; a failure to fetch it is. */
static gboolean add_published_hashes(const Fetcher *fetcher, const PluginName *name,
                                     const char *base, Value *archives, GError **error)
{
    static const char *const arches[] = {"amd64", "arm64"};
    g_autofree char *url =
        g_strdup_printf("%s/pulumi-%s_%s_checksums.txt", base, name->key, name->version);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Value) sums = fetch_sums(fetcher, url, &cause);
    if (!sums && !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(arches); i++) {
        g_autofree char *asset = asset_name(name, arches[i]);
        g_autofree char *platform = g_strconcat("linux_", arches[i], NULL);
        value_map_take(archives, platform, value_ref(value_get(sums, asset)));
    }
    return TRUE;
}

static char *fill_in(const PluginName *name)
{
    GString *url = g_string_new(name->url);
    g_autofree char *version = g_uri_escape_string(name->version, NULL, FALSE);
    g_string_replace(url, "${NAME}", name->key, 0);
    g_string_replace(url, "${VERSION}", version, 0);
    g_string_replace(url, "${OS}", "linux", 0);
    g_string_replace(url, "${ARCH}", PLUGIN_ARCH, 0);
    if (g_str_has_suffix(url->str, "/"))
        g_string_truncate(url, url->len - 1);
    return g_string_free(url, FALSE);
}

/* The URL of the folder that holds the release's assets. */
static char *assets_url(const PluginName *name, GError **error)
{
    g_autofree char *repository = github_repository(name);
    g_autofree char *releases = gitlab_releases(name);
    if (repository)
        return g_strdup_printf("https://github.com/%s/releases/download/v%s", repository,
                               name->version);
    if (releases)
        return g_strdup_printf("%s/v%s/downloads", releases, name->version);
    if (g_str_has_prefix(name->url, "http"))
        return fill_in(name);
    fail(error, "its pluginDownloadURL is not https://..., " GITHUB_SCHEME
                "OWNER[/REPOSITORY] or " GITLAB_SCHEME "HOST/PROJECT");
    return NULL;
}

static gboolean describe(const Fetcher *fetcher, const PluginName *exact, Release *out_release,
                         GError **error)
{
    g_autofree char *base = assets_url(exact, error);
    if (!base)
        return FALSE;
    g_autofree char *root = pu_plugins_folder();
    g_autofree char *asset = asset_name(exact, PLUGIN_ARCH);
    g_autofree char *escaped = g_uri_escape_string(asset, NULL, FALSE);
    *out_release = (Release){
        .urls = {g_strjoin("/", base, escaped, NULL),
                 exact->url ? NULL : g_strjoin("/", FALLBACK_URL, escaped, NULL)},
        .archives = value_new_map(),
        .folder = g_strdup_printf("%s/resource-%s-v%s", root, exact->key, exact->version),
        .program = g_strconcat(PU_PROGRAM_PREFIX, exact->key, NULL),
    };
    return !g_str_has_prefix(base, "https://github.com/") ||
           add_published_hashes(fetcher, exact, base, out_release->archives, error);
}

static const char *key_of(const PackageSpec *spec, GError **error)
{
    if (!pu_check_name(spec->name, error))
        return NULL;
    if (!spec->version || version_is_exact(spec->version + (*spec->version == 'v')))
        return intern(spec->name);
    fail(error, "the version \"%s\" of %s is not like \"1.2.3\"; a Pulumi plugin takes no range",
         spec->version, spec->name);
    return NULL;
}

const Publisher pulumi_publisher = {
    .family = "pulumi",
    .key = key_of,
    .locate = pu_locate_installed,
    .choose = choose,
    .describe = describe,
    .list = pu_list_installed,
};
