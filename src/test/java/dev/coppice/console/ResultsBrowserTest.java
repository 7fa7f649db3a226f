package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.coppice.history.JobFilter;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class ResultsBrowserTest extends InBrowser {

    private long jobCount() {
        return server.get(Jobs.class).list(User.ADMIN, project, JobFilter.ALL).count();
    }

    @Test
    void pagesAndSortsAMillionRowsWithoutRunningAgain() {
        run("SELECT n, -n AS negative FROM UNNEST(GENERATE_ARRAY(1, 1000000)) n ORDER BY n");
        press("Last page");
        assertThat(panel().locator(".range")).hasText("999,951 – 1,000,000 of 1,000,000");
        assertThat(cells().last()).hasText("-1000000");
        press("negative");
        assertThat(cells().first()).hasText("1000000");
        assertThat(button("negative")).isFocused();
        field("Rows per page").selectOption("10");
        assertThat(cells()).hasCount(20);
        press("Next page");
        assertThat(cells().first()).hasText("999990");
        press("negative");
        assertThat(cells().first()).hasText("1");
        Assertions.assertThat(jobCount()).isEqualTo(1);
    }

    @Test
    void showsNestedLongAndAbsentValuesAsTheyAre() {
        run("""
                SELECT 9223372036854775807 AS big, CAST(NULL AS STRING) AS missing, '' AS blank, 'null' AS word,
                  [STRUCT(1 AS id, ['a', 'b'] AS tags), (2, [])] AS items, REPEAT('long ', 200) AS text""");
        assertThat(panel().locator(".grid th bdi"))
                .hasText(new String[] {"big", "missing", "blank", "word", "items.id", "items.tags", "text"});
        assertThat(panel().locator(".grid tbody tr")).hasCount(3);
        assertThat(cells().first()).hasText("9223372036854775807");
        assertThat(panel().locator("td.absent")).hasText(new String[] {"null", "no elements"});
        assertAccessible("results");

        Locator text = cells().nth(6).locator("div");
        double clipped = text.boundingBox().height;
        text.click();
        Assertions.assertThat(text.boundingBox().height).isGreaterThan(5 * clipped);

        double width = cells().first().boundingBox().width;
        panel().locator(".column-edge").first().dragTo(button("word"));
        Assertions.assertThat(cells().first().boundingBox().width).isGreaterThan(width + 100);

        press("JSON");
        assertThat(panel().locator(".json")).containsText("\"big\": \"9223372036854775807\"");
        assertAccessible("json");
    }

    @Test
    void showsTheJobItsStepsAndItsPlan() {
        given("CREATE TABLE d.t AS SELECT n, MOD(n, 7) AS kind FROM UNNEST(GENERATE_ARRAY(1, 1000)) n");
        run("SELECT a.kind, COUNT(*) AS pairs FROM d.t a JOIN d.t b ON a.n = b.n + 1 GROUP BY 1 ORDER BY 1");
        press("Job information");
        assertThat(outcome()).containsText("Bytes billed");
        assertAccessible("job-information");
        press("Execution details");
        assertThat(outcome().locator("tbody")).containsText("Join");
        assertAccessible("execution-details");
        press("Execution graph");
        assertThat(outcome().locator(".edge").first()).hasText("7 rows");
        assertAccessible("execution-graph");

        run();
        press("Job information");
        assertThat(outcome()).containsText("0 B (results cached)");
    }

    @Test
    void drawsAChartThatALinkShowsAgain() throws IOException {
        run(
                "SELECT DATE '2020-01-01' + n AS day, n * n AS square, 30 * n AS line FROM UNNEST(GENERATE_ARRAY(1, 40)) n");
        press("Chart");
        assertThat(field("Chart type")).hasValue("LINE");
        field("line").check();
        assertThat(outcome()).hasAttribute("data-link", Pattern.compile("measure=1&measure=2"));
        assertThat(panel().locator(".chart canvas")).isVisible();
        assertAccessible("chart");
        Download picture = page.waitForDownload(() -> press("Download PNG"));
        Assertions.assertThat(Files.readAllBytes(picture.path())).startsWith(0x89, 'P', 'N', 'G');

        field("Chart type").selectOption("Scatter");
        assertThat(outcome()).hasAttribute("data-link", Pattern.compile("SCATTER"));
        press("Copy a link to this view");
        assertThat(page.locator(".toast")).containsText("Copied");
        visit((String) page.evaluate("navigator.clipboard.readText()"));
        assertThat(field("Chart type")).hasValue("SCATTER");
        assertThat(field("line")).isChecked();
        assertAccessible("job");
    }

    @Test
    void showsEachStatementOfAScript() {
        run("CREATE TABLE d.t (n INT64); INSERT d.t VALUES (1), (2); SELECT SUM(n) FROM d.t; SELECT 1 / 0");
        assertThat(outcome().getByRole(AriaRole.ALERT)).containsText("division by zero");
        assertThat(button("View results")).hasCount(4);
        assertAccessible("script");
        button("View results").nth(1).click();
        assertThat(outcome()).containsText("This statement added 2 rows to t.");
        press("All statements");
        button("View results").nth(2).click();
        assertThat(cells()).hasText(new String[] {"3"});
    }

    @Test
    void savesResultsAsFilesToTheClipboardAndAsATable() throws IOException {
        run("SELECT '=1+1' AS text, -2 AS n");
        Assertions.assertThat(download("CSV").path()).content().containsPattern("(?m)^=1\\+1,-2");
        Assertions.assertThat(download("CSV for a spreadsheet").path())
                .content()
                .containsPattern("'=1\\+1\"?,-2");
        Assertions.assertThat(download("JSON lines").path()).content().contains("\"text\":\"=1+1\"");
        Assertions.assertThat(Files.readAllBytes(download("Parquet").path())).startsWith('P', 'A', 'R', '1');

        press("Save results", "Copy to clipboard");
        assertThat(page.locator(".toast")).containsText("Copied");
        Assertions.assertThat((String) page.evaluate("navigator.clipboard.readText()"))
                .startsWith("text\tn")
                .contains("'=1+1");

        press("Save results", "Save as a table");
        field("Table").fill("kept");
        assertAccessible("save-table");
        submit();

        link("Preview").click();
        assertThat(cells()).hasText(new String[] {"=1+1", "-2"});

        link("Query 1").click();
        press("Save results", "Save as a view");
        field("View name").fill("seen");
        submit();
        assertThat(node("seen")).hasAttribute("data-icon", "view");
    }

    private Download download(String format) {
        press("Save results");
        return page.waitForDownload(() -> link(format).click());
    }

    @Test
    void filtersHistoryAndOpensAJobInAnEditor() {
        given("SELECT 'apples'");
        given("SELECT 'pears'");
        run("SELECT broken");
        link("Job history").click();
        Locator rows = panel().locator("tbody tr");
        assertThat(rows).containsText(new String[] {"broken", "pears", "apples"});
        assertAccessible("history");
        field("Status").selectOption("Failed");
        assertThat(rows).hasCount(1);
        link("Project history").click();
        assertThat(rows).hasCount(3);
        field("Filter by SQL").fill("APPLES");
        page.keyboard().press("Enter");
        assertThat(rows).hasCount(1);
        link("SELECT 'apples'").click();
        assertThat(cells()).hasText(new String[] {"apples"});
        press("Open in editor");
        assertThat(editorText()).hasValue("SELECT 'apples'");
    }
}
