package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import org.junit.jupiter.api.Test;

class TourBrowserTest extends InBrowser {
    private static final int STEPS_WITH_SQL = 8;

    @Test
    void ticksEachStepOnlyOnceItHasRunAndEndsInCompare() {
        visit("/");
        panel().getByText("Take the guided tour").click();
        Locator ticks = page.locator(".tour summary[data-icon=ok]");
        for (int step = 0; step < STEPS_WITH_SQL; step++) {
            press("Put the SQL in an editor");
            assertThat(panel().locator("h1")).hasText("Query " + (step + 1));
            assertThat(validator()).containsText("will process");
            assertThat(ticks).hasCount(step);
            run();
            assertThat(ticks).hasCount(step + 1);
        }
        assertAccessible("tour");
        page.reload();
        assertThat(ticks).hasCount(STEPS_WITH_SQL);
        press("Run the comparison");
        assertThat(panel().locator("h1")).containsText("Compare");
        assertThat(page.locator(".tour header")).containsText("9 of 9");
        press("Close the tour");
        assertThat(page.locator(".tour")).hasCount(0);
    }

    @Test
    void takesTicksAndBytesFromEachStepsOwnStatementAlone() {
        String create = """
                create or replace table `%s.stackoverflow.questions_2018` as  -- as typed by hand
                select id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count,
                  view_count, tags
                from `bigquery-public-data`.stackoverflow.posts_questions
                where creation_date between "2018-01-01" and "2019-01-01";""".formatted(project);
        given("CREATE SCHEMA IF NOT EXISTS stackoverflow; " + create);
        given("SELECT COUNT(*) FROM `bigquery-public-data.stackoverflow.posts_questions`");
        given("SELECT title FROM stackoverflow.questions_2018");
        visit("/");
        press("Navigation menu", "Guided tour");
        Locator ticked = page.locator(".tour summary[data-icon=ok]");
        assertThat(ticked).containsText(new String[] {"Create a dataset", "Make a plain table"});
        assertThat(ticked).hasCount(2);

        Locator step = page.locator(".tour details").nth(3);
        step.locator("summary").click();
        step.locator("button").click();
        assertThat(validator()).containsText("will process");
        run();
        String bytes = outcome().locator(".byte-figures dd").first().textContent();
        assertThat(step.locator("summary")).containsText(bytes);

        given("SELECT COUNT(*) FROM stackoverflow.questions_2018");
        run();
        assertThat(step).containsText("came from the cache");
        assertThat(step.locator("summary")).containsText(bytes);

        given(create);
        page.reload();
        assertThat(ticked).hasCount(2);
    }

    @Test
    void ticksTheDatasetsStepWhereTheDatasetWasThereBefore() {
        given("CREATE SCHEMA stackoverflow");
        given("CREATE SCHEMA IF NOT EXISTS stackoverflow");
        visit("/");
        press("Navigation menu", "Guided tour");
        assertThat(page.locator(".tour summary[data-icon=ok]")).containsText("Create a dataset");
    }
}
