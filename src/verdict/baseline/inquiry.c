#include "verdict/baseline/inquiry.h"

#include "base/error.h"
#include "resource/secrecy.h"
#include "resource/urn.h"

#define DEFAULT_TIMEOUT_SECONDS 600

static void on_complaint(const Complaint *complaint, gpointer inquiry)
{
    inquiry_report(inquiry, complaint->severity, complaint->path, "%s", complaint->message);
}

/* The revision is random, and changes with each run, but all empty states have the same. */
static const char *seed_of(const Baseline *baseline)
{
    gboolean is_empty = baseline->snapshot->entries->len == 0;
    return is_empty && baseline->setup.seed ? baseline->setup.seed : baseline->snapshot->revision;
}

void inquiry_init(Inquiry *inquiry, Baseline *baseline, const char *urn, const char *type,
                  const Goal *goal)
{
    double timeout = baseline->setup.timeout;
    *inquiry = (Inquiry){
        .call = {.urn = urn,
                 .type = type,
                 .cancellable = baseline->setup.cancellable,
                 .deadline = deadline_after(timeout > 0 ? timeout : DEFAULT_TIMEOUT_SECONDS),
                 .seed = seed_of(baseline),
                 .on_complaint = on_complaint,
                 .data = inquiry},
        .baseline = baseline,
        .goal = goal,
    };
}

void inquiry_clear(Inquiry *inquiry)
{
    g_clear_pointer(&inquiry->diagnostics, g_ptr_array_unref);
}

static Diagnostics *diagnostics_of(Inquiry *inquiry)
{
    if (!inquiry->diagnostics)
        inquiry->diagnostics = diagnostics_new();
    return inquiry->diagnostics;
}

gboolean inquiry_report(Inquiry *inquiry, Severity severity, const char *path, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Position position = inquiry->goal ? goal_position_of(inquiry->goal, path) : inquiry->position;
    const char *subject = inquiry->subject ? inquiry->subject : urn_name(inquiry->call.urn);
    diagnostics_add(diagnostics_of(inquiry), severity, position, "%s: %s", subject, message);
    return FALSE;
}

gboolean inquiry_fail(Inquiry *inquiry, GError *error)
{
    if (!diagnostics_have_error(inquiry->diagnostics))
        inquiry_report(inquiry, SEVERITY_ERROR, NULL, "%s", error->message);
    g_error_free(error);
    return FALSE;
}

gboolean inquiry_refresh(Inquiry *inquiry, Provider *provider, Stored *stored, Object *out_live)
{
    const Entry *entry = stored->entry;
    if (!inquiry->baseline->setup.refresh) {
        object_assign(out_live, &entry->object);
        return TRUE;
    }

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stored->lock);
    if (stored->read_with != provider) {
        /* Whoever comes first reads for all, so complaints travel in the error. */
        Call call = inquiry->call;
        call.on_complaint = NULL;
        object_clear(&stored->live);
        g_clear_error(&stored->error);
        stored->read_with = provider;
        if (provider->class->read(provider, &call, &entry->object, &stored->live, &stored->error))
            secrecy_carry_over(&stored->live, &entry->object, &entry->options);
    }
    if (stored->error)
        return inquiry_report(inquiry, SEVERITY_ERROR, NULL, "cannot read its live state: %s",
                              stored->error->message);
    object_assign(out_live, &stored->live);
    return TRUE;
}

static gboolean call_provider(Provider *provider, const Call *call, Memo *memo, GError **error)
{
    const Query *query = &memo->query;
    if (query->topic == ASK_LOOK_UP)
        return provider->class->read(provider, call, &query->subject, &memo->found, error);
    if (query->topic == ASK_INVOKE) {
        memo->found.outputs = provider->class->invoke(provider, call, query->inputs, error);
        return memo->found.outputs != NULL;
    }
    PlanRequest request = {query->subject.id ? &query->subject : NULL, query->inputs,
                           query->ignored, query->purpose};
    return provider->class->plan(provider, call, &request, &memo->proposal, error);
}

static Memo *ask_afresh(Inquiry *inquiry, Provider *provider, const Query *query)
{
    g_autoptr(Memo) memo = memo_new(query);
    g_autoptr(Diagnostics) earlier = g_steal_pointer(&inquiry->diagnostics);
    GError *error = NULL;
    gboolean ok =
        call_provider(provider, &inquiry->call, memo, &error) || inquiry_fail(inquiry, error);

    memo->warnings = g_steal_pointer(&inquiry->diagnostics);
    inquiry->diagnostics = g_steal_pointer(&earlier);
    if (!ok)
        diagnostics_extend(diagnostics_of(inquiry), memo->warnings);
    return ok ? g_steal_pointer(&memo) : NULL;
}

static const Memo *keep(const Inquiry *inquiry, Memo *answer)
{
    if (answer && !inquiry->keeper)
        return memory_take(inquiry->baseline->memory, answer);
    if (answer)
        g_ptr_array_add(inquiry->keeper, answer);
    return answer;
}

static const Memo *ask(Inquiry *inquiry, Provider *provider, Query query)
{
    query.provider = provider;
    query.urn = inquiry->call.urn;
    query.type = inquiry->call.type;
    query.follows_change =
        inquiry->follows_change && (query.topic == ASK_LOOK_UP || query.topic == ASK_INVOKE);

    const Memo *memo = memory_recall(inquiry->baseline->memory, &query);
    if (!memo)
        memo = keep(inquiry, ask_afresh(inquiry, provider, &query));
    if (memo && memo->warnings)
        diagnostics_extend(diagnostics_of(inquiry), memo->warnings);
    return memo;
}

gboolean inquiry_look_up(Inquiry *inquiry, Provider *provider, const char *id, const Value *hints,
                         Object *out_found)
{
    Object subject = {.id = (char *)id, .inputs = (Value *)hints};
    const Memo *memo = ask(inquiry, provider, (Query){.topic = ASK_LOOK_UP, .subject = subject});
    if (!memo)
        return FALSE;
    if (!memo->found.id)
        return inquiry_report(inquiry, SEVERITY_ERROR, NULL, "no %s has the id \"%s\"",
                              type_short_name(inquiry->call.type), id);
    object_assign(out_found, &memo->found);
    return TRUE;
}

const Proposal *inquiry_plan(Inquiry *inquiry, Provider *provider, const PlanRequest *request)
{
    Query query = {
        .topic = request->purpose == PLAN_TO_PROBE ? ASK_PROBE : ASK_PLAN,
        .subject = request->old ? *request->old : (Object){0},
        .inputs = (Value *)request->inputs,
        .ignored = (GPtrArray *)request->ignore_changes,
        .purpose = request->purpose,
    };
    const Memo *memo = ask(inquiry, provider, query);
    return memo ? &memo->proposal : NULL;
}

Value *inquiry_invoke(Inquiry *inquiry, Provider *provider, const Value *arguments)
{
    if (!provider->class->invoke) {
        inquiry_report(inquiry, SEVERITY_ERROR, NULL, "its provider has no functions");
        return NULL;
    }
    const Memo *memo =
        ask(inquiry, provider, (Query){.topic = ASK_INVOKE, .inputs = (Value *)arguments});
    return memo ? value_ref(memo->found.outputs) : NULL;
}

gboolean inquiry_compare_configs(Inquiry *inquiry, Package *package, const Value *before,
                                 const Value *after, Proposal *out_proposal)
{
    GError *error = NULL;
    return !package->class->compare_configs ||
           package->class->compare_configs(package, &inquiry->call, before, after, out_proposal,
                                           &error) ||
           inquiry_fail(inquiry, error);
}
