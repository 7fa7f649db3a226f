package dev.coppice.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchRuntimeException;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.HistoryBudget;
import dev.coppice.common.DataDirectory;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** {@code -Ddatabase.lives} sets how many times in a row the file is taken up again after a kill. */
class DatabaseTest {
    private static final int LIVES = Integer.getInteger("database.lives", 3);
    private static final int COMMITS_PER_LIFE = 45;

    private final Random random = new Random(1);

    @TempDir
    private Path folder;

    private DataDirectory directory;
    private Path file;
    private int acknowledged;

    /** What a kill would have left. */
    private record Remains(byte[] bytes, byte[] marker, int acknowledged) {}

    @Table("AUDIT")
    record Line(@Id @Nullable Long id, Instant time, String userName, String action) {}

    interface Lines extends ListCrudRepository<Line, Long> {}

    @BeforeEach
    void create() {
        WatchedFiles.stopWatching();
        directory = DataDirectory.create(folder.resolve("live"));
        file = directory.catalog().resolve("catalog.mv.db");
        try (Database database = new Database(directory)) {
            database.transact(() -> database.sql()
                    .sql("INSERT INTO project VALUES ('a', '0', NOW(), FALSE), ('b', '0', NOW(), FALSE)")
                    .update());
        }
    }

    @AfterEach
    void stopWatching() {
        WatchedFiles.stopWatching();
    }

    @Test
    void aKillBeforeAnyWriteOrWithinItLosesNoCommit() throws IOException {
        for (int life = 0; life < LIVES; life++) {
            List<Remains> kills = new ArrayList<>();
            WatchedFiles.watch(() -> kills.add(remains()));
            try (Database database = new Database(directory, WatchedFiles.NAME)) {
                acknowledged = count(database.sql());
                for (int commit = 0; commit < COMMITS_PER_LIFE; commit++) {
                    countUp(database);
                }
            }
            WatchedFiles.stopWatching();
            assertThat(kills).hasSizeGreaterThan(COMMITS_PER_LIFE);
            for (Remains remains : kills) {
                assertThat(countIn(remains) - remains.acknowledged)
                        .as("life %d, step %d", life, kills.indexOf(remains))
                        .isBetween(0, 1);
            }
            Remains chosen = kills.get(kills.size() - 1 - random.nextInt(COMMITS_PER_LIFE));
            restore(chosen, directory);
            acknowledged = chosen.acknowledged;
        }
    }

