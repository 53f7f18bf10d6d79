/* urn:pulumi:<stack>::<project>::<parent types>$<type>::<name>, and type tokens.
 *
 * URNs, types, names and property paths are interned throughout belay: nobody frees them, and
 * every string returned here is interned too. */
#pragma once

#include <glib.h>

#define STACK_TYPE "pulumi:pulumi:Stack"
#define PROVIDER_TYPE_PREFIX "pulumi:providers:"
/* The input of a provider where Pulumi notes how to fetch its plugin. No plugin sees it. */
#define PROVIDER_INTERNAL_KEY "__internal"
#define TF_PACKAGE_PREFIX "tf-"
#define PATCH_TYPE "belay:index:Patch"
#define STACK_REFERENCE_TYPE "pulumi:pulumi:StackReference"

/* `parent` is a URN, or NULL. */
const char *urn_make(const char *stack, const char *project, const char *parent, const char *type,
                     const char *name);
gboolean urn_is_valid(const char *text);
/* Text that is no URN is its own name. */
const char *urn_name(const char *urn);
const char *urn_type(const char *urn);
const char *urn_with_name(const char *urn, const char *name);

/* Whether it is the stack's root or a default provider, which no program names. */
gboolean urn_is_implicit(const char *urn);
/* The URN within a provider reference, which is URN::ID; NULL for none. */
const char *provider_reference_urn(const char *reference);

gboolean type_is_provider(const char *type);
/* "tf-aws" for both tf-aws:index:aws_vpc and pulumi:providers:tf-aws. */
const char *type_package(const char *type);
/* "aws_vpc" as tf-aws:index:aws_vpc, and "pkg:Type" as pkg:index:Type. */
const char *type_expand(const char *token);
/* The type as screens show it: "aws_vpc", "local:File", "provider:tf-aws". */
const char *type_short_name(const char *type);
