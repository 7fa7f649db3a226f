package dev.coppice.testing;

import dev.coppice.Settings;
import dev.coppice.Warehouse;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.EngineKind;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

/** A real warehouse in a temporary folder. Statements run as the admin, with the default dataset {@code my-project.d}. */
public final class TestWarehouse implements AutoCloseable {
    public static final ProjectId PROJECT = ProjectService.FIRST;
    public static final DatasetId DATASET = PROJECT.dataset("d");

    /** With {@code -Pspark -Dspark.remote=sc://...}, any test runs what it can on that cluster. */
    private static final Settings.Spark USUAL = preferring(System.getProperty("spark.remote", ""));

    private static TestWarehouse shared;

    private final Path folder;
    private final double sampleScale;
    private final Settings.Spark spark;
    private final MovableClock clock = new MovableClock();
    private Warehouse warehouse;

    /** One of its own, for a test that restarts it, moves its clock or needs the sample. */
    public TestWarehouse(double sampleScale) {
        this(temporaryFolder(), sampleScale);
        reset();
    }

    /** Over a folder that may have data already. Closing deletes the folder. */
    public TestWarehouse(Path folder, double sampleScale) {
        this(folder, sampleScale, USUAL);
    }

    /** The same, with its clock set before anything can leave its window. */
    public TestWarehouse(Path folder, Instant now) {
        this.spark = USUAL;
        this.folder = folder;
        this.sampleScale = 0;
        clock.set(now);
        open();
    }

    /** One of its own, with a cluster. */
    public TestWarehouse(double sampleScale, Settings.Spark spark) {
        this(temporaryFolder(), sampleScale, spark);
        reset();
    }

    private TestWarehouse(Path folder, double sampleScale, Settings.Spark spark) {
        this.spark = spark;
        this.folder = folder;
        this.sampleScale = sampleScale;
        open();
    }

    /** The one that tests share, with every dataset of its project dropped but for an empty {@code d}. Do not close it. */
    public static synchronized TestWarehouse fresh() {
        if (shared == null) {
            shared = new TestWarehouse(0);
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        shared.reset();
        return shared;
    }

    public static Settings.Spark preferring(String remote) {
        return new Settings.Spark(remote, DataSize.ofGigabytes(10), true, Duration.ofMinutes(5));
    }

    public static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("coppice-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public <T> T get(Class<T> part) {
        return warehouse.beans().stream()
                .filter(part::isInstance)
                .map(part::cast)
                .findFirst()
                .orElseThrow();
    }

    public MovableClock clock() {
        return clock;
    }

    public Table table(String name) {
        return get(Catalog.class).snapshot().table(DATASET.table(name));
    }

    public static QueryRequest request(String sql) {
        return QueryRequest.of(sql).withDefaultDataset(DATASET);
    }

    /** Runs it to its end, and throws its failure. */
    public Answer run(String sql) {
        return run(User.ADMIN, request(sql));
    }

    public Answer run(EngineKind engine, String sql) {
        return run(User.ADMIN, request(sql).withEngine(engine).withCache(false));
    }

    /** For text that may never end: cancels it after a few seconds, and throws its failure. */
    public void runBriefly(String sql) {
        Job job = start(sql);
        job.await(Duration.ofSeconds(3));
        get(Jobs.class).cancel(User.ADMIN, job.record().id());
        job.join();
    }

    /** Starts it, and does not wait. */
    public Job start(String sql) {
        return get(Jobs.class).query(JobOptions.of(User.ADMIN, PROJECT), request(sql));
    }

    public Answer run(User user, QueryRequest request) {
        return answerOf(user, get(Jobs.class).query(JobOptions.of(user, PROJECT), request));
    }

    public Answer answerOf(User user, Job job) {
        JobRecord record = job.join();
        Outcome outcome = job.outcome().orElseThrow();
        if (record.result() == null) {
            return new Answer(record, outcome, Schema.EMPTY, List.of());
        }
        try (TableRows rows = get(TableData.class).open(user, record.result())) {
            return new Answer(record, outcome, rows.schema(), rows.readAll().toList());
        }
    }

    public Outcome dryRun(String sql) {
        return get(Jobs.class).dryRun(User.ADMIN, PROJECT, request(sql));
    }

    public void restart() {
        restartAfter(() -> {});
    }

    /** Lets another server use the folder meanwhile. */
    public void restartAfter(Runnable meanwhile) {
        warehouse.close();
        meanwhile.run();
        open();
    }

    private void open() {
        warehouse = Warehouse.open(
                new Settings(
                        folder,
                        DataSize.ofGigabytes(1),
                        DataSize.ofGigabytes(1),
                        null,
                        new Settings.Sample(sampleScale),
                        "",
                        "",
                        spark,
                        false,
                        "",
                        false),
                clock);
    }

    /** Drops every dataset of its project, and makes an empty {@code d}. */
    public void reset() {
        get(Catalog.class).commit(draft -> {
            draft.snapshot().datasets(PROJECT).forEach(dataset -> draft.dropDataset(dataset.id(), true));
            new Erasure(draft).deletions(deletion -> true);
            draft.updatePolicy(PROJECT, policy -> Policy.NONE);
            draft.createDataset(Dataset.of(DATASET), User.ADMIN);
        });
    }

    @Override
    public void close() {
        warehouse.close();
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
