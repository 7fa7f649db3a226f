package dev.coppice.console.transfer;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.GridRequest;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.format.FileWriters;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.history.Faults;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.catalina.connector.ClientAbortException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

/**
 * All of a result's or a table's rows, streamed as a file. The page first asks with HEAD, which is refused as the
 * download would be, and otherwise gives a ticket by which to learn how the download ends.
 */
@Controller
class DownloadController {
    private static final int MAX_CLIPBOARD_ROWS = 10_000;
    private static final long WAIT_MILLISECONDS = 500;
    private static final WriteOptions CLIPBOARD = new WriteOptions(FileFormat.CSV, true, "\t", "NONE", true);

    private final Jobs jobs;
    private final JobResults results;
    private final TableData data;
    private final FileWriters writers;
    private final Downloads downloads = new Downloads();

    private record Download(String name, WriteOptions options, Supplier<TableRows> rows) {}

    DownloadController(Jobs jobs, JobResults results, TableData data, FileWriters writers) {
        this.jobs = jobs;
        this.results = results;
        this.data = data;
        this.writers = writers;
    }

    @GetMapping(Links.JOB + "/download")
    void results(
            Visitor visitor,
            JobId id,
            GridRequest grid,
            @RequestParam String format,
            @RequestParam(defaultValue = "") String ticket,
            HttpMethod method,
            HttpServletResponse response)
            throws IOException {
        Download download = new Download("results", optionsFor(format), () -> rowsOf(visitor, id, grid));
        answer(visitor, download, ticket, method, response);
    }

    @GetMapping(Links.TABLE + "/download")
    void table(
            Visitor visitor,
            TableId id,
            @RequestParam String format,
            @RequestParam(defaultValue = "") String ticket,
            HttpMethod method,
            HttpServletResponse response)
            throws IOException {
        Download download = new Download(id.table(), optionsFor(format), () -> data.open(visitor.user(), id));
        answer(visitor, download, ticket, method, response);
    }

    @GetMapping(Links.JOB + "/clipboard")
    void clipboard(Visitor visitor, JobId id, GridRequest grid, HttpServletResponse response) throws IOException {
        try (TableRows rows =
                results.open(visitor.user(), jobs.get(visitor.user(), id).rows())) {
            if (rows.count() > MAX_CLIPBOARD_ROWS) {
                throw CoppiceException.invalid("The clipboard takes at most " + Formats.count(MAX_CLIPBOARD_ROWS, "row")
                        + ". Download these as a file.");
            }
        }
        answer(
                visitor,
                new Download("results", CLIPBOARD, () -> rowsOf(visitor, id, grid)),
                "",
                HttpMethod.GET,
                response);
    }

    /** "Accepted" while the download goes on. */
    @GetMapping("/downloads/{ticket}")
    ResponseEntity<Void> follow(Visitor visitor, @PathVariable String ticket) {
        CompletableFuture<String> ending = downloads.ending(visitor, ticket);
        @Nullable
        String failure = ending == null
                ? ""
                : ending.copy()
                        .completeOnTimeout(null, WAIT_MILLISECONDS, TimeUnit.MILLISECONDS)
                        .join();
        if (failure == null) {
            return ResponseEntity.accepted().build();
        }
        if (!failure.isEmpty()) {
            throw CoppiceException.invalid("The download failed. " + failure);
        }
        return ResponseEntity.noContent().build();
    }

    private TableRows rowsOf(Visitor visitor, JobId id, GridRequest grid) {
        return grid.open(results, visitor.user(), jobs.get(visitor.user(), id).rows());
    }

    private static WriteOptions optionsFor(String format) {
        return format.equals("spreadsheet")
                ? WriteOptions.SPREADSHEET
                : WriteOptions.of(FileFormat.named(format)
                        .orElseThrow(() -> CoppiceException.notSupported("The format " + format)));
    }

    private void answer(
            Visitor visitor, Download download, String ticket, HttpMethod method, HttpServletResponse response)
            throws IOException {
        String failure = "";
        try (TableRows rows = download.rows.get()) {
            if (method.equals(HttpMethod.HEAD)) {
                response.setHeader("Coppice-Ticket", downloads.issueTicket(visitor));
            } else {
                send(rows, download, response);
            }
        } catch (IOException | RuntimeException e) {
            if (Throwables.getCausalChain(e).stream().anyMatch(ClientAbortException.class::isInstance)) {
                // The user cancelled it.
                return;
            }
            CoppiceException problem = Faults.explain(e instanceof IOException io ? new UncheckedIOException(io) : e);
            failure = problem.getMessage();
            if (response.isCommitted()) {
                // With no cause for a handler to word, the server cuts the connection, and the browser keeps no file.
                throw new IOException("A download failed midway: " + failure);
            }
            response.reset();
            throw problem;
        } finally {
            downloads.end(visitor, ticket, failure);
        }
    }

    private void send(TableRows rows, Download download, HttpServletResponse response) throws IOException {
        FileFormat format = download.options.format();
        response.setContentType(format.mediaType());
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment()
                        .filename(download.name + "." + format.extension(), StandardCharsets.UTF_8)
                        .build()
                        .toString());
        writers.write(rows.schema(), rows.readAll(), download.options, response.getOutputStream(), new Progress());
    }
}
