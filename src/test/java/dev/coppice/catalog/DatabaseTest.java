package dev.coppice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.model.DataDirectory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class DatabaseTest {

    /** A kill leaves whatever the file holds when the call returns. */
    @Test
    void aDurableChangeIsInTheFileEvenIfTheBackgroundWriterTookIt(@TempDir Path folder) throws IOException {
        DataDirectory directory = DataDirectory.create(folder);
        try (Database database = new Database(directory)) {
            MVStore store = database.sql().sql("SELECT 1").query(row -> {
                JdbcConnection connection = (JdbcConnection) row.getStatement().getConnection();
                return ((SessionLocal) connection.getSession())
                        .getDatabase()
                        .getStore()
                        .getMvStore();
            });
            AtomicBoolean stop = new AtomicBoolean();
            CompletableFuture<Void> eagerWriter = CompletableFuture.runAsync(() -> {
                while (!stop.get()) {
                    store.tryCommit();
                }
            });
            try {
                for (int i = 0; i < 40; i++) {
                    String mark = UUID.randomUUID().toString();
                    database.transactDurably(
                            sql -> sql.sql("INSERT INTO audit (document) VALUES (CONCAT(?, SPACE(20000)))")
                                    .param(mark)
                                    .update());
                    String file =
                            Files.readString(directory.catalog().resolve("catalog.mv.db"), StandardCharsets.ISO_8859_1);
                    assertThat(file.contains(mark)).isTrue();
                }
            } finally {
                stop.set(true);
                eagerWriter.join();
            }
        }
    }

    /** H2 reuses the space of old versions, and must find its newest one there too. */
    @Test
    void theFileOpensAtTheLastDurableChange(@TempDir Path folder) throws IOException {
        DataDirectory live = DataDirectory.create(folder.resolve("live"));
        Path copy = folder.resolve("copy");
        JdbcClient killed = JdbcClient.create(new DriverManagerDataSource("jdbc:h2:file:" + copy, "", ""));
        try (Database database = new Database(live)) {
            // With no background writer, a copy of the file is what a kill would leave.
            database.sql().sql("SET WRITE_DELAY 0; SET RETENTION_TIME 0").update();
            for (long count = 1; count <= 60; count++) {
                database.transactDurably(sql ->
                        sql.sql("INSERT INTO audit (document) VALUES ('')").update());
                Files.copy(
                        live.catalog().resolve("catalog.mv.db"),
                        folder.resolve("copy.mv.db"),
                        StandardCopyOption.REPLACE_EXISTING);
                assertThat(killed.sql("SELECT COUNT(*) FROM audit")
                                .query(Long.class)
                                .single())
                        .isEqualTo(count);
            }
        }
    }
}
