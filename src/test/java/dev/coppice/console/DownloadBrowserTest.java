package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.execution.result.Results;
import dev.coppice.metadata.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** A download that fails says so, stays on the page, and leaves no file. */
class DownloadBrowserTest extends InBrowser {
    private static final String DOWNLOADS = "**/download?*";

    private void assertRefused(String words) {
        String address = page.url();
        press("Save results");
        link("CSV").click();
        assertThat(page.locator(".toast.problem")).containsText(words);
        assertThat(page).hasURL(address);
        assertThat(cells()).hasText(new String[] {"7"});
    }

    @Test
    void showsWhyResultsCannotBeHad() {
        expectErrors("Failed to load resource");
        run("SELECT 7");
        page.route(DOWNLOADS, Route::abort);
        assertRefused("did not answer");
        page.route(
                DOWNLOADS,
                route -> route.fulfill(
                        new Route.FulfillOptions().setStatus(401).setHeaders(Map.of("HX-Refresh", "true"))));
        assertRefused("signed out");
        page.unroute(DOWNLOADS);
        server.get(Results.class).forget(project);
        assertRefused("results have expired");
    }

    @Test
    void downloadsANestedTableAsCsvUntilItIsDropped() {
        given("CREATE TABLE d.t AS SELECT ['a', 'b'] AS tags");
        visit(Links.of(table("t")));
        press("Export");
        Download file = page.waitForDownload(() -> link("CSV").click());
        Assertions.assertThat(file.suggestedFilename()).isEqualTo("t.csv");
        Assertions.assertThat(file.path()).hasContent("tags\n\"[\"\"a\"\",\"\"b\"\"]\"");

        press("Export");
        Locator csv = dialog().getByText("CSV", new Locator.GetByTextOptions().setExact(true))
                .and(page.locator("a"));
        csv.waitFor();
        given("DROP TABLE d.t");
        csv.click();
        assertThat(dialog().locator(".refusal")).containsText("Not found");
    }

    @Test
    void keepsNoFileOfADownloadThatFailsMidway() throws IOException {
        given("""
                CREATE TABLE d.t PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 200000, 100000))
                AS SELECT n FROM UNNEST(GENERATE_ARRAY(0, 100001)) n""");
        visit(Links.of(table("t")));
        press("Export");
        List<DataFile> files =
                server.get(Catalog.class).snapshot().table(table("t")).files().list();
        Files.delete(server.get(DataDirectory.class)
                .tables()
                .resolve(files.get(files.size() - 1).path()));
        Download file = page.waitForDownload(() -> link("CSV").click());
        Assertions.assertThat(file.failure()).isNotNull();
        assertThat(page.locator(".toast.problem")).containsText("The download failed.");
    }
}
