/* A gRPC server for unary calls from local peers. */
#pragma once

#include "rpc/frame.h"
#include "rpc/listener.h"

typedef struct Server Server;
typedef struct RpcRequest RpcRequest;

/* Takes `request`, to answer now or later. Called on one thread of the server's, in the order in
 * which requests arrive. */
typedef void (*RequestFunc)(RpcRequest *request, gpointer data);

Server *server_new(Reach reach, RequestFunc on_request, gpointer data, GError **error);
/* Hangs up, and waits until `on_request` has had all that arrived. Requests may outlive this. */
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

/* As in address.h. */
const char *server_address(const Server *server);

/* "/package.Service/Method" */
const char *request_method(const RpcRequest *request);
/* The message, for an auto_message variable. If it is malformed, this fails the request and
 * returns NULL. */
gpointer request_unpack(RpcRequest *request, const ProtobufCMessageDescriptor *descriptor);

/* Each of these ends and frees the request, on any thread. A NULL `reply` has no fields. */
void request_reply(RpcRequest *request, const ProtobufCMessage *reply);
void request_fail(RpcRequest *request, Status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Fails with STATUS_UNIMPLEMENTED, naming the method. */
void request_decline(RpcRequest *request);
