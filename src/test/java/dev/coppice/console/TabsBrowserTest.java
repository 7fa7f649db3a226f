package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import org.junit.jupiter.api.Test;

class TabsBrowserTest extends InBrowser {

    private Locator tabs() {
        return page.locator("#tabs a");
    }

    @Test
    void keepsTabsTextAndResultsAcrossAReload() {
        run("SELECT 'one'");
        compose("SELECT 'two'");
        assertThat(validator()).containsText("will process");
        page.reload();
        assertThat(tabs()).hasText(new String[] {"Welcome", "Query 1", "Query 2"});
        assertThat(editorText()).hasValue("SELECT 'two'");
        link("Query 1").click();
        assertThat(editorText()).hasValue("SELECT 'one'");
        assertThat(cells()).hasText(new String[] {"one"});
    }

    @Test
    void offersAClosedTabAgain() {
        compose("SELECT 'nearly lost'");
        press("All tabs");
        link("Welcome").click();
        assertThat(panel()).containsText("Welcome to Coppice");
        press("All tabs", "Close other tabs");
        assertThat(tabs()).hasText(new String[] {"Welcome"});
        page.reload();
        assertAccessible("welcome");
        link("Query 1").click();
        assertThat(editorText()).hasValue("SELECT 'nearly lost'");
    }

    @Test
    void goesBackAndForwardThroughPagesAndTheirViews() {
        given("CREATE TABLE d.t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 60)) n");
        visit(Links.of(project.dataset("d")));
        node("t").click();
        link("Preview").click();
        press("Next page");
        assertThat(panel().locator(".range")).hasText("51 – 60 of 60");
        page.reload();
        assertThat(panel().locator(".range")).hasText("51 – 60 of 60");

        page.goBack();
        assertThat(panel()).containsText("Field name");
        page.goBack();
        assertThat(panel()).containsText("Dataset info");
        page.goForward();
        assertThat(page.locator("#tabs [aria-current]")).hasText("t");
        assertThat(explorer().locator("[aria-current]")).hasText("t");
    }

    @Test
    void saysWhatIsMissingAtAStaleAddress() {
        expectErrors("404");
        visit(Links.of(table("gone")));
        assertThat(panel()).containsText("Not found: Table " + project + ":d.gone");
        assertAccessible("not-found");
        page.navigate("/no/such/page");
        assertThat(page.locator("h1")).hasText("There is no page at this address");
        assertAccessible("no-page");
    }

    @Test
    void remembersTheTheme() {
        visit("/");
        press("Switch between light and dark");
        page.reload();
        assertThat(page.locator("html")).hasAttribute("data-theme", "dark");
        assertThat(page.locator("html")).hasCSS("color-scheme", "dark");
    }

    @Test
    void worksByKeyboardAlone() {
        given("CREATE TABLE d.t AS SELECT 5 AS n");
        visit("/");
        page.keyboard().press("Alt+s");
        page.keyboard().press("ArrowDown");
        page.keyboard().press("ArrowDown");
        assertThat(node("d")).isFocused();
        page.keyboard().press("ArrowRight");
        node("t").waitFor();
        page.keyboard().press("ArrowDown");
        page.keyboard().press("Tab");
        page.keyboard().press("Enter");
        assertThat(button("Query")).isFocused();
        page.keyboard().press("Enter");
        assertThat(validator()).containsText("will process 8 B");
        page.keyboard().press("ControlOrMeta+Enter");
        assertThat(cells()).hasText(new String[] {"5"});

        page.keyboard().press("Escape");
        page.keyboard().press("Tab");
        assertThat(panel().locator(".editor:focus-within")).hasCount(0);
    }
}
