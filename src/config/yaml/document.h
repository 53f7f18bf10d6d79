/* A YAML or JSON file as a tree that remembers positions. Every such file is read through this. */
#pragma once

#include "config/yaml/node.h"

#define DOCUMENT_MAX_DEPTH 100
/* How many nodes aliases may add, were they written out. */
#define DOCUMENT_MAX_ALIASED 5000000

typedef struct Document Document;

/* `name` is the file as positions show it. NULL, with the causes in `diagnostics`, if it is bad. */
Document *document_load(const char *path, const char *name, Diagnostics *diagnostics);
Document *document_parse(GBytes *content, const char *name, Diagnostics *diagnostics);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A null node if the file is empty. */
const Node *document_root(const Document *document);
/* The bytes that it was parsed from. */
GBytes *document_content(const Document *document);
