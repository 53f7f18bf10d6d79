/* The one interface to providers, built in or plugged in.
 *
 * Every call blocks, and many run at once on worker threads. A call that is cut short, by its
 * deadline, by cancellation or by a crash, fails with BELAY_ERROR_UNCERTAIN.
 *
 * Values arrive with their secret marks and no resource references. A provider marks what its
 * schema calls sensitive; the engine marks the rest. */
#pragma once

#include "base/diagnostic.h"
#include "resource/object.h"

#include <gio/gio.h>

typedef struct Provider Provider;
struct ProtobufCMessage;
struct ProtobufCMessageDescriptor;

/* A provider's complaint about a property, or about the whole resource when `path` is NULL. */
typedef struct {
    Severity severity;
    const char *path;
    const char *message;
} Complaint;

typedef struct {
    const char *urn;
    const char *type;
    GCancellable *cancellable; /* May be NULL. */
    gint64 deadline;           /* On g_get_monotonic_time's clock; 0 for none. */
    double timeout;            /* The seconds that the resource's customTimeouts allow, or 0. */
    const char *seed;          /* For names: the same in a plan and its run. May be NULL. */
    gboolean is_external;      /* The object is only read, and is not being imported. */

    /* Both may be NULL, and are called on any thread, but only while the call lasts. */
    void (*on_output)(const char *line, gpointer data);
    /* Gets warnings, and each error apart; a failed call's GError holds all errors as one text. */
    void (*on_complaint)(const Complaint *complaint, gpointer data);
    gpointer data;
} Call;

/* The deadline of a call that starts now and may take `seconds`. */
gint64 deadline_after(double seconds);

/* What a provider would do to bring an object to some inputs. */
typedef struct {
    Value *inputs;  /* Checked, with defaults: what is stored. */
    Value *outputs; /* Predicted, with an explicit unknown for each that cannot be. */
    gboolean changed;
    /* Maps whose differences are the change to show: the live properties, and the desired ones.
     * Neither has a property that merely becomes unknown because the provider computes it. */
    Value *before;
    Value *after;
    GPtrArray *replace_paths; /* Interned paths whose change forces a replace; NULL if none. */
    /* Those of the paths to ignore that lead among the items of a set, which have no places to be
     * held in; NULL if none. */
    GPtrArray *unheld_paths;
    gboolean delete_first; /* The provider asks for this order. */
    Value *private_state;  /* For apply. */
} Proposal;

void proposal_clear(Proposal *proposal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proposal, proposal_clear)

typedef enum {
    PLAN_TO_SHOW,
    PLAN_TO_PROBE, /* Only `changed` and `replace_paths` will be read, so nothing is validated. */
    PLAN_TO_APPLY, /* The change is made next, so its outputs are not worth a call to predict. */
} PlanPurpose;

typedef struct {
    const Object *old; /* NULL to plan a create. */
    const Value *inputs;
    /* Paths to keep as they are. The engine has copied them from the old inputs; a provider that
     * compares with live state must hold them at their live values too. A create holds nothing.
     * May be NULL. */
    const GPtrArray *ignore_changes;
    PlanPurpose purpose;
} PlanRequest;

typedef struct {
    /* Refreshes `old`, or, when it has no outputs, imports `old->id`, with any inputs as hints.
     * Leaves `out_live->id` NULL if there is no such object. */
    gboolean (*read)(Provider *provider, const Call *call, const Object *old, Object *out_live,
                     GError **error);

    /* Changes nothing. For a replace, the engine asks again with no old object. */
    gboolean (*plan)(Provider *provider, const Call *call, const PlanRequest *request,
                     Proposal *out_proposal, GError **error);

    /* Creates (`old` is NULL) or updates, as proposed for wholly known inputs. A failure that
     * leaves an object behind still fills in `out_object`. */
    gboolean (*apply)(Provider *provider, const Call *call, const Object *old,
                      const Proposal *proposal, Object *out_object, GError **error);

    gboolean (*delete)(Provider *provider, const Call *call, const Object *old, GError **error);

    /* Calls the function or data source `call->type`. May be NULL. */
    Value *(*invoke)(Provider *provider, const Call *call, const Value *arguments, GError **error);

    /* The properties that name an object of `type`, if the user sets them all; or NULL. May be
     * NULL. */
    const char *const *(*identity)(Provider *provider, const char *type);

    void (*free)(Provider *provider);

    /* Whether its plugin has died. Does not block. May be NULL. */
    gboolean (*is_dead)(Provider *provider);

    /* Sends a Pulumi plugin a request that only programs make, such as "Construct" or "Call".
     * Returns the reply, for an auto_message variable. NULL for other providers. */
    gpointer (*forward)(Provider *provider, const Call *call, const char *method,
                        const struct ProtobufCMessage *request,
                        const struct ProtobufCMessageDescriptor *reply, GError **error);
} ProviderClass;

/* One configured provider. An implementation starts its own struct with this. */
struct Provider {
    const ProviderClass *class;
    const char *version;       /* Interned; NULL when built in. */
    gboolean is_plugin;        /* It may return secrets that no plan can foresee. */
    gboolean deletes_first;    /* Its ecosystem's default order for a replace. */
    gboolean taints_half_made; /* What a failed create leaves behind is replaced, not updated. */
    char *place;               /* Its region, account or host, for the confirmation; or NULL. */
    Value *config;             /* As given, with what its schema calls sensitive marked. */
};

/* For ProviderClass.free: releases what the fields above own. */
void provider_clear(Provider *provider);
