/* A YAML program, compiled and checked: named symbols whose expressions refer to each other. */
#pragma once

#include "config/yaml/document.h"
#include "program/yaml/config_type.h"
#include "program/yaml/functions.h"
#include "provider/package.h"

typedef struct Symbol Symbol;
typedef struct Expr Expr;

typedef enum {
    EXPR_LITERAL,   /* `value` */
    EXPR_LIST,      /* `items` */
    EXPR_MAP,       /* `items`, each with a `name` or a `key` */
    EXPR_TEXT,      /* `items`, joined */
    EXPR_REFERENCE, /* `path`, whose first part names `symbol`; that is NULL for `each` */
    EXPR_CALL,      /* `function` of items[0] */
    EXPR_SELECT,    /* items[0] as an index or a key into items[1] */
    EXPR_INVOKE,    /* `member`, with arguments items[0] and options items[1] */
} ExprKind;

struct Expr {
    ExprKind kind;
    const Node *node; /* Where it is written. */
    const char *name; /* Interned: its key in the map around it, */
    Expr *key;        /* unless that key is computed. */
    Value *value;
    GPtrArray *items;
    Path *path;
    union {
        Symbol *symbol;
        const Function *function;
        const Member *member;
        GHashTable *index; /* Name to Expr, in a large map. */
    };
};

typedef enum {
    SYMBOL_CONFIG,
    SYMBOL_VARIABLE,
    SYMBOL_RESOURCE,
    SYMBOL_OUTPUT,
} SymbolKind;

/* The expressions of a resource. Any may be NULL, except `properties` and `options`. */
typedef struct {
    const Member *member; /* NULL only in a program with errors. */
    Expr *properties;     /* With `get`, its `state`. */
    Expr *options;        /* An EXPR_MAP. */
    Expr *name;
    Expr *read_id;
    Expr *for_each;
    Expr *instance_key;
    gboolean repeats; /* It has forEach. Known before anything is compiled. */
} Resource;

struct Symbol {
    SymbolKind kind;
    guint index; /* In the template's `symbols`. */
    const char *name;
    const Node *node;
    GPtrArray *uses; /* Each EXPR_REFERENCE in it that has a symbol. */
    Expr *expr;      /* Its value, unless it is a resource. */
    Resource resource;
    ConfigType type; /* Of a config key. */
};

typedef struct {
    Document *document;     /* The program's file; NULL when that is the project's. */
    char *directory;        /* Where the program's relative paths start. */
    GPtrArray *symbols;     /* Symbol. */
    GPtrArray *expressions; /* Owns every Expr. */
} Template;

Template *template_new(void);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

/* The item called `name` of an EXPR_MAP, or NULL. */
Expr *expr_get(const Expr *map, const char *name);
/* The value of an expression that is written out in full; otherwise NULL. */
Value *expr_constant(const Expr *expr);
/* "db.tags[0]" */
char *expr_reference_text(const Expr *reference);
/* For a reference to one instance, such as ${name["key"]}, that key; otherwise NULL. */
const char *expr_instance_key(const Expr *reference);

/* Whether `key` is "id" or "urn", which every resource has whatever its schema says. */
gboolean key_is_identity(const char *key);
