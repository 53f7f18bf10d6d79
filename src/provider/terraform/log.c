#include "provider/terraform/log.h"

#include "base/value_json.h"

static const char *record_field(const json_t *record, const char *key)
{
    return json_string_value(json_object_get(record, key));
}

static void deliver_record(Audience *audience, const char *line)
{
    /* Most are traces, which are not worth parsing. */
    if (!strstr(line, "\"tf_rpc\"") || strstr(line, "\"@level\":\"trace\"") ||
        strstr(line, "\"@level\":\"debug\""))
        return;
    g_autoptr(json_t) record = json_loads(line, 0, NULL);
    const char *type = record_field(record, "tf_resource_type");
    const char *message = record_field(record, "@message");
    const char *method = record_field(record, "tf_rpc");
    type = type ? type : record_field(record, "tf_data_source_type");
    if (method && message)
        audience_tell(audience, method, type ? type : "", SEVERITY_INFO, message);
}

gboolean tf_log_line(const char *line, gpointer audience)
{
    if (!g_str_has_prefix(line, "{\"@"))
        return !strstr(line, "[DEBUG]") && !strstr(line, "[TRACE]");
    deliver_record(audience, line);
    return FALSE;
}
