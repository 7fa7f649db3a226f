package dev.coppice.console.resource;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The pages of tables and datasets show what is so. */
class TablePagesBrowserTest extends InBrowser {

    @Test
    void marksRestrictedColumns() {
        given("CREATE TABLE d.staff AS SELECT 'ada' AS name, STRUCT(1 AS salary) AS Pay");
        server.get(PolicyService.class)
                .change(User.ADMIN, table("staff"), policy -> policy.withRestrictedColumns(Set.of("pay")));
        visit(Links.of(table("staff")));
        assertThat(panel().locator("tbody td:first-child"))
                .hasText(new String[] {"name", "Pay Restricted", "Pay.salary Restricted"});
        link("Preview").click();
        assertThat(panel().locator(".restricted-columns")).containsText("Pay");
        assertThat(panel().locator(".grid thead th").last()).containsText("restricted");
        assertAccessible("preview-restricted");
        press("Query");
        assertThat(editorText()).hasValue(Pattern.compile("^SELECT \\* EXCEPT \\(Pay\\)"));
        assertThat(validator()).containsText("This query will process");
    }

    @Test
    void explainsAHiddenDataset() {
        visit(Links.of(project));
        press("Create dataset");
        assertThat(dialog()).containsText("underscore makes a hidden dataset");
        field("Dataset ID").fill("_staging");
        submit();
        assertThat(panel()).containsText("This dataset is hidden");
        press("Create table");
        assertThat(field("Dataset")).hasValue(project + "._staging");
        visit(Links.of(project));
        assertThat(panel().locator("tbody td:first-child")).hasText(new String[] {"_staging Hidden", "d"});
        assertAccessible("project-hidden");
    }

    @Test
    void storageFollowsApply() {
        given("""
                CREATE TABLE d.events AS
                SELECT n, FORMAT('t%02d', MOD(n, 64)) AS tag FROM UNNEST(GENERATE_ARRAY(1, 30000)) AS n""");
        visit(Links.of(table("events")) + "?tab=storage");
        assertThat(panel().locator(".stored")).containsText("Neither partitioned nor clustered");
        field("Queries").fill("SELECT n FROM d.events WHERE tag = 't21'");
        press("Advise", "Apply");

        assertThat(panel().locator(".stored")).containsText("CLUSTER BY tag");
        assertThat(panel().locator(".advice")).containsText("Measured");
        assertThat(panel().locator("h1")).hasAttribute("data-icon", "clustered");
        assertThat(node("events")).hasAttribute("data-icon", "clustered");
    }

    @Test
    void theAdvisorsDdlRunsWhereAFilterIsRequired() {
        given("""
                CREATE TABLE d.events PARTITION BY day OPTIONS (require_partition_filter = TRUE) AS
                SELECT n, DATE '2024-01-01' AS day, MOD(n, 64) AS tag FROM UNNEST(GENERATE_ARRAY(1, 30000)) AS n""");
        visit(Links.of(table("events")) + "?tab=storage");
        field("Queries").fill("SELECT n FROM d.events WHERE day = '2024-01-01' AND tag = 21");
        press("Advise", "Open the DDL in an editor");
        assertThat(validator()).containsText("This query will process");
        run();
        assertThat(outcome()).containsText("events_advised");
    }
}
