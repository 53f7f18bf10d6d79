/* One line of the catalog: the properties that make up a unique key. docs/collisions.md has the
 * syntax. */
#pragma once

#include "base/value.h"

typedef struct KeyRule KeyRule;

/* Keys collide if they have the same `space`, which is interned, and equal parts. */
KeyRule *key_rule_parse(const char *space, const char *text, GError **error);
void key_rule_free(KeyRule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyRule, key_rule_free)

typedef struct {
    const Value *properties;
    gboolean camel_case; /* They have Pulumi's names, and the rule has Terraform's. */
    gboolean global;
    const char *directory; /* Where relative paths start; NULL for the current folder. */
} KeySubject;

/* Adds the subject's UniqueKeys under this rule to `keys`. */
void key_rule_apply(const KeyRule *rule, const KeySubject *subject, GPtrArray *keys);
