#include "cli/job/run.h"

#include "base/each.h"
#include "base/error.h"
#include "cli/console/interrupts.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "plan/departure.h"
#include "report/explain.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 1000,
    MOST_ROUNDS = 50, /* Of planning and running again, for callbacks within callbacks. */
};

typedef struct {
    Job *job;
    Interrupts *interrupts;
    gboolean stepwise;
    guint answered; /* The step whose answer the engine has yet to act on, or ANY_STEP. */
    gboolean stopping;
    guint interruptions;
} Follower;

static void send(Follower *follower, RequestKind kind, guint step)
{
    Driver *driver = follower->job->driver;
    driver->class->send(driver, &(Request){.kind = kind, .step = step});
}

static void stop(Follower *follower)
{
    if (!follower->stopping)
        send(follower, REQUEST_STOP, ANY_STEP);
    follower->stopping = TRUE;
}

static void lose_reader(Follower *follower)
{
    if (follower->stopping)
        return;
    stop(follower);
    output_notice("stopping after the steps under way, since nobody is reading the output");
}

static void take_signal(Follower *follower, int number)
{
    if (number == SIGHUP) {
        lose_reader(follower);
        return;
    }
    stop(follower);
    if (++follower->interruptions == 2)
        send(follower, REQUEST_CANCEL, ANY_STEP);
    reporter_say(&follower->job->reporter, SEVERITY_WARNING,
                 follower->interruptions == 1
                     ? "stopping: the steps under way will finish. Ctrl-C again cancels them."
                     : "cancelling the steps under way");
}

static void take_event(Follower *follower, Event *taken)
{
    g_autoptr(Event) event = taken;
    Job *job = follower->job;
    Reporter *reporter = &job->reporter;
    if (event->kind == EVENT_STEP || event->kind == EVENT_OUTPUT) {
        progress_apply(job->progress, event);
        reporter->class->step(reporter, job->progress, event);
    } else if (event->kind == EVENT_FINISHED) {
        job->finished = g_steal_pointer(&event);
    } else {
        reporter_relay(reporter, event);
    }
}

static const PlanStep *step_to_offer(Follower *follower)
{
    const Progress *progress = follower->job->progress;
    if (follower->answered != ANY_STEP && progress->steps[follower->answered].status == STEP_READY)
        return NULL;
    if (!follower->stepwise || follower->stopping || progress->counts[STEP_STARTED] > 0)
        return NULL;
    FOR_EACH (const PlanStep, step, progress->plan->steps) {
        if (progress->steps[step->id].status == STEP_READY)
            return step;
    }
    return NULL;
}

/* FALSE if the answer is none of those offered. */
static gboolean obey(Follower *follower, const PlanStep *step, const char *answer)
{
    if (!*answer)
        return FALSE;
    if (g_str_has_prefix("yes", answer)) {
        send(follower, REQUEST_NEXT, step->id);
    } else if (g_str_has_prefix("skip", answer)) {
        send(follower, REQUEST_SKIP, step->id);
    } else if (g_str_has_prefix("continue", answer)) {
        follower->stepwise = FALSE;
        send(follower, REQUEST_CONTINUE, ANY_STEP);
    } else if (g_str_has_prefix("quit", answer)) {
        stop(follower);
    } else {
        return FALSE;
    }
    follower->answered = step->id;
    return TRUE;
}

static void offer(Follower *follower, const PlanStep *step)
{
    g_autoptr(Styled) out = styled_new();
    styled_line(out, 0);
    explain_step(out, follower->job->plan, step);
    output_wrapped(stdout, out);
    for (;;) {
        g_autofree char *answer =
            prompt_line("Run it? [y]es, [s]kip it and what needs it, [c]ontinue with all, [q]uit:");
        if (obey(follower, step, answer ? g_strstrip(answer) : "quit"))
            return;
    }
}

static void wait_for_news(Follower *follower)
{
    /* With no events asked for, a descriptor still reports that its other end has gone. */
    struct pollfd fds[] = {{follower->stopping ? -1 : STDOUT_FILENO, 0, 0},
                           {follower->job->driver->fd, POLLIN, 0},
                           {interrupts_fd(follower->interrupts), POLLIN, 0}};
    if (!output_flush(NULL))
        lose_reader(follower);
    poll(fds, G_N_ELEMENTS(fds), TICK_MILLISECONDS);
    if (fds[0].revents)
        lose_reader(follower);
    for (int number; (number = interrupts_next(follower->interrupts));)
        take_signal(follower, number);
}

