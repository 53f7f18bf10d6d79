/* Values to and from jansson. JSON has no secrets or unknowns, so each format spells its own. */
#pragma once

#include "base/value.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Encodes a secret or an unknown. */
typedef json_t *(*ValueEncoder)(const Value *special, gpointer data, GError **error);
/* Sees each JSON object first. NULL with no error leaves it an ordinary map. */
typedef Value *(*ValueDecoder)(json_t *object, gpointer data, GError **error);

/* With no encoder, secrets are revealed and unknowns become null. Absent becomes null. */
json_t *value_to_json(const Value *value, ValueEncoder encode, gpointer data, GError **error);
Value *value_from_json(json_t *json, ValueDecoder decode, gpointer data, GError **error);

/* Compact JSON text that reveals secrets, and the reverse. */
char *value_dump(const Value *value);
Value *value_parse(const char *json_text, GError **error);

/* The SHA-256 of that text, which equal values share. */
char *value_digest(const Value *value);

/* One short line for a message, with secrets masked: "10.0.0.0/16", [3 items], (unknown). */
char *value_brief(const Value *value);
