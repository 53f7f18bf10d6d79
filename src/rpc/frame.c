#include "rpc/frame.h"

#include "base/error.h"

#include <string.h>

/* A compression flag, then the length. */
#define PREFIX_SIZE (1 + sizeof(guint32))

void message_clear(gpointer message_pointer)
{
    ProtobufCMessage *message;
    memcpy(&message, message_pointer, sizeof(gpointer));
    protobuf_c_message_free_unpacked(message, NULL);
}

GBytes *frame_pack(const ProtobufCMessage *message)
{
    gsize size = message ? protobuf_c_message_get_packed_size(message) : 0;
    guint32 length = GUINT32_TO_BE(size);
    guint8 *data = g_malloc(PREFIX_SIZE + size);
    data[0] = 0;
    memcpy(data + 1, &length, sizeof length);
    if (message)
        protobuf_c_message_pack(message, data + PREFIX_SIZE);
    return g_bytes_new_take(data, PREFIX_SIZE + size);
}

static gboolean is_one_plain_message(const GByteArray *stream)
{
    guint32 length;
    if (stream->len < PREFIX_SIZE || stream->data[0] != 0)
        return FALSE;
    memcpy(&length, stream->data + 1, sizeof length);
    return GUINT32_FROM_BE(length) == stream->len - PREFIX_SIZE;
}

gpointer frame_unpack(const GByteArray *stream, const ProtobufCMessageDescriptor *descriptor,
                      GError **error)
{
    ProtobufCMessage *message = NULL;
    if (is_one_plain_message(stream))
        message = protobuf_c_message_unpack(descriptor, NULL, stream->len - PREFIX_SIZE,
                                            stream->data + PREFIX_SIZE);
    if (!message)
        fail_with(error, BELAY_ERROR_UNCERTAIN, "received a malformed %s", descriptor->short_name);
    return message;
}
