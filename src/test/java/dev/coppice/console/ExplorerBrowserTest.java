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
    void showsAProjectsFirstDatasetHoweverItIsMade() {
        given("DROP SCHEMA d");
        visit("/");
        assertThat(explorer()).containsText("No datasets");
        panel().getByText("Load a file").click();
        field("Dataset ID").fill("by_dialog");
        press("OK");
        assertThat(dialog()).containsText("Create table from");
        press("Cancel");
        assertThat(node("by_dialog")).isVisible();

        run("DROP SCHEMA by_dialog");
        assertThat(explorer()).containsText("No datasets");
        run("CREATE SCHEMA by_script; SELECT ERROR('later')");
        assertThat(node("by_script")).isVisible();
    }

    @Test
    void aBucketsFileIsStillChosenOnceTheFirstDatasetIsMade() {
        String folder = "gs://" + project.project() + "/";
        given("DROP SCHEMA d; EXPORT DATA OPTIONS (uri = '" + folder + "a&*.csv') AS SELECT 1 AS n");
        visit(Links.with("/buckets", "path", folder));
        panel().locator("[hx-get^='/new-table']").click();
        field("Dataset ID").fill("first");
        press("OK");
        assertThat(field("Bucket paths")).hasValue(folder + "a&000000000000.csv");
    }

    @Test
    void aSearchForAProjectShowsItsDatasets() {
        given("CREATE TABLE d.t (n INT64)");
        visit("/");
        for (String name : List.of(project.project() + ".", project.project(), "browser test")) {
            field("Search datasets").fill("no such thing");
            assertThat(explorer()).containsText("Nothing matches");
            field("Search datasets").fill(name);
            assertThat(node("d")).isVisible();
        }
        press("Contents of d");
        assertThat(node("t")).isVisible();
    }

    @Test
    void ownsUpToHiddenDatasetsAndShowsThoseThatAreSoughtOrOpen() {
        given("DROP SCHEMA d; CREATE SCHEMA _staging; CREATE SCHEMA _old; CREATE TABLE _staging.arrivals (n INT64)");
        visit("/");
        assertThat(explorer()).containsText("Show 2 hidden datasets");
        assertThat(explorer()).not().containsText("No datasets");
        field("Search datasets").fill("arriv");
        node("arrivals").click();
        assertThat(panel().locator("h1")).containsText("arrivals");
        field("Search datasets").clear();
        press("Show 1 hidden dataset");
        assertThat(node("_old")).isVisible();
        assertThat(node("_staging")).isVisible();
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
