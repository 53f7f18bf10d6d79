/* The answers that providers have given, by their questions. Safe on any thread. */
#pragma once

#include "provider/provider.h"

typedef struct Memory Memory;

typedef enum {
    ASK_PLAN,
    ASK_PROBE,
    ASK_LOOK_UP,
    ASK_INVOKE,
} Topic;

typedef struct {
    Topic topic;
    const Provider *provider;
    const char *urn, *type;
    Object subject; /* What is planned against, or the id to look up. */
    Value *inputs;
    GPtrArray *ignored;
    gboolean follows_change;
    PlanPurpose purpose; /* No part of its identity: a run may use the answer that its plan got. */
} Query;

typedef struct {
    Query query;
    Proposal proposal;
    Object found; /* Also a function's result, as its outputs. */
    Diagnostics *warnings;
} Memo;

/* One with no answer yet, and its own references to all that `query` has. */
Memo *memo_new(const Query *query);
void memo_free(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_free)

Memory *memory_new(void);
void memory_free(Memory *memory);

/* NULL if it has not been asked. A memo lives until it is forgotten, or the memory is freed. */
const Memo *memory_recall(Memory *memory, const Query *query);
/* Returns `memo`; or if another thread was first, that one's. */
const Memo *memory_take(Memory *memory, Memo *memo);
/* Frees the memos whose inputs have unknowns, which only a plan can use. */
void memory_forget_predictions(Memory *memory);
