package dev.coppice.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobState;
import dev.coppice.job.Jobs;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.metadata.User;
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
    private static final String RECLUSTERED = "reclustered";

    private final List<Workload> workloads = Workload.all();

    /** For each workload, how many steps are known to be done. */
    private final Map<Workload, Integer> done = new ConcurrentHashMap<>();

    /** For each kind of work, how many kills came while it was under way. */
    private final Multiset<String> interrupted = ConcurrentHashMultiset.create();

    /** Of those, how many came between its commit and its reply. */
    private final Multiset<String> unacknowledged = HashMultiset.create();

    private volatile boolean isKilling;

    @Test
    void whatWasAcknowledgedIsThereAndAllElseIsWholeOrAbsent(@TempDir Path folder)
            throws IOException, InterruptedException {
        DataDirectory directory = DataDirectory.create(folder.resolve("data"));
        Random random = new Random(SEED);
        for (int kill = 0; kill < KILLS; kill++) {
            Path temporary = Files.createDirectories(folder.resolve("temporary"));
            List<CompletableFuture<Void>> clients;
            Server server = Server.start(directory, temporary);
            isKilling = false;
            try (server) {
                if (kill == 0) {
                    setUp(server);
                }
                CountDownLatch underWay = new CountDownLatch(workloads.size());
                clients = workloads.stream()
                        .map(workload -> CompletableFuture.runAsync(
                                () -> work(workload, server, underWay), task -> new Thread(task).start()))
                        .toList();
                underWay.await();
                awaitMoment(server, kill % 4 == 1, random);
                isKilling = true;
            }
            interrupted.add(RECLUSTERED, server.log().isReclustering() ? 1 : 0);
            clients.forEach(CompletableFuture::join);
            FileSystemUtils.deleteRecursively(temporary);
            check(directory, folder.resolve("copy"));
        }
        assertThat(done.values()).allMatch(steps -> steps >= KILLS);
        if (System.getProperty("crash.kills") != null) {
            System.out.println("Kills during " + interrupted + ", and after the commit of " + unacknowledged);
        }
        Stream.concat(workloads.stream().map(Workload::name), Stream.of(RECLUSTERED))
                .forEach(kind -> assertThat(interrupted.count(kind)).as(kind).isGreaterThanOrEqualTo(KILLS / 10));
    }

    /** Re-clustering comes in bursts, which few kills would meet by chance. */
    private static void awaitMoment(Server server, boolean aimsAtReclustering, Random random)
            throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
        while (aimsAtReclustering && !server.log().isReclustering()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for re-clustering to start")
                    .isPositive();
            Thread.sleep(2);
        }
        Thread.sleep(random.nextInt(aimsAtReclustering ? 150 : 1500));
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
        int number = done.get(workload) + 1;
        boolean isInTime = !isKilling;
        try {
            workload.step().take(number, server);
        } catch (IOException killed) {
            interrupted.add(workload.kindOf(number), isInTime ? 1 : 0);
            throw killed;
        }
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

        if (seen.equals(withOneMore)) {
            done.put(workload, acknowledged + 1);
            unacknowledged.add(workload.kindOf(acknowledged + 1));
        }
    }
}
