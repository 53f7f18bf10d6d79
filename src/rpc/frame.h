/* How gRPC puts a protobuf message into an HTTP/2 stream; the same in both directions. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>

#define FRAME_MAX_MIB 512
#define FRAME_MAX_SIZE ((gsize)FRAME_MAX_MIB << 20)

typedef enum {
    STATUS_MISSING = -1,
    STATUS_OK = 0,
    STATUS_CANCELLED = 1,
    STATUS_UNKNOWN = 2,
    STATUS_INVALID_ARGUMENT = 3,
    STATUS_DEADLINE_EXCEEDED = 4,
    STATUS_UNIMPLEMENTED = 12,
} Status;

/* For variables that hold an unpacked message of any type. */
#define auto_message __attribute__((cleanup(message_clear)))
void message_clear(gpointer message_pointer);

/* NULL stands for a message with no fields. */
GBytes *frame_pack(const ProtobufCMessage *message);

/* The one message that `stream` must hold. */
gpointer frame_unpack(const GByteArray *stream, const ProtobufCMessageDescriptor *descriptor,
                      GError **error);
