package dev.coppice.advisor;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.session.ConnectionProperties;
import dev.coppice.type.SqlLiterals;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs one query on several tables, and checks that jobs gave the same answer. */
public final class QueryComparisons {
    public static final String PLACEHOLDER = "{table}";
    /** Marks its jobs in history. */
    public static final String LABEL = "comparison";

    public static final int MAX_JOBS = 8;

    /** A quicker run is mostly the warming of caches, so it is repeated and the fastest counts. */
    private static final Duration QUICK = Duration.ofSeconds(1);

    private static final int QUICK_ROUNDS = 3;
    private static final long MAX_ROWS_CHECKED = 1_000_000;
    /** A sum of floats depends on the order of its rows, in its last digits. */
    private static final MathContext FLOAT_DIGITS = new MathContext(10);

    private final Jobs jobs;
    private final JobResults results;

    public enum Agreement {
        SAME,
        DIFFERENT,
        /** Some job's rows are gone, are another user's, or are too many. */
        UNKNOWN
    }

    public QueryComparisons(Jobs jobs, JobResults results) {
        this.jobs = jobs;
        this.results = results;
    }

    /** One after another, with the cache off. Each table's name takes the place of {@link #PLACEHOLDER}. */
    public List<JobId> run(JobOptions options, String sql, List<String> tables) {
        if (!sql.contains(PLACEHOLDER)) {
            throw CoppiceException.invalid("Write " + PLACEHOLDER + " in the query where the table's name goes.");
        }
        if (tables.size() < 2 || tables.size() > MAX_JOBS) {
            throw CoppiceException.invalid("List from 2 to " + MAX_JOBS + " tables, one a line.");
        }
        List<QueryRequest> requests = tables.stream()
                .map(table -> QueryRequest.of(sql.replace(PLACEHOLDER, Names.quote(table)))
                        .withCache(false))
                .toList();
        for (QueryRequest request : requests) {
            if (!jobs.dryRun(options.user(), options.project(), request)
                    .report()
                    .statementType()
                    .equals("SELECT")) {
                throw CoppiceException.invalid("Only a single SELECT can be compared.");
            }
        }
        List<JobRecord> fastest = runInTurn(options, requests);
        for (int round = 1;
                round < QUICK_ROUNDS
                        && fastest.stream().allMatch(job -> job.elapsed().compareTo(QUICK) < 0);
                round++) {
            fastest = Streams.zip(
                            fastest.stream(),
                            runInTurn(options, requests).stream(),
                            BinaryOperator.minBy(Comparator.comparing(JobRecord::elapsed)))
                    .toList();
        }
        return fastest.stream().map(JobRecord::id).toList();
    }

    private List<JobRecord> runInTurn(JobOptions options, List<QueryRequest> requests) {
        JobOptions labelled = new JobOptions(
                options.user(),
                options.project(),
                null,
                options.timeout(),
                Map.of(LABEL, ""),
                "",
                ConnectionProperties.NONE);
        return requests.stream()
                .map(request -> jobs.query(labelled, request).join())
                .toList();
    }

    /** Whether the jobs gave the same rows, in any order. */
    public Agreement check(User user, List<JobRecord> compared) {
        Set<Optional<Long>> digests =
                compared.stream().map(job -> digest(user, job)).collect(Collectors.toSet());
        if (digests.stream().flatMap(Optional::stream).count() > 1) {
            return Agreement.DIFFERENT;
        }
        return digests.contains(Optional.<Long>empty()) ? Agreement.UNKNOWN : Agreement.SAME;
    }

    private Optional<Long> digest(User user, JobRecord job) {
        try (TableRows rows = results.open(user, jobs.get(user, job.id()).rows());
                RowStream stream = rows.readAll()) {
            if (rows.count() > MAX_ROWS_CHECKED) {
                return Optional.empty();
            }
            long sum = 0;
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (List<@Nullable Object> row : batch.rows()) {
                    sum += Hashing.murmur3_128().hashUnencodedChars(text(row)).asLong();
                }
            }
            return Optional.of(sum);
        } catch (CoppiceException unreadable) {
            return Optional.empty();
        }
    }

    private static String text(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return parts.stream().map(QueryComparisons::text).collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return new BigDecimal(number, FLOAT_DIGITS).stripTrailingZeros().toString();
        }
        return value instanceof String string ? SqlLiterals.string(string) : String.valueOf(value);
    }
}
