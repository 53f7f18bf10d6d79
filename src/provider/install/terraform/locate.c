#include "provider/install/terraform/locate.h"

#include "base/error.h"
#include "base/intern.h"
#include "provider/install/publisher.h"
#include "provider/install/version.h"
#include "resource/urn.h"

#include <glob.h>
#include <string.h>

#define SOURCE_PART "[a-z0-9][a-z0-9_-]*"
#define SOURCE_PATTERN "^([a-z0-9][a-z0-9.:-]*/)?" SOURCE_PART "/" SOURCE_PART "\\z"

typedef struct {
    const char *host; /* NULL for any. */
    const char *namespace;
    const char *name;
    const char *constraint;

    char *program; /* The best so far. */
    const char *version;
    GString *rejected; /* Versions that are installed, but do not fit. */
} Search;

static char *find_program(const char *folder, const char *name)
{
    g_autofree char *prefix = g_strconcat(TF_PROGRAM_PREFIX, name, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *file; files && (file = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (g_str_has_prefix(file, prefix) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_canonicalize_filename(path, NULL);
    }
    return NULL;
}

static void search_versions(Search *search, const char *folder)
{
    g_autoptr(GDir) versions = g_dir_open(folder, 0, NULL);
    for (const char *version; versions && (version = g_dir_read_name(versions));) {
        g_autofree char *platform = g_build_filename(folder, version, PLUGIN_PLATFORM, NULL);
        g_autofree char *program = find_program(platform, search->name);
        if (!program || !version_is_valid(version))
            continue;
        if (!constraint_allows(search->constraint, version)) {
            g_string_append_printf(search->rejected, " %s", version);
        } else if (!search->program || version_compare(version, search->version) > 0) {
            g_free(search->program);
            search->program = g_steal_pointer(&program);
            search->version = intern(version);
        }
    }
}

static gboolean is_public_registry(const char *host)
{
    return g_str_equal(host, "registry.terraform.io") || g_str_equal(host, TF_DEFAULT_HOST);
}

static gboolean host_fits(const char *host, const char *wanted)
{
    return !wanted || g_str_equal(host, wanted) ||
           (is_public_registry(host) && is_public_registry(wanted));
}

static void search_root(Search *search, const char *root, const char *wanted_host)
{
    g_autoptr(GDir) hosts = *root ? g_dir_open(root, 0, NULL) : NULL;
    for (const char *host; hosts && (host = g_dir_read_name(hosts));) {
        g_autofree char *folder =
            g_build_filename(root, host, search->namespace, search->name, NULL);
        if (host_fits(host, wanted_host))
            search_versions(search, folder);
    }
}

static char **path_roots(void)
{
    const char *path = g_getenv("BELAY_PLUGIN_PATH");
    return g_strsplit(path ? path : "", ":", -1);
}

char *tf_download_root(void)
{
    return g_build_filename(g_get_user_cache_dir(), "belay", "plugins", NULL);
}

static void search_everywhere(Search *search, const char *source, GError **error)
{
    g_auto(GStrv) roots = path_roots();
    g_autofree char *cache = tf_download_root();
    for (char **root = roots; *root; root++)
        search_root(search, *root, search->host);
    /* Any project can fill the cache, so a namesake from another registry must not match there. */
    if (!search->program)
        search_root(search, cache, search->host ? search->host : TF_DEFAULT_HOST);
    if (search->program)
        return;
    fail(error,
         "the provider %s%s%s is not installed%s%s\n"
         "looked for %s/%s/%s/VERSION/" PLUGIN_PLATFORM
         "/terraform-provider-%s* in BELAY_PLUGIN_PATH "
         "(%s) and in %s",
         source, search->constraint ? " " : "", search->constraint ? search->constraint : "",
         search->rejected->len ? "; found only" : "", search->rejected->str,
         search->host ? search->host : "HOST", search->namespace, search->name, search->name,
         *roots ? g_getenv("BELAY_PLUGIN_PATH") : "not set", cache);
}

static char *whole_source(const PackageSpec *spec)
{
    const char *given = spec->source ? spec->source : spec->name + strlen(TF_PACKAGE_PREFIX);
    g_autofree char *lower = g_ascii_strdown(given, -1);
    return g_strconcat(strchr(lower, '/') ? "" : "hashicorp/", lower, NULL);
}

const char *tf_source(const PackageSpec *spec, GError **error)
{
    g_autofree char *source = whole_source(spec);
    if (!g_regex_match_simple(SOURCE_PATTERN, source, 0, 0)) {
        fail(error, "the source \"%s\" of %s is not [HOST/]NAMESPACE/NAME", source, spec->name);
        return NULL;
    }
    if (spec->version && !constraint_is_valid(spec->version)) {
        fail(error, "the version \"%s\" of %s is not like \"1.2.3\", \"~> 1.2\" or \">= 1, < 3\"",
             spec->version, spec->name);
        return NULL;
    }
    return intern(source);
}

char *tf_locate(const PackageSpec *spec, PackageSpec *out_exact, GError **error)
{
    const char *source = tf_source(spec, error);
    if (!source)
        return NULL;
    g_auto(GStrv) parts = g_strsplit(source, "/", -1);
    guint count = g_strv_length(parts);
    g_autoptr(GString) rejected = g_string_new(NULL);
    Search search = {
        .host = count == 3 ? parts[0] : NULL,
        .namespace = parts[count - 2],
        .name = parts[count - 1],
        .constraint = spec->version,
        .rejected = rejected,
    };
    search_everywhere(&search, source, error);
    *out_exact = (PackageSpec){spec->name, source, search.version};
    return search.program;
}

static void list_root(GPtrArray *plugins, const char *root)
{
    g_autofree char *pattern =
        g_strconcat(root, "/*/*/*/*/" PLUGIN_PLATFORM "/" TF_PROGRAM_PREFIX "*", NULL);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_auto(GStrv) parts = g_strsplit(found.gl_pathv[i], "/", -1);
        char **address = parts + g_strv_length(parts) - 6; /* From HOST on. */
        g_autofree char *key = g_strjoin("/", address[0], address[1], address[2], NULL);
        if (g_file_test(found.gl_pathv[i], G_FILE_TEST_IS_EXECUTABLE))
            installed_add(plugins, key, address[3], found.gl_pathv[i]);
    }
    globfree(&found);
}

void tf_list_installed(GPtrArray *plugins)
{
    g_auto(GStrv) roots = path_roots();
    g_autofree char *cache = tf_download_root();
    for (char **root = roots; *root; root++)
        if (**root)
            list_root(plugins, *root);
    list_root(plugins, cache);
}
