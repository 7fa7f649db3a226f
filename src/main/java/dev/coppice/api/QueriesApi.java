package dev.coppice.api;

import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.result.Listings;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.User;
import dev.coppice.sql.function.UndeclaredParameters;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code jobs.query} and {@code jobs.getQueryResults}. */
@RestController
@RequestMapping(Wire.ROOT + "/queries")
final class QueriesApi {
    private static final long DEFAULT_WAIT_MILLIS = 10_000;
    private static final long LONGEST_WAIT_MILLIS = 200_000;

    /** Each wait holds one of the server's request threads, and these may have half of them. */
    private static final int MAX_LONG_WAITS = 100;

    /** Enough for a quick query. It is not zero, since clients ask again at once. */
    private static final long SHORT_WAIT_MILLIS = 200;

    private final Semaphore longWaits = new Semaphore(MAX_LONG_WAITS);
    private final Jobs jobs;
    private final QueryJobs queries;
    private final RequestIds requestIds;
    private final Listings listings;

    QueriesApi(Jobs jobs, QueryJobs queries, RequestIds requestIds, Listings listings) {
        this.requestIds = requestIds;
        this.jobs = jobs;
        this.queries = queries;
        this.listings = listings;
    }

    @PostMapping
    void query(User user, ProjectId project, @RequestBody JsonNode body, HttpServletResponse response)
            throws IOException {
        RequestFields.check("QueryRequest", body);
        RowPages.Request page = RowPages.Request.of(body);
        JobOptions options = new JobOptions(
                user,
                project,
                null,
                Wire.duration(body, "jobTimeoutMs").orElse(null),
                Labels.read(body),
                "",
                Connections.read(body));
        if (Wire.flag(body, "dryRun", false)) {
            Outcome estimate = queries.dryRun(options, body, new UndeclaredParameters());
            ObjectNode reply = Wire.resource("queryResponse")
                    .put("jobComplete", true)
                    .setAll(QueryJobs.summary(estimate.report()))
                    .put("totalBytesBilled", "0")
                    .set("schema", Wire.schema(estimate.schema()));
            reply.putObject("jobReference")
                    .put("projectId", project.project())
                    .put("location", Dataset.DEFAULT_LOCATION);
            Connections.putSessionInfo(options.connection().sessionId(), reply);
            Wire.send(reply, response);
            return;
        }
        Job job = await(
                requestIds.startOnce(options, body),
                Wire.int64(body, "timeoutMs").orElse(DEFAULT_WAIT_MILLIS));
        reply("queryResponse", user, job, page, response);
    }

    @GetMapping("/{job}")
    void results(
            User user,
            JobId job,
            @RequestParam Map<String, String> query,
            @RequestParam(defaultValue = "" + DEFAULT_WAIT_MILLIS) long timeoutMs,
            HttpServletResponse response)
            throws IOException {
        Job awaited = await(jobs.get(user, job), timeoutMs);
        reply("getQueryResultsResponse", user, awaited, RowPages.Request.of(query), response);
    }

    /** As in BigQuery, a reply may come before its time is up, and say that the job is not complete. */
    private Job await(Job job, long millis) {
        boolean isLong = longWaits.tryAcquire();
        try {
            job.await(Duration.ofMillis(Math.min(millis, isLong ? LONGEST_WAIT_MILLIS : SHORT_WAIT_MILLIS)));
        } finally {
            if (isLong) {
                longWaits.release();
            }
        }
        return job;
    }

    private void reply(String kind, User user, Job awaited, RowPages.Request page, HttpServletResponse response)
            throws IOException {
        JobRecord job = awaited.record();
        if (job.failure() != null) {
            throw job.failure().toException();
        }
        ObjectNode reply = Wire.resource(kind)
                .put("jobComplete", job.ended() != null)
                .set("jobReference", Wire.reference(job.id()));
        Connections.putSessionInfo(job.submission().sessionId(), reply);
        if (job.started() != null && job.ended() != null) {
            reply.setAll(QueryJobs.summary(job.report()))
                    .put("creationTime", Wire.millis(job.created()))
                    .put("startTime", Wire.millis(job.started()))
                    .put("endTime", Wire.millis(job.ended()));
        }
        if (job.result() == null) {
            // A statement that creates a table has its schema and no rows.
            awaited.outcome()
                    .map(Outcome::schema)
                    .filter(schema -> !schema.columns().isEmpty())
                    .ifPresent(schema -> reply.set("schema", Wire.schema(schema)));
            Wire.send(job.ended() == null ? reply : reply.put("totalRows", "0"), response);
            return;
        }
        try (Listings.Page listed = listings.open(user, job.result(), column -> true, page.version())) {
            RowPages.send(reply.set("schema", Wire.schema(listed.rows().schema())), listed, page, response);
        }
    }
}
