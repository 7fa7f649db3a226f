package dev.coppice.console.editor;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.User;
import dev.coppice.workspace.SavedQueries;
import java.util.List;
import java.util.UUID;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class SavedQueryBrowserTest extends InBrowser {

    private void openSaved() {
        visit(Links.saved(
                server.get(SavedQueries.class).create(User.ADMIN.name(), UUID.randomUUID(), "Mine", "SELECT 1")));
        assertThat(validator()).containsText("will process");
    }

    private List<String> saved() {
        return server.get(SavedQueries.class).list(User.ADMIN.name()).stream()
                .map(query -> query.name() + ": " + query.sql())
                .toList();
    }

    /** Goes on in a second window at the same address, and gives the first. */
    private Page duplicateWindow() {
        Page first = page;
        page = first.context().newPage();
        visit(first.url());
        assertThat(validator()).not().isEmpty();
        return first;
    }

    private Page switchTo(Page window) {
        Page left = page;
        page = window;
        return left;
    }

    private void write(String sql) {
        type(sql);
        assertThat(validator()).containsText("will process");
    }

    private Locator unsavedSigns() {
        return page.locator(".unsaved:visible, #tabs [data-unsaved=true] [aria-current]");
    }

    @Test
    void eachWindowSavesItsOwnTextAndTheLaterOneIsToldOfTheConflict() {
        openSaved();
        Page a = duplicateWindow();
        write("SELECT 'B'");
        Page b = switchTo(a);
        write("SELECT 'A'");
        assertThat(page.locator(".toast")).containsText("a tab of its own");

        switchTo(b);
        page.keyboard().press("ControlOrMeta+s");
        assertThat(unsavedSigns()).hasCount(0);
        Assertions.assertThat(saved()).containsExactly("Mine: SELECT 'B'");

        switchTo(a);
        page.reload();
        assertThat(validator()).containsText("will process");
        page.keyboard().press("ControlOrMeta+s");
        assertThat(dialog().locator("pre")).hasText("SELECT 'B'");
        assertAccessible("save-conflict");
        press("Overwrite");
        assertThat(unsavedSigns()).hasCount(0);
        Assertions.assertThat(saved()).containsExactly("Mine: SELECT 'A'");

        switchTo(b);
        write("SELECT 'B2'");
        page.keyboard().press("ControlOrMeta+s");
        press("Save as a copy");
        assertThat(field("Name")).hasValue("Copy of Mine");
        submit();
        assertThat(panel().locator("h1")).hasText("Copy of Mine");
        Assertions.assertThat(saved()).containsExactly("Copy of Mine: SELECT 'B2'", "Mine: SELECT 'A'");
    }

    @Test
    void aWindowThatIsBehindRunsAndSavesWhatItShows() {
        compose("");
        write("SELECT 'A' AS a");
        Page a = duplicateWindow();
        write("SELECT 'B' AS b");
        press("More", "Query settings");
        field("Set a destination table").check();
        field("Table ID").fill("of_b");
        submit();

        Page b = switchTo(a);
        run();
        assertThat(cells()).hasText(new String[] {"A"});
        assertThat(outcome()).not().containsText("of_b");
        link("Welcome").click();
        assertThat(panel()).containsText("Welcome to Coppice");
        link("Query 1").click();
        assertThat(validator()).containsText("newer text in another window");
        assertAccessible("editor-behind");
        press("Save", "Save view");
        assertThat(dialog().locator("[name=sql]")).hasValue("SELECT 'A' AS a");
        press("Cancel", "Save", "Save query");
        field("Name").fill("Of A");
        submit();
        Assertions.assertThat(saved()).containsExactly("Of A: SELECT 'A' AS a");

        switchTo(b);
        page.reload();
        assertThat(editorText()).hasValue("SELECT 'B' AS b");
    }

    @Test
    void marksUnsavedEditsAndAsksBeforeClosing() {
        openSaved();
        assertThat(unsavedSigns()).hasCount(0);
        write("SELECT 2");
        assertThat(unsavedSigns()).hasCount(2);
        write("SELECT 1");
        assertThat(unsavedSigns()).hasCount(0);
        write("SELECT 2");
        page.reload();
        assertThat(unsavedSigns()).hasCount(2);

        press("Close Mine");
        assertThat(dialog()).containsText("not saved");
        assertAccessible("close-query");
        press("Cancel");
        visit("/saved");
        press("Close Mine", "Save and close");
        assertThat(button("Close Mine")).hasCount(0);
        assertThat(panel()).containsText("SELECT 2");

        link("Mine").click();
        assertThat(validator()).containsText("will process");
        type("SELECT 3");
        press("Close Mine", "Close without saving");
        assertThat(panel()).containsText("SELECT 2");
        link("Mine").click();
        assertThat(editorText()).hasValue("SELECT 2");
    }

    @Test
    void makesOneQueryAfterALostAnswerAndStaysOpenAfterAFailedSave() {
        expectErrors("ERR_FAILED");
        expectErrors("htmx");
        compose("SELECT 1");
        page.keyboard().press("ControlOrMeta+s");
        field("Name").fill("Mine");
        page.route("**/name", route -> {
            route.fetch();
            route.abort();
        });
        press("Save");
        assertThat(dialog()).containsText("Coppice did not answer");
        page.unroute("**/name");
        submit();
        assertThat(button("Close Mine")).isVisible();

        write("SELECT 2");
        page.route("**/save", Route::abort);
        press("Close Mine", "Save and close");
        assertThat(page.locator(".toast")).containsText("Coppice did not answer");
        assertThat(unsavedSigns()).hasCount(2);
        Assertions.assertThat(saved()).containsExactly("Mine: SELECT 1");
    }

    @Test
    void renamesFromTheEditorAndFromTheListWithoutSavingEdits() {
        openSaved();
        write("SELECT 2");
        press("Save", "Rename query");
        field("Name").fill("Second");
        assertAccessible("rename-query");
        submit();
        assertThat(panel().locator("h1")).hasText("Second");
        assertThat(button("Close Second")).isVisible();

        visit("/saved");
        press("Rename Second");
        field("Name").fill("Third");
        submit();
        assertThat(button("Close Third")).isVisible();
        Assertions.assertThat(saved()).containsExactly("Third: SELECT 1");
    }
}
