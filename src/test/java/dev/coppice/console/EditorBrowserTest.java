package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import dev.coppice.catalog.PendingTables;
import dev.coppice.common.Progress;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class EditorBrowserTest extends InBrowser {
    private static final String ENDLESS =
            "SELECT COUNT(*) FROM UNNEST(GENERATE_ARRAY(1, 1000000)) a, UNNEST(GENERATE_ARRAY(1, 1000000)) b WHERE a * b = a + b + 7";

    @Test
    void underlinesAnErrorAndClearsItOnceMended() {
        compose("SELECT a,\n  nope FROM UNNEST([1]) a");
        assertThat(validator()).containsText("Unrecognized name: nope at [2:3]");
        assertThat(panel().locator(".error-underline")).hasCount(1);
        assertAccessible("editor-error");

        type("SELECT a FROM UNNEST([1]) a");
        assertThat(validator()).hasText("This query will process 0 B when run.");
        assertThat(panel().locator(".error-underline")).hasCount(0);
    }

    @Test
    void neverShowsAVerdictOnOlderText() {
        compose("");
        List<Route> held = new ArrayList<>();
        page.route("**/validate", held::add);
        type("SELECT nope");
        page.waitForCondition(() -> held.size() == 1);
        type("SELECT 1");
        held.get(0).resume();
        page.waitForCondition(() -> held.size() == 2);
        assertThat(panel().locator(".validator")).not().containsText("nope");
        held.get(1).resume();
        assertThat(validator()).containsText("This query will process");
    }

    @Test
    void runsTheSelectionAndCommentsLinesOutByKeyboard() {
        compose("SELECT 'first';\nSELECT 'second'");
        page.keyboard().press("Shift+Home");
        page.keyboard().press("ControlOrMeta+e");
        assertThat(cells()).hasText(new String[] {"second"});

        page.keyboard().press("ControlOrMeta+/");
        assertThat(editorText()).hasValue("SELECT 'first';\n-- SELECT 'second'");
        page.keyboard().press("End");
        page.keyboard().press("ControlOrMeta+Enter");
        assertThat(cells()).hasText(new String[] {"first"});

        press("More", "Keyboard shortcuts");
        assertThat(dialog()).containsText("Run the selection");
        assertAccessible("shortcuts");
    }

    @Test
    void formatsCompletesAndMendsPastedQuotes() {
        given("CREATE TABLE d.visits (visitor_name STRING)");
        compose("select 1 as one, -- kept\n2 from d.visits");
        page.keyboard().press("ControlOrMeta+Shift+F");
        assertThat(editorText()).hasValue(Pattern.compile("^SELECT\\s+1 AS one, +-- kept\\s+2\\s+FROM\\s+d.visits"));

        type("SELECT * FROM d");
        page.keyboard().type(".");
        assertThat(page.locator(".ace_autocomplete")).containsText("visits");
        page.keyboard().press("Enter");
        page.keyboard().insertText(" WHERE visitor");
        page.keyboard().press("Control+Space");
        assertThat(page.locator(".ace_autocomplete")).containsText("visitor_name STRING");
        page.keyboard().press("Tab");
        assertThat(editorText()).hasValue("SELECT * FROM d.visits WHERE visitor_name");

        type("SELECT ‘pasted’");
        press("Mend pasted punctuation");
        assertThat(editorText()).hasValue("SELECT 'pasted'");
    }

    @Test
    void enterAfterAWholeNameStartsANewLine() {
        given("CREATE TABLE d.u (n INT64); CREATE TABLE d.users (n INT64)");
        compose("SELECT * FROM d");
        page.keyboard().type(".");
        assertThat(page.locator(".ace_autocomplete")).containsText("users");
        page.keyboard().type("u\nWHERE");
        assertThat(editorText()).hasValue("SELECT * FROM d.u\nWHERE");

        type("SELECT * FROM d");
        page.keyboard().type(".");
        assertThat(page.locator(".ace_autocomplete")).isVisible();
        page.keyboard().type("us");
        assertThat(page.locator(".ace_autocomplete .ace_line")).hasCount(1);
        page.keyboard().press("Enter");
        assertThat(editorText()).hasValue("SELECT * FROM d.users");
    }

    @Test
    void opensTheTableUnderThePointer() {
        given("CREATE TABLE d.visits (n INT64)");
        compose("SELECT * FROM `d.visits`");
        page.keyboard().down("ControlOrMeta");
        var name = panel().locator(".ace_variable").boundingBox();
        page.mouse().click(name.x + name.width / 2, name.y + name.height / 2);
        page.keyboard().up("ControlOrMeta");
        assertThat(page).hasURL(server.url() + Links.of(table("visits")));
    }

    @Test
    void showsProgressAndCancels() {
        compose(ENDLESS);
        press("Run");
        assertThat(panel().locator("[data-running] progress")).isVisible();
        assertThat(button("Run")).hasCount(0);
        press("Cancel");
        assertThat(outcome()).containsText("Query cancelled");
        assertThat(button("Run")).isVisible();
    }

    @Test
    void waitsForATableThatIsStillBeingGenerated() {
        TableId questions = ProjectId.PUBLIC.dataset("stackoverflow").table("posts_questions");
        PendingTables pending = server.get(PendingTables.class);
        pending.await(questions, new Progress());
        pending.add(questions, () -> 0.5);
        try {
            visit(Links.of(questions) + "?tab=preview");
            assertThat(panel()).containsText("still being generated");
            compose("SELECT MIN(id) > 0 FROM `" + questions + "`");
            assertThat(validator()).containsText("generated");
            press("Run");
            assertThat(panel().locator("[data-running]")).containsText("Waiting for posts_questions");
        } finally {
            pending.finish(questions);
        }
        assertThat(cells()).hasText(new String[] {"true"});
        assertThat(validator()).not().containsText("generated");
    }

    @Test
    void appliesTheQuerySettings() {
        compose("SELECT 7 AS n");
        press("More", "Query settings");
        field("Set a destination table").check();
        field("Table ID").fill("bad.name");
        press("Save");
        assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("Invalid table ID");
        assertAccessible("query-settings");
        field("Table ID").fill("kept");
        field("Write preference").selectOption("Append to table");
        submit();
        run();
        run();
        assertThat(node("d")).isVisible();
        Assertions.assertThat(server.get(TableService.class)
                        .get(User.ADMIN, table("kept"))
                        .files()
                        .rows())
                .isEqualTo(2);

        compose("SELECT n FROM d.kept");
        press("More", "Query settings");
        assertThat(field("Save query results in a temporary table")).isChecked();
        field("Maximum bytes billed").fill("1");
        field("Job timeout").fill("1");
        submit();
        assertThat(validator().locator(".bad")).containsText("exceeds this tab's maximum bytes billed of 1 B");
        assertThat(button("What will be skipped?")).isVisible();
        run();
        assertThat(outcome()).containsText("Query exceeded limit for bytes billed: 1.");
        type(ENDLESS);
        run();
        assertThat(outcome().getByRole(AriaRole.ALERT)).containsText("timed out");
    }

    @Test
    void savesQueriesAndViews() {
        compose("SELECT 1 AS n;");
        page.keyboard().press("ControlOrMeta+s");
        field("Name").fill("Ones");
        assertAccessible("save-query");
        submit();
        assertThat(page.locator("#tabs [aria-current]")).hasText("Ones");
        type("SELECT 11 AS n;");
        page.waitForResponse("**/save", () -> page.keyboard().press("ControlOrMeta+s"));

        press("Save", "Save view");
        field("View name").fill("elevens");
        assertAccessible("save-view");
        submit();
        link("Details").click();
        assertThat(panel().locator("pre")).hasText("SELECT 11 AS n");

        press("Close Ones");
        link("Saved queries").click();
        press("Copy the link to Ones");
        assertAccessible("saved-queries");
        visit((String) page.evaluate("navigator.clipboard.readText()"));
        assertThat(editorText()).hasValue("SELECT 11 AS n;");

        link("Saved queries").click();
        press("Delete Ones");
        submit();
        assertThat(panel()).containsText("No saved queries yet");
    }

    @Test
    void saysSoWhenARequestFailsAndLosesNothing() {
        expectErrors("ERR_FAILED");
        expectErrors("htmx");
        compose("SELECT 'typed'");
        assertThat(validator()).containsText("will process");
        page.route("**/run", Route::abort);
        press("Run");
        assertThat(page.locator(".toast")).containsText("Coppice did not answer");
        page.unroute("**/run");

        page.route("**/validate", Route::abort);
        type("SELECT 'unsent'");
        page.reload();
        page.unroute("**/validate");
        assertThat(editorText()).hasValue("SELECT 'unsent'");
        run();
        assertThat(cells()).hasText(new String[] {"unsent"});
    }
}
