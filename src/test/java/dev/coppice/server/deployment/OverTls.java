package dev.coppice.server.deployment;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Download;
import dev.coppice.console.InBrowser;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a team does with a server that is set up as the manual says, in the browser and over the API. */
abstract class OverTls extends InBrowser {
    static final String ACCOUNTS = "--coppice.admin-password=a long password";

    /** Beyond nginx's limit on a body and Tomcat's on a form, and what either holds in memory. */
    private static final int LARGE_BYTES = 24 << 20;

    private String token = "";

    /** What browsers and clients are given. */
    abstract String address();

    abstract SelfSigned keys();

    @Override
    protected Browser.NewContextOptions windowOptions() {
        return super.windowOptions().setBaseURL(address()).setIgnoreHTTPSErrors(true);
    }

    @Test
    void servesTheConsoleAndTheApi(@TempDir Path folder) throws IOException, InterruptedException {
        signIn();
        run("SELECT 6 * 7");
        assertThat(cells()).hasText(new String[] {"42"});
        moveALargeFile(folder);
        readALongRefusal();

        visit("/account");
        press("Create API token");
        field("Name").fill("client");
        press("Create");
        token = field("Token").inputValue();
        press("Done");
        Assertions.assertThat(json(call("GET", address() + "/$discovery/rest", ""))
                        .at("/rootUrl")
                        .asString())
                .isEqualTo(address() + "/");
        uploadResumably();

        press("Account of admin", "Sign out");
        assertThat(page).hasURL(address() + "/signin");
    }

    private void signIn() {
        page.navigate("/jobs");
        field("User name").fill("admin");
        field("Password").fill("a long password");
        press("Sign in");
        assertThat(page).hasURL(address() + "/jobs");
        Assertions.assertThat(page.context().cookies())
                .filteredOn(cookie -> cookie.name.startsWith("COPPICE_"))
                .hasSize(2)
                .allMatch(cookie -> cookie.secure);
        explorer().locator("a").first().waitFor();
    }

    private void moveALargeFile(Path folder) throws IOException {
        byte[] content = new byte[LARGE_BYTES];
        new Random(1).nextBytes(content);
        Path file = Files.write(folder.resolve("large.bin"), content);
        visit("/buckets");
        press("Create bucket");
        field("Name").fill("files");
        submit();
        press("Upload files");
        field("Files for").setInputFiles(file);
        submit();
        Download download = page.waitForDownload(() -> link("large.bin").click());
        Assertions.assertThat(Files.mismatch(download.path(), file)).isEqualTo(-1);
    }

    /** A notice travels in a header, where each of these letters takes six bytes. */
    private void readALongRefusal() {
        press("Create folder");
        field("Name").fill("я".repeat(800));
        press("Create");
        assertThat(dialog().locator(".refusal")).containsText("Invalid path gs://files/яяя");
    }

    private void uploadResumably() throws IOException, InterruptedException {
        String job = """
                {"configuration": {"load": {"destinationTable": {"datasetId": "d", "tableId": "sent"},
                  "schema": {"fields": [{"name": "n", "type": "INTEGER"}]}}}}""";
        String path = "/bigquery/v2/projects/" + project;
        String location = call("POST", address() + "/upload" + path + "/jobs?uploadType=resumable", job)
                .headers()
                .firstValue("Location")
                .orElseThrow();
        Assertions.assertThat(location).startsWith(address() + "/upload/");

        String chunk = "1234567\n".repeat(1 << 18);
        int size = chunk.length();
        HttpResponse<String> first = call("PUT", location, chunk, "Content-Range", "bytes 0-" + (size - 1) + "/*");
        Assertions.assertThat(first.statusCode()).isEqualTo(308);
        Assertions.assertThat(first.headers().firstValue("Range")).hasValue("bytes=0-" + (size - 1));
        String last = "bytes " + size + "-" + (2 * size - 1) + "/" + 2 * size;
        String id = json(call("PUT", location, chunk, "Content-Range", last))
                .at("/jobReference/jobId")
                .asString();
        server.get(Jobs.class).get(User.ADMIN, new JobId(project, id)).join();

        String query = "{\"query\": \"SELECT COUNT(*) FROM d.sent\", \"useLegacySql\": false, \"timeoutMs\": 200000}";
        Assertions.assertThat(json(call("POST", address() + path + "/queries", query))
                        .at("/rows/0/f/0/v")
                        .asString())
                .isEqualTo(String.valueOf(1 << 19));
    }

    /** Headers come as name, value, name, value. */
    private HttpResponse<String> call(String method, String url, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json");
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HttpClient.newBuilder()
                .sslContext(keys().trust())
                .build()
                .send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode json(HttpResponse<String> response) {
        Assertions.assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JsonMapper.shared().readTree(response.body());
    }
}
