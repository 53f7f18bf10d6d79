/* The stages that make a Template. Each reports mistakes and goes on, so that all are found. */
#pragma once

#include "program/yaml/compile/compile.h"

typedef struct {
    Template *template;
    Setting *setting;
    Packages *packages;
    Diagnostics *diagnostics;
    GHashTable *names;             /* Interned name to Symbol. */
    GHashTable *default_providers; /* Package to Symbol. */
    GHashTable *stack_references;  /* Stack to Symbol. */
    GHashTable *members;           /* What compile_member() has looked up. */
    GHashTable *opened;            /* Interned "NAME VERSION" to Package; NULL if it failed. */
    Expr *no_options;              /* An empty map, for all that have none. */
    gboolean cannot_decrypt;       /* The passphrase has failed, and that has been reported. */

    Symbol *current;   /* The symbol whose expressions are being compiled. */
    gboolean has_each; /* ${each} means something there. */
    gboolean in_json;  /* They are the argument of fn::toJSON. */
} Compiler;

#define compile_error(compiler, position, ...) \
    diagnostics_add((compiler)->diagnostics, SEVERITY_ERROR, (position), __VA_ARGS__)
#define compile_warning(compiler, position, ...) \
    diagnostics_add((compiler)->diagnostics, SEVERITY_WARNING, (position), __VA_ARGS__)

/* symbols.c */

/* A symbol that no reference can name. */
Symbol *symbol_add(Compiler *compiler, SymbolKind kind, const char *name, const Node *node);
Symbol *symbol_declare(Compiler *compiler, SymbolKind kind, const Node *node);
/* NULL, with an error at `node`, if nothing has that name. */
Symbol *symbol_resolve(Compiler *compiler, const char *name, const Node *node);
/* Reports `name` unless `known` has it: `OWNER has no WHAT "name"; did you mean ...`. */
gboolean check_name(Compiler *compiler, Position position, const char *name,
                    const char *const *known, const char *owner, const char *what);

/* build.c */

Expr *expr_new(Compiler *compiler, ExprKind kind, const Node *node);
Expr *expr_new_literal(Compiler *compiler, const Node *node, Value *value);
/* Stands for what could not be compiled. */
Expr *expr_new_invalid(Compiler *compiler, const Node *node);
/* Takes `path`, and records the use. */
Expr *expr_new_reference(Compiler *compiler, const Node *node, Symbol *symbol, Path *path);
/* A reference to all of a symbol. */
Expr *expr_new_mention(Compiler *compiler, const Node *node, Symbol *symbol);
Expr *expr_new_select(Compiler *compiler, const Node *node, Expr *index, Expr *collection);
/* `name` is NULL for an item whose key is computed. */
void expr_put(Expr *map, const char *name, Expr *item);

/* expression.c, call.c */

/* NULL only if `node` is. */
Expr *compile_expr(Compiler *compiler, const Node *node);
/* An absent or null `node` is an empty map, at `around`. */
Expr *compile_map_or_empty(Compiler *compiler, const Node *node, const Node *around);
/* NULL if `map` is no {fn::NAME: argument}. */
Expr *compile_call(Compiler *compiler, const Node *map);

/* config.c, resource.c */

void compile_config(Compiler *compiler, Symbol *symbol);
/* A symbol for a key that the stack sets and the program does not declare; or NULL. */
Symbol *compile_undeclared_config(Compiler *compiler, const char *name);
void check_unused_config(Compiler *compiler);

void declare_resource(Compiler *compiler, Symbol *symbol);
void compile_resource(Compiler *compiler, Symbol *symbol);
/* `known` limits the options, or is NULL. Adds the program's default provider of `member`. */
Expr *compile_options(Compiler *compiler, const Node *owner, const Member *member,
                      const char *const *known);
/* The hidden resource behind fn::stackReference. */
Symbol *compile_stack_reference(Compiler *compiler, const Node *stack);

/* schema.c */

/* NULL, with an error at `node`, if there is no such type or function. `owner` has the options. */
const Member *compile_member(Compiler *compiler, MemberKind kind, const char *token,
                             const Node *node, const Node *owner);
/* Checks the keys of `inputs`. A missing one is reported at the key of `owner`. */
void check_inputs(Compiler *compiler, const Member *member, const Expr *inputs, const Node *owner);

/* references.c, cycles.c: once every symbol is compiled. */

void check_references(Compiler *compiler, const Symbol *symbol);
void check_cycles(Compiler *compiler);
