package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.coppice.catalog.Catalog;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExplorerBrowserTest extends InBrowser {

    @Test
    void tellsKindsOfTableApartAndFollowsDdl() {
        visit(Links.of(project.dataset("d")));
        run("""
                CREATE TABLE d.plain (day DATE);
                CREATE TABLE d.by_day (day DATE) PARTITION BY day;
                CREATE TABLE d.sorted (day DATE) CLUSTER BY day;
                CREATE VIEW d.seen AS SELECT * FROM d.plain""");
        assertThat(node("plain")).hasAttribute("data-icon", "table");
        assertThat(node("by_day")).hasAttribute("data-icon", "partitioned");
        assertThat(node("sorted")).hasAttribute("data-icon", "clustered");
        assertThat(node("seen")).hasAttribute("data-icon", "view");
        run("DROP VIEW d.seen");
        assertThat(node("seen")).hasCount(0);
    }

    @Test
    void keepsStars() {
        given("CREATE TABLE d.favourite (n INT64)");
        visit(Links.of(table("favourite")));
        press("Star");
        assertThat(node("favourite")).hasCount(2);
        page.reload();
        node("favourite").first().hover();
        press("Actions for favourite");
        assertAccessible("explorer-menu");
        press("Remove star");
        assertThat(explorer()).not().containsText("Starred");
    }

    @Test
    void listsThousandsOfTablesABatchAtATimeAndSearchesThemAll() {
        Schema schema = Schema.of(List.of(Column.of(1, "n", ScalarType.INT64)));
        server.get(Catalog.class)
                .commit(draft -> IntStream.range(10_000, 15_000)
                        .forEach(
                                number -> draft.createTable(Table.of(table("t" + number), Definition.STORED, schema))));
        visit(Links.of(table("t14321")));
        Locator leaves = explorer().locator(".leaf");
        assertThat(leaves).hasCount(101);
        assertThat(explorer().locator("[aria-current]")).hasText("t14321");
        press("Show more (4,899 left)");
        assertThat(leaves).hasCount(201);
        field("Search datasets").fill("D.t1499");
        assertThat(leaves).hasCount(10);
        field("Search datasets").fill("no such thing");
        assertThat(explorer()).containsText("Nothing matches");
    }
}
