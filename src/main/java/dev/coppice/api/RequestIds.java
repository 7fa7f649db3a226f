package dev.coppice.api;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Striped;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.JobId;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a {@code jobs.query} that is sent again the job of the first. As on BigQuery, it must have the same
 * {@code requestId} and agree in all that may affect the result. The job's id is made of those, so this survives a restart.
 */
@Component
final class RequestIds {
    private static final Duration LIFETIME = Duration.ofMinutes(15);
    private static final ObjectWriter CANONICAL = Wire.JSON
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .without(JsonNodeFeature.WRITE_NULL_PROPERTIES);

    private final Jobs jobs;
    private final QueryJobs queries;
    private final Clock clock;
    private final Striped<Lock> locks = Striped.lock(256);

    RequestIds(Jobs jobs, QueryJobs queries, Clock clock) {
        this.jobs = jobs;
        this.queries = queries;
        this.clock = clock;
    }

    Job startOnce(JobOptions options, JsonNode body) {
        if (Wire.text(body, "requestId").isEmpty()) {
            return queries.start(options, body);
        }
        String identity = identity(options, body);
        Lock lock = locks.get(identity);
        lock.lock();
        try {
            // An id also has the period in which its job began, so that the requestId can be used anew.
            Instant now = clock.instant();
            long period = now.toEpochMilli() / LIFETIME.toMillis();
            return find(options, jobId(identity, period - 1))
                    .filter(job -> job.record().ended() == null
                            || !job.record().created().plus(LIFETIME).isBefore(now))
                    .or(() -> find(options, jobId(identity, period)))
                    .orElseGet(() -> queries.start(options.withId(jobId(identity, period)), body));
        } finally {
            lock.unlock();
        }
    }

    private static String identity(JobOptions options, JsonNode body) {
        QueryRequest request = QueryJobs.request(body, options.project());
        ObjectNode parts = Wire.object()
                .put("user", options.user().identity())
                .put("requestId", Wire.text(body, "requestId"))
                .put("query", request.sql())
                .put("defaultDataset", String.valueOf(request.defaultDataset()))
                .put("maximumBytesBilled", String.valueOf(request.maximumBytesBilled()))
                .put("connection", options.connection().toString())
                .put("jobTimeout", String.valueOf(options.timeout()));
        body.path("queryParameters")
                .forEach(parameter -> parts.withArrayProperty("queryParameters").add(parameter));
        return Hashing.sha256()
                .hashUnencodedChars(CANONICAL.writeValueAsString(parts))
                .toString()
                .substring(0, 32);
    }

    private static String jobId(String identity, long period) {
        return "job_" + identity + "_" + Long.toHexString(period);
    }

    private Optional<Job> find(JobOptions options, String id) {
        try {
            return Optional.of(jobs.get(options.user(), new JobId(options.project(), id)));
        } catch (CoppiceException e) {
            if (e.reason() != Reason.NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
