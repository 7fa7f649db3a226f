package dev.coppice.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.DataDirectory;
import dev.coppice.testing.Zips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

class MigrationsTest {
    private DataDirectory directory;
    private Path file;

    @TempDir
    private Path folder;

    @BeforeEach
    void extract() throws IOException {
        directory = DataDirectory.create(Zips.extract(Path.of("src/test/resources/formats/2.zip")));
        file = directory.catalog().resolve("catalog.mv.db");
    }

    @AfterEach
    void delete() throws IOException {
        WatchedFiles.stopWatching();
        FileSystemUtils.deleteRecursively(directory.root());
    }

    /** The catalog is so large that H2 saves the migration in parts. */
    @Test
    void aKillDuringAnUpgradeLosesNothing() throws IOException {
        changeOldCatalog("""
                INSERT INTO audit (document) SELECT CONCAT('{"time": "2024-01-01T00:00:00Z", "user": "ada", "action": "',
                    SPACE(20000), '"}') FROM SYSTEM_RANGE(1, 500)""");
        byte[] before = Files.readAllBytes(file);
        List<Boolean> untouched = new ArrayList<>();
        List<Path> kills = new ArrayList<>();
        WatchedFiles.watch(() -> {
            untouched.add(Arrays.equals(Files.readAllBytes(file), before));
            if (Integer.bitCount(untouched.size()) == 1) {
                kills.add(folder.resolve("kill" + kills.size()));
                FileSystemUtils.copyRecursively(
                        directory.catalog(), kills.get(kills.size() - 1).resolve("catalog"));
            }
        });
        List<Object> whole;
        try (Database database = new Database(directory, WatchedFiles.NAME)) {
            WatchedFiles.stopWatching();
            whole = contentsOf(database);
        }
        assertThat(untouched)
                .as("the old file, and then the new")
                .startsWith(true, true, true, true)
                .isSortedAccordingTo(Comparator.reverseOrder());
        for (Path kill : kills.subList(kills.size() - 2, kills.size())) {
            try (Database database = new Database(DataDirectory.create(kill))) {
                assertThat(contentsOf(database)).isEqualTo(whole);
            }
            assertThat(kill.resolve("catalog/upgrade")).doesNotExist();
        }
    }

    @Test
    void anUpgradeThatFailsLeavesTheOldCatalog() throws IOException {
        changeOldCatalog("UPDATE resource SET document = '{' WHERE kind = 'table'");
        byte[] before = Files.readAllBytes(file);
        assertThatThrownBy(() -> new Database(directory))
                .hasMessageContainingAll("could not be upgraded", "restore a backup");
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void anUnreadableJobIsLeftOut() {
        changeOldCatalog("""
                INSERT INTO job SELECT project, '!' || x, NULL, user_name, created, done,
                    CASE x WHEN 1 THEN '{' WHEN 2 THEN '{}' WHEN 3 THEN REPLACE(document, '"created":"', '"created":"?')
                        ELSE REPLACE(document, '"' || id || '"', '"!4"') END
                FROM (SELECT * FROM job LIMIT 1), SYSTEM_RANGE(1, 4)""");
        try (Database database = new Database(directory)) {
            assertThat(database.sql()
                            .sql("SELECT id FROM job")
                            .query(String.class)
                            .list())
                    .hasSizeGreaterThan(1)
                    .filteredOn(id -> id.startsWith("!"))
                    .containsExactly("!4");
        }
    }

    private void changeOldCatalog(String statement) {
        String url = "jdbc:h2:file:" + directory.catalog().resolve("catalog") + ";MAX_COMPACT_TIME=0";
        JdbcClient.create(new DriverManagerDataSource(url, "", ""))
                .sql(statement)
                .update();
    }

    private static List<Object> contentsOf(Database database) {
        return Stream.of(
                        "project",
                        "dataset",
                        "catalog_table",
                        "table_file",
                        "routine",
                        "policy",
                        "job",
                        "audit",
                        "account",
                        "saved_query")
                .<Object>map(table ->
                        database.sql().sql("SELECT * FROM " + table).query().listOfRows())
                .toList();
    }
}
