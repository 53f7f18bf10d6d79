/* belay:random:String */
#include "base/error.h"
#include "provider/builtin/type.h"

#include <openssl/rand.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

static gboolean wants_secret(const BuiltinJob *job)
{
    return value_bool(job_input(job, "secret"));
}

static Value *predict_result(const BuiltinJob *job)
{
    const Value *kept = job_old_output(job, "result");
    return secret_if(wants_secret(job), kept ? value_ref(kept) : value_new_unknown());
}

static Value *generate(gsize length, GError **error)
{
    g_autoptr(GString) text = g_string_sized_new(length);
    while (text->len < length) {
        guchar bytes[64];
        if (RAND_bytes(bytes, sizeof bytes) != 1) {
            fail(error, "the system's random generator failed");
            return NULL;
        }
        /* Dropping the draws past the alphabet keeps every character equally likely. */
        for (gsize i = 0; i < sizeof bytes; i++)
            if (bytes[i] % 64U < strlen(alphabet))
                g_string_append_c(text, alphabet[bytes[i] % 64U]);
    }
    return value_new_string_len(text->str, length);
}

static gboolean apply_string(const BuiltinJob *job, Object *object, GError **error)
{
    Value *result = job_old_output(job, "result")
                        ? predict_result(job)
                        : generate(value_int(job_input(job, "length")), error);
    if (!result)
        return FALSE;
    value_map_take(object->outputs, "result", secret_if(wants_secret(job), result));
    return TRUE;
}

/* A string exists only in the state, so the id to import is the string itself. */
static gboolean read_string(const BuiltinJob *job, Object *object, GError **error)
{
    if (!job_imports(job))
        return apply_string(job, object, error);
    if (wants_secret(job))
        return fail(error, "a secret String cannot be imported or adopted, since its id would "
                           "reveal it; let belay create a new one");
    value_map_take(object->inputs, "length", value_new_int(g_utf8_strlen(object->id, -1)));
    value_map_take(object->outputs, "result", value_new_string(object->id));
    return TRUE;
}

const BuiltinType random_string_type = {
    .token = "belay:random:String",
    .inputs =
        {
            {.name = "length", .kind = INPUT_LENGTH, .required = TRUE, .replaces = TRUE},
            {.name = "secret", .kind = INPUT_FLAG, .replaces = TRUE},
            {.name = "keepers", .kind = INPUT_ANY, .replaces = TRUE},
        },
    .computed = "result",
    .predict = predict_result,
    .read = read_string,
    .apply = apply_string,
};
