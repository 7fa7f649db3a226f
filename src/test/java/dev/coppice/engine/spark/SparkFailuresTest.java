package dev.coppice.engine.spark;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Range;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.engine.Cluster;
import dev.coppice.execution.query.Router;
import dev.coppice.history.JobState;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.User;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.testing.LoopbackCluster;
import dev.coppice.testing.TestWarehouse;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.springframework.util.FileSystemUtils;

/** Real processes are killed while they write. */
class SparkFailuresTest extends SparkFixture {
    private static final long ROWS = 2L * FileShape.MAX_ROWS;
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int MAX_BUILDS = 20;
    private static final Range<Integer> EARLY = Range.closed(1, 200);
    private static final List<String> WORKERS = List.of("worker-1", "worker-2");

    /** Its many partitions keep the workers writing for seconds. */
    private static final String BUILD = """
            CREATE TABLE t PARTITION BY RANGE_BUCKET(p, GENERATE_ARRAY(0, 1000, 1)) CLUSTER BY s AS
            SELECT ABS(MOD(FARM_FINGERPRINT(GENERATE_UUID()), 1000)) AS p, s FROM source""";

    private final LoopbackCluster cluster = TestCluster.get();

    private record Writer(String worker, Path folder) {}

    @AfterEach
    void revive() {
        cluster.revive();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aBuildOutlivesAWorkerButWaitsOnlySoLongForOne() throws IOException {
        Job job = startBuild();
        Optional<Writer> seen = watch(job);
        // A file is open so briefly that a whole build may go by unseen.
        for (int builds = 1; seen.isEmpty() && builds < MAX_BUILDS; builds++) {
            job.join();
            embedded("DROP TABLE t");
            job = warehouse.start(BUILD);
            seen = watch(job);
        }
        Writer victim = seen.orElseThrow();
        cluster.kill(victim.worker);
        List<Object> abandoned = identities(sealedFilesIn(victim.folder));
        assertThat(job.record().state()).isEqualTo(JobState.RUNNING);

        assertThat(job.join().report().placement().isSpark()).isTrue();
        List<Path> kept = warehouse.table("t").files().stream()
                .map(DataFile::path)
                .map(directory().tables()::resolve)
                .toList();
        assertThat(abandoned).as("the files that the killed task had finished").isNotEmpty();
        assertThat(identities(kept)).doesNotContainAnyElementsOf(abandoned);
        assertSameRowsAsSource();
        assertNoStrayFiles();

        try (Cluster impatient = Cluster.at(TestCluster.remote(), Duration.ofSeconds(5))) {
            for (String worker : WORKERS) {
                cluster.kill(worker);
            }
            assertThatThrownBy(() -> impatient.checkSharing(directory()))
                    .hasMessageContaining("has had no worker free for 5 seconds");
        }
    }

    @Test
    void losingTheClusterFailsTheJobAndCommitsNothingUntilItIsBack() throws IOException {
        Job job = startBuild();
        soon().until(this::hasWrittenAFile);
        cluster.kill("connect");

        assertThatThrownBy(job::join).hasMessageMatching("The Spark cluster at 127.0.0.1:\\d+ was lost while .*");
        assertNothingBuilt();
        assertThatThrownBy(() -> onSpark(BUILD)).hasMessageContaining("cannot be reached");
        assertThat(embedded("SELECT COUNT(DISTINCT s) FROM source").value()).isEqualTo(ROWS);

        cluster.revive();
        onSpark("CREATE TABLE t AS SELECT * FROM source");
        assertSameRowsAsSource();
        assertNoStrayFiles();
    }

    @Test
    void cancelStopsABuild() throws IOException {
        Job job = startBuild();
        soon().until(this::hasWrittenAFile);
        warehouse.get(Jobs.class).cancel(User.ADMIN, job.record().id());

        assertThatThrownBy(job::join).hasMessageContaining("User requested cancellation");
        assertNothingBuilt();
    }

    @Test
    void cancelFreesTheWorkers() {
        embedded("CREATE TABLE source AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 100000)) AS n");
        Job job = warehouse.start("SELECT a.n + b.n FROM source a, source b");
        soon().until(() -> job.progress().step().startsWith("Running on Spark")
                && job.progress().fraction() >= 0);
        warehouse.get(Jobs.class).cancel(User.ADMIN, job.record().id());
        assertThatThrownBy(job::join).hasMessageContaining("User requested cancellation");

        // These two end only if they run at the same time, and so only if both of the cluster's cores are free.
        String meeting = directory().scratch().toString();
        List<Cluster.Task<Boolean>> pair = List.of(new Meeting(meeting, "a", "b"), new Meeting(meeting, "b", "a"));
        assertThat(warehouse.get(Router.class).cluster().run("Meeting", pair, new Progress()))
                .containsOnly(true);
    }

    private record Meeting(String folder, String own, String other) implements Cluster.Task<Boolean> {
        @Override
        public Boolean run(Progress progress) {
            new File(folder, own).mkdir();
            for (int tries = 0; tries < 600 && !new File(folder, other).exists(); tries++) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
            return new File(folder, other).exists();
        }
    }

    @Test
    void theStartFailsPlainlyIfWorkersHaveOtherFolders() throws IOException {
        // A relative path is another folder to a process that started elsewhere.
        Path root = Files.createTempDirectory(Path.of("target"), "unshared");
        DataDirectory.create(root);
        Cluster engine = warehouse.get(Router.class).cluster();

        assertThatThrownBy(() -> engine.checkSharing(new DataDirectory(root)))
                .hasMessageStartingWith("A Spark worker does not see the server's files in " + root.resolve("tables"));
        assertThat(root.resolve("tables")).isEmptyDirectory();
        FileSystemUtils.deleteRecursively(root);
    }

    @Test
    void theStartFailsPlainlyWithoutACluster() throws IOException {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress("127.0.0.1", 0));
            String address = "127.0.0.1:" + reserved.getLocalPort();
            assertThatThrownBy(
                            () -> new TestWarehouse(0, TestWarehouse.preferring("sc://" + address + "/;token=secret")))
                    .hasMessageStartingWith("The Spark cluster at " + address + " cannot be reached")
                    .hasMessageNotContaining("secret");
        }
        assertThatThrownBy(() -> Cluster.at("spark://master:7077", Duration.ZERO))
                .hasMessageContaining("sc://host:15002");
    }

    /** From two full files, so that each worker holds rows that the other needs. */
    private Job startBuild() {
        embedded("CREATE TABLE source AS SELECT GENERATE_UUID() AS s FROM UNNEST(GENERATE_ARRAY(1, " + ROWS + "))");
        return warehouse.start(BUILD);
    }

    private void assertSameRowsAsSource() {
        assertThat(embedded("SELECT COUNT(*), COUNT(DISTINCT s) FROM t JOIN source USING (s)")
                        .lines())
                .containsExactly(ROWS + " | " + ROWS);
        assertThat(warehouse.table("t").files().rows()).isEqualTo(ROWS);
    }

    private void assertNothingBuilt() throws IOException {
        assertThat(warehouse.get(Catalog.class).snapshot().exists(TestWarehouse.DATASET.table("t")))
                .isFalse();
        assertNoStrayFiles();
    }

    private static ConditionFactory soon() {
        return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(2));
    }

    private boolean hasWrittenAFile() {
        return childrenOf(directory().tables())
                .filter(folder -> folder.toString().endsWith(".workshop"))
                .flatMap(SparkFailuresTest::childrenOf)
                .anyMatch(attempt -> !sealedFilesIn(attempt).isEmpty());
    }

    private Optional<Writer> watch(Job job) throws IOException {
        Stopwatch watching = Stopwatch.createStarted();
        Optional<Writer> writer = Optional.empty();
        while (writer.isEmpty() && job.record().state() != JobState.DONE) {
            assertThat(watching.elapsed()).isLessThan(PATIENCE);
            writer = findWriter();
        }
        return writer;
    }

    /** A worker that has a file open in a staging directory, next to a few that it has finished, with many to go. */
    private Optional<Writer> findWriter() throws IOException {
        for (String worker : WORKERS) {
            for (ProcessHandle process : cluster.processesOf(worker)) {
                Optional<Path> folder = childrenOf(Path.of("/proc/" + process.pid() + "/fd"))
                        .flatMap(link -> targetOf(link).stream())
                        .filter(file -> file.startsWith(directory().tables())
                                && file.toString().contains(".workshop/"))
                        .map(Path::getParent)
                        .filter(attempt -> EARLY.contains(sealedFilesIn(attempt).size()))
                        .findFirst();
                if (folder.isPresent()) {
                    return Optional.of(new Writer(worker, folder.get()));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<Path> targetOf(Path link) {
        try {
            return Optional.of(Files.readSymbolicLink(link));
        } catch (IOException closedMeanwhile) {
            return Optional.empty();
        }
    }

    private static List<Path> sealedFilesIn(Path folder) {
        return childrenOf(folder)
                .filter(file -> file.toString().endsWith(".parquet"))
                .toList();
    }

    /** None of a folder that is gone. */
    private static Stream<Path> childrenOf(Path folder) {
        return Stream.ofNullable(folder.toFile().listFiles())
                .flatMap(Stream::of)
                .map(File::toPath);
    }

    /** What a file keeps when it is renamed. */
    private static List<Object> identities(List<Path> files) throws IOException {
        List<Object> keys = new ArrayList<>();
        for (Path file : files) {
            keys.add(requireNonNull(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey()));
        }
        return keys;
    }
}
