#include "program/yaml/functions.h"

#include "base/error.h"
#include "base/value_json.h"
#include "program/yaml/file_functions.h"
#include "resource/special.h"
#include "resource/urn.h"

#include <string.h>

/* Most functions read no file, and many cannot fail. */
#define PURE_FUNCTION(name)                                                             \
    static Value *name(const Value *argument, G_GNUC_UNUSED const FileContext *context, \
                       G_GNUC_UNUSED GError **error)

gboolean check_value_size(guint64 bytes, GError **error)
{
    return bytes <= (guint64)VALUE_MAX_MEBIBYTES << 20 ||
           fail(error, "this value is larger than %d MiB", VALUE_MAX_MEBIBYTES);
}

static Value *refuse(const char *what, const char *wanted, const Value *found, GError **error)
{
    fail(error, "%s must be %s, not %s", what, wanted,
         reference_urn(found) ? "a resource" : value_kind_name(value_kind(found)));
    return NULL;
}

PURE_FUNCTION(fn_join)
{
    const Value *separator = value_at(argument, 0);
    const Value *items = value_at(argument, 1);
    if (!value_string(separator) && !value_is_unset(separator))
        return refuse("the separator", "a string", separator, error);
    if (value_kind(items) != VALUE_LIST)
        return refuse("the second item", "a list", items, error);

    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < value_count(items); i++) {
        g_autofree char *text = value_scalar_text(value_at(items, i));
        if (!text)
            return refuse("each item", "a string", value_at(items, i), error);
        if (i > 0 && value_string(separator))
            g_string_append(joined, value_string(separator));
        if (!check_value_size(g_string_append(joined, text)->len, error))
            return NULL;
    }
    return value_new_string(joined->str);
}

PURE_FUNCTION(fn_split)
{
    const char *separator = value_string(value_at(argument, 0));
    const char *text = value_string(value_at(argument, 1));
    if (!separator || !text)
        return refuse("each item", "a string", value_at(argument, separator != NULL), error);

    /* As in Go: no separator splits between characters, and no text is one empty piece. */
    Value *pieces = value_new_list();
    while (*separator ? text != NULL : *text != '\0') {
        const char *end = *separator ? strstr(text, separator) : g_utf8_next_char(text);
        value_list_take(pieces,
                        value_new_string_len(text, end ? (gsize)(end - text) : strlen(text)));
        text = end ? end + strlen(separator) : NULL;
    }
    return pieces;
}

PURE_FUNCTION(fn_to_json)
{
    g_autoptr(Value) flat = references_flatten(argument);
    g_autofree char *json = value_dump(flat);
    /* Pulumi escapes these, and a stack that it made must not differ by them. */
    g_autoptr(GString) text = g_string_sized_new(strlen(json));
    for (const char *at = json; *at; at++) {
        if (strchr("<>&", *at))
            g_string_append_printf(text, "\\u%04x", *at);
        else
            g_string_append_c(text, *at);
    }
    return value_new_string(text->str);
}

PURE_FUNCTION(fn_to_base64)
{
    const char *text = value_string(argument);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return value_new_string(encoded);
}

PURE_FUNCTION(fn_from_base64)
{
    g_autoptr(GString) text = g_string_new(value_string(argument));
    g_string_replace(text, "\n", "", 0);
    g_string_replace(text, "\r", "", 0);
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(text->str, &size);
    /* GLib skips what is not base64, so only a round trip shows that nothing was lost. */
    g_autofree char *again = g_base64_encode(bytes, size);
    if (g_str_equal(again, text->str))
        return text_from_bytes((const char *)bytes, size, error);
    fail(error, "its argument is not base64");
    return NULL;
}

PURE_FUNCTION(fn_secret)
{
    return value_to_secret(argument);
}

PURE_FUNCTION(fn_unsecret)
{
    return value_to_plain(argument);
}

PURE_FUNCTION(fn_sha1)
{
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA1, value_string(argument), -1);
    return value_new_string(digest);
}