static void follow(Follower *follower)
{
    Job *job = follower->job;
    Reporter *reporter = &job->reporter;
    while (!job->finished) {
        wait_for_news(follower);
        for (Event *event; !job->finished && (event = job->driver->class->receive(job->driver));)
            take_event(follower, event);
        if (reporter->class->tick)
            reporter->class->tick(reporter, job->progress, g_get_monotonic_time());
        const PlanStep *step = job->finished ? NULL : step_to_offer(follower);
        if (step)
            offer(follower, step);
    }
}

static gboolean allows_unforeseen(const Job *job)
{
    return arguments_has(job->arguments, "yes") && !arguments_text(job->arguments, "plan");
}

static void run_once(Job *job, Interrupts *interrupts)
{
    g_clear_pointer(&job->finished, event_free);
    g_autoptr(Progress) earlier = job->progress;
    job->progress = progress_new(job->plan, g_get_monotonic_time());
    if (earlier)
        progress_summarise(earlier, FALSE, job->progress->earlier);
    if (job->parallel)
        job->progress->parallel = job->parallel;

    Follower follower = {job, interrupts, arguments_has(job->arguments, "step"),
                         .answered = ANY_STEP};
    Request request = {
        .kind = REQUEST_RUN,
        .plan = job->plan,
        .paused = follower.stepwise && job->plan->steps->len > 0,
        .allow_unforeseen = allows_unforeseen(job),
    };
    job->driver->class->send(job->driver, &request);
    follow(&follower);
}

static gboolean run_plan(Job *job, GError **error)
{
    g_autoptr(Interrupts) interrupts = interrupts_new(error);
    if (!interrupts)
        return FALSE;
    if (interrupts_next(interrupts))
        return fail_with(error, BELAY_ERROR_DECIDE, "interrupted, so the plan was not run");
    run_once(job, interrupts);
    if (job->finished->outcome == OUTCOME_PASSPHRASE && prompt_available() &&
        !vault_has_passphrase(job->workspace->vault)) {
        if (!workspace_need_passphrase(job->workspace, error))
            return FALSE;
        run_once(job, interrupts);
    }
    return TRUE;
}

/* Plans again, and says what in that goes beyond the approved plan. TRUE if nothing does. */
static gboolean plan_again(Job *job, GPtrArray *(*compare)(const Plan *, const Plan *))
{
    g_autoptr(Plan) approved = plan_ref(job->plan);
    Request request = {.kind = REQUEST_PLAN, .decisions = approved->decisions};
    g_autoptr(GError) error = NULL;
    if (!job_request_plan(job, &request, &error) || !job_check_errors(job, &error)) {
        reporter_say(&job->reporter, SEVERITY_ERROR, error->message);
        return FALSE;
    }
    g_autoptr(GPtrArray) departures = compare(approved, job->plan);
    FOR_EACH (const char, departure, departures)
        reporter_say(&job->reporter, SEVERITY_WARNING, departure);
    return departures->len == 0;
}

/* --yes allows what no plan could show. It is still planned, and shown, before it runs. */
static gboolean goes_on(Job *job, guint round)
{
    if (!job->finished->unforeseen || !allows_unforeseen(job) || round == MOST_ROUNDS ||
        !plan_again(job, plan_departures_foreseeable))
        return FALSE;
    reporter_say(
        &job->reporter, SEVERITY_INFO,
        "the program has registered more than the plan could show; going on with this plan");
    job->reporter.class->plan(&job->reporter, job->plan);
    return output_flush(NULL) && !plan_is_blocked(job->plan);
}

gboolean job_run(Job *job, GError **error)
{
    guint round = 0;
    do {
        if (!run_plan(job, error))
            return FALSE;
    } while (goes_on(job, ++round));

    if (job->finished->outcome == OUTCOME_STALE)
        plan_again(job, plan_departures);
    return job_check_outcome(job, error);
}
