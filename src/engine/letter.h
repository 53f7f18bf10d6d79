/* A request on its way to the engine's thread, with copies of all that it points to. */
#pragma once

#include "plan/driver.h"

typedef struct {
    Request request;
    guint number;
    gboolean is_farewell; /* The thread ends on reading it. */
} Letter;

Letter *letter_new(const Request *request, guint number);
void letter_free(Letter *letter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Letter, letter_free)
