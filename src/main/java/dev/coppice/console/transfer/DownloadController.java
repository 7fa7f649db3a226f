package dev.coppice.console.transfer;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.format.FileWriters;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** All of a result's or a table's rows, streamed as a file. */
@Controller
class DownloadController {
    private static final int MAX_CLIPBOARD_ROWS = 10_000;
    private static final WriteOptions CLIPBOARD = new WriteOptions(FileFormat.CSV, true, "\t", "NONE", true);

    private final Jobs jobs;
    private final TableData data;
    private final FileWriters writers;

    DownloadController(Jobs jobs, TableData data, FileWriters writers) {
        this.jobs = jobs;
        this.data = data;
        this.writers = writers;
    }

    @GetMapping(Links.JOB + "/download")
    void results(Visitor visitor, JobId id, @RequestParam String format, HttpServletResponse response)
            throws IOException {
        try (TableRows rows = data.open(visitor.user(), SaveResultsController.resultOf(jobs.get(visitor.user(), id)))) {
            send(rows, "results", optionsFor(format), response);
        }
    }

    @GetMapping(Links.TABLE + "/download")
    void table(Visitor visitor, TableId id, @RequestParam String format, HttpServletResponse response)
            throws IOException {
        try (TableRows rows = data.open(visitor.user(), id)) {
            send(rows, id.table(), optionsFor(format), response);
        }
    }

    @GetMapping(Links.JOB + "/clipboard")
    void clipboard(Visitor visitor, JobId id, HttpServletResponse response) throws IOException {
        try (TableRows rows = data.open(visitor.user(), SaveResultsController.resultOf(jobs.get(visitor.user(), id)))) {
            if (rows.count() > MAX_CLIPBOARD_ROWS) {
                throw CoppiceException.invalid("The clipboard takes at most " + Formats.count(MAX_CLIPBOARD_ROWS, "row")
                        + ". Download these as a file.");
            }
            send(rows, "results", CLIPBOARD, response);
        }
    }

    private static WriteOptions optionsFor(String format) {
        return format.equals("spreadsheet")
                ? WriteOptions.SPREADSHEET
                : WriteOptions.of(FileFormat.named(format)
                        .orElseThrow(() -> CoppiceException.notSupported("The format " + format)));
    }

    private void send(TableRows rows, String name, WriteOptions options, HttpServletResponse response)
            throws IOException {
        options.check(rows.schema());
        String fileName = name + "." + options.format().extension();
        response.setContentType(options.format().mediaType());
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment()
                        .filename(fileName, StandardCharsets.UTF_8)
                        .build()
                        .toString());
        writers.write(rows.schema(), rows.readAll(), options, response.getOutputStream(), new Progress());
    }
}
