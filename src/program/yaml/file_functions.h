/* The built-ins that read files, and those that make Pulumi's assets and archives. */
#pragma once

#include "program/yaml/functions.h"

Value *fn_read_file(const Value *path, const FileContext *context, GError **error);
Value *fn_file_base64(const Value *path, const FileContext *context, GError **error);
Value *fn_file_base64_sha256(const Value *path, const FileContext *context, GError **error);

Value *fn_string_asset(const Value *text, const FileContext *context, GError **error);
Value *fn_file_asset(const Value *path, const FileContext *context, GError **error);
Value *fn_remote_asset(const Value *uri, const FileContext *context, GError **error);
Value *fn_file_archive(const Value *path, const FileContext *context, GError **error);
Value *fn_remote_archive(const Value *uri, const FileContext *context, GError **error);
Value *fn_asset_archive(const Value *assets, const FileContext *context, GError **error);

/* NULL unless the bytes are UTF-8 with no NUL. */
Value *text_from_bytes(const char *bytes, gsize size, GError **error);
