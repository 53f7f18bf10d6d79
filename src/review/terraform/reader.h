/* The working state of terraform_read(), shared by the files of this folder. */
#pragma once

#include "review/fields.h"
#include "review/terraform.h"

/* One instance of a module. */
typedef struct Scope Scope;
struct Scope {
    const char *address;        /* With a dot at its end: `module.svc["api"].`; "" for the root. */
    const char *block;          /* The same without keys. */
    const char *key;            /* `["api"]`, or "". */
    const Value *call, *config; /* NULL for a module that has left the code. */
    Scope *parent;
};

typedef struct Family Family;

/* One entry of resource_changes. Its values are borrowed from the document. */
typedef struct {
    ForeignItem *item;
    PlanResource *row;
    Scope *scope;
    Family *block;   /* The instances of its block, in all Scopes. */
    const char *key; /* `[0]`, or "". */
    const Value *entry;
    const Value *config; /* Its block, or NULL. */
    const Value *stored; /* Its entry in prior_state, or NULL. */
    Value *undrifted;    /* Its properties before the refresh, if that changed them. */
    gboolean only_drift; /* It is an entry of resource_drift, in a refresh-only plan. */
} Instance;

/* Instances that one reference may mean, those that change first. */
struct Family {
    GPtrArray *instances;
    GPtrArray *rows;
    const Value *stored;        /* The entry in prior_state of any one of them. */
    GHashTable *by_key, *by_id; /* Made when first needed. */
};

typedef struct {
    Foreign *foreign;
    const Value *document;
    GPtrArray *instances;
    GHashTable *relevant; /* The attributes that, by the plan, some change reads: "a.b.id". */
    /* Each by an interned address. */
    GHashTable *scopes;
    GHashTable *calls;    /* Without its last key: a module's Scopes, in a GPtrArray. */
    GHashTable *families; /* Without its last key: a resource's instances in one Scope. */
    GHashTable *blocks;   /* Without any key: a Family of its instances in all Scopes. */
    GHashTable *configs;  /* Likewise: its block in the configuration. */
} TerraformReader;

/* scopes.c */
void scopes_init(TerraformReader *reader);
void scopes_clear(TerraformReader *reader);
/* An address or a reference, split at the dots outside its keys. */
GStrv address_split(const char *address);
/* Of one such part: `svc`, interned, and `["api"]` or "". */
const char *part_name(const char *part);
const char *part_key(const char *part);
Scope *scope_child(TerraformReader *reader, Scope *parent, const char *part);
/* What one of the reader's tables has for `name` within `scope`. */
gpointer scope_lookup(GHashTable *table, const Scope *scope, const char *name);
/* Gives each instance its scope, key, config and families. */
void scopes_place_instances(TerraformReader *reader);

/* An output of another instance that an expression may read. */
typedef struct {
    const Instance *instance;
    const char *attribute; /* NULL for all of it. */
} Inflow;

/* Where an expression gets its value from. */
typedef struct {
    TerraformReader *reader;
    const Instance *instance;
    const Value *before, *after; /* The expression's own values, where they are known. */
    GArray *inflows;
    const char *variable; /* An input variable of the root module that it reads. */
    const char *opaque;   /* A reference that the plan gives no way to follow. */
    guint visits, depth;
} Lineage;

/* lineage.c: `attribute` may be NULL. */
Lineage lineage_make(TerraformReader *reader, const Instance *instance, const char *attribute);
void lineage_clear(Lineage *lineage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lineage, lineage_clear)
/* Follows all the references in a part of the instance's block, across modules. */
void lineage_expression(Lineage *lineage, const Value *expression);
/* Follows its block's whole configuration, with the depends_on of the modules around it. */
void lineage_block(Lineage *lineage);

typedef enum {
    DEPENDENCIES_DIRECT, /* Those that no other of them implies. */
    DEPENDENCIES_ALL,
} Dependencies;

/* Adds what it depends on by the state. */
void lineage_stored(Lineage *lineage, Dependencies which);

/* changes.c: sets the instance's values, masked by every mask that the plan has for it. */
void instance_read_values(Instance *instance, const Value *drift, const Value *planned);
void instance_find_changes(Instance *instance);
void outputs_read(TerraformReader *reader);
/* Whether its block sets the attribute; TRUE if the plan has no configuration. */
gboolean instance_configures(const Instance *instance, const char *attribute);
/* Its replace_paths, as interned text. */
GPtrArray *instance_forcing_paths(const Instance *instance);

/* causes.c */
void instance_find_dependencies(TerraformReader *reader, Instance *instance);
void instance_find_causes(TerraformReader *reader, Instance *instance);
