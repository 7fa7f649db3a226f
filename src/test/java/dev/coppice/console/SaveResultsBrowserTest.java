package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Route;
import dev.coppice.catalog.Catalog;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Saving results overwrites nothing unasked, and writes them once. */
class SaveResultsBrowserTest extends InBrowser {

    @BeforeEach
    void openDialog() {
        given("CREATE TABLE d.t AS SELECT n FROM UNNEST([1, 2, 3]) n");
        run("SELECT 7 AS n");
        press("Save results", "Save as a table");
        field("Table").fill("t");
    }

    private void assertRows(long count) {
        Assertions.assertThat(server.get(Catalog.class)
                        .snapshot()
                        .table(table("t"))
                        .files()
                        .rows())
                .isEqualTo(count);
    }

    @Test
    void asksBeforeItOverwritesAndAgainIfTheTableHasChanged() {
        press("Save");
        assertThat(dialog().locator(".refusal")).containsText("Already Exists");

        field("Write preference").selectOption("Overwrite table");
        button("Save").dblclick();
        assertThat(dialog().locator(".question")).containsText("deletes its 3 rows");
        assertAccessible("overwrite");
        given("INSERT d.t VALUES (4)");
        field("I understand").check();
        press("Save");
        assertThat(dialog().locator(".question")).containsText("deletes its 4 rows");
        assertRows(4);

        field("I understand").check();
        submit();
        assertRows(1);
    }

    @Test
    void findsTheViewThatItMadeThoughTheAnswerWasLost() {
        expectErrors("Failed to load resource");
        expectErrors("htmx:");
        press("Cancel", "Save results", "Save as a view");
        field("View name").fill("t");
        press("Save");
        assertThat(dialog().locator(".refusal")).containsText("Already Exists");

        field("View name").fill("v");
        page.route("**/views", route -> {
            route.fetch();
            route.abort();
        });
        press("Save");
        assertThat(dialog().locator(".refusal")).containsText("did not answer");
        page.unroute("**/views");
        submit();
        assertThat(page.locator(".toast")).containsText("The view v has this query already.");
    }

    @Test
    void appendsOnceThoughTheAnswerWasLost() {
        expectErrors("Failed to load resource");
        expectErrors("htmx:");
        field("Write preference").selectOption("Append to table");
        page.route("**/watch", Route::abort);
        button("Save").dblclick();
        assertThat(dialog().locator(".refusal")).containsText("did not answer");
        page.unroute("**/watch");
        submit();
        assertThat(page.locator(".toast")).containsText("wrote 1 row to t");
        assertRows(4);
    }
}
