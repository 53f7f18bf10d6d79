#include "provider/pulumi/diff.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "resource/options.h"
#include "resource/special.h"

#define BRIDGE_DEFAULTS "__defaults"

static Value *drop_bookkeeping(const Value *value, gpointer data)
{
    if (!value_get(value, BRIDGE_DEFAULTS))
        return NULL;
    g_autoptr(Value) rest = value_copy(value);
    value_map_take(rest, BRIDGE_DEFAULTS, NULL);
    return value_rewrite(rest, drop_bookkeeping, data);
}

static Value *summarize_code(const Value *code)
{
    const char *text = value_string(code);
    if (!text || value_is_secret(code))
        return value_ref(code);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *summary = g_strdup_printf("code %.12s, %zu bytes", digest, strlen(text));
    return value_new_string(summary);
}

Value *pu_presentable(const Value *properties)
{
    g_autoptr(Value) shown = value_merge(properties, NULL);
    value_map_take(shown, DYNAMIC_CODE, summarize_code(value_get(properties, DYNAMIC_CODE)));
    return value_rewrite(shown, drop_bookkeeping, NULL);
}

/* Assets and archives with the same content are the same, wherever they are kept. */
static Value *reduce_to_hash(const Value *value, G_GNUC_UNUSED gpointer data)
{
    gboolean is_blob = special_is(value, SIGNATURE_ASSET) || special_is(value, SIGNATURE_ARCHIVE);
    return is_blob ? value_ref(value_get(value, "hash")) : NULL;
}

static void note_root(const char *path, G_GNUC_UNUSED const Value *before,
                      G_GNUC_UNUSED const Value *after, gpointer roots)
{
    names_add(roots, path_root(path));
}

static GPtrArray *differing_inputs(const PlanRequest *request)
{
    g_autoptr(Value) flat = references_flatten(request->old->inputs);
    g_autoptr(Value) olds = value_rewrite(flat, reduce_to_hash, NULL);
    g_autoptr(Value) news = value_rewrite(request->inputs, reduce_to_hash, NULL);
    GPtrArray *roots = NULL;
    path_differences(olds, news, note_root, (gpointer)&roots);
    return roots;
}

/* Plugins name a top-level property as it is, even where a path would have to quote it. */
static const char *path_for(const char *name, const PlanRequest *request)
{
    if (path_root(name) && !value_get(request->inputs, name) &&
        !value_get(request->old->inputs, name))
        return intern(name);
    g_autoptr(GString) path = g_string_new(NULL);
    path_append_key(path, name);
    return intern(path->str);
}

static gboolean is_replacing(const Pu__PropertyDiff *diff)
{
    return diff && (diff->kind == PU__PROPERTY_DIFF__KIND__ADD_REPLACE ||
                    diff->kind == PU__PROPERTY_DIFF__KIND__DELETE_REPLACE ||
                    diff->kind == PU__PROPERTY_DIFF__KIND__UPDATE_REPLACE);
}

static GPtrArray *replace_paths(const Pu__DiffReply *reply, const PlanRequest *request)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) detailed_roots = NULL;
    for (gsize i = 0; i < reply->n_detailed_diff; i++) {
        const char *path = path_for(reply->detailed_diff[i]->path, request);
        if (!is_replacing(reply->detailed_diff[i]->diff))
            continue;
        g_ptr_array_add(paths, (gpointer)path);
        names_add(&detailed_roots, path_root(path));
    }
    for (gsize i = 0; i < reply->n_replaces; i++) {
        const char *path = path_for(reply->replaces[i], request);
        if (!names_contain(detailed_roots, path_root(path)))
            g_ptr_array_add(paths, (gpointer)path);
    }
    names_drop_repeats(paths);
    return paths->len ? g_steal_pointer(&paths) : NULL;
}

