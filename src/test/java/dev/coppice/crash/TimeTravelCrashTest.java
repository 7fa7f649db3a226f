package dev.coppice.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.TableId;
import dev.coppice.crash.RandomChanges.Change;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.metadata.User;
import dev.coppice.resource.HistoryService;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes random changes, with re-clustering, restores and kills among them, and then reads every moment.
 * {@code -Dhistory.kills=20 -Dhistory.seed=2} is a long form.
 */
class TimeTravelCrashTest {
    private static final int KILLS = Integer.getInteger("history.kills", 2);
    private static final TableId TABLE = TestWarehouse.PROJECT.dataset("h").table("t");
    private static final long SEED = Long.getLong("history.seed", 1);

    private final Random random = new Random(SEED);
    private final RandomChanges changes = new RandomChanges(random);

    /** What there was at moments when nothing was being changed, by the clock and not by the catalog's own times. */
    private final TreeMap<Instant, Change> moments = new TreeMap<>();

    private Change present = Change.START;
    private Change underWay = Change.START;
    private int reclusterings;

    @Test
    void everyMomentInTheWindowHasItsRowsAndNoFileOutlastsIt(@TempDir Path folder) throws Exception {
        DataDirectory directory = DataDirectory.create(folder.resolve("data"));
        try (TestWarehouse warehouse = new TestWarehouse(directory.root(), 0)) {
            // These changes are eight to five days old by the end, so some have left the window.
            warehouse.clock().advance(Duration.ofDays(-8));
            warehouse.run(present.sql());
            for (int step = 0; step < 70; step++) {
                change(warehouse);
                warehouse.clock().advance(Duration.ofHours(1));
            }
            for (int kill = 0; kill < KILLS; kill++) {
                // How far the last round got depends on timing.
                random.setSeed(SEED * 1000 + kill);
                warehouse.clock().set(Instant.now());
                warehouse.restartAfter(() -> changeUntilKilled(directory, folder));
                settle(warehouse);
                warehouse.get(Maintenance.class).catchUp();
            }
            assertThat(reclusterings).isGreaterThan(5);
            checkMoments(warehouse);
            checkFilesGo(warehouse, directory);
        }
    }

    private void change(TestWarehouse warehouse) {
        note(warehouse.clock().instant());
        Map.Entry<Instant, Change> earlier = Iterables.get(moments.entrySet(), random.nextInt(moments.size()));
        if (random.nextInt(10) == 0
                && !present.deleted()
                && !earlier.getValue().deleted()
                && !earlier.getValue().rows().equals(present.rows())) {
            warehouse.get(HistoryService.class).restore(User.ADMIN, TABLE, earlier.getKey());
            present = earlier.getValue();
        } else {
            present = changes.after(present);
            warehouse.run(present.sql());
        }
        note(warehouse.clock().instant());
        if (random.nextInt(3) > 0) {
            Set<String> files = warehouse.get(Catalog.class).referencedPaths();
            warehouse.clock().advance(Duration.ofMinutes(1));
            warehouse.get(Maintenance.class).catchUp();
            reclusterings += files.containsAll(warehouse.get(Catalog.class).referencedPaths()) ? 0 : 1;
        }
    }

    private void note(Instant now) {
        moments.put(now.truncatedTo(ChronoUnit.MICROS), present);
    }

    private void changeUntilKilled(DataDirectory directory, Path temporary) {
        int steps = 5 + random.nextInt(10);
        int pause = random.nextInt(60);
        int step = 0;
        try (Server server = Server.start(directory, temporary)) {
            for (; ; step++) {
                underWay = changes.after(present);
                if (step == steps) {
                    CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS)
                            .execute(server::close);
                }
                server.query(underWay.sql());
                present = underWay;
                note(Instant.now());
            }
        } catch (IOException killed) {
            assertThat(step).as("the steps before the server went").isGreaterThanOrEqualTo(steps);
        }
    }

    /** The change that the kill met is whole or absent. */
    private void settle(TestWarehouse warehouse) {
        boolean deleted = !warehouse.get(Catalog.class).snapshot().exists(TABLE);
        if (deleted != present.deleted()
                || (!deleted
                        && !warehouse.run(RandomChanges.OBSERVATION).value().equals(present.seen()))) {
            present = underWay;
        }
        if (present.deleted()) {
            present = changes.after(present);
            warehouse.run(present.sql());
        }
        note(warehouse.clock().instant());
    }

    private void checkMoments(TestWarehouse warehouse) {
        warehouse.get(Catalog.class).trimHistory();
        Instant windowStart = warehouse.clock().instant().minus(Duration.ofDays(7));
        assertThat(moments.headMap(windowStart)).isNotEmpty();
        moments.forEach((moment, then) -> {
            String query = RandomChanges.OBSERVATION + " FOR SYSTEM_TIME AS OF '" + moment + "'";
            if (moment.isAfter(windowStart.plusSeconds(600)) && !then.deleted()) {
                assertThat(warehouse.run(query).value()).as(query).isEqualTo(then.seen());
            } else if (moment.isBefore(windowStart) || then.deleted()) {
                assertThatThrownBy(() -> warehouse.run(query)).hasMessageContaining("Invalid snapshot time");
            }
        });
    }

    private void checkFilesGo(TestWarehouse warehouse, DataDirectory directory) throws IOException {
        warehouse.get(Maintenance.class).close();
        warehouse.clock().advance(Duration.ofDays(7).plusMinutes(2));
        Catalog catalog = warehouse.get(Catalog.class);
        catalog.trimHistory();
        assertThat(warehouse.run(RandomChanges.OBSERVATION).value()).isEqualTo(present.seen());
        assertThat(filesIn(directory))
                .containsExactlyInAnyOrderElementsOf(catalog.snapshot().table(TABLE).files().stream()
                        .map(file -> directory.tables().resolve(file.path()))
                        .toList());

        warehouse.run("DROP SCHEMA h CASCADE");
        warehouse.clock().advance(Duration.ofDays(7).plusMinutes(2));
        catalog.trimHistory();
        assertThat(filesIn(directory)).isEmpty();
    }

    private static List<Path> filesIn(DataDirectory directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory.tables())) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
