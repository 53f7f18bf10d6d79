/* Finds the user's own line among those of the SDK and of installed packages. */
#pragma once

#include "base/diagnostic.h"
#include "program/sdk/launch/launch.h"
#include "program/sdk/monitor.pb-c.h"

/* The innermost of the user's lines. Both may be NULL. */
Position position_of_call(const Launch *launch, const Sdk__Place *place, const Sdk__Trace *trace);

/* Whether the call may have come from a callback on an output. With no trace, it may. */
gboolean trace_is_in_callback(const Sdk__Trace *trace);

/* `message` with paths made relative. If a stack trace or a compiler's complaint in it names one of
 * the user's lines, that goes in `position`, and is dropped from the very start of the text. */
char *position_extract(const Launch *launch, const char *message, Position *position);
