/* Config keys: their declarations, and the values that the stack gives them. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

static void read_type(Compiler *compiler, ConfigType *type, const Node *declaration)
{
    const Node *name = node_get(declaration, "type");
    if (!node_expect(name, VALUE_STRING, compiler->diagnostics))
        return;
    if (!config_type_parse(type, name->text))
        check_name(compiler, name->position, name->text, config_type_names, "config", "type");
    else if (type->kind == VALUE_ABSENT)
        read_type(compiler, type, node_get(declaration, "items"));
}

static void read_declaration(Compiler *compiler, ConfigType *type, const Node *declaration)
{
    static const char *const keys[] = {"type",  "default", "value",       "secret",
                                       "items", "name",    "description", NULL};
    node_check_keys(declaration, keys, compiler->diagnostics);
    read_type(compiler, type, declaration);
    const Node *secret = node_get(declaration, "secret");
    type->secret =
        node_expect(secret, VALUE_BOOL, compiler->diagnostics) && value_bool(secret->scalar);
}

/* A stack's text is read as the project's own value is typed, so "3" can override 2. */
static void infer_type(ConfigType *type, const Node *fallback)
{
    gboolean declared = type->kind != VALUE_ABSENT || type->lists > 0;
    if (declared || !fallback || fallback->kind == VALUE_NULL || fallback->kind == VALUE_STRING)
        return;
    if (fallback->scalar)
        type->kind = fallback->kind;
    type->lists = fallback->kind == VALUE_LIST;
}

static Expr *compile_stored(Compiler *compiler, const char *key)
{
    const Setting *setting = compiler->setting;
    const Node *node = stack_config_node(setting->config, key);
    g_autoptr(GError) error = NULL;
    Vault *vault = compiler->cannot_decrypt ? NULL : setting->vault;
    Value *value = stack_config_value(setting->config, key, vault, &error);
    if (value)
        return expr_new_literal(compiler, node, value);

    /* One wrong passphrase is one mistake, however many secrets there are. */
    compiler->cannot_decrypt = g_error_matches(error, BELAY_ERROR, BELAY_ERROR_PASSPHRASE);
    compile_error(compiler, node->key_position, "%s", error->message);
    return expr_new_invalid(compiler, node);
}

static void check_value(Compiler *compiler, const Symbol *symbol)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = expr_constant(symbol->expr);
    g_autoptr(Value) converted = value ? config_type_convert(symbol->type, value, &error) : NULL;
    if (error)
        compile_error(compiler, symbol->expr->node->position, "config %s %s", symbol->name,
                      error->message);
}

static const char *stored_key(const Symbol *symbol)
{
    const char *alias = node_get_text(symbol->node, "name");
    return alias && config_is_declaration(symbol->node) ? alias : symbol->name;
}

void compile_config(Compiler *compiler, Symbol *symbol)
{
    const Node *fallback = config_entry_value(symbol->node);
    gboolean declared = config_is_declaration(symbol->node);
    if (declared)
        read_declaration(compiler, &symbol->type, symbol->node);
    infer_type(&symbol->type, fallback);

    const char *key = stored_key(symbol);
    const Node *stored = stack_config_node(compiler->setting->config, key);
    if (stored && (stored != fallback || !declared)) {
        symbol->expr = compile_stored(compiler, key);
    } else if (fallback) {
        symbol->expr = compile_expr(compiler, fallback);
    } else {
        compile_error(compiler, symbol->node->key_position,
                      "config %s has no value; set one with `belay -s %s config set %s%s`", key,
                      compiler->setting->stack, symbol->type.secret ? "--secret " : "", key);
        symbol->expr = expr_new_invalid(compiler, symbol->node);
    }
    check_value(compiler, symbol);
}

Symbol *compile_undeclared_config(Compiler *compiler, const char *name)
{
    const Setting *setting = compiler->setting;
    const char *key = stack_config_full_key(setting->config, name);
    /* A program in a file of its own still gets the declarations of the project's file. */
    const Node *declarations = node_get(document_root(setting->project->document), "config");
    const Node *declaration = node_get(declarations, node_get(declarations, name) ? name : key);
    const Node *stored = stack_config_node(setting->config, key);
    if (!declaration && !stored)
        return NULL;

    Symbol *symbol = symbol_add(compiler, SYMBOL_CONFIG, name, declaration ? declaration : stored);
    g_hash_table_insert(compiler->names, (gpointer)symbol->name, symbol);
    if (!declaration)
        symbol->expr = compile_stored(compiler, name);
    return symbol;
}

/* A misspelt key would silently leave the default in force. */
void check_unused_config(Compiler *compiler)
{
    const Setting *setting = compiler->setting;
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    FOR_EACH (const Symbol, symbol, compiler->template->symbols)
        if (symbol->kind == SYMBOL_CONFIG)
            g_ptr_array_add(declared, (gpointer)stored_key(symbol));
    g_ptr_array_add(declared, NULL);
    const char *const *known = (const char *const *)declared->pdata;

    g_autoptr(GPtrArray) keys = stack_config_keys(setting->config);
    FOR_EACH (const char, key, keys) {
        const char *name = config_key_within(key, setting->project->name);
        if (!name || g_strv_contains(known, name))
            continue;
        g_autofree char *suggestion = text_suggest(name, known);
        if (*suggestion)
            compile_warning(compiler, stack_config_node(setting->config, key)->key_position,
                            "the program does not use config %s%s", name, suggestion);
    }
}
