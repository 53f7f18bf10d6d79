#include "provider/plugin/audience.h"

#include "base/each.h"
#include "base/secrets.h"

struct Audience {
    GMutex lock;
    GPtrArray *hearers;
};

Audience *audience_new(void)
{
    Audience *audience = g_new(Audience, 1);
    g_mutex_init(&audience->lock);
    audience->hearers = g_ptr_array_new();
    return audience;
}

void audience_free(Audience *audience)
{
    g_ptr_array_unref(audience->hearers);
    g_mutex_clear(&audience->lock);
    g_free(audience);
}

void audience_join(Audience *audience, const Hearer *hearer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&audience->lock);
    g_ptr_array_add(audience->hearers, (gpointer)hearer);
}

void audience_leave(Audience *audience, const Hearer *hearer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&audience->lock);
    g_ptr_array_remove_fast(audience->hearers, (gpointer)hearer);
}

static gboolean fits(const char *wanted, const char *actual)
{
    return !wanted || g_strcmp0(wanted, actual) == 0;
}

static const Call *only_call(const Audience *audience, const char *method, const char *subject)
{
    const Call *found = NULL;
    FOR_EACH (const Hearer, hearer, audience->hearers) {
        if (!fits(method, hearer->method) || !fits(subject, hearer->subject))
            continue;
        if (found)
            return NULL;
        found = hearer->call;
    }
    return found;
}

static void output_lines(const Call *call, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        call->on_output(*line, call->data);
}

gboolean audience_tell(Audience *audience, const char *method, const char *subject,
                       Severity severity, const char *text)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&audience->lock);
    const Call *call = only_call(audience, method, subject);
    if (!call)
        return FALSE;
    g_autofree char *masked = secrets_mask_output(text);
    if (severity != SEVERITY_INFO && call->on_complaint)
        call->on_complaint(&(Complaint){SEVERITY_WARNING, NULL, masked}, call->data);
    else if (call->on_output)
        output_lines(call, masked);
    return TRUE;
}