/* The top-level properties that the plugin says differ, or else those whose inputs do. */
static GPtrArray *changed_roots(const Pu__DiffReply *reply, const PlanRequest *request)
{
    GPtrArray *roots = NULL;
    for (gsize i = 0; i < reply->n_detailed_diff; i++)
        names_add(&roots, path_root(path_for(reply->detailed_diff[i]->path, request)));
    for (gsize i = 0; i < reply->n_diffs && reply->n_detailed_diff == 0; i++)
        names_add(&roots, path_root(path_for(reply->diffs[i], request)));
    if (!roots)
        roots = differing_inputs(request);
    for (gsize i = 0; i < reply->n_replaces; i++)
        names_add(&roots, path_root(path_for(reply->replaces[i], request)));
    return roots;
}

/* What the plugin compared with: the old input, or where that is unchanged, the live output. */
static const Value *old_side(const PlanRequest *request, const char *root)
{
    const Value *input = value_get(request->old->inputs, root);
    const Value *output = value_get(request->old->outputs, root);
    return output && value_equal(input, value_get(request->inputs, root)) ? output : input;
}

static void show_roots(const PlanRequest *request, const GPtrArray *roots, Proposal *proposal)
{
    g_autoptr(Value) before = value_merge(request->inputs, NULL);
    FOR_EACH (const char, root, roots)
        value_map_take(before, root, value_ref(old_side(request, root)));
    /* A plugin that names nothing, with no input changed, has seen the object drift. */
    for (guint i = 0; !roots && i < value_count(before); i++)
        value_replace_at(before, i, value_ref(old_side(request, value_key_at(before, i))));
    proposal->before = pu_presentable(before);
    proposal->after = pu_presentable(request->inputs);
}

static void interpret(Pu__DiffReply *reply, const PlanRequest *request, Proposal *proposal)
{
    g_autoptr(GPtrArray) differing =
        reply->changes == PU__DIFF_REPLY__CHANGES__UNKNOWN ? differing_inputs(request) : NULL;
    proposal->changed = differing || reply->changes == PU__DIFF_REPLY__CHANGES__SOME;
    if (!proposal->changed)
        return;

    Pu__DiffReply heeded = *reply;
    if (!reply->has_detailed_diff)
        heeded.n_detailed_diff = 0;
    g_autoptr(GPtrArray) roots = changed_roots(&heeded, request);
    show_roots(request, roots, proposal);
    proposal->replace_paths = replace_paths(&heeded, request);
    proposal->delete_first = reply->delete_before_replace;
}

/* A dynamic provider is not told what to ignore, and compares inputs with the live outputs. */
static Value *inputs_to_compare(const Call *call, const PlanRequest *request)
{
    Value *inputs = value_ref(request->inputs);
    gboolean is_dynamic = package_is_dynamic(type_package(call->type));
    FOR_EACH (const char, text, is_dynamic ? request->ignore_changes : NULL) {
        g_autoptr(Path) path = path_parse(text, NULL);
        if (path && path_get(request->old->outputs, path))
            value_assign(&inputs, path_copy(inputs, request->old->outputs, path));
    }
    return inputs;
}

gboolean pu_diff(PuPlugin *plugin, const Call *call, const char *method, const PlanRequest *request,
                 Proposal *proposal, GError **error)
{
    auto_message Pu__Struct *olds = pu_plugin_encode(plugin, request->old->outputs);
    auto_message Pu__Struct *old_inputs = pu_plugin_encode(plugin, request->old->inputs);
    g_autoptr(Value) inputs = inputs_to_compare(call, request);
    auto_message Pu__Struct *news = pu_plugin_encode(plugin, inputs);
    Pu__DiffRequest message = PU__DIFF_REQUEST__INIT;
    PU_ADDRESS(message, call);
    message.id = request->old->id;
    message.olds = olds;
    message.old_inputs = old_inputs;
    message.news = news;
    if (request->ignore_changes) {
        message.n_ignore_changes = request->ignore_changes->len;
        message.ignore_changes = (char **)request->ignore_changes->pdata;
    }
    auto_message Pu__DiffReply *reply = pu_plugin_call(
        plugin, call, &(PuRequest){method, &message.base, .reply = &pu__diff_reply__descriptor},
        error);
    if (reply)
        interpret(reply, request, proposal);
    return reply != NULL;
}
