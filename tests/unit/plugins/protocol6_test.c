/* The restapi provider speaks only protocol 6. Its API here holds one document. */
#include "base/value_json.h"
#include "tests/unit/plugins/plugin_rig.h"

typedef struct {
    GSocketListener *listener;
    GCancellable *stop;
    GThread *thread;
    guint16 port;
    char *document;
} Api;

static void answer(Api *api, GIOStream *connection)
{
    g_autoptr(GDataInputStream) input =
        g_data_input_stream_new(g_io_stream_get_input_stream(connection));
    g_data_input_stream_set_newline_type(input, G_DATA_STREAM_NEWLINE_TYPE_CR_LF);
    g_autofree char *request = g_data_input_stream_read_line(input, NULL, NULL, NULL);
    gsize size = 0;
    for (gboolean more = TRUE; more;) {
        g_autofree char *header = g_data_input_stream_read_line(input, NULL, NULL, NULL);
        more = header && *header;
        if (more && g_str_has_prefix(header, "Content-Length:"))
            size = g_ascii_strtoull(strchr(header, ':') + 1, NULL, 10);
    }
    if (!g_str_has_prefix(request, "GET")) {
        g_free(api->document);
        api->document = g_malloc0(size + 1);
        g_input_stream_read_all(G_INPUT_STREAM(input), api->document, size, NULL, NULL, NULL);
    }
    g_output_stream_printf(g_io_stream_get_output_stream(connection), NULL, NULL, NULL,
                           "HTTP/1.0 %d -\r\n\r\n%s", size || *api->document ? 200 : 404,
                           api->document);
}

static gpointer serve(gpointer data)
{
    Api *api = data;
    GSocketConnection *connection;
    while ((connection = g_socket_listener_accept(api->listener, NULL, api->stop, NULL))) {
        answer(api, G_IO_STREAM(connection));
        g_object_unref(connection);
    }
    return NULL;
}

static Api *api_new(void)
{
    Api *api = g_new0(Api, 1);
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    api->listener = g_socket_listener_new();
    assert_true(g_socket_listener_add_address(api->listener, any, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    api->port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    api->document = g_strdup("");
    api->stop = g_cancellable_new();
    api->thread = g_thread_new(NULL, serve, api);
    return api;
}

static void api_free(Api *api)
{
    g_cancellable_cancel(api->stop);
    g_thread_join(api->thread);
    g_object_unref(api->stop);
    g_object_unref(api->listener);
    g_free(api->document);
    g_free(api);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Api, api_free)

#define RED "{'path': '/things', 'data': '{\\'id\\': \\'1\\', \\'colour\\': \\'red\\'}'}"
#define BLUE "{'path': '/things', 'data': '{\\'id\\': \\'1\\', \\'colour\\': \\'blue\\'}'}"

TEST(an_object_is_created_updated_and_deleted)
{
    g_autoptr(Api) api = api_new();
    g_autofree char *config =
        g_strdup_printf("{'uri': 'http://127.0.0.1:%u', 'write_returns_object': true, "
                        "'username': 'me', 'password': 'open sesame'}",
                        api->port);
    g_autoptr(PluginRig) rig = plugin_new("tf-restapi", config);
    assert_true(value_is_secret(value_get(rig->provider->config, "password")));

    plugin_use(rig, "restapi_object");
    g_auto(Object) red = plugin_apply(rig, NULL, RED);
    assert_string_equal(red.id, "1");
    g_auto(Object) live = plugin_read(rig, &red);
    assert_string_equal(plugin_verdict(rig, &live, RED), "same");
    assert_string_equal(plugin_verdict(rig, &live, BLUE), "update");

    g_auto(Object) blue = plugin_apply(rig, &live, BLUE);
    assert_contains(api->document, "blue");
    plugin_delete(rig, &blue);
    assert_string_equal(api->document, "");
}

TEST(nested_attributes_are_checked_and_planned)
{
    g_autoptr(Api) api = api_new();
    g_autofree char *config = g_strdup_printf("{'uri': 'http://127.0.0.1:%u'}", api->port);
    g_autoptr(PluginRig) rig = plugin_new("tf-restapi", config);
    plugin_use(rig, "restapi_object");
    g_auto(Proposal) proposal =
        plugin_plan(rig, NULL,
                    "{'path': '/things', 'data': '{}', 'object_id': 1, "
                    "'read_search': {'search_key': 'name', 'search_value': 7}}");
    assert_value(value_get(proposal.after, "read_search"),
                 "{'search_key': 'name', 'search_value': '7'}");

    g_auto(Proposal) refused = {0};
    assert_false(plugin_try_plan(
        rig, NULL, "{'path': '/things', 'data': '{}', 'read_search': {'serch_key': 1}}", &refused,
        NULL));
    assert_contains(rig->complaints->str, "error read_search.serch_key: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_is_created_updated_and_deleted),
        cmocka_unit_test(nested_attributes_are_checked_and_planned),
    };
    return cmocka_run_group_tests(tests, plugin_set_up, plugin_tear_down);
}
