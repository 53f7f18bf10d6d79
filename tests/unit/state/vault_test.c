#include "base/error.h"
#include "tests/unit/state/fixture.h"

/* "héllo", from Python's PBKDF2 and Node's AES-GCM. */
#define CIPHERTEXT "v1:MDEyMzQ1Njc4OWFi:Pg4D1CXNtK2M6eingS2vHFXEU5iAhA=="

TEST(it_reads_what_another_implementation_encrypted)
{
    vault_prepare(*state, PULUMI_SALT);
    g_autofree char *text = vault_decrypt(*state, PULUMI_SALT, CIPHERTEXT, NULL);
    assert_string_equal(text, "héllo");
}

TEST(each_encryption_differs_and_decrypts)
{
    g_autofree char *one = vault_encrypt(*state, PULUMI_SALT, "", NULL);
    g_autofree char *two = vault_encrypt(*state, PULUMI_SALT, "", NULL);
    g_autofree char *text = vault_decrypt(*state, PULUMI_SALT, one, NULL);
    assert_string_not_equal(one, two);
    assert_string_equal(text, "");
}

TEST(damaged_text_is_no_passphrase_error)
{
    char flipped[] = CIPHERTEXT;
    flipped[25] ^= 1;
    const char *const ciphertexts[] = {flipped, "",
                                       "v1::", "v2:MDEyMzQ1Njc4OWFi:AA==", "v1:MDEyMzQ1Njc4OWFi:"};
    for (guint i = 0; i < G_N_ELEMENTS(ciphertexts); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(vault_decrypt(*state, PULUMI_SALT, ciphertexts[i], &error));
        assert_true(g_error_matches(error, BELAY_ERROR, BELAY_ERROR_FAILED));
    }
    g_autoptr(GError) error = NULL;
    assert_false(vault_check(*state, "v1:short", &error));
    assert_contains(error->message, "salt is damaged");
}

TEST(a_missing_or_wrong_passphrase_is_told_apart)
{
    g_autoptr(Vault) vault = vault_new();
    g_autoptr(GError) missing = NULL;
    g_autoptr(GError) wrong = NULL;
    assert_false(vault_check(vault, NULL, &missing));
    vault_set_passphrase(vault, "password123");
    assert_null(vault_encrypt(vault, PULUMI_SALT, "text", &wrong));
    assert_true(g_error_matches(missing, BELAY_ERROR, BELAY_ERROR_PASSPHRASE));
    assert_true(g_error_matches(wrong, BELAY_ERROR, BELAY_ERROR_PASSPHRASE));
    assert_contains(missing->message, "PULUMI_CONFIG_PASSPHRASE");
    assert_contains(wrong->message, "wrong");
}

TEST(a_passphrase_file_is_trimmed_and_a_missing_one_is_named)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch, "phrase", NULL);
    g_setenv("PULUMI_CONFIG_PASSPHRASE_FILE", path, TRUE);
    g_autoptr(Vault) without = vault_new();
    scratch_write(scratch, "phrase", " password\r\n");
    g_autoptr(Vault) with = vault_new();
    g_unsetenv("PULUMI_CONFIG_PASSPHRASE_FILE");

    g_autoptr(GError) error = NULL;
    assert_false(vault_check(without, NULL, &error));
    assert_contains(error->message, path);
    assert_true(vault_check(with, PULUMI_SALT, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reads_what_another_implementation_encrypted),
        cmocka_unit_test(each_encryption_differs_and_decrypts),
        cmocka_unit_test(damaged_text_is_no_passphrase_error),
        cmocka_unit_test(a_missing_or_wrong_passphrase_is_told_apart),
        cmocka_unit_test(a_passphrase_file_is_trimmed_and_a_missing_one_is_named),
    };
    return cmocka_run_group_tests(tests, state_tests_set_up, state_tests_tear_down);
}
