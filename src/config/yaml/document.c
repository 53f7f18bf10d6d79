#include "config/yaml/document.h"

#include "base/file.h"
#include "base/intern.h"
#include "config/yaml/reader.h"

struct Document {
    GBytes *content;
    NodePool *nodes;
    const Node *root;
};

Document *document_parse(GBytes *content, const char *name, Diagnostics *diagnostics)
{
    g_autoptr(Document) document = g_new(Document, 1);
    document->content = g_bytes_ref(content);
    document->nodes = node_pool_new();
    document->root = yaml_read(content, intern(name), document->nodes, diagnostics);
    return document->root ? g_steal_pointer(&document) : NULL;
}

Document *document_load(const char *path, const char *name, Diagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = file_read(path, &error);
    if (content)
        return document_parse(content, name, diagnostics);
    diagnostics_add(diagnostics, SEVERITY_ERROR, (Position){.file = intern(name)}, "%s",
                    error->message);
    return NULL;
}

void document_free(Document *document)
{
    if (!document)
        return;
    g_bytes_unref(document->content);
    node_pool_free(document->nodes);
    g_free(document);
}

const Node *document_root(const Document *document)
{
    return document->root;
}

GBytes *document_content(const Document *document)
{
    return document->content;
}
