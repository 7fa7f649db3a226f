package dev.coppice.console.past;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.User;
import dev.coppice.resource.DeletionService;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UndoBrowserTest extends InBrowser {

    @BeforeEach
    void createTable() {
        given("CREATE TABLE d.sales AS SELECT id FROM UNNEST([1, 2, 3]) AS id");
    }

    @Test
    void undoesADelete() {
        given("DELETE d.sales WHERE id > 1");
        visit(Links.with(Links.of(table("sales")), "tab", "history"));
        Locator newest = panel().locator("tbody tr").first();
        assertThat(newest).containsText("Deleted 2 rows");
        assertAccessible("table history");

        newest.getByText("Undo").dblclick();
        assertThat(dialog()).containsText("Rows: from 1 to 3");
        submit();
        assertThat(newest).containsText("Restored an earlier version");

        panel().locator("tbody tr").nth(1).locator("[data-menu]").click();
        press("See what changed");
        assertThat(validator()).containsText("will process");
        run();
        assertThat(cells().getByText("DELETE")).hasCount(2);

        type("SELECT SUM(id) FROM d.sales");
        run();
        assertThat(cells()).hasText("6");
    }

    @Test
    void undoesADeletedDatasetAndErasesATable() {
        visit(Links.of(project.dataset("d")));
        delete("Delete dataset", "d");
        assertThat(node("d")).hasCount(0);
        button("Undo").dblclick();
        assertThat(node("sales")).isVisible();
        assertThat(page.locator("#toasts")).hasText("Restored the dataset d.");

        delete("Delete dataset", "d");
        link("Recently deleted").click();
        assertThat(button("Restore d")).isVisible();
        assertAccessible("recently deleted");
        press("Restore d");
        submit();
        node("sales").click();
        assertThat(panel().locator("h1")).hasText("sales");

        delete("Delete", "sales");
        link("Recently deleted").click();
        press("Erase d.sales");
        field("To confirm").fill("sales");
        submit();
        assertThat(panel()).containsText("Nothing to restore");

        node("d").click();
        press("Delete dataset");
        field("Erase now").check();
        assertThat(dialog().getByText("That cannot be undone")).isVisible();
        assertThat(dialog().getByText("It can be restored")).isHidden();
        field("To confirm").fill("d");
        submit();
        assertThat(page.locator("#toasts")).hasText("Deleted and erased the dataset d.");
        Assertions.assertThat(server.get(DeletionService.class).deletions(User.ADMIN, project))
                .isEmpty();
    }

    private void delete(String button, String name) {
        press(button);
        assertThat(dialog()).containsText("restored from Recently deleted for 7 days");
        field("To confirm").fill(name);
        submit();
        assertThat(button("Undo")).isVisible();
    }
}
