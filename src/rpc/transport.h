/* One end of a gRPC connection: whole messages, over HTTP/2, for a client or a server.
 *
 * A thread of its own reads. Any thread writes, so a message does not wait for a thread switch.
 * Nothing here blocks but transport_close(). */
#pragma once

#include "rpc/frame.h"

#include <gio/gio.h>

typedef struct Transport Transport;

/* All that the peer sent on one stream: a request, or the answer to one. */
typedef struct {
    int stream;
    char *method;     /* Of a request. */
    GByteArray *body; /* Cut short once it is over FRAME_MAX_SIZE. */
    Status status;    /* STATUS_MISSING if none came. */
    char *status_message;
    GBytes *status_details;
} Delivery;

void delivery_free(Delivery *delivery);

/* Takes `delivery`. The transport is locked meanwhile, so this may only add a reference to it. */
typedef void (*DeliveryFunc)(Transport *transport, Delivery *delivery, gpointer data);

/* Both take `socket`. A request that its sender abandons halfway is not delivered. */
Transport *transport_new_client(GSocket *socket);
Transport *transport_new_server(GSocket *socket, DeliveryFunc on_request, gpointer data);
/* Hangs up, and releases the first reference. Nothing is delivered after this. */
void transport_close(Transport *transport);

/* Keeps it safe to use after it has been closed, when sending does nothing. */
Transport *transport_ref(Transport *transport);
void transport_unref(Transport *transport);

gboolean transport_is_closed(Transport *transport);

/* Returns the call's stream, or 0 if the connection is closed. `on_answer` is then called once,
 * with whatever came before the stream ended; if it is NULL, all of that is discarded. */
int transport_call(Transport *transport, const char *method, const ProtobufCMessage *request,
                   DeliveryFunc on_answer, gpointer data);
/* Ends a call that is still open, and delivers nothing more of it. */
void transport_cancel(Transport *transport, int stream);

/* The two answers to a request. */
void transport_reply(Transport *transport, int stream, const ProtobufCMessage *reply);
void transport_refuse(Transport *transport, int stream, Status status, const char *message);
