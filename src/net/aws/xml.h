/* The XML that AWS answers with, as the text of each element. */
#pragma once

#include <glib.h>

typedef struct {
    char *name, *text;
} XmlElement;

/* An array of XmlElement, in the order in which they end, so the root is last. Empty unless all of
 * it is XML. */
GPtrArray *xml_elements(const GString *xml);
/* The text of the first one of that name, or NULL. */
const char *xml_find(const GPtrArray *elements, const char *name);

/* An error in the service's words: "AccessDenied: …". Returns FALSE. */
gboolean xml_fail(const GPtrArray *elements, guint status, GError **error);
