/* libarchive, loaded on first use. Linking it would load a dozen libraries into every run. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>

/* Each is the function archive_NAME. */
#define LIBARCHIVE_FUNCTIONS(X) \
    X(read_new)                 \
    X(read_free)                \
    X(read_support_filter_gzip) \
    X(read_support_format_tar)  \
    X(read_support_format_zip)  \
    X(read_open_filename)       \
    X(read_next_header)         \
    X(read_data)                \
    X(error_string)             \
    X(entry_pathname)           \
    X(entry_hardlink)           \
    X(entry_mode)               \
    X(entry_size)

typedef struct {
#define DECLARE(name) __typeof__(archive_##name) *(name);
    LIBARCHIVE_FUNCTIONS(DECLARE)
#undef DECLARE
} Libarchive;

/* Safe on any thread. */
const Libarchive *libarchive_get(GError **error);
