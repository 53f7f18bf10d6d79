#include "ui/keymap.h"

#include "base/each.h"
#include "config/yaml/document.h"

Keymap *keymap_new(void)
{
    Keymap *keymap = g_ptr_array_new_with_free_func(g_free);
    for (const BindingGroup *group = BINDING_GROUPS; group->title; group++) {
        for (const Binding *binding = group->bindings; binding->name; binding++) {
            Bound *bound = g_new(Bound, 1);
            *bound = (Bound){.group = group, .binding = binding};
            g_auto(GStrv) names = g_strsplit(binding->keys, " ", MAX_KEYS);
            for (int i = 0; names[i]; i++)
                bound->keys[i] = keystroke_parse(names[i]);
            g_ptr_array_add(keymap, bound);
        }
    }
    return keymap;
}

static Bound *find(const Keymap *keymap, const char *name)
{
    FOR_EACH (Bound, bound, keymap)
        if (g_str_equal(bound->binding->name, name))
            return bound;
    return NULL;
}

static gboolean has_key(const Bound *bound, Keystroke key)
{
    for (const Keystroke *own = bound->keys; *own; own++)
        if (*own == key)
            return TRUE;
    return FALSE;
}

static Keystroke read_key(const Node *node, Diagnostics *diagnostics)
{
    Keystroke key = node->text ? keystroke_parse(node->text) : 0;
    if (!key)
        diagnostics_add(diagnostics, SEVERITY_ERROR, node->position,
                        "expected a key, such as j, \"?\", enter or ctrl-d");
    return key;
}

static void rebind(Bound *bound, const Node *node, Diagnostics *diagnostics)
{
    memset(bound->keys, 0, sizeof bound->keys);
    bound->position = node->key_position;
    if (node->kind != VALUE_LIST)
        bound->keys[0] = read_key(node, diagnostics);
    else if (each_at(node->items, MAX_KEYS))
        diagnostics_add(diagnostics, SEVERITY_ERROR, node->position, "%s has more than %d keys",
                        node->key, MAX_KEYS);
    else
        FOR_EACH (const Node, item, node->items)
            bound->keys[item_index] = read_key(item, diagnostics);
}

void keymap_load(Keymap *keymap, const char *path, Diagnostics *diagnostics)
{
    g_autoptr(Document) document = document_load(path, path, diagnostics);
    const Node *root = document ? document_root(document) : NULL;
    if (!root || root->kind == VALUE_NULL || !node_expect(root, VALUE_MAP, diagnostics))
        return;
    g_autofree const char **names = g_new0(const char *, keymap->len + 1);
    FOR_EACH (Bound, bound, keymap) {
        names[bound_index] = bound->binding->name;
        if (node_get(root, bound->binding->name))
            rebind(bound, node_get(root, bound->binding->name), diagnostics);
    }
    node_check_keys(root, names, diagnostics);
    keymap_check(keymap, diagnostics);
}

static void check_pair(const Bound *first, const Bound *second, Diagnostics *diagnostics)
{
    if (!(first->binding->contexts & second->binding->contexts))
        return;
    for (const Keystroke *key = first->keys; *key; key++)
        if (has_key(second, *key))
            diagnostics_add(diagnostics, SEVERITY_ERROR,
                            second->position.file ? second->position : first->position,
                            "the key %s would mean both %s and %s; give one of them another",
                            keystroke_name(*key), first->binding->name, second->binding->name);
}

/* These get pressed by habit, and by a key that repeats. */
static void check_consent(const Bound *bound, Diagnostics *diagnostics)
{
    if (bound->binding->contexts == IN_CONFIRMATION &&
        (has_key(bound, PRESS_ENTER) || has_key(bound, ' ')))
        diagnostics_add(diagnostics, SEVERITY_ERROR, bound->position,
                        "enter or space never runs a plan; give %s another key",
                        bound->binding->name);
}

void keymap_check(const Keymap *keymap, Diagnostics *diagnostics)
{
    FOR_EACH (const Bound, bound, keymap)
        check_consent(bound, diagnostics);
    FOR_EACH (const Bound, bound, keymap)
        for (guint i = 0; i < bound_index; i++)
            check_pair(keymap->pdata[i], bound, diagnostics);
}

const Binding *keymap_lookup(const Keymap *keymap, Context context, Keystroke key)
{
    FOR_EACH (const Bound, bound, keymap)
        if (bound->binding->contexts & context && has_key(bound, key))
            return bound->binding;
    return NULL;
}

const char *keymap_key(const Keymap *keymap, const char *name)
{
    const Bound *bound = find(keymap, name);
    return bound->keys[0] ? keystroke_name(bound->keys[0]) : "(no key)";
}

char *bound_keys(const Bound *bound, const char *separator)
{
    GString *text = g_string_new(NULL);
    for (const Keystroke *key = bound->keys; *key; key++)
        g_string_append_printf(text, "%s%s", text->len ? separator : "", keystroke_name(*key));
    return g_string_free(text, FALSE);
}