static gint64 count_graphemes(const char *text)
{
    g_autoptr(GRegex) grapheme = g_regex_new("\\X", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gint64 count = 0;
    for (g_regex_match(grapheme, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        count++;
    return count;
}

PURE_FUNCTION(fn_length)
{
    ValueKind kind = value_kind(argument);
    if (kind == VALUE_STRING)
        return value_new_int(count_graphemes(value_string(argument)));
    if ((kind != VALUE_LIST && kind != VALUE_MAP) || reference_urn(argument))
        return refuse("its argument", "a list, a map or a string", argument, error);
    return value_new_int(value_count(argument));
}

PURE_FUNCTION(fn_single_or_none)
{
    if (value_count(argument) <= 1)
        return value_count(argument) ? value_ref(value_at(argument, 0)) : value_new_null();
    fail(error, "the list has %u items, not one or none", value_count(argument));
    return NULL;
}

static Value *part_of_urn(const Value *resource, const char *(*part)(const char *), GError **error)
{
    const char *urn = reference_urn(resource);
    return urn ? value_new_string(part(urn))
               : refuse("its argument", "a resource", resource, error);
}

PURE_FUNCTION(fn_resource_name)
{
    return part_of_urn(argument, urn_name, error);
}

PURE_FUNCTION(fn_resource_type)
{
    return part_of_urn(argument, urn_type, error);
}

const Function functions[] = {
    {"fn::join", fn_join, .pair = "[separator, list]"},
    {"fn::split", fn_split, .pair = "[separator, string]"},
    {"fn::toJSON", fn_to_json, .takes = VALUE_ABSENT},
    {"fn::toBase64", fn_to_base64, .takes = VALUE_STRING},
    {"fn::fromBase64", fn_from_base64, .takes = VALUE_STRING},
    {"fn::secret", fn_secret, .flags = FUNCTION_RAW},
    {"fn::unsecret", fn_unsecret, .flags = FUNCTION_RAW},
    {"fn::sha1", fn_sha1, .takes = VALUE_STRING},
    {"fn::length", fn_length, .flags = FUNCTION_SHALLOW},
    {"fn::singleOrNone", fn_single_or_none, .takes = VALUE_LIST, .flags = FUNCTION_SHALLOW},
    {"fn::pulumiResourceName", fn_resource_name, .flags = FUNCTION_SHALLOW},
    {"fn::pulumiResourceType", fn_resource_type, .flags = FUNCTION_SHALLOW},
    {"fn::readFile", fn_read_file, .takes = VALUE_STRING, .flags = FUNCTION_READS_FILE},
    {"fn::filebase64", fn_file_base64, .takes = VALUE_STRING, .flags = FUNCTION_READS_FILE},
    {"fn::filebase64sha256", fn_file_base64_sha256, .takes = VALUE_STRING,
     .flags = FUNCTION_READS_FILE},
    {"fn::stringAsset", fn_string_asset, .takes = VALUE_STRING},
    {"fn::fileAsset", fn_file_asset, .takes = VALUE_STRING, .flags = FUNCTION_READS_FILE},
    {"fn::remoteAsset", fn_remote_asset, .takes = VALUE_STRING},
    {"fn::fileArchive", fn_file_archive, .takes = VALUE_STRING, .flags = FUNCTION_READS_FILE},
    {"fn::remoteArchive", fn_remote_archive, .takes = VALUE_STRING},
    {"fn::assetArchive", fn_asset_archive, .takes = VALUE_MAP, .flags = FUNCTION_READS_FILE},
    {0},
};

Value *function_call(const Function *function, const Value *argument, const FileContext *context,
                     GError **error)
{
    if (function->flags & FUNCTION_RAW)
        return function->apply(argument, context, error);

    gboolean shallow = (function->flags & FUNCTION_SHALLOW) != 0;
    g_autoptr(Value) result = NULL;
    if (shallow ? value_kind(argument) == VALUE_UNKNOWN : value_has_unknown(argument))
        result = value_new_unknown();
    else if (function->takes != VALUE_ABSENT && value_kind(argument) != function->takes)
        return refuse("its argument", value_kind_name(function->takes), argument, error);
    else
        result = function->apply(argument, context, error);

    gboolean secret = shallow ? value_is_secret(argument) : value_has_secret(argument);
    return secret ? value_to_secret(result) : g_steal_pointer(&result);
}
