package dev.coppice.job;

import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Stopwatch;
import dev.coppice.common.Reason;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.TableData;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobLimitsTest {

    @Test
    void aFullQueueRefusesAtOnceAndTheValidatorStillAnswers() {
        TestWarehouse warehouse = TestWarehouse.fresh();
        Jobs jobs = warehouse.get(Jobs.class);
        CompletableFuture<Outcome> gate = new CompletableFuture<>();
        Semaphore running = new Semaphore(0);
        Supplier<Job> waiter =
                () -> jobs.start(JobOptions.of(User.ADMIN, PROJECT), JobType.COPY, "Waits", (session, children) -> {
                    running.release();
                    return gate.join();
                });
        List<Job> accepted = new ArrayList<>();
        try {
            Stream.generate(waiter).limit(JobRunner.MAX_RUNNING).forEach(accepted::add);
            running.acquireUninterruptibly(JobRunner.MAX_RUNNING);
            Stream.generate(waiter).limit(JobRunner.MAX_QUEUED).forEach(accepted::add);
            assertThatThrownBy(waiter::get)
                    .hasMessageContaining("too many jobs are waiting. The limit is " + JobRunner.MAX_QUEUED);
            assertThat(warehouse.dryRun("SELECT 1 AS a").schema().columns()).hasSize(1);
            Job queued = accepted.get(accepted.size() - 1);
            assertThat(jobs.cancel(User.ADMIN, queued.record().id())
                            .record()
                            .failure()
                            .reason())
                    .isEqualTo(Reason.STOPPED);
        } finally {
            gate.complete(Outcome.of(Report.NONE));
        }
        accepted.subList(0, accepted.size() - 1).forEach(Job::join);
    }

    /** The best of three, since other work on the machine can only add to the time. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH n AS (SELECT * FROM UNNEST(GENERATE_ARRAY(1, 99999)) i) SELECT COUNTIF(a.i * b.i = c.i) FROM n a, n b, n c",
                "LOOP SELECT COUNT(*) FROM UNNEST(GENERATE_ARRAY(1, 999999)); END LOOP"
            })
    void aRunawayIsCancelledWithinASecond(String sql) {
        TestWarehouse warehouse = TestWarehouse.fresh();
        Jobs jobs = warehouse.get(Jobs.class);
        Supplier<Duration> cancelling = () -> {
            Job job = jobs.query(JobOptions.of(User.ADMIN, PROJECT), TestWarehouse.request(sql));
            assertThat(job.await(Duration.ofMillis(400)).state()).isNotEqualTo(JobState.DONE);
            assertThat(warehouse.dryRun("SELECT 1 AS a").schema().columns()).hasSize(1);
            Stopwatch watch = Stopwatch.createStarted();
            jobs.cancel(User.ADMIN, job.record().id());
            assertThatThrownBy(job::join).hasMessageContaining("User requested cancellation");
            return watch.elapsed();
        };
        assertThat(Stream.generate(cancelling).limit(3).anyMatch(time -> time.toMillis() < 1000))
                .isTrue();
    }

    @Test
    void aStopEndsRunningJobsAndHistoryOutlivesIt() {
        try (TestWarehouse warehouse = new TestWarehouse(0)) {
            JobRecord done = warehouse.run("CREATE TABLE t AS SELECT 1 AS a").job();
            JobRecord read = warehouse.run("SELECT a FROM t").job();
            JobId loop = warehouse
                    .get(Jobs.class)
                    .query(
                            JobOptions.of(User.ADMIN, PROJECT),
                            TestWarehouse.request(
                                    "SELECT COUNTIF(a * b = c) FROM UNNEST(GENERATE_ARRAY(1, 99999)) a, UNNEST(GENERATE_ARRAY(1, 99999)) b, UNNEST(GENERATE_ARRAY(1, 99999)) c"))
                    .record()
                    .id();
            warehouse.restart();

            Jobs jobs = warehouse.get(Jobs.class);
            assertThat(jobs.get(User.ADMIN, done.id()).record()).isEqualTo(done);
            assertThat(jobs.get(User.ADMIN, loop).record().failure().message()).contains("The server is shutting down");
            assertThatThrownBy(() -> warehouse.get(TableData.class).open(User.ADMIN, read.result()))
                    .hasMessageContaining("results have expired");
            assertThat(warehouse.run("SELECT a FROM t").value()).isEqualTo(1L);
        }
    }

    @Test
    void aCachedResultLastsADay() {
        try (TestWarehouse warehouse = new TestWarehouse(0)) {
            warehouse.run("SELECT 1");
            warehouse.clock().advance(Duration.ofHours(23));
            assertThat(warehouse.run("SELECT 1").report().cacheHit()).isTrue();
            warehouse.clock().advance(Duration.ofHours(1));
            assertThat(warehouse.run("SELECT 1").report().cacheHit()).isFalse();
        }
    }
}
