package dev.coppice.history;

import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.coppice.catalog.store.Database;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Position;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.history.Effect.TransactionState;
import dev.coppice.metadata.User;
import dev.coppice.testing.MovableClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobHistoryTest {
    private static final int LIMIT = 100;

    private final MovableClock clock = new MovableClock();
    private Database database;
    private JobHistory history;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = new Database(DataDirectory.create(folder));
        history = new JobHistory(database, clock, LIMIT);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aFloodPushesOutOnlyItsOwnOldestJobs() {
        finish(10, "quiet", null, "");
        finish(20, "busy", null, "");
        history.save(JobRecord.pending(submission("running", "busy", "script", ""), clock.instant()));
        finish(300, "busy", "script", "");

        assertThat(trimmed("quiet")).hasSize(10);
        assertThat(trimmed("busy"))
                .hasSize(91)
                .contains("busy-null-0", "running", "busy-script-230", "busy-script-299")
                .doesNotContain("busy-script-229");
    }

    @Test
    void aLongRecordCountsAsMany() {
        finish(10, "quiet", null, "");
        finish(30, "wordy", null, "x".repeat(38_000));

        assertThat(trimmed("quiet")).hasSize(10);
        assertThat(trimmed("wordy")).hasSize(9).startsWith("wordy-null-29");
    }

    /** A scan for each of them would take minutes. */
    @Test
    void manyAreForgottenQuickly() {
        finish(20_000, "busy", null, "");
        history.flush();
        assertTimeout(Duration.ofSeconds(60), history::trim);
        assertThat(trimmed("busy")).hasSize(LIMIT);
    }

    @Test
    void oldJobsGo() {
        finish(3, "early", null, "");
        clock.advance(JobHistory.MAX_AGE);
        finish(2, "late", null, "");

        assertThat(trimmed("early")).isEmpty();
        assertThat(trimmed("late")).hasSize(2);
    }

    @Test
    void aRecordComesBackWhole() {
        Instant created = Instant.parse("2024-11-03T06:30:00.123456789Z");
        JobRecord job = new JobRecord(
                new Submission(
                        new JobId(PROJECT, "child"),
                        "script",
                        "ada",
                        "ada#2",
                        JobType.QUERY,
                        "SELECT ':values?'",
                        new DatasetId("default-project", "defaults"),
                        Map.of("team", "ü"),
                        "{}",
                        new ScriptPlace(
                                ScriptPlace.Kind.EXPRESSION,
                                List.of(new ScriptPlace.StackFrame(Position.START, new Position(2, 3), "p.d.f", "1"))),
                        "session"),
                created,
                created.plusNanos(1),
                created.plusNanos(2),
                Report.of("SELECT"),
                new DatasetId("result-project", "results").table("rows"),
                3,
                new Failure(Reason.STOPPED, "Stopped", null),
                "transaction");
        history.saveDurably(JobRecord.pending(job.submission(), created));
        history.saveDurably(job);

        assertThat(history.find(job.id())).contains(job);
        assertThat(history.list(PROJECT, JobFilter.ALL.ofParent("script"))).containsExactly(job);
        assertThat(history.listWithChildren(PROJECT, JobFilter.ALL)).containsExactly(job);
        assertThat(history.list(PROJECT, JobFilter.ALL)).isEmpty();
    }

    @Test
    void aCrashLeavesNoTransactionOpen() {
        JobId idle = changeInTransaction("a", null, "idle");
        JobId committing = changeInTransaction("b", null, "committing");
        JobId scripted = changeInTransaction("c", "script", null);
        history.save(JobRecord.pending(submission("script", "ada", null, ""), clock.instant()));
        history.saveDurably(JobRecord.pending(
                submission("commit", "ada", null, "COMMIT").inSession("committing", Map.of()), clock.instant()));
        assertThat(stateOf(idle)).isEqualTo(TransactionState.OPEN);

        for (int start = 0; start < 2; start++) {
            clock.advance(Duration.ofSeconds(1));
            history = new JobHistory(database, clock, LIMIT);

            assertThat(stateOf(idle)).isEqualTo(TransactionState.ROLLED_BACK);
            assertThat(stateOf(committing)).isEqualTo(TransactionState.UNKNOWN);
            assertThat(stateOf(scripted)).isEqualTo(TransactionState.UNKNOWN);
        }
    }

    private JobId changeInTransaction(String id, String parent, String session) {
        Effect effect =
                new Effect(Effect.Operation.WRITE, PROJECT.dataset("d").table("t"), null, TransactionState.OPEN, null);
        JobRecord job = JobRecord.pending(
                        submission(id, "ada", parent, "").inSession(session, Map.of()), clock.instant())
                .succeeded(Report.of("INSERT").withEffect(effect), null, clock.instant())
                .inTransaction(id);
        history.save(job);
        return job.id();
    }

    private TransactionState stateOf(JobId id) {
        return history.find(id).orElseThrow().report().effect().transaction();
    }

    private void finish(int count, String user, String parent, String text) {
        for (int i = 0; i < count; i++) {
            Instant now = clock.instant();
            history.save(JobRecord.pending(submission(user + "-" + parent + "-" + i, user, parent, text), now)
                    .succeeded(Report.NONE, null, now));
            clock.advance(Duration.ofSeconds(1));
        }
    }

    private static Submission submission(String id, String user, String parent, String text) {
        return new Submission(
                new JobId(PROJECT, id), parent, user, user, JobType.QUERY, text, null, Map.of(), "", null, null);
    }

    private List<String> trimmed(String user) {
        history.flush();
        history.trim();
        return history.listWithChildren(PROJECT, JobFilter.ALL.ofUser(new User(user, false)))
                .map(job -> job.id().id())
                .toList();
    }
}
