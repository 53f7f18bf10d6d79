#include "engine/attempts.h"

#include "base/each.h"

/* Enough for a plan and the one that a switch leads to, each with and without its cascade. */
#define MOST_ATTEMPTS 4

/* An assessment, and all that it depends on. */
typedef struct {
    char *decisions; /* Those that change verdicts. */
    GHashTable *taken_down;
    Choices *choices;
    Assessment *assessment;
} Attempt;

struct Attempts {
    Baseline *baseline;
    Command command;
    AssessmentProgress on_progress;
    gpointer data;
    GQueue recent; /* The most recently used first. */
    Attempt *kept;
};

static void attempt_free(gpointer data)
{
    Attempt *attempt = data;
    assessment_free(attempt->assessment);
    choices_free(attempt->choices);
    g_hash_table_unref(attempt->taken_down);
    g_free(attempt->decisions);
    g_free(attempt);
}

Attempts *attempts_new(Baseline *baseline, Command command, AssessmentProgress on_progress,
                       gpointer data)
{
    return g_memdup2(&(Attempts){baseline, command, on_progress, data, G_QUEUE_INIT, NULL},
                     sizeof(Attempts));
}

void attempts_free(Attempts *attempts)
{
    g_queue_clear_full(&attempts->recent, attempt_free);
    g_free(attempts);
}

static const char *taken_down_by(const char *urn, gpointer taken_down)
{
    return g_hash_table_lookup(taken_down, urn);
}

static char *decisions_on_verdicts(const Decisions *decisions)
{
    g_autoptr(Decisions) relevant = decisions_new();
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (decision->kind != DECISION_DELETE_FIRST && decision->kind != DECISION_CREATE_FIRST &&
            decision->kind != DECISION_ORDER)
            g_array_append_vals(relevant, decision, 1);
    }
    return decisions_format(relevant);
}

static gboolean is_missing_from(gpointer key, gpointer value, gpointer table)
{
    return g_hash_table_lookup(table, key) != value;
}

static void copy_into(gpointer key, gpointer value, gpointer table)
{
    g_hash_table_insert(table, key, value);
}

static Attempt *take_match(Attempts *attempts, const char *decisions, GHashTable *taken_down)
{
    for (GList *link = attempts->recent.head; link; link = link->next) {
        Attempt *attempt = link->data;
        if (g_str_equal(attempt->decisions, decisions) &&
            g_hash_table_size(attempt->taken_down) == g_hash_table_size(taken_down) &&
            !g_hash_table_find(taken_down, is_missing_from, attempt->taken_down)) {
            g_queue_delete_link(&attempts->recent, link);
            return attempt;
        }
    }
    return NULL;
}

static Attempt *attempt_new(Attempts *attempts, const Choices *choices, const char *decisions,
                            GHashTable *taken_down)
{
    gboolean is_first = g_queue_is_empty(&attempts->recent);
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){g_strdup(decisions), g_hash_table_new(NULL, NULL),
                         choices_new(choices_decisions(choices)), NULL};
    g_hash_table_foreach(taken_down, copy_into, attempt->taken_down);

    EvaluationOptions options = {
        .command = attempts->command,
        .choices = attempt->choices,
        .prefetch = is_first && !choices_have(choices, DECISION_TARGET) &&
                    !choices_have(choices, DECISION_EXCLUDE),
        .taken_down_by = taken_down_by,
        .data = attempt->taken_down,
    };
    attempt->assessment = assessment_new(attempts->baseline, &options,
                                         is_first ? attempts->on_progress : NULL, attempts->data);
    return attempt;
}

const Assessment *attempts_assess(Attempts *attempts, const Choices *choices,
                                  GHashTable *taken_down)
{
    g_autofree char *decisions = decisions_on_verdicts(choices_decisions(choices));
    Attempt *attempt = take_match(attempts, decisions, taken_down);
    if (!attempt)
        attempt = attempt_new(attempts, choices, decisions, taken_down);
    g_queue_push_head(&attempts->recent, attempt);

    if (attempts->recent.length > MOST_ATTEMPTS) {
        gboolean oldest_is_kept = g_queue_peek_tail(&attempts->recent) == attempts->kept;
        attempt_free(g_queue_pop_nth(&attempts->recent, MOST_ATTEMPTS - oldest_is_kept));
    }
    return attempt->assessment;
}

const Assessment *attempts_keep_last(Attempts *attempts)
{
    attempts->kept = g_queue_peek_head(&attempts->recent);
    return attempts->kept ? attempts->kept->assessment : NULL;
}

void attempts_retire(Attempts *attempts)
{
    g_queue_remove(&attempts->recent, attempts->kept);
    g_queue_clear_full(&attempts->recent, attempt_free);
    g_queue_push_head(&attempts->recent, attempts->kept);
    FOR_EACH (Verdict, verdict, attempts->kept->assessment->verdicts)
        verdict_retire(verdict);
}