    /** H2 saves such a one in parts, and undoes or completes it when it next opens the file. */
    @Test
    void aKillWithinALargeTransactionIsNotDamage() throws IOException {
        List<Path> kills = new ArrayList<>();
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            WatchedFiles.watch(() -> {
                kills.add(folder.resolve("kill" + kills.size()));
                restore(remains(), DataDirectory.create(kills.get(kills.size() - 1)));
            });
            database.transactDurably(() -> database.sql()
                    .sql("INSERT INTO account SELECT X, SPACE(2000), FALSE, X FROM SYSTEM_RANGE(1, 6000)")
                    .update());
            WatchedFiles.stopWatching();
        }
        assertThat(kills).hasSizeGreaterThan(4);
        for (Path kill : kills) {
            try (Database database = new Database(DataDirectory.create(kill))) {
                assertThat(database.sql()
                                .sql("SELECT COUNT(*) FROM account")
                                .query(Integer.class)
                                .single())
                        .isIn(0, 6000);
            }
        }
    }

    @Test
    void aKillWhileTheCatalogIsMadeIsNotDamage() throws IOException {
        DataDirectory first = DataDirectory.create(folder.resolve("new"));
        Path catalog = first.catalog().resolve("catalog.mv.db");
        List<byte[]> kills = new ArrayList<>();
        WatchedFiles.watch(() -> kills.add(Files.readAllBytes(catalog)));
        new Database(first, WatchedFiles.NAME).close();
        WatchedFiles.stopWatching();
        assertThat(kills).hasSizeGreaterThan(2);
        for (byte[] kill : kills) {
            Files.write(catalog, kill);
            Files.delete(first.root().resolve(CommitMarker.FILE));
            try (Database database = new Database(first)) {
                assertThat(new Catalog(database, Clock.systemUTC(), HistoryBudget.NONE, files -> {})
                                .snapshot()
                                .projects())
                        .isEmpty();
            }
        }
    }

    @Test
    void aWriteOutsideATransactionFails() {
        try (Database database = new Database(directory)) {
            Lines lines = database.repository(Lines.class);
            Line line = new Line(null, Instant.EPOCH, "ada", "Wrote");
            assertThatThrownBy(() -> lines.save(line)).hasMessageContaining("only within a transaction");
            assertThatThrownBy(() -> lines.saveAll(List.of(line, line)))
                    .hasMessageContaining("only within a transaction");
            database.transact(() -> lines.save(line));
            assertThatThrownBy(lines::deleteAll).hasMessageContaining("only within a transaction");
            assertThatThrownBy(() -> database.sql().sql("DELETE FROM audit").update())
                    .hasMessageContaining("only within a transaction");
        }
        try (Database database = new Database(directory)) {
            assertThat(database.repository(Lines.class).count()).isEqualTo(1);
        }
    }

    /** An hour apart, and the same time of day in much of Europe and in New York. */
    @Test
    void momentsAreKeptExactly() {
        List<Instant> moments = Stream.of(
                        "2024-10-27T00:30:00.123456789Z",
                        "2024-10-27T01:30:00Z",
                        "2024-11-03T05:30:00Z",
                        "2024-11-03T06:30:00Z")
                .map(Instant::parse)
                .toList();
        try (Database database = new Database(directory)) {
            Lines lines = database.repository(Lines.class);
            database.transact(() -> moments.forEach(moment -> lines.save(new Line(null, moment, "", ""))));
            assertThat(lines.findAll()).extracting(Line::time).isEqualTo(moments);
        }
    }

    @Test
    void afterTheDiskFailsAtAnyStepItGoesOnWithoutARestart() {
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            int failures = 0;
            for (int round = 0; round < 24; round++) {
                AtomicInteger stepsLeft = new AtomicInteger(round % 6);
                WatchedFiles.watch(() -> {
                    if (stepsLeft.getAndDecrement() <= 0) {
                        throw new IOException("No space left on device");
                    }
                });
                RuntimeException failure = catchRuntimeException(() -> countUp(database));
                if (failure != null) {
                    assertThat(failure).isInstanceOf(UncheckedIOException.class).hasMessageContaining("No space left");
                    failures++;
                }
                assertThat(count(database.sql()) - acknowledged).isBetween(0, 1);
                WatchedFiles.stopWatching();
                acknowledged = count(database.sql());
                countUp(database);
            }
            assertThat(failures).isGreaterThanOrEqualTo(12);
        }
        try (Database database = new Database(directory)) {
            assertThat(count(database.sql())).isEqualTo(acknowledged);
        }
    }

    @Test
    void theEditorWorksWhileNothingCanBeWritten() {
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            EditorTabs tabs = new EditorTabs(database, Clock.systemUTC());
            WatchedFiles.watch(() -> {
                throw new IOException("Read-only file system");
            });
            EditorTab tab = tabs.create("ada", "SELECT 3");
            assertThat(tabs.get("ada", tab.id())).isEqualTo(tab);
            assertThat(tabs.open("ada")).containsExactly(tab);
            WatchedFiles.stopWatching();
            countUp(database);
            assertThat(new EditorTabs(database, Clock.systemUTC()).open("ada")).containsExactly(tab);
        }
    }

    @Test
    void aDamagedFileIsRefusedAndLeftAsItIs() throws IOException {
        byte[] noise = new byte[20_000];
        random.nextBytes(noise);
        Files.write(file, noise);
        assertThatThrownBy(() -> new Database(directory)).hasMessageContaining("restore a backup");
        assertThat(file).hasBinaryContent(noise);
    }

    /** Random keys leave a few live pages in every chunk. */
    @Test
    void theFileStaysInProportionToItsRows() throws IOException {
        int rows = 3000;
        int rowBytes = 1000;
        List<String> keys = new ArrayList<>();
        long largest = 0;
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            for (int commit = 0; commit < rows; commit++) {
                database.transact(() -> {
                    for (int row = 0; row < 3; row++) {
                        keys.add(new UUID(random.nextLong(), random.nextLong()).toString());
                        database.sql()
                                .sql("INSERT INTO account VALUES (?, SPACE(?), FALSE, '')")
                                .params(keys.get(keys.size() - 1), rowBytes)
                                .update();
                        database.sql()
                                .sql("DELETE FROM account WHERE name = ?")
                                .param(keys.size() > rows ? keys.get(keys.size() - 1 - rows) : "")
                                .update();
                    }
                });
                largest = Math.max(largest, Files.size(file));
            }
        }
        assertThat(largest).isLessThan(4L * rows * rowBytes + (8 << 20));
    }

    /** Chunks of many sizes, most of which the next commit makes garbage, so that space is used again at once. */
    private void countUp(Database database) {
        database.transactDurably(() -> {
            for (String name : List.of("a", "b")) {
                database.sql()
                        .sql("UPDATE project SET name = CONCAT(?, SPACE(?)) WHERE id = ?")
                        .params(acknowledged + 1, random.nextInt(4) * 3000, name)
                        .update();
            }
            if (random.nextInt(20) == 0) {
                database.sql()
                        .sql("INSERT INTO audit VALUES (DEFAULT, NOW(), '', SPACE(9000))")
                        .update();
            }
        });
        acknowledged++;
    }

    private int countIn(Remains remains) throws IOException {
        DataDirectory copy = DataDirectory.create(folder.resolve("copy"));
        restore(remains, copy);
        // Checking the digest as well takes ten times as long.
        if (random.nextInt(10) > 0) {
            String url = "jdbc:h2:file:" + copy.catalog().resolve("catalog") + ";ACCESS_MODE_DATA=r";
            return count(JdbcClient.create(new DriverManagerDataSource(url, "", "")));
        }
        try (Database database = new Database(copy, WatchedFiles.NAME)) {
            return count(database.sql());
        }
    }

    private Remains remains() throws IOException {
        return new Remains(
                Files.readAllBytes(file),
                Files.readAllBytes(directory.root().resolve(CommitMarker.FILE)),
                acknowledged);
    }

    private static void restore(Remains remains, DataDirectory into) throws IOException {
        Files.write(into.catalog().resolve("catalog.mv.db"), remains.bytes);
        Files.write(into.root().resolve(CommitMarker.FILE), remains.marker);
    }

    /** Fails if the two rows differ. */
    private static int count(JdbcClient sql) {
        return sql.sql("SELECT DISTINCT CAST(TRIM(name) AS INT) FROM project")
                .query(Integer.class)
                .single();
    }
}
