package dev.coppice.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchRuntimeException;

import dev.coppice.common.DataDirectory;
import dev.coppice.testing.Zips;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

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

    @BeforeEach
    void create() {
        WatchedFiles.stopWatching();
        directory = DataDirectory.create(folder.resolve("live"));
        file = directory.catalog().resolve("catalog.mv.db");
        try (Database database = new Database(directory)) {
            database.transact(sql -> sql.sql("INSERT INTO resource VALUES ('count', 'a', '0'), ('count', 'b', '0')")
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
            database.transactDurably(
                    sql -> sql.sql("INSERT INTO dropped_file SELECT X, SPACE(2000) FROM SYSTEM_RANGE(1, 6000)")
                            .update());
            WatchedFiles.stopWatching();
        }
        assertThat(kills).hasSizeGreaterThan(4);
        for (Path kill : kills) {
            try (Database database = new Database(DataDirectory.create(kill))) {
                assertThat(database.sql()
                                .sql("SELECT COUNT(*) FROM dropped_file")
                                .query(Integer.class)
                                .single())
                        .isIn(0, 6000);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKillWhileTheCatalogIsMadeOrMigratedIsNotDamage(boolean old) throws IOException {
        DataDirectory first = DataDirectory.create(
                old ? Zips.extract(Path.of("src/test/resources/formats/2.zip")) : folder.resolve("new"));
        Path catalog = first.catalog().resolve("catalog.mv.db");
        List<byte[]> kills = new ArrayList<>();
        WatchedFiles.watch(() -> kills.add(Files.readAllBytes(catalog)));
        List<String> names;
        try (Database database = new Database(first, WatchedFiles.NAME)) {
            WatchedFiles.stopWatching();
            names = resourcesIn(database);
        }
        assertThat(kills).hasSizeGreaterThan(2);
        for (byte[] kill : kills) {
            Files.write(catalog, kill);
            Files.delete(first.root().resolve(CommitMarker.FILE));
            try (Database database = new Database(first)) {
                assertThat(resourcesIn(database)).isEqualTo(names);
            }
        }
        FileSystemUtils.deleteRecursively(first.root());
    }

    private static List<String> resourcesIn(Database database) {
        return database.sql()
                .sql("SELECT name FROM resource")
                .query((row, index) -> row.getString(1))
                .list();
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
                database.transact(sql -> {
                    for (int row = 0; row < 3; row++) {
                        keys.add(new UUID(random.nextLong(), random.nextLong()).toString());
                        sql.sql("INSERT INTO dropped_file VALUES (?, SPACE(?))")
                                .params(keys.get(keys.size() - 1), rowBytes)
                                .update();
                        sql.sql("DELETE FROM dropped_file WHERE path = ?")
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
        database.transactDurably(sql -> {
            for (String name : List.of("a", "b")) {
                sql.sql("UPDATE resource SET document = CONCAT(?, SPACE(?)) WHERE name = ?")
                        .params(acknowledged + 1, random.nextInt(4) * 3000, name)
                        .update();
            }
            if (random.nextInt(20) == 0) {
                sql.sql("INSERT INTO audit (document) VALUES (SPACE(9000))").update();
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
        return sql.sql("SELECT DISTINCT CAST(TRIM(document) AS INT) FROM resource WHERE kind = 'count'")
                .query(Integer.class)
                .single();
    }
}
