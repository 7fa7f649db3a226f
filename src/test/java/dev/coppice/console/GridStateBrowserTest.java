package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** The order, the widths and the scroll of results stay as the user set them. */
class GridStateBrowserTest extends InBrowser {

    @Test
    void keepsTheWidthsAndTheSidewaysScroll() {
        run(IntStream.range(0, 30)
                .mapToObj(column -> "n AS column_" + column)
                .collect(Collectors.joining(", ", "SELECT ", " FROM UNNEST(GENERATE_ARRAY(1, 120)) n ORDER BY n")));
        panel().locator(".column-edge").first().dragTo(button("column_3"));
        double width = cells().first().boundingBox().width;
        Locator scroller = panel().locator(".grid-scroller");
        scroller.evaluate("grid => grid.scrollLeft = 900");
        Runnable assertKept = () -> {
            assertThat(scroller).hasJSProperty("scrollLeft", 900);
            Assertions.assertThat(cells().first().boundingBox().width).isEqualTo(width);
        };

        press("Next page");
        assertThat(cells().first()).hasText("51");
        assertKept.run();
        press("column_9");
        assertThat(cells().first()).hasText("1");
        assertKept.run();
        press("JSON");
        assertThat(panel().locator(".json")).isVisible();
        press("Results");
        assertKept.run();
        page.reload();
        assertKept.run();
    }

    @Test
    void keepsAnOrderByAStructsFieldEverywhere() {
        run("SELECT n, STRUCT(STRUCT(-n AS rank) AS deep, [n] AS list) AS s FROM UNNEST([1, 2, 3]) n ORDER BY n");
        assertThat(button("s.list")).hasCount(0);
        press("s.deep.rank");
        assertThat(cells().first()).hasText("3");
        assertAccessible("sorted");

        press("JSON");
        Pattern threeFirst = Pattern.compile("^\\[\\{\\s+\"n\": \"3\"");
        assertThat(panel().locator(".json")).hasText(threeFirst);
        page.reload();
        assertThat(panel().locator(".json")).hasText(threeFirst);

        press("Chart");
        field("Chart type").selectOption("Scatter");
        assertThat(outcome()).hasAttribute("data-link", Pattern.compile("SCATTER"));
        field("Chart type").selectOption("Bar");
        assertThat(panel().locator(".chart")).hasAttribute("data-chart", Pattern.compile("\\[\"3\",\"2\",\"1\"]"));

        press("Job information");
        assertThat(outcome()).containsText("Job ID");
        press("Save results");
        Download file = page.waitForDownload(() -> link("CSV").click());
        Assertions.assertThat(file.path())
                .content()
                .startsWith("n,s\n3,\"{\"\"deep\"\":{\"\"rank\"\":\"\"-3\"\"},\"\"list\"\":[\"\"3\"\"]}\"\n2,");
        press("Save results", "Copy to clipboard");
        assertThat(page.locator(".toast")).containsText("Copied");
        Assertions.assertThat((String) page.evaluate("navigator.clipboard.readText()"))
                .startsWith("n\ts\n3\t\"{");

        press("Results");
        assertThat(cells().first()).hasText("3");
    }
}
