package dev.coppice.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.coppice.catalog.Catalog;
import dev.coppice.job.Jobs;
import dev.coppice.job.maintenance.Maintenance;
import dev.coppice.job.record.JobFilter;
import dev.coppice.job.record.JobState;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.User;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Kills the server while every kind of write is under way. {@code -Dcrash.kills=200} is the long form. */
class CrashTest {
    private static final int KILLS = Integer.getInteger("crash.kills", 2);
    private static final long SEED = Long.getLong("crash.seed", 1);

    private final List<Workload> workloads = Workload.all();

    /** For each workload, how many steps are known to be done. */
    private final Map<Workload, Integer> done = new ConcurrentHashMap<>();

    @Test
    void whatWasAcknowledgedIsThereAndAllElseIsWholeOrAbsent(@TempDir Path folder)
            throws IOException, InterruptedException {
        DataDirectory directory = DataDirectory.create(folder.resolve("data"));
        Random random = new Random(SEED);
        for (int kill = 0; kill < KILLS; kill++) {
            Path temporary = Files.createDirectories(folder.resolve("temporary"));
            List<CompletableFuture<Void>> clients;
            try (Server server = Server.start(directory, temporary)) {
                if (kill == 0) {
                    setUp(server);
                }
                CountDownLatch underWay = new CountDownLatch(workloads.size());
                clients = workloads.stream()
                        .map(workload -> CompletableFuture.runAsync(
                                () -> work(workload, server, underWay), task -> new Thread(task).start()))
                        .toList();
                underWay.await();
                Thread.sleep(random.nextInt(2500));
            }
            clients.forEach(CompletableFuture::join);
            FileSystemUtils.deleteRecursively(temporary);
            check(directory, folder.resolve("copy"));
        }
        assertThat(done.values()).allMatch(steps -> steps >= KILLS);
    }

    private void setUp(Server server) throws IOException {
        server.query("CREATE SCHEMA d");
        for (Workload workload : workloads) {
            server.query(workload.setUp());
            done.put(workload, 0);
        }
    }

    /** Until the server stops answering. */
    private void work(Workload workload, Server server, CountDownLatch underWay) {
        try {
            try {
                step(workload, server);
            } finally {
                underWay.countDown();
            }
            while (true) {
                step(workload, server);
            }
        } catch (IOException killed) {
            assertThat(server.process().onExit()).succeedsWithin(Duration.ofSeconds(30));
        }
    }

    private void step(Workload workload, Server server) throws IOException {
        workload.step().take(done.get(workload) + 1, server);
        done.merge(workload, 1, Integer::sum);
    }

    /** On a copy, so that the next server too starts from what the crash left. */
    private void check(DataDirectory crashed, Path copy) throws IOException {
        FileSystemUtils.copyRecursively(crashed.root(), copy);
        try (TestWarehouse warehouse = new TestWarehouse(copy, 0)) {
            warehouse.get(Maintenance.class).close();
            DataDirectory directory = warehouse.get(DataDirectory.class);
            assertThat(directory.scratch()).isEmptyDirectory();
            try (Stream<Path> paths = Files.walk(directory.tables())) {
                Set<Path> present = paths.filter(Files::isRegularFile).collect(Collectors.toSet());
                Set<Path> referenced = warehouse.get(Catalog.class).referencedPaths().stream()
                        .map(directory.tables()::resolve)
                        .collect(Collectors.toSet());
                assertThat(Sets.difference(referenced, present))
                        .as("lost files")
                        .isEmpty();
                assertThat(Sets.difference(present, referenced))
                        .as("stray files")
                        .isEmpty();
            }
            assertThat(warehouse.get(Jobs.class).list(User.ADMIN, TestWarehouse.PROJECT, JobFilter.ALL))
                    .allMatch(job -> job.state() == JobState.DONE);
            workloads.forEach(workload -> checkRows(workload, warehouse));
        }
    }

    private void checkRows(Workload workload, TestWarehouse warehouse) {
        int acknowledged = done.get(workload);
        Object seen = warehouse.run(workload.observation()).value();
        String withOneMore = workload.expected().apply(acknowledged + 1);

        assertThat(seen).as(workload.name()).isIn(workload.expected().apply(acknowledged), withOneMore);

        done.put(workload, seen.equals(withOneMore) ? acknowledged + 1 : acknowledged);
    }
}
