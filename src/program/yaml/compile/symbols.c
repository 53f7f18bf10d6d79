/* The names of a program, and suggestions for those that it misspells. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/text.h"

/* A suggestion compares a name with every other, which many mistakes would make quadratic. */
#define MAX_SUGGESTIONS 100

Symbol *symbol_add(Compiler *compiler, SymbolKind kind, const char *name, const Node *node)
{
    Symbol *symbol = g_new0(Symbol, 1);
    symbol->kind = kind;
    symbol->index = compiler->template->symbols->len;
    symbol->name = intern(name);
    symbol->node = node;
    g_ptr_array_add(compiler->template->symbols, symbol);
    return symbol;
}

/* Config may be named with the project's namespace, or without. */
static const char *short_name(const Compiler *compiler, const char *name)
{
    const char *within = config_key_within(name, compiler->setting->project->name);
    return within ? intern(within) : name;
}

Symbol *symbol_declare(Compiler *compiler, SymbolKind kind, const Node *node)
{
    const char *name = kind == SYMBOL_CONFIG ? short_name(compiler, node->key) : node->key;
    Symbol *symbol = symbol_add(compiler, kind, name, node);
    const Symbol *earlier = g_hash_table_lookup(compiler->names, name);
    if (!earlier)
        g_hash_table_insert(compiler->names, (gpointer)name, symbol);
    else if (earlier->node->key)
        compile_error(compiler, node->key_position, "the name \"%s\" is already used on line %u",
                      name, earlier->node->key_position.line);
    else
        compile_error(compiler, node->key_position, "the name \"%s\" is reserved", name);
    return symbol;
}

static char *suggest_symbol(Compiler *compiler, const char *name)
{
    if (g_str_equal(name, "each"))
        return g_strdup("; ${each} needs forEach on its resource");
    if (compiler->diagnostics->len > MAX_SUGGESTIONS)
        return g_strdup("");

    g_autoptr(GPtrArray) candidates = stack_config_keys(compiler->setting->config);
    for (guint i = 0; i < candidates->len; i++)
        candidates->pdata[i] = (gpointer)short_name(compiler, candidates->pdata[i]);
    FOR_EACH (const Symbol, symbol, compiler->template->symbols)
        if (symbol->kind != SYMBOL_OUTPUT && symbol != compiler->current)
            g_ptr_array_add(candidates, (gpointer)symbol->name);
    g_ptr_array_add(candidates, NULL);

    g_autofree char *suggestion = text_suggest(name, (const char *const *)candidates->pdata);
    return *suggestion ? g_steal_pointer(&suggestion) : g_strdup("; write $${ for a literal ${");
}

Symbol *symbol_resolve(Compiler *compiler, const char *name, const Node *node)
{
    Symbol *symbol = g_hash_table_lookup(compiler->names, name);
    if (!symbol)
        symbol = g_hash_table_lookup(compiler->names, short_name(compiler, name));
    if (!symbol)
        symbol = compile_undeclared_config(compiler, short_name(compiler, name));
    if (symbol)
        return symbol;

    g_autofree char *suggestion = suggest_symbol(compiler, name);
    compile_error(compiler, node->position, "there is no resource, variable or config \"%s\"%s",
                  name, suggestion);
    return NULL;
}

gboolean check_name(Compiler *compiler, Position position, const char *name,
                    const char *const *known, const char *owner, const char *what)
{
    if (g_strv_contains(known, name))
        return TRUE;
    g_autofree char *suggestion =
        compiler->diagnostics->len > MAX_SUGGESTIONS ? g_strdup("") : text_suggest(name, known);
    compile_error(compiler, position, "%s has no %s \"%s\"%s", owner, what, name, suggestion);
    return FALSE;
}
