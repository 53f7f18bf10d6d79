#include "base/error.h"

GQuark belay_error_quark(void)
{
    return g_quark_from_static_string("belay-error");
}

G_GNUC_PRINTF(3, 0)
static void set_error(GError **error, BelayError code, const char *format, va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(BELAY_ERROR, (int)code, format, arguments));
}

gboolean fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, BELAY_ERROR_FAILED, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_with(GError **error, BelayError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, code, format, arguments);
    va_end(arguments);
    return FALSE;
}
