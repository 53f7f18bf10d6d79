/* The events for a front end, behind a descriptor that it can poll. Safe on any thread. */
#pragma once

#include "plan/driver.h"

typedef struct {
    GAsyncQueue *events;
    int fd;
} Mailbox;

void mailbox_init(Mailbox *mailbox);
void mailbox_clear(Mailbox *mailbox);

void mailbox_take(Mailbox *mailbox, Event *event);
Event *mailbox_receive(Mailbox *mailbox);
