package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.FilePayload;
import dev.coppice.history.JobId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class NarrowBrowserTest extends InBrowser {
    private static final String LONG_NAME = "a_name_that_is_far_longer_than_a_phone_is_wide_and_has_nowhere_to_break";

    private final List<String> tooWide = new ArrayList<>();

    @Test
    void theExplorerIsADrawer() {
        given("CREATE TABLE d.t (n INT64)");
        page.setViewportSize(390, 760);
        visit(Links.of(project.dataset("d")));
        Locator toggle = button("Explorer");
        assertThat(explorer()).isHidden();

        toggle.press("Enter");
        assertThat(toggle).hasAttribute("aria-expanded", "true");
        assertThat(page.locator("main")).hasAttribute("inert", "");
        assertAccessible("drawer");
        page.keyboard().press("Tab");
        assertThat(field("Search datasets")).isFocused();

        node("t").hover();
        press("Actions for t");
        page.keyboard().press("Escape");
        assertThat(explorer()).isVisible();
        page.keyboard().press("Escape");
        assertThat(explorer()).isHidden();
        assertThat(toggle).isFocused();

        toggle.click();
        page.mouse().click(380, 400);
        assertThat(explorer()).isHidden();

        page.keyboard().press("Alt+s");
        assertThat(field("Search datasets")).isFocused();
        node("t").click();
        assertThat(panel().locator("h1")).hasText("t");
        assertThat(explorer()).isHidden();

        toggle.click();
        node("t").hover();
        press("Actions for t", "Query");
        assertThat(panel().locator(".ace_text-input")).isFocused();
        assertThat(explorer()).isHidden();

        toggle.click();
        page.setViewportSize(1440, 900);
        assertThat(page.locator("[inert]")).hasCount(0);
        assertThat(explorer()).isVisible();
    }

    @Test
    void noPageScrollsSidewaysForALongName() {
        String select = "SELECT * FROM %1$s.%1$s AS t WHERE %1$s = '2024-01-01'".formatted(LONG_NAME);
        given("""
                CREATE SCHEMA %1$s OPTIONS (description = '%1$s', labels = [('team', '%2$s')]);
                CREATE TABLE %1$s.%1$s (%1$s DATE OPTIONS (description = '%1$s'), s STRUCT<%1$s INT64>) PARTITION BY %1$s;
                INSERT %1$s.%1$s VALUES ('2024-01-01', STRUCT(1));
                CREATE FUNCTION %1$s.f_%1$s() AS (1)""".formatted(LONG_NAME, LONG_NAME.substring(0, 60)));
        JobId query = given(select).id();
        String dataset = Links.of(project.dataset(LONG_NAME));
        String table = Links.of(project.dataset(LONG_NAME).table(LONG_NAME));
        String comparison = Links.with(Links.with("/compare", "job", query.id()), "job", query.id());
        for (String url : List.of(
                "/",
                "/jobs",
                "/saved",
                "/buckets",
                "/admin/iam",
                "/admin/users",
                "/admin/audit",
                "/admin/settings",
                comparison,
                Links.of(project),
                dataset)) {
            visit(url);
            measure(page.title());
        }
        press("Create table");
        dialog().locator("input[type=file]")
                .setInputFiles(new FilePayload(
                        "a.csv", "text/csv", (LONG_NAME + ",n\nx,1\n").getBytes(StandardCharsets.UTF_8)));
        dialog().locator(".grid").waitFor();
        measure("Create table");
        for (String url : List.of(Links.job(query), table)) {
            visit(url);
            for (Locator subtab : panel().locator(".subtabs > *").all()) {
                subtab.click();
                assertThat(subtab).hasAttribute("aria-current", Pattern.compile("."));
                measure(subtab.textContent());
            }
        }
        link("Schema").click();
        for (String action : List.of("Edit schema", "Share", "Copy", "Export", "Delete")) {
            press(action);
            dialog().waitFor();
            measure(action);
            page.keyboard().press("Escape");
        }
        run(select);
        measure("editor");
        press("Save", "Save query");
        field("Name").fill(LONG_NAME);
        measure("Save query");
        submit();
        visit("/saved");
        measure("Saved queries");
        press("Delete " + LONG_NAME);
        dialog().waitFor();
        measure("Delete saved query");
        submit();
        press("Navigation menu", "Guided tour");
        page.locator(".tour").waitFor();
        measure("tour");
        Assertions.assertThat(tooWide).isEmpty();
    }

    private void measure(String screenName) {
        assertThat(page.locator(".htmx-request:not(.sample-progress)")).hasCount(0);
        tooWide.addAll(new Inspection(page).tooWide(screenName));
    }
}
