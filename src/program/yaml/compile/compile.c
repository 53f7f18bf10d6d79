/* Finds the program's file, declares its symbols, and takes them through the stages. */
#include "program/yaml/compile/compile.h"

#include "base/each.h"
#include "program/yaml/compile/compiler.h"

static const char *const top_level_keys[] = {
    "name",          "runtime",   "description", "main",
    "config",        "variables", "resources",   "outputs",
    "configuration", "packages",  "backend",     "stackConfigDir",
    "options",       "plugins",   "template",    "author",
    "website",       "license",   "namespace",   "requiredPulumiVersion",
    "version",       "pulumi",    "components",  NULL,
};

/* The file with the program, relative to the project; NULL if that is the project's own. */
static char *find_program_file(Setting *setting)
{
    static const char *const files[] = {"Main.json", "Main.yaml", "Pulumi.yaml"};
    const Project *project = setting->project;
    const char *main = project->main ? project->main : "";
    g_autofree char *main_path = g_canonicalize_filename(main, project->directory);
    if (!g_file_test(main_path, G_FILE_TEST_IS_DIR))
        return g_strdup(main);

    gboolean in_project = g_str_equal(main_path, project->directory);
    for (gsize i = 0; i < G_N_ELEMENTS(files) - in_project; i++) {
        g_autofree char *name = g_build_filename(main, files[i], NULL);
        g_autofree char *path = g_build_filename(main_path, files[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&name);
        source_files_add(setting->files, name, NULL);
    }
    return in_project ? NULL : g_build_filename(main, "Main.yaml", NULL);
}

static const Node *load_root(Template *template, Setting *setting, Diagnostics *diagnostics)
{
    const Project *project = setting->project;
    g_autofree char *name = find_program_file(setting);
    g_autofree char *path =
        g_canonicalize_filename(name ? name : project->file, project->directory);
    g_autofree char *project_path = g_build_filename(project->directory, project->file, NULL);
    template->directory = g_path_get_dirname(path);
    if (g_str_equal(path, project_path))
        return document_root(project->document);

    template->document = document_load(path, name, diagnostics);
    if (!template->document)
        return NULL;
    source_files_add_content(setting->files, name, document_content(template->document));
    return document_root(template->document);
}

static GPtrArray *section(Compiler *compiler, const Node *root, const char *key)
{
    const Node *node = node_get(root, key);
    if (!node || node->kind == VALUE_NULL || !node_expect(node, VALUE_MAP, compiler->diagnostics))
        return NULL;
    return node->items;
}

static void declare_builtins(Compiler *compiler, const Node *root)
{
    const Setting *setting = compiler->setting;
    Value *pulumi = value_new_map();
    value_map_take(pulumi, "cwd", value_new_string(compiler->template->directory));
    value_map_take(pulumi, "organization", value_new_string(ORGANIZATION));
    value_map_take(pulumi, "project", value_new_string(setting->project->name));
    value_map_take(pulumi, "rootDirectory", value_new_string(setting->project->directory));
    value_map_take(pulumi, "stack", value_new_string(setting->stack));

    Symbol *symbol = symbol_add(compiler, SYMBOL_VARIABLE, "pulumi", root);
    symbol->expr = expr_new_literal(compiler, root, pulumi);
    g_hash_table_insert(compiler->names, (gpointer)symbol->name, symbol);
}

static void declare_config(Compiler *compiler, const Node *root)
{
    FOR_EACH (const Node, node, section(compiler, root, "config"))
        symbol_declare(compiler, SYMBOL_CONFIG, node);
    FOR_EACH (const Node, node, section(compiler, root, "configuration"))
        symbol_declare(compiler, SYMBOL_CONFIG, node);
}

static void declare_symbols(Compiler *compiler, const Node *root)
{
    declare_builtins(compiler, root);
    declare_config(compiler, root);
    FOR_EACH (const Node, node, section(compiler, root, "variables"))
        symbol_declare(compiler, SYMBOL_VARIABLE, node);
    FOR_EACH (const Node, node, section(compiler, root, "resources"))
        declare_resource(compiler, symbol_declare(compiler, SYMBOL_RESOURCE, node));
    FOR_EACH (const Node, node, section(compiler, root, "outputs"))
        symbol_add(compiler, SYMBOL_OUTPUT, node->key, node);
}

static void check_top_level(Compiler *compiler, const Node *root)
{
    node_check_keys(root, top_level_keys, compiler->diagnostics);
    if (section(compiler, root, "components"))
        compile_error(compiler, node_get(root, "components")->key_position,
                      "components are not supported yet");

    const Node *project_root = document_root(compiler->setting->project->document);
    const Node *ignored = root == project_root ? NULL : node_get(project_root, "resources");
    if (ignored)
        compile_error(compiler, ignored->key_position,
                      "the program is in %s, so these resources would be ignored",
                      root->position.file);
}

static void compile_symbol(Compiler *compiler, Symbol *symbol)
{
    compiler->current = symbol;
    if (symbol->expr || symbol->resource.properties)
        return;
    if (symbol->kind == SYMBOL_CONFIG)
        compile_config(compiler, symbol);
    else if (symbol->kind == SYMBOL_RESOURCE)
        compile_resource(compiler, symbol);
    else
        symbol->expr = compile_expr(compiler, symbol->node);
}

static void compile_root(Compiler *compiler, const Node *root)
{
    compiler->no_options = expr_new(compiler, EXPR_MAP, root);
    check_top_level(compiler, root);
    declare_symbols(compiler, root);
    FOR_EACH (Symbol, symbol, compiler->template->symbols)
        compile_symbol(compiler, symbol);
    FOR_EACH (const Symbol, symbol, compiler->template->symbols)
        check_references(compiler, symbol);
    check_cycles(compiler);
    check_unused_config(compiler);
}

Template *template_compile(Setting *setting, Packages *packages, Diagnostics *diagnostics)
{
    g_autoptr(Template) template = template_new();
    const Node *root = load_root(template, setting, diagnostics);
    if (!root)
        return NULL;

    g_autoptr(Diagnostics) found = diagnostics_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) default_providers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stack_references = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    Compiler compiler = {
        .template = template,
        .setting = setting,
        .packages = packages,
        .diagnostics = found,
        .names = names,
        .default_providers = default_providers,
        .stack_references = stack_references,
        .members = members,
        .opened = opened,
    };
    compile_root(&compiler, root);

    diagnostics_sort(found);
    diagnostics_extend(diagnostics, found);
    return diagnostics_have_error(found) ? NULL : g_steal_pointer(&template);
}
