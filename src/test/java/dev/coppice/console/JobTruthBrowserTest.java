package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** What the console says of a job is what happened. */
class JobTruthBrowserTest extends InBrowser {

    private JobRecord append(String sql) {
        QueryRequest request = QueryRequest.of(sql).withDestination(Destination.of(table("t"), WriteMode.WRITE_APPEND));
        return server.get(Jobs.class)
                .query(JobOptions.of(User.ADMIN, project), request)
                .join();
    }

    @Test
    void saysThatAStatementWasRolledBack() {
        given("CREATE TABLE d.t AS SELECT n FROM UNNEST([1, 2, 3]) n");
        run("BEGIN TRANSACTION; DELETE d.t WHERE TRUE; ROLLBACK TRANSACTION; DROP TABLE IF EXISTS d.none");
        assertThat(outcome().locator("tbody tr").nth(1)).containsText("Rolled back");
        assertAccessible("rolled-back-script");
        button("View results").nth(1).click();
        assertThat(outcome()).containsText("was rolled back, so it changed nothing in t.");
        assertThat(outcome()).not().containsText("removed");
        assertAccessible("rolled-back");
        press("All statements");
        button("View results").nth(3).click();
        assertThat(outcome()).containsText("did nothing, since there was no table named none.");
    }

    @Test
    void showsOnlyAJobsOwnRowsOfItsDestination() {
        given("CREATE TABLE d.t (n INT64); INSERT d.t VALUES (100)");
        JobRecord job = append("SELECT n FROM UNNEST([2, 3, 1]) n");
        append("SELECT 200 AS n");
        visit(Links.job(job.id()));
        assertThat(outcome()).containsText("wrote 3 rows to t.");
        assertThat(cells()).hasText(new String[] {"2", "3", "1"});
        press("n");
        assertThat(cells()).hasText(new String[] {"1", "2", "3"});

        press("Save results", "Save as a table");
        field("Table").fill("kept");
        submit();
        link("Preview").click();
        assertThat(cells()).hasCount(3);

        given("UPDATE d.t SET n = 0 WHERE TRUE");
        visit(Links.job(job.id()));
        assertThat(outcome()).containsText("the table t, which has changed since.");
        assertThat(cells()).hasCount(0);
        assertAccessible("changed-destination");
        press("Save results");
        link("CSV").click();
        assertThat(page.locator(".toast.problem")).containsText("has changed since");

        given("DROP TABLE d.t");
        press("Chart");
        assertThat(outcome()).containsText("the table t, which no longer exists.");
        press("Job information");
        assertThat(outcome()).containsText(table("t") + " (does not exist now)");

        given("CREATE TABLE d.t (day DATE) PARTITION BY day OPTIONS (partition_expiration_days = 1)");
        visit(Links.job(append("SELECT DATE '2000-01-01' AS day").id()));
        assertThat(outcome()).containsText("does not keep 1 of the rows written");
    }

    @Test
    void namesTheTableOfEachStepThatReadsOne() {
        given("""
                CREATE TABLE d.few AS SELECT n, 'a' AS word FROM UNNEST(GENERATE_ARRAY(1, 7)) n;
                CREATE TABLE d.many AS SELECT MOD(n, 7) + 1 AS n FROM UNNEST(GENERATE_ARRAY(1, 900)) n""");
        run("SELECT word, COUNT(*) FROM d.few JOIN d.many USING (n) WHERE word != REPEAT('😀', 200) GROUP BY 1");
        press("Execution details");
        Locator steps = outcome().locator("tbody tr");
        assertThat(steps.filter(new Locator.FilterOptions().setHasText("Read many")))
                .containsText("900");
        assertThat(steps.filter(new Locator.FilterOptions().setHasText("Read few")))
                .hasCount(1);
        press("Execution graph");
        assertThat(outcome().locator(".step bdi[title=many]")).isVisible();
        assertAccessible("named-steps");

        run("SELECT SUM(n) FROM d.few");
        press("Execution details");
        assertThat(outcome().locator("tbody")).containsText("Read few");
    }

    @Test
    void findsAJobByTheIdThatItShows() {
        given("SELECT 'other'");
        JobId script = given("SELECT 'first'; SELECT 'second'").id();
        JobId statement =
                server.get(Jobs.class).children(User.ADMIN, script).get(0).id();
        visit(Links.with(Links.job(script), "view", "information"));
        String shown = outcome().locator("dd").first().textContent();
        link("Job history").click();
        Locator rows = panel().locator("tbody tr");
        for (JobId wanted : List.of(script, statement)) {
            field("Filter by SQL").fill(wanted.qualified());
            page.keyboard().press("Enter");
            assertThat(rows).hasCount(1);
            assertThat(rows).containsText(wanted.id());
        }
        Assertions.assertThat(shown).isEqualTo(script.qualified());
    }

    @Test
    void writesCommasOnAChartInLargeNumbersAndNotInYears() {
        run("SELECT year, (year - 2007) * 1000000 AS sales FROM UNNEST([2008, 2009, 2010]) year");
        press("Chart");
        field("Chart type").selectOption("Scatter");
        assertThat(outcome().locator(".chart[data-chart*=scatter] canvas")).isVisible();
        Object texts = page.evaluate("""
                echarts.getInstanceByDom(document.querySelector(".chart")).getZr().storage.getDisplayList(true)
                  .map((shape) => shape.style.text ?? "").join(" ")""");
        Assertions.assertThat((String) texts)
                .contains("2008", "2010", "3,000,000")
                .doesNotContain("2,008", ".");
    }
}
