/* Questions to a provider about one resource. They block, are safe on any thread, and change
 * nothing. An answer is remembered, so a new decision or the run need not ask again.
 * A failure returns FALSE or NULL, with its causes in the inquiry's diagnostics. */
#pragma once

#include "verdict/baseline/baseline.h"

typedef struct {
    Call call;
    Baseline *baseline;
    const char *subject;      /* What messages start with. */
    const Goal *goal;         /* For their positions; may be NULL. */
    Position position;        /* Where there is no goal. */
    Diagnostics *diagnostics; /* NULL until there is one. */
    gboolean follows_change;  /* So what was looked up before that change is not reused. */
    /* If set, it takes the new Memos in place of the memory, since nobody will ask again. */
    GPtrArray *keeper;
} Inquiry;

void inquiry_init(Inquiry *inquiry, Baseline *baseline, const char *urn, const char *type,
                  const Goal *goal);
void inquiry_clear(Inquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

/* Adds a message about the input at `path`, which may be NULL. Returns FALSE. */
gboolean inquiry_report(Inquiry *inquiry, Severity severity, const char *path, const char *format,
                        ...) G_GNUC_PRINTF(4, 5);
/* Takes and reports the error of a call, unless the provider's complaints already have. */
gboolean inquiry_fail(Inquiry *inquiry, GError *error);

/* The stored object as it is now, or as stored without refresh. No id means that it is gone. */
gboolean inquiry_refresh(Inquiry *inquiry, Provider *provider, Stored *stored, Object *out_live);
/* An object that is not in the state. It is an error if there is none. */
gboolean inquiry_look_up(Inquiry *inquiry, Provider *provider, const char *id, const Value *hints,
                         Object *out_found);
/* The proposal lives in the keeper, or else in the baseline's memory. */
const Proposal *inquiry_plan(Inquiry *inquiry, Provider *provider, const PlanRequest *request);
/* As PackageClass.compare_configs; not remembered. */
gboolean inquiry_compare_configs(Inquiry *inquiry, Package *package, const Value *before,
                                 const Value *after, Proposal *out_proposal);
Value *inquiry_invoke(Inquiry *inquiry, Provider *provider, const Value *arguments);
