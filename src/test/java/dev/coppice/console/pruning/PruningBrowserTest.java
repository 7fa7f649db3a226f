package dev.coppice.console.pruning;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Pruning and Storage tabs, the advisor and Compare. */
class PruningBrowserTest extends InBrowser {
    private static final String FILTERS = " WHERE ts >= '2024-01-20' AND tag = 't21'";

    @BeforeEach
    void createThirtyDays() {
        given("""
                CREATE TABLE d.plain AS
                SELECT n, TIMESTAMP_ADD(TIMESTAMP '2024-01-01', INTERVAL DIV(n, 1024) DAY) AS ts, FORMAT('t%02d', MOD(n, 64)) AS tag
                FROM UNNEST(GENERATE_ARRAY(0, 30 * 1024 - 1)) AS n;
                CREATE TABLE d.clustered PARTITION BY DATE(ts) CLUSTER BY tag AS SELECT * FROM d.plain""");
    }

    @Test
    void explainsARun() {
        run("SELECT n FROM d.clustered" + FILTERS + " AND n < 25000");
        press("Pruning");

        assertThat(panel().locator(".funnel tr").nth(2)).containsText("11 of 30");
        assertThat(panel().locator(".filters li")).containsText(new String[] {
            "Keeps 11 of 30 partitions", "Keeps 11 of 88 blocks", "which BigQuery would bill"
        });
        map("partitions").hover(new Locator.HoverOptions().setPosition(8, 8));
        assertThat(detail()).containsText("Partition 20240101 1,024 rows");
        assertThat(detail()).containsText("Skipped: no row can pass ts >= TIMESTAMP \"2024-01-20\"");
        for (String key : List.of("ArrowDown", "ArrowDown", "ArrowDown")) {
            map("blocks").press(key);
        }
        assertThat(detail()).containsText("Partition 20240120, block 3 128 rows tag: \"t16\" to \"t23\"");
        assertThat(detail()).containsText("Read: a row may match");
        assertAccessible("pruning");
    }

    @Test
    void offersABetterFilterBeforeTheRun() {
        compose("SELECT n FROM d.clustered WHERE ts + INTERVAL 1 DAY > '2024-01-30'");
        assertThat(validator()).containsText("480.0 KB");
        press("What will be skipped?");

        assertThat(panel().locator(".offer")).containsText("The same rows for 32.0 KB");
        assertAccessible("pruning-offer");
        press("Use this filter");
        assertThat(editorText()).hasValue("SELECT n FROM d.clustered WHERE ts > '2024-01-29'");
        assertThat(validator()).containsText("32.0 KB");
    }

    @Test
    void explainsACachedResultAsItWouldRun() {
        given("SELECT n FROM d.clustered" + FILTERS);
        visit(Links.job(given("SELECT n FROM d.clustered" + FILTERS).id()) + "?view=pruning");

        assertThat(panel().locator(".pruning")).containsText("came from the cache");
        assertThat(panel().locator(".funnel")).containsText("11 of 88");
    }

    @Test
    void showsStorage() {
        visit(Links.of(table("clustered")) + "?tab=storage");

        assertThat(panel().locator(".figures")).containsText("Clustering depth1.0");
        assertThat(panel().locator(".figures")).containsText("None pending");
        assertThat(panel().locator(".partition-sizes canvas")).isVisible();
        assertAccessible("storage");
    }

    @Test
    void advisesAndApplies() {
        given("SELECT n FROM d.plain" + FILTERS);
        visit(Links.of(table("plain")) + "?tab=storage");
        press("Advise");

        assertThat(panel().locator(".proposal").first()).containsText("CLUSTER BY tag");
        assertAccessible("advice");
        press("Apply");
        assertThat(panel().locator(".advice th")).containsText(new String[] {"Before", "Predicted", "Measured"});
        assertAccessible("advice-applied");
        field("Queries").fill("SELECT n FROM plain" + FILTERS);
        press("Advise");
        assertThat(panel().locator(".advice")).containsText("Keep this layout");
    }

    @Test
    void comparesAQueryOnSeveralTables() {
        visit("/compare");
        field("Query").fill("SELECT n FROM {table}" + FILTERS);
        field("Tables").fill("d.plain\nd.clustered");
        press("Run and compare");

        assertThat(panel().locator(".comparison")).containsText("The answers agree");
        assertThat(panel().locator("[aria-label='Bytes processed'] tr"))
                .containsText(new String[] {"630.0 KB", "28.9 KB"});
        assertAccessible("compare");
    }

    @Test
    void comparesJobsFromHistory() {
        String one = given("SELECT COUNT(*) FROM d.plain").id().id();
        String other = given("SELECT COUNT(*) FROM d.clustered" + FILTERS).id().id();
        visit("/compare?job=" + one + "&job=" + other);

        assertThat(panel().locator(".comparison")).containsText("The answers differ");
    }

    private Locator map(String level) {
        Locator map = panel().locator("svg[data-level=" + level + "]");
        assertThat(map.locator("path")).hasCount(4);
        return map;
    }

    private Locator detail() {
        return panel().locator(".map-detail");
    }
}
