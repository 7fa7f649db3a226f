package dev.coppice.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.HistoryBudget;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dcatalog.flips} sets how many random bits are flipped, one at a time. */
class CatalogDamageTest {
    private static final int FLIPS = Integer.getInteger("catalog.flips", 40);

    private DataDirectory directory;
    private Path file;
    private byte[] older;
    private byte[] whole;
    private byte[] marker;
    private List<Object> contents;

    @BeforeEach
    void fill(@TempDir Path folder) throws IOException {
        directory = DataDirectory.create(folder);
        file = directory.catalog().resolve("catalog.mv.db");
        try (Database database = new Database(directory)) {
            older = Files.readAllBytes(file);
            database.transactDurably(() -> database.sql().sql("""
                    INSERT INTO catalog_table VALUES (UUID(), 'p', 'd', 'its-name', 1, NOW(), NOW(), 'its-text', '', '', '');
                    INSERT INTO table_file VALUES (DEFAULT, UUID(), 'its-path', 0, 0, 0, 0, NOW(), '[]', NULL);
                    INSERT INTO account VALUES ('ada', 'its-password', FALSE, 'ada');
                    INSERT INTO api_token VALUES ('its-token', 'id', 'ada', '', NOW());
                    INSERT INTO saved_query VALUES ('id', 'ada', '', 'its-query', NOW());
                    INSERT INTO audit VALUES (DEFAULT, NOW(), 'ada', 'its-entry');
                    INSERT INTO job (id, parent_id, created, report, project, user_name, owner, type, text, labels,
                        configuration, child_jobs, weight)
                    SELECT X, MOD(X, 7), DATEADD(DAY, X, NOW()), '', 'p', 'ada', 'ada', 'QUERY', '', '', '', 0, 1
                    FROM SYSTEM_RANGE(1, 300);
                    UPDATE job SET parent_id = 'its-parent', report = 'its-record' WHERE id = '1';""").update());
            contents = contentsOf(database);
        }
        whole = Files.readAllBytes(file);
        marker = Files.readAllBytes(directory.root().resolve(CommitMarker.FILE));
    }

    private static List<Object> contentsOf(Database database) {
        List<Object> all = new ArrayList<>();
        for (String table :
                List.of("catalog_table", "table_file", "account", "api_token", "saved_query", "audit", "job")) {
            all.add(database.sql().sql("SELECT * FROM " + table).query().listOfRows());
        }
        all.add(database.sql()
                .sql(
                        "SELECT a.id, b.id FROM job a JOIN job b ON b.created = DATEADD(DAY, 1, a.created) AND b.parent_id = '3'")
                .query()
                .listOfRows());
        return all;
    }

