/* Property values: JSON, plus unknowns and secrets.
 *
 * A value is reference-counted and immutable once shared, so any thread may read it. Readers
 * accept NULL, which means absent, and is not the same as null. Maps are sorted by key. */
#pragma once

#include <glib.h>

/* No reader builds a value nested deeper than this, so walking one by recursion is safe. */
#define VALUE_MAX_DEPTH 200

typedef struct Value Value;

typedef enum {
    VALUE_ABSENT, /* The kind of NULL. */
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_MAP,
    VALUE_UNKNOWN, /* Not known until a step has run. */
} ValueKind;

Value *value_new_null(void);
Value *value_new_unknown(void);
Value *value_new_bool(gboolean truth);
Value *value_new_int(gint64 integer);
Value *value_new_number(double number);
Value *value_new_string(const char *text);
Value *value_new_string_len(const char *text, gsize length);
Value *value_new_list(void);
Value *value_new_map(void);

/* A list or map with the same items, which the caller may change until it shares it. */
Value *value_copy(const Value *container);
void value_list_take(Value *list, Value *item);
/* Takes `item` in place of the one at `index` of a list or a map. */
void value_replace_at(Value *container, guint index, Value *item);
/* Takes `item`; NULL removes the key. */
void value_map_take(Value *map, const char *key, Value *item);
/* Takes `item`, under `key` in a map or at the end of a list. */
void value_add(Value *container, const char *key, Value *item);

Value *value_ref(const Value *value);
void value_unref(Value *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_unref)
/* Releases the value in `slot`, and takes `value` in its place. */
void value_assign(Value **slot, Value *value);

ValueKind value_kind(const Value *value);
/* "a string", "a list" and so on, for messages. */
const char *value_kind_name(ValueKind kind);
gboolean value_is_unset(const Value *value); /* Absent or null. */
gboolean value_is_container(const Value *value);

/* Each gives FALSE, 0 or NULL for a value of another kind. */
gboolean value_bool(const Value *value);
gboolean value_is_int(const Value *value);
gint64 value_int(const Value *value);
double value_number(const Value *value);
const char *value_string(const Value *value);
guint value_count(const Value *container);
const Value *value_at(const Value *container, guint index);
const char *value_key_at(const Value *map, guint index); /* Interned. */
const Value *value_get(const Value *map, const char *key);

/* A string as it is; a number or boolean as JSON writes it; otherwise NULL. Reveals secrets. */
char *value_scalar_text(const Value *value);

/* The same value, marked as secret all the way down, so that no part of it escapes unmarked.
 * Its text is masked from now on wherever it is copied: see secrets.h. */
Value *value_to_secret(const Value *value);
/* Marked likewise, but only for display: its text is not masked elsewhere. */
Value *value_to_masked(const Value *value);
Value *value_to_plain(const Value *value);
gboolean value_is_secret(const Value *value);
gboolean value_has_secret(const Value *value);
gboolean value_has_unknown(const Value *value);

/* Ignores secrecy. An unknown equals an unknown. */
gboolean value_equal(const Value *a, const Value *b);
/* As value_equal, and the same parts are secret. */
gboolean value_identical(const Value *a, const Value *b);
guint value_hash(const Value *value);
/* Whether `actual` is what `predicted` said, where an unknown stands for anything. */
gboolean value_fulfils(const Value *actual, const Value *predicted);

/* Rebuilds `value`, sharing what is unchanged. `rewrite` sees each value before its items, and
 * returns its replacement, or NULL to keep it and go on into the items. */
typedef Value *(*ValueRewrite)(const Value *value, gpointer data);
Value *value_rewrite(const Value *value, ValueRewrite rewrite, gpointer data);

/* The keys of both maps; `over` wins. */
Value *value_merge(const Value *under, const Value *over);
