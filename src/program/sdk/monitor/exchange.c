#include "program/sdk/monitor/exchange.h"

#include "program/assets.h"

static void message_free(gpointer message)
{
    message_clear(&message);
}

Exchange *exchange_new(Execution *execution, RpcRequest *request,
                       const ProtobufCMessageDescriptor *descriptor)
{
    gpointer message = request_unpack(request, descriptor);
    if (!message) {
        execution_report(execution, SEVERITY_ERROR, NO_POSITION,
                         "the program sent a malformed request");
        return NULL;
    }
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){
        .execution = execution,
        .request = request,
        .options = SDK__OPTIONS__INIT,
        .kept = g_ptr_array_new_with_free_func(message_free),
        .transforms = g_ptr_array_new(),
    };
    exchange->message = exchange_keep(exchange, message);
    g_hash_table_add(execution->exchanges, exchange);
    return exchange;
}

void exchange_free(gpointer exchange)
{
    Exchange *self = exchange;
    g_clear_pointer(&self->request, request_decline);
    g_ptr_array_unref(self->kept);
    g_ptr_array_unref(self->transforms);
    g_clear_error(&self->error);
    g_free(self);
}

gpointer exchange_keep(Exchange *exchange, gpointer message)
{
    if (message)
        g_ptr_array_add(exchange->kept, message);
    return message;
}

Value *exchange_decode(const Exchange *exchange, const Pu__Struct *properties, GError **error)
{
    const Execution *execution = exchange->execution;
    const Launch *launch = execution->launch;
    FileContext context = {launch->directory, execution->is_run ? NULL : launch->setting->files};
    g_autoptr(Value) decoded = properties_decode(properties, 0, error);
    return decoded ? assets_hash(decoded, &context, error) : NULL;
}

static void close_exchange(Exchange *exchange)
{
    Execution *execution = exchange->execution;
    execution->quiet_seconds = execution->idle_seconds = 0;
    exchange->request = NULL;
    g_hash_table_remove(execution->exchanges, exchange);
}

void exchange_reply(Exchange *exchange, const ProtobufCMessage *reply)
{
    request_reply(exchange->request, reply);
    close_exchange(exchange);
}

void exchange_fail(Exchange *exchange)
{
    exchange->execution->evidence.left_out = TRUE;
    request_fail(exchange->request, STATUS_UNKNOWN, "%s failed, as belay has reported",
                 exchange->subject ? exchange->subject : "the request");
    close_exchange(exchange);
}

void exchange_report(const Exchange *exchange)
{
    g_autofree char *message =
        exchange->subject ? g_strdup_printf("%s: %s", exchange->subject, exchange->error->message)
                          : g_strdup(exchange->error->message);
    execution_report(exchange->execution, SEVERITY_ERROR, exchange->position, message);
}

void exchange_refuse(Exchange *exchange)
{
    exchange_report(exchange);
    exchange_fail(exchange);
}
