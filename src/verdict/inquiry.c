#include "verdict/inquiry.h"

#include "base/error.h"
#include "resource/urn.h"
#include "verdict/secrecy.h"

#define DEFAULT_TIMEOUT_SECONDS 600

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
    guint moment;
} Question;

typedef struct {
    Question question;
    Proposal proposal;
    Object found; /* Also a function's result, as its outputs. */
    Diagnostics *warnings;
} Memo;

struct Memory {
    GMutex lock;
    GHashTable *memos; /* A set. */
};

static guint question_hash(gconstpointer data)
{
    const Question *question = data;
    return g_direct_hash(question->urn) + value_hash(question->inputs) + question->topic;
}

static gboolean question_equal(gconstpointer left, gconstpointer right)
{
    const Question *a = left;
    const Question *b = right;
    return a->topic == b->topic && a->provider == b->provider && a->urn == b->urn &&
           a->type == b->type && a->moment == b->moment && value_identical(a->inputs, b->inputs) &&
           names_equal(a->ignored, b->ignored) && object_identical(&a->subject, &b->subject);
}

static void memo_free(Memo *memo)
{
    object_clear(&memo->question.subject);
    value_unref(memo->question.inputs);
    names_unref(memo->question.ignored);
    proposal_clear(&memo->proposal);
    object_clear(&memo->found);
    g_clear_pointer(&memo->warnings, g_ptr_array_unref);
    g_free(memo);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_free)

Memory *memory_new(void)
{
    Memory *memory = g_new0(Memory, 1);
    g_mutex_init(&memory->lock);
    memory->memos =
        g_hash_table_new_full(question_hash, question_equal, (GDestroyNotify)memo_free, NULL);
    return memory;
}

void memory_free(Memory *memory)
{
    g_hash_table_unref(memory->memos);
    g_mutex_clear(&memory->lock);
    g_free(memory);
}

static const Memo *recall(Memory *memory, const Question *question)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memory->lock);
    return g_hash_table_lookup(memory->memos, question);
}

/* Takes `memo`. If another thread was first, returns that one's. */
static const Memo *remember(Memory *memory, Memo *memo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memory->lock);
    const Memo *earlier = g_hash_table_lookup(memory->memos, memo);
    if (earlier)
        memo_free(memo);
    else
        g_hash_table_add(memory->memos, memo);
    return earlier ? earlier : memo;
}

gint64 deadline_after(double seconds)
{
    return g_get_monotonic_time() + (gint64)(MIN(seconds, G_MAXINT) * G_USEC_PER_SEC);
}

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
    const Question *question = &memo->question;
    if (question->topic == ASK_LOOK_UP)
        return provider->class->read(provider, call, &question->subject, &memo->found, error);
    if (question->topic == ASK_INVOKE) {
        memo->found.outputs = provider->class->invoke(provider, call, question->inputs, error);
        return memo->found.outputs != NULL;
    }
    PlanRequest request = {question->subject.id ? &question->subject : NULL, question->inputs,
                           question->ignored, question->topic == ASK_PROBE};
    return provider->class->plan(provider, call, &request, &memo->proposal, error);
}

static Memo *memo_new(const Question *question)
{
    Memo *memo = g_new0(Memo, 1);
    memo->question = *question;
    memo->question.subject = (Object){0};
    object_assign(&memo->question.subject, &question->subject);
    value_ref(question->inputs);
    names_ref(question->ignored);
    return memo;
}

static Memo *ask_afresh(Inquiry *inquiry, Provider *provider, const Question *question)
{
    g_autoptr(Memo) memo = memo_new(question);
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

static const Memo *ask(Inquiry *inquiry, Provider *provider, Question question)
{
    Memory *memory = inquiry->baseline->memory;
    question.provider = provider;
    question.urn = inquiry->call.urn;
    question.type = inquiry->call.type;
    question.moment =
        question.topic == ASK_LOOK_UP || question.topic == ASK_INVOKE ? inquiry->moment : 0;

    const Memo *memo = recall(memory, &question);
    if (!memo) {
        Memo *answer = ask_afresh(inquiry, provider, &question);
        memo = answer ? remember(memory, answer) : NULL;
    }
    if (memo && memo->warnings)
        diagnostics_extend(diagnostics_of(inquiry), memo->warnings);
    return memo;
}

gboolean inquiry_look_up(Inquiry *inquiry, Provider *provider, const char *id, const Value *hints,
                         Object *out_found)
{
    Object subject = {.id = (char *)id, .inputs = (Value *)hints};
    const Memo *memo = ask(inquiry, provider, (Question){.topic = ASK_LOOK_UP, .subject = subject});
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
    Question question = {
        .topic = request->probe ? ASK_PROBE : ASK_PLAN,
        .subject = request->old ? *request->old : (Object){0},
        .inputs = (Value *)request->inputs,
        .ignored = (GPtrArray *)request->ignore_changes,
    };
    const Memo *memo = ask(inquiry, provider, question);
    return memo ? &memo->proposal : NULL;
}

Value *inquiry_invoke(Inquiry *inquiry, Provider *provider, const Value *arguments)
{
    if (!provider->class->invoke) {
        inquiry_report(inquiry, SEVERITY_ERROR, NULL, "its provider has no functions");
        return NULL;
    }
    const Memo *memo =
        ask(inquiry, provider, (Question){.topic = ASK_INVOKE, .inputs = (Value *)arguments});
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
