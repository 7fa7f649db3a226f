package dev.coppice.console.bucket;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.FilePayload;
import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.User;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class ExportBrowserTest extends InBrowser {

    @Test
    void anExportHoldsWhatItsNameSaysAndAsksBeforeItCreatesOrOverwrites() throws IOException {
        given("CREATE TABLE d.t AS SELECT 'one' AS a");
        String bucket = "gs://" + project + "/";
        export(bucket + "x.parquet");
        assertThat(dialog()).containsText("There is no bucket named " + project);
        Assertions.assertThat(files().exists(project)).isFalse();
        field("Format").selectOption("CSV");
        press("Export");
        assertThat(dialog()).containsText("The name ends in .parquet");
        field("Format").selectOption("As the name says");
        press("Export");
        agree();
        Assertions.assertThat(Files.readString(file(bucket + "x.parquet"), StandardCharsets.ISO_8859_1))
                .startsWith("PAR1");

        export(bucket + "x-*.jsonl.gz");
        assertThat(outcome()).containsText("Exported 1 row");
        given("UPDATE d.t SET a = 'two' WHERE true");
        export(bucket + "x-*.jsonl.gz");
        assertThat(dialog()).containsText("This overwrites " + bucket + "x-000000000000.jsonl.gz");
        assertAccessible("export-overwrites");
        agree();
        try (InputStream text = new GZIPInputStream(Files.newInputStream(file(bucket + "x-*")))) {
            Assertions.assertThat(text).hasContent("{\"a\":\"two\"}");
        }
    }

    @Test
    void dialogsNeitherBringBackAFolderNorClaimToCreateOneThatExists() {
        BucketPath folder = new BucketPath(project.project(), "in/");
        IntStream.range(0, 101).forEach(i -> files().createFolder(User.ADMIN, folder.resolve("day-" + i + "/")));
        visit(Links.with("/buckets", "path", folder));
        assertThat(panel()).containsText("1 – 100 of 101");
        field("Filter").fill("DAY-99");
        field("Filter").press("Enter");
        assertThat(panel().locator("td.wide")).hasText(new String[] {"day-99"});
        assertAccessible("bucket-filtered");

        press("Create folder");
        field("Name").fill("day-1/");
        press("Create");
        assertThat(dialog()).containsText("Already Exists");
        press("Cancel", "Upload files");
        field("Files for").setInputFiles(new FilePayload("a.csv", "text/csv", new byte[] {'1'}));
        files().delete(User.ADMIN, folder.folders().get(0));
        press("Upload");
        assertThat(dialog()).containsText("is no longer there");
        Assertions.assertThat(files().exists(project)).isFalse();
    }

    private void export(String uri) {
        visit(Links.of(table("t")));
        press("Export");
        field("Bucket path").fill(uri);
        press("Export");
    }

    private void agree() {
        field("I understand").check();
        submit();
        assertThat(outcome()).containsText("Exported 1 row");
    }

    private BucketService files() {
        return server.get(BucketService.class);
    }

    private Path file(String uri) {
        return files().files(User.ADMIN, List.of(uri)).get(0).path();
    }
}
