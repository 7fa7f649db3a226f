package dev.coppice.sql.editor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PastedTextTest {
    @Test
    void mendsQuotesAndTheDashesInsideThem() {
        assertThat(PastedText.mend("SELECT\u00a02 – 1\u200b WHERE day ≥ “2019–01–01” AND tags LIKE ‘sql%’"))
                .isEqualTo("SELECT 2 - 1 WHERE day >= \"2019-01-01\" AND tags LIKE 'sql%'");
    }

    @Test
    void keepsAnApostrophe() {
        assertThat(PastedText.mend("SELECT ‘it’s’, “a’")).isEqualTo("SELECT 'it’s', \"a’");
    }

    @Test
    void leavesPlainStringsAndCommentsAlone() {
        String text = "SELECT 'a\\'–“', \"\"\"b\"’\"\"\", `c–😀` -- it’s\n/* “ */ # –";
        assertThat(PastedText.mend(text + "\n–1")).isEqualTo(text + "\n-1");
    }
}
