#include "base/text.h"
#include "report/styled.h"
#include "tests/support/check.h"

TEST(no_byte_slips_through_with_plain_text)
{
    for (int byte = 1; byte <= G_MAXUINT8; byte++) {
        g_autofree char *text = g_strdup_printf("plain %c[2J", byte);
        g_autofree char *printable = text_printable(text);
        g_autoptr(Styled) styled = styled_new();
        styled_add(styled, ROLE_TEXT, text);
        g_autofree char *shown = g_strchomp(styled_text(styled));
        assert_string_equal(shown, printable);
        assert_true(g_utf8_validate(shown, -1, NULL));
        for (const char *at = shown; *at; at = g_utf8_next_char(at))
            assert_true(*at == '\n' || !g_unichar_iscntrl(g_utf8_get_char(at)));
    }
}

TEST(a_newline_goes_on_under_where_its_text_began)
{
    g_autoptr(Styled) styled = styled_new();
    styled_say(styled, 2, ROLE_MUTED, "名: ");
    styled_add(styled, ROLE_TEXT, "one\ntwo");
    g_autofree char *shown = styled_text(styled);
    assert_string_equal(shown, "  名: one\n      two\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_byte_slips_through_with_plain_text),
        cmocka_unit_test(a_newline_goes_on_under_where_its_text_began),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
