/* A gRPC client. Unary calls from any number of threads share one connection.
 *
 * A call that may have reached the server but has no answer fails with BELAY_ERROR_UNCERTAIN. One
 * that the server does not implement fails with G_IO_ERROR_NOT_SUPPORTED. */
#pragma once

#include "rpc/frame.h"

#include <gio/gio.h>

typedef struct Channel Channel;
typedef struct Rpc Rpc;

/* What a server said of a call that failed. */
typedef struct {
    Status status;
    const char *message; /* Or NULL. */
    GBytes *details;     /* A google.rpc.Status, or NULL. */
} Refusal;

/* `address` is as in address.h. */
Channel *channel_new(const char *address, GError **error);
/* Every Rpc must have been freed. */
void channel_free(Channel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Channel, channel_free)

gboolean channel_is_closed(Channel *channel);

/* Calls `method`, "/package.Service/Method", with an empty request, and discards all that it
 * answers or streams. Does not block. */
void channel_notify(Channel *channel, const char *method);

/* Does not block. `request` may be NULL, for an empty one. */
Rpc *rpc_start(Channel *channel, const char *method, const ProtobufCMessage *request);
/* Whether the call ended before `deadline` (monotonic; 0 for none) and before cancellation. If not,
 * it goes on, and can be waited for again. */
gboolean rpc_wait(Rpc *rpc, GCancellable *cancellable, gint64 deadline);
/* The reply to a call that has ended, for an auto_message variable. */
gpointer rpc_reply(Rpc *rpc, const ProtobufCMessageDescriptor *descriptor, GError **error);
/* For a call that has ended; borrowed from it. */
Refusal rpc_refusal(const Rpc *rpc);
/* Cancels the call on the server, if it has not ended. */
void rpc_free(Rpc *rpc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rpc, rpc_free)

/* All of the above for one call with no deadline. */
gpointer channel_call(Channel *channel, const char *method, const ProtobufCMessage *request,
                      const ProtobufCMessageDescriptor *reply, GCancellable *cancellable,
                      GError **error);
