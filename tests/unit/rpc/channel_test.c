/* A channel to belay's own server, and to a socket that does only what the test tells it to. */
#include "base/error.h"
#include "base/file.h"
#include "provider/terraform/plugin.pb-c.h"
#include "rpc/channel.h"
#include "rpc/server.h"
#include "tests/support/check.h"

#define METHOD "/test.Service/Method"

static Channel *connect_to(GSocket **out_server)
{
    g_autoptr(GSocket) listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    assert_true(g_socket_bind(listener, any, FALSE, NULL) && g_socket_listen(listener, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(listener, NULL);
    g_autofree char *address = g_socket_connectable_to_string(G_SOCKET_CONNECTABLE(bound));
    Channel *channel = channel_new(address, NULL);
    assert_non_null(channel);
    *out_server = g_socket_accept(listener, NULL, NULL);
    return channel;
}

static GError *failure_of(Rpc *rpc)
{
    GError *error = NULL;
    assert_true(rpc_wait(rpc, NULL, 0));
    assert_null(rpc_reply(rpc, &pb__raw_state__descriptor, &error));
    return error;
}

TEST(waiting_ends_at_the_deadline_and_on_cancellation)
{
    g_autoptr(GSocket) server = NULL;
    g_autoptr(Channel) channel = connect_to(&server);
    g_autoptr(Rpc) rpc = rpc_start(channel, METHOD, NULL);
    assert_false(rpc_wait(rpc, NULL, g_get_monotonic_time() + G_TIME_SPAN_MILLISECOND));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    assert_false(rpc_wait(rpc, cancellable, 0));
    assert_false(channel_is_closed(channel));
}

TEST(a_lost_connection_is_uncertain_only_for_calls_that_were_sent)
{
    g_autoptr(GSocket) server = NULL;
    g_autoptr(Channel) channel = connect_to(&server);
    g_autoptr(Rpc) sent = rpc_start(channel, METHOD, NULL);
    g_socket_close(server, NULL);
    g_autoptr(GError) lost = failure_of(sent);
    assert_int_equal(lost->code, BELAY_ERROR_UNCERTAIN);

    g_autoptr(Rpc) unsent = rpc_start(channel, METHOD, NULL);
    g_autoptr(GError) closed = failure_of(unsent);
    assert_int_equal(closed->code, BELAY_ERROR_FAILED);
}

TEST(a_peer_that_does_not_speak_http2_ends_the_call)
{
    g_autoptr(GSocket) server = NULL;
    g_autoptr(Channel) channel = connect_to(&server);
    g_autoptr(Rpc) rpc = rpc_start(channel, METHOD, NULL);
    const char answer[] = "HTTP/1.1 400 Bad Request\r\n\r\n";
    g_socket_send(server, answer, sizeof answer, NULL, NULL);
    g_autoptr(GError) error = failure_of(rpc);
    assert_contains(error->message, "the connection was lost");
}

static void hand_over(RpcRequest *request, gpointer queue)
{
    g_async_queue_push(queue, request);
}

TEST(a_message_larger_than_the_socket_goes_there_and_back)
{
    g_autoptr(GAsyncQueue) requests = g_async_queue_new();
    g_autoptr(Server) server = server_new(REACH_UNIX, hand_over, requests, NULL);
    g_autoptr(Channel) channel = channel_new(server_address(server), NULL);
    g_autofree char *text = g_strnfill(1 << 22, 'x');
    Pb__RawState message = PB__RAW_STATE__INIT;
    message.json = (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
    g_autoptr(Rpc) rpc = rpc_start(channel, METHOD, &message.base);

    RpcRequest *request = g_async_queue_pop(requests);
    assert_string_equal(request_method(request), METHOD);
    auto_message Pb__RawState *received = request_unpack(request, &pb__raw_state__descriptor);
    request_reply(request, &received->base);
    assert_true(rpc_wait(rpc, NULL, 0));
    auto_message Pb__RawState *echo = rpc_reply(rpc, &pb__raw_state__descriptor, NULL);
    assert_int_equal(echo->json.len, message.json.len);
    assert_memory_equal(echo->json.data, text, echo->json.len);
}

TEST(a_request_can_be_answered_after_its_caller_or_its_server_has_gone)
{
    g_autoptr(GAsyncQueue) requests = g_async_queue_new();
    Server *server = server_new(REACH_UNIX, hand_over, requests, NULL);
    g_autoptr(Channel) channel = channel_new(server_address(server), NULL);
    rpc_free(rpc_start(channel, METHOD, NULL));
    request_reply(g_async_queue_pop(requests), NULL);

    g_autoptr(Rpc) refused = rpc_start(channel, METHOD, NULL);
    request_fail(g_async_queue_pop(requests), STATUS_UNKNOWN, "not at 100%%");
    g_autoptr(GError) refusal = failure_of(refused);
    assert_contains(refusal->message, "not at 100%");

    g_autoptr(Rpc) orphan = rpc_start(channel, METHOD, NULL);
    RpcRequest *late = g_async_queue_pop(requests);
    server_free(server);
    request_reply(late, NULL);
    g_autoptr(GError) lost = failure_of(orphan);
    assert_contains(lost->message, "the connection was lost");
}

TEST(a_frame_that_is_cut_short_is_refused)
{
    Pb__RawState message = PB__RAW_STATE__INIT;
    message.json = (ProtobufCBinaryData){2, (uint8_t *)"{}"};
    g_autoptr(GByteArray) stream = g_bytes_unref_to_array(frame_pack(&message.base));
    auto_message Pb__RawState *copy = frame_unpack(stream, &pb__raw_state__descriptor, NULL);
    assert_memory_equal(copy->json.data, "{}", 2);
    while (stream->len > 0) {
        g_byte_array_set_size(stream, stream->len - 1);
        assert_null(frame_unpack(stream, &pb__raw_state__descriptor, NULL));
    }
}

TEST(connections_that_have_ended_do_not_use_up_descriptors)
{
    enum {
        CONNECTIONS = 100
    };
    g_autoptr(GAsyncQueue) requests = g_async_queue_new();
    g_autoptr(Server) server = server_new(REACH_UNIX, hand_over, requests, NULL);
    g_autoptr(GPtrArray) before = directory_list("/proc/self/fd", NULL);
    for (guint i = 0; i < CONNECTIONS; i++) {
        g_autoptr(Channel) channel = channel_new(server_address(server), NULL);
        g_autoptr(Rpc) rpc = rpc_start(channel, METHOD, NULL);
        request_reply(g_async_queue_pop(requests), NULL);
        assert_true(rpc_wait(rpc, NULL, 0));
    }
    g_autoptr(GPtrArray) after = directory_list("/proc/self/fd", NULL);
    assert_true(after->len < before->len + CONNECTIONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waiting_ends_at_the_deadline_and_on_cancellation),
        cmocka_unit_test(a_lost_connection_is_uncertain_only_for_calls_that_were_sent),
        cmocka_unit_test(a_peer_that_does_not_speak_http2_ends_the_call),
        cmocka_unit_test(a_message_larger_than_the_socket_goes_there_and_back),
        cmocka_unit_test(a_request_can_be_answered_after_its_caller_or_its_server_has_gone),
        cmocka_unit_test(a_frame_that_is_cut_short_is_refused),
        cmocka_unit_test(connections_that_have_ended_do_not_use_up_descriptors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