    private Map<Path, Object> files() throws IOException {
        Map<Path, Object> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(directory.root())) {
            for (Path path : all.filter(Files::isRegularFile).toList()) {
                files.put(path, Hashing.crc32c().hashBytes(Files.readAllBytes(path)));
            }
        }
        return files;
    }

    private void assertRefused(String fault) throws IOException {
        Map<Path, Object> before = files();
        assertThatThrownBy(() -> new Database(directory).close())
                .isInstanceOf(CoppiceException.class)
                .hasMessageContainingAll(fault, "restore a backup", "accept-catalog");
        assertThat(files()).isEqualTo(before);
    }

    /** Damage may hit space that is not in use. */
    private boolean isRefusedOrWhole(byte[] bytes) throws IOException {
        Files.write(file, bytes);
        Files.write(directory.root().resolve(CommitMarker.FILE), marker);
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            return contentsOf(database).equals(contents);
        } catch (CoppiceException e) {
            return String.valueOf(e.getMessage()).contains("restore a backup")
                    && Arrays.equals(Files.readAllBytes(file), bytes);
        }
    }

    @Test
    void aMissingEmptyOrOlderFileIsRefused() throws IOException {
        Files.delete(file);
        assertRefused("is missing");
        Files.createFile(file);
        assertRefused("is empty");
        Files.write(file, older);
        assertRefused("lacks the latest changes");
    }

    @Test
    void tablesWithNoCatalogAreRefusedWithoutAWitnessToo() throws IOException {
        Files.delete(file);
        Files.delete(directory.root().resolve(CommitMarker.FILE));
        Files.createFile(Files.createDirectory(directory.tables().resolve("f")).resolve("0-1-2.parquet"));
        assertRefused("is missing");
    }

    @Test
    void anotherDirectorysFileIsRefused(@TempDir Path other) throws IOException {
        new Database(DataDirectory.create(other)).close();
        Files.write(file, Files.readAllBytes(other.resolve("catalog/catalog.mv.db")));
        assertRefused("another data directory");
    }

    @Test
    void noTruncationLosesACommitInSilence() throws IOException {
        for (int length = 0; length < whole.length; length += 3000) {
            assertThat(isRefusedOrWhole(Arrays.copyOf(whole, length)))
                    .as("%d bytes", length)
                    .isTrue();
        }
    }

    /** Each copy by itself, so that an index differs from its table. */
    @ParameterizedTest
    @ValueSource(strings = {"name", "text", "path", "password", "token", "query", "entry", "parent", "record"})
    void aFlippedBitInAnyKeyOrValueIsRefused(String what) throws IOException {
        byte[] text = ("its-" + what).getBytes(StandardCharsets.UTF_8);
        byte[] rest = whole.clone();
        assertThat(Bytes.indexOf(rest, text)).isPositive();
        for (int at = Bytes.indexOf(rest, text); at >= 0; at = Bytes.indexOf(rest, text)) {
            rest[at + 5] ^= 1;
            byte[] flipped = whole.clone();
            flipped[at + 5] ^= 1;
            Files.write(file, flipped);
            assertRefused("damaged");
        }
    }

    @Test
    void noFlippedBitChangesARowInSilence() throws IOException {
        Random random = new Random(1);
        for (int flips = 0; flips < FLIPS; ) {
            int at = random.nextInt(whole.length);
            if (whole[at] != 0) {
                byte[] flipped = whole.clone();
                flipped[at] ^= (byte) (1 << random.nextInt(8));
                assertThat(isRefusedOrWhole(flipped)).as("byte %d", at).isTrue();
                flips++;
            }
        }
    }

    /** H2 writes a byte for the type before a short text, and one bit of it tells text from bytes. */
    @Test
    void aValueOfAnotherTypeWithTheSameTextIsRefused() throws IOException {
        byte[] flipped = whole.clone();
        flipped[Bytes.indexOf(whole, "its-query".getBytes(StandardCharsets.UTF_8)) - 1] ^= 0x20;
        Files.write(file, flipped);
        assertRefused("does not match its checksum");
    }

    @Test
    void anOlderFileIsAcceptedOnceWhenAskedFor() throws IOException {
        Files.write(file, older);
        Files.createFile(directory.root().resolve("accept-catalog"));
        new Database(directory).close();
        try (Database database = new Database(directory)) {
            assertThat(database.sql().sql("SELECT name FROM account").query().listOfRows())
                    .isEmpty();
            database.transactDurably(() -> database.sql()
                    .sql("INSERT INTO audit VALUES (DEFAULT, NOW(), '', '')")
                    .update());
        }
        Files.write(file, older);
        assertRefused("lacks the latest changes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name", "path", "token", "parent"})
    void anAcceptedFileHasItsIndexesRebuiltAndIsNotRefusedAgain(String what) throws IOException {
        byte[] text = ("its-" + what).getBytes(StandardCharsets.UTF_8);
        byte[] rest = whole.clone();
        int unharmed = 0;
        for (int at = Bytes.indexOf(rest, text); at >= 0; at = Bytes.indexOf(rest, text)) {
            rest[at + 5] ^= 1;
            byte[] flipped = whole.clone();
            flipped[at + 5] ^= 1;
            Files.write(file, flipped);
            Files.createFile(directory.root().resolve("accept-catalog"));
            new Database(directory).close();
            try (Database database = new Database(directory)) {
                unharmed += contentsOf(database).equals(contents) ? 1 : 0;
            }
        }
        assertThat(unharmed).as("flips that hit only the index").isPositive();
    }

    @Test
    void theWholeFileIsNotRefused() {
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            assertThat(contentsOf(database)).isEqualTo(contents);
        }
    }

    @Test
    void aRecordThatCannotBeReadIsCalledDamage() {
        try (Database database = new Database(directory)) {
            assertThatThrownBy(() -> new Catalog(database, Clock.systemUTC(), HistoryBudget.NONE, files -> {}))
                    .isInstanceOf(CoppiceException.class)
                    .hasMessageContainingAll("damaged", "restore a backup");
        }
    }

    @Test
    void aTornMarkerIsNoFault() throws IOException {
        marker[30] ^= 1;
        Files.write(directory.root().resolve(CommitMarker.FILE), marker);
        try (Database database = new Database(directory)) {
            assertThat(contentsOf(database)).isEqualTo(contents);
        }
    }

    @Test
    void damageWhileItRunsIsNotReadOrBackedUp() throws IOException {
        try (Database database = new Database(directory)) {
            byte[] bytes = Files.readAllBytes(file);
            bytes[Bytes.indexOf(bytes, "its-record".getBytes(StandardCharsets.UTF_8))] ^= 1;
            Files.write(file, bytes);
            assertThatThrownBy(() -> database.copyTo(directory.scratch().resolve("copy")))
                    .hasRootCauseMessage("The catalog's file is damaged");
            assertThat(database.fault()).get().asString().contains("damaged");
            assertThatThrownBy(() -> database.transact(() -> {})).hasMessageContaining("damaged");
        }
    }
}
