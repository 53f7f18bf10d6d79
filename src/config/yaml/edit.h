/* Changing one value of a document while the rest of its text stays as it is. */
#pragma once

#include "base/path.h"
#include "config/yaml/document.h"

/* The document's text; NULL unless that is UTF-8. */
GString *document_text(const Document *document, GError **error);
/* The document with `value` at `path`; NULL removes what is there. Fails rather than change the
 * meaning of anything else, as an edit within an anchor would. */
Document *document_edit(const Document *document, const Path *path, const Value *value,
                        GError **error);
