package dev.coppice.console.resource;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.coppice.common.id.TableId;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A deletion or a copy destroys only what its dialog has announced. */
class LossesBrowserTest extends InBrowser {

    @BeforeEach
    void createTable() {
        given("CREATE TABLE d.sales PARTITION BY day AS SELECT DATE '2001-01-01' AS day");
    }

    private Locator alert() {
        return dialog().getByRole(AriaRole.ALERT);
    }

    private long rows(TableId id) {
        return server.get(TableService.class).get(User.ADMIN, id).files().rows();
    }

    @Test
    void deletingATableThatHasChanged() {
        visit(Links.of(table("sales")));
        press("Delete");
        field("To confirm").fill("sales");
        given("CREATE OR REPLACE TABLE d.sales PARTITION BY day AS SELECT DATE '2002-02-02' AS day");
        press("Delete");
        assertThat(alert()).containsText("was replaced");

        press("Cancel", "Delete");
        field("To confirm").fill("sales");
        given("INSERT d.sales VALUES ('2003-03-03')");
        press("Delete");
        assertThat(alert()).containsText("with its 2 rows");
        Assertions.assertThat(rows(table("sales"))).isEqualTo(2);

        given("INSERT d.sales VALUES ('2003-03-03')");
        field("I understand").check();
        submit();
        assertThat(panel()).containsText("No tables yet");
    }

    @Test
    void deletingADatasetCountsAllThatItHolds() {
        given("CREATE VIEW d.v AS SELECT 1 AS a; CREATE FUNCTION d.twice(x INT64) AS (2 * x)");
        visit(Links.of(project.dataset("d")));
        assertThat(panel().locator("summary")).hasText("twice function");
        press("Delete dataset");
        assertThat(dialog()).containsText("with its 1 table, 1 view, 1 routine, 1 row and 8 B of data");
        field("To confirm").fill("d");
        given("CREATE PROCEDURE d.p() BEGIN SELECT 1; END");
        press("Delete");
        assertThat(alert()).containsText("2 routines");
        assertAccessible("delete-dataset-changed");
        field("I understand").check();
        submit();
        assertThat(panel()).containsText("No datasets yet");
    }

    @Test
    void aCopyThatIsSentAgainAppendsOnce() {
        expectErrors("ERR_FAILED");
        expectErrors("htmx:");
        given("CREATE VIEW d.copy AS SELECT 1 AS a");
        visit(Links.of(table("sales")));
        press("Copy");
        field("Table").fill("copy");
        field("Write preference").selectOption("Append to table");
        press("Copy");
        assertThat(alert()).containsText("VIEW");

        given("DROP VIEW d.copy");
        page.route(
                "**/copy",
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        press("Copy");
        assertThat(alert()).containsText("did not answer");
        submit();
        Assertions.assertThat(rows(table("copy"))).isEqualTo(1);

        visit(Links.of(table("sales")));
        press("Copy");
        field("Table").fill("copy");
        field("Write preference").selectOption("Append to table");
        submit();
        Assertions.assertThat(rows(table("copy"))).isEqualTo(2);
    }

    @Test
    void aCopyOfADatasetSaysWhatItSkips() {
        given("CREATE SCHEMA backup; CREATE TABLE backup.sales (a INT64)");
        visit(Links.of(project.dataset("d")));
        press("Copy");
        field("Destination dataset").selectOption(project + ".backup");
        press("Copy");
        assertThat(alert()).containsText("Nothing was copied");

        given("CREATE TABLE d.a COPY d.sales; CREATE TABLE d.b COPY d.sales");
        submit();
        assertThat(panel()).containsText("Skipped, since it is there already: `" + project + ".backup.sales`");
        Assertions.assertThat(rows(project.dataset("backup").table("b"))).isEqualTo(1);
    }

    @Test
    void aCopyAsksBeforeItOverwrites() {
        given("""
                CREATE SCHEMA backup;
                CREATE TABLE backup.sales PARTITION BY day AS
                SELECT day FROM UNNEST(GENERATE_DATE_ARRAY('2020-01-01', '2020-01-03')) AS day;
                CREATE TABLE d.other COPY backup.sales""");
        visit(Links.of(table("sales")));
        press("Copy");
        field("Table").fill("other");
        field("Write preference").selectOption("Overwrite table");
        press("Copy");
        assertThat(alert()).containsText("deletes its 3 rows");
        field("I understand").check();
        submit();
        Assertions.assertThat(rows(table("other"))).isEqualTo(1);

        given("ALTER SCHEMA backup SET OPTIONS (default_partition_expiration_days = 30)");
        visit(Links.of(project.dataset("d")));
        press("Copy");
        field("Destination dataset").selectOption(project + ".backup");
        field("Overwrite").check();
        press("Copy");
        assertThat(alert()).containsText("This overwrites 1 table, and deletes 3 rows: sales.");
        assertThat(alert()).containsText("drops 2 rows of the copy");
        Assertions.assertThat(rows(project.dataset("backup").table("sales"))).isEqualTo(3);
    }
}
