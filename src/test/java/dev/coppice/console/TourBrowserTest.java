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
}
