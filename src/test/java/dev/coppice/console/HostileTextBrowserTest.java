package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.coppice.common.Names;
import dev.coppice.type.SqlLiterals;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Names and values that hold markup, quotes or right-to-left text stay text. */
class HostileTextBrowserTest extends InBrowser {
    private static final String VALUE = "<img src=x onerror=alert(1)>\"'</textarea>[[${7*7}]] \u202eשלום";
    private static final String COLUMN = "<b id='x'>&amp";
    private static final String TABLE = "מכירות 2020";

    @AfterEach
    void nothingBecameMarkup() {
        assertThat(page.locator("img[src=x], b")).hasCount(0);
    }

    @Test
    void inATablesPages() {
        given(
                "CREATE TABLE d.%s (%s STRING OPTIONS (description = %s)) CLUSTER BY %2$s OPTIONS (description = %3$s) AS SELECT %3$s"
                        .formatted(Names.quote(TABLE), Names.quote(COLUMN), SqlLiterals.string(VALUE)));
        visit(Links.of(project.dataset("d")));
        node(TABLE).click();
        assertThat(page.locator("#tabs [aria-current]")).hasText(TABLE);
        assertThat(panel().locator("tbody td")).containsText(new String[] {COLUMN, VALUE});
        link("Details").click();
        assertThat(panel().locator("dd")).containsText(new String[] {VALUE, COLUMN});
        press("Edit details");
        assertThat(field("Description")).hasValue(VALUE);
        submit();
        link("Preview").click();
        assertThat(cells()).hasText(new String[] {VALUE});
        link("Profile").click();
        press("Profile columns");
        assertThat(panel().locator("tbody td")).containsText(new String[] {COLUMN, VALUE});
    }

    @Test
    void inResultsChartsErrorsAndTitles() {
        String sql = "SELECT " + SqlLiterals.string(VALUE) + " AS label, 3 AS " + Names.quote(COLUMN);
        run(sql);
        assertThat(cells().first()).hasText(VALUE);
        press(COLUMN);
        assertThat(panel().locator("[aria-sort=ascending]")).containsText(COLUMN);
        press("Chart");
        panel().locator(".chart canvas").hover();
        assertThat(panel().locator(".chart :not(div, canvas)")).hasCount(0);
        assertThat(panel().locator(".chart")).hasText("");

        press("Save", "Save query");
        field("Name").fill(VALUE);
        submit();
        assertThat(page.locator(".toast")).containsText(VALUE);
        page.reload();
        assertThat(page.locator("#tabs [aria-current]")).hasText(VALUE);
        assertThat(editorText()).hasValue(sql);

        run("SELECT ERROR(" + SqlLiterals.string(VALUE) + ")");
        assertThat(outcome().getByRole(AriaRole.ALERT)).containsText(VALUE);
    }
}
