#include "engine/mailbox.h"

#include <sys/eventfd.h>
#include <unistd.h>

void mailbox_init(Mailbox *mailbox)
{
    mailbox->events = g_async_queue_new_full((GDestroyNotify)event_free);
    mailbox->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void mailbox_clear(Mailbox *mailbox)
{
    g_async_queue_unref(mailbox->events);
    close(mailbox->fd);
}

void mailbox_take(Mailbox *mailbox, Event *event)
{
    g_async_queue_lock(mailbox->events);
    if (g_async_queue_length_unlocked(mailbox->events) == 0)
        eventfd_write(mailbox->fd, 1);
    g_async_queue_push_unlocked(mailbox->events, event);
    g_async_queue_unlock(mailbox->events);
}

Event *mailbox_receive(Mailbox *mailbox)
{
    eventfd_t count = 0;
    g_async_queue_lock(mailbox->events);
    Event *event = g_async_queue_try_pop_unlocked(mailbox->events);
    if (!event)
        eventfd_read(mailbox->fd, &count);
    g_async_queue_unlock(mailbox->events);
    return event;
}
