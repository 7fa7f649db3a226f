package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.JobFilter;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** The codelab on partitioning and clustering, from creating a project to shutting it down, by clicking and typing. */
class CodelabBrowserTest extends InBrowser {
    private static final ProjectId CODELAB = new ProjectId("partitioning-codelab");
    private static final String COLUMNS =
            "id, title, accepted_answer_id, creation_date, answer_count , comment_count , favorite_count, view_count";

    private record Reading(List<String> rows, long bytes) {}

    @Test
    void walksTheWholeCodelab() {
        createProject();
        browseThePublicDataset();
        createDataset();

        createTable("", "");
        queryTwiceThenTurnTheCacheOff();
        Reading plain = read("");
        createTable("_partitioned", "PARTITION BY DATE(creation_date)");
        Reading partitioned = read("_partitioned");
        createTable("_clustered", "PARTITION BY\n  DATE(creation_date)\nCLUSTER BY\n  tags");
        Reading clustered = read("_clustered");

        Assertions.assertThat(plain.rows)
                .isNotEmpty()
                .isEqualTo(partitioned.rows)
                .isEqualTo(clustered.rows);
        Assertions.assertThat(partitioned.bytes).isLessThan(plain.bytes / 10).isGreaterThanOrEqualTo(clustered.bytes);

        deleteDataset();
        shutDown();
    }

    private void createProject() {
        visit("/");
        page.locator(".project-picker").click();
        press("Create project");
        field("Project name").fill("Partitioning codelab");
        press("Create");
        assertThat(page.locator(".project-picker")).containsText(CODELAB.project());
    }

    private void browseThePublicDataset() {
        node("bigquery-public-data").click();
        node("stackoverflow").click();
        node("badges").click();
        assertThat(panel().locator("tbody")).containsText("tag_based");
        link("Preview").click();
        assertThat(panel().locator(".range")).containsText("1 – 50 of");
        assertThat(button("Delete")).hasCount(0);

        compose("""
                SELECT
                  EXTRACT(YEAR FROM creation_date) AS creation_year,
                  COUNT(*) AS total_posts
                FROM `bigquery-public-data.stackoverflow.posts_questions`
                GROUP BY creation_year
                ORDER BY total_posts DESC
                LIMIT 10""");
        assertThat(validator().locator("[data-icon=ok]")).containsText("This query will process");
        run();
        assertThat(panel().locator(".range")).hasText("1 – 10 of 10");
    }

    private void createDataset() {
        node(CODELAB.project()).click();
        panel().getByText("Create dataset", new Locator.GetByTextOptions().setExact(true))
                .click();
        field("Dataset ID").fill("stackoverflow");
        press("OK");
        assertThat(panel()).containsText("No tables yet");
    }

    private void createTable(String suffix, String layout) {
        run("""
                #standardSQL
                CREATE OR REPLACE TABLE `stackoverflow.questions_2018%s`
                %s AS
                SELECT %s, tags
                FROM `bigquery-public-data.stackoverflow.posts_questions`
                WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01';""".formatted(suffix, layout, COLUMNS));
        assertThat(outcome()).containsText("This statement created a new table named questions_2018" + suffix + ".");
        assertThat(node("questions_2018" + suffix)).isVisible();
    }

    private void queryTwiceThenTurnTheCacheOff() {
        run(androidQuestions(""));
        assertThat(outcome().locator(".status")).containsText("processed)");
        run();
        assertThat(outcome().locator(".status")).containsText("cached)");
        press("More", "Query settings");
        field("Use cached results").uncheck();
        submit();
        run();
        assertThat(outcome().locator(".status")).containsText("processed)");
    }

    private Reading read(String suffix) {
        run(androidQuestions(suffix));
        assertThat(panel().locator(".chosen-settings")).hasText("Cache off");
        long bytes = server.get(Jobs.class)
                .list(User.ADMIN, CODELAB, JobFilter.ALL)
                .findFirst()
                .orElseThrow()
                .report()
                .figures()
                .bytesProcessed();
        assertThat(validator()).containsText("This query will process " + Formats.bytes(bytes) + " when run.");
        assertThat(outcome().locator(".status")).containsText("elapsed, " + Formats.bytes(bytes) + " processed)");
        assertThat(outcome().locator(".byte-figures dt"))
                .hasText(new String[] {"Bytes processed", "At most, on BigQuery", "Bytes read"});
        return new Reading(cells().allInnerTexts().stream().sorted().toList(), bytes);
    }

    private static String androidQuestions(String suffix) {
        return """
                SELECT %s
                FROM  `stackoverflow.questions_2018%s`
                WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01'
                AND tags = 'android';""".formatted(COLUMNS, suffix);
    }

    private void deleteDataset() {
        node("stackoverflow").first().click();
        press("Delete dataset");
        assertThat(dialog()).containsText("with its 3 tables");
        field("To confirm").fill("stack");
        press("Delete");
        assertThat(dialog().getByRole(AriaRole.ALERT)).hasText("Type stackoverflow to confirm.");
        field("To confirm").fill("stackoverflow");
        submit();
        assertThat(panel()).containsText("No datasets yet");
        assertThat(node("questions_2018")).hasCount(0);
    }

    private void shutDown() {
        press("Navigation menu");
        link("IAM & Admin").click();
        link("Settings").click();
        press("Shut down");
        field("To confirm").fill(CODELAB.project());
        submit();
        assertThat(page.locator(".project-picker")).not().containsText(CODELAB.project());
        Assertions.assertThat(server.get(ProjectService.class).list(User.ADMIN))
                .extracting(Project::id)
                .doesNotContain(CODELAB);
    }
}
