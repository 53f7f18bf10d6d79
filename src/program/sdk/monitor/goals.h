/* Puts what an SDK sends in the engine's terms. */
#pragma once

#include "program/sdk/monitor/exchange.h"

/* Copies a repeated field. */
#define SHARE_LIST(to, from, field) ((to).field = (from)->field, (to).n_##field = (from)->n_##field)

/* The options of a registration, in the form that transforms take. They borrow from `request`. */
Sdk__Options options_of_request(const Sdk__RegisterRequest *request);

/* Interned; NULL for the empty text, which is how protobuf says that there is none. */
const char *text_or_null(const char *text);

/* What each input uses. With no entries at all, each uses all that the resource depends on. */
typedef struct {
    Pu__PropertyUrns *const *entries;
    gsize count;
} PropertyUses;

/* Fills `goal` from the exchange's properties and options. Sets the exchange's error on failure. */
gboolean goal_fill(Goal *goal, Exchange *exchange, PropertyUses uses);
