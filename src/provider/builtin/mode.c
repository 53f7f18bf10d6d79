#include "provider/builtin/mode.h"

#include "base/error.h"

#include <sys/stat.h>

static gboolean parse_octal(const char *text, mode_t *out_mode)
{
    guint64 bits = 0;
    const char *digits = g_str_has_prefix(text, "0o") ? text + 2 : text;
    gboolean valid = g_ascii_string_to_unsigned(digits, 8, 0, ALLPERMS, &bits, NULL);
    *out_mode = (mode_t)bits;
    return valid;
}

/* The owner reads; the group has no more than the owner, and others no more than the group; and
 * whoever writes also reads. */
static gboolean is_usual(mode_t mode)
{
    mode_t gained = (mode & (S_IRWXG | S_IRWXO)) & ~(mode >> 3);
    mode_t blind_writers = (mode & (S_IWGRP | S_IWOTH)) & ~(mode >> 1);
    return (mode & S_IRUSR) && !gained && !blind_writers;
}

static gboolean parse_number(const Value *number, mode_t *out_mode, GError **error)
{
    g_autofree char *digits = value_scalar_text(number);
    gint64 bits = value_int(number);
    gboolean as_digits = parse_octal(digits, out_mode) && (bits == 0 || is_usual(*out_mode));
    gboolean as_bits = bits > 0 && bits <= ALLPERMS && is_usual((mode_t)bits);
    if (as_digits == as_bits)
        return fail(error,
                    "is unclear as a number; write its octal digits in quotes, like \"0644\"");
    if (as_bits)
        *out_mode = (mode_t)bits;
    return TRUE;
}

gboolean mode_parse(const Value *value, mode_t *out_mode, GError **error)
{
    if (value_is_int(value))
        return parse_number(value, out_mode, error);
    if (value_string(value) && parse_octal(value_string(value), out_mode))
        return TRUE;
    return fail(error, "must be octal digits up to 7777, like \"0644\"");
}

mode_t mode_or(const Value *value, mode_t fallback)
{
    mode_t mode = 0;
    return mode_parse(value, &mode, NULL) ? mode : fallback;
}

Value *mode_to_value(mode_t mode)
{
    g_autofree char *digits = g_strdup_printf("%04o", mode & ALLPERMS);
    return value_new_string(digits);
}
