package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.options.FilePayload;
import java.nio.charset.StandardCharsets;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class BucketsTest extends InBrowser {
    private static final String NAME = "<b>é & #1.csv";

    @Test
    void uploadsDownloadsAndDeletesFiles() {
        visit("/buckets");
        press("Create bucket");
        field("Name").fill(project.project());
        submit();
        assertThat(panel()).containsText("Nothing here yet");

        choose("a\n1\n");
        assertAccessible("upload files");
        submit();
        choose("a\n2\n");
        press("Upload");
        assertThat(dialog()).containsText("This overwrites 1 file: gs://" + project + "/" + NAME + " (4 B, written ");
        field("I understand").check();
        submit();
        assertThat(page.locator("#toasts")).containsText("Uploaded 1 file, and overwrote 1 file");
        assertThat(link(NAME)).isVisible();
        assertAccessible("bucket");

        Download download = page.waitForDownload(() -> link(NAME).click());
        Assertions.assertThat(download.path()).hasContent("a\n2\n");

        press("Delete " + NAME);
        submit();
        assertThat(panel()).containsText("Nothing here yet");

        panel().locator(".crumbs a").click();
        press("Delete " + project.project());
        assertThat(dialog()).containsText("Delete bucket");
        assertThat(dialog()).containsText("0 files");
        field("To confirm").fill(project.project());
        given("EXPORT DATA OPTIONS (uri = 'gs://" + project + "/late-*.csv') AS SELECT 1 AS a");
        press("Delete");
        assertThat(dialog().locator(".question")).containsText("1 file (2 B)");
        field("I understand").check();
        submit();
        assertThat(button("Delete " + project.project())).hasCount(0);
    }

    private void choose(String content) {
        press("Upload files");
        field("Files for").setInputFiles(new FilePayload(NAME, "text/csv", content.getBytes(StandardCharsets.UTF_8)));
    }
}
