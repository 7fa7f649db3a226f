package dev.coppice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Zips;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {

    @Test
    void aBackupHasEmptyFoldersAndTheLastJob(@TempDir Path scratch) throws Exception {
        TestWarehouse live = TestWarehouse.fresh();
        List<BucketPath> empty = List.of(BucketPath.parse("gs://empty/"), BucketPath.parse("gs://hollow/inner/"));
        empty.forEach(folder -> live.get(BucketService.class).createFolder(User.ADMIN, folder));
        JobId last = live.run("SELECT 1").job().id();
        Path zip = scratch.resolve("backup.zip");
        live.get(Backup.class).writeTo(Files.newOutputStream(zip));
        try (TestWarehouse restored = new TestWarehouse(Zips.extract(zip), 0)) {
            assertThat(empty)
                    .allMatch(folder -> restored.get(BucketService.class)
                            .list(User.ADMIN, folder)
                            .isEmpty());
            assertThat(restored.get(Jobs.class)
                            .get(User.ADMIN, last)
                            .join()
                            .report()
                            .statementType())
                    .isEqualTo("SELECT");
        }
    }

    @Test
    void aBackupTakenDuringWritesRestoresToOneMoment(@TempDir Path scratch) throws Exception {
        TestWarehouse live = TestWarehouse.fresh();
        live.run("""
                CREATE TABLE here AS SELECT 100 AS coins;
                CREATE TABLE there AS SELECT 0 AS coins;
                EXPORT DATA OPTIONS (uri = 'gs://backed-up/*.csv', format = 'CSV', overwrite = TRUE) AS SELECT 7 AS a;
                CREATE EXTERNAL TABLE outside (a INT64) OPTIONS (format = 'CSV', uris = ['gs://backed-up/*.csv'])""");
        AtomicBoolean stop = new AtomicBoolean();
        CompletableFuture<Void> mover = CompletableFuture.runAsync(() -> {
            while (!stop.get()) {
                live.run(
                        "BEGIN TRANSACTION; UPDATE here SET coins = coins - 1 WHERE TRUE; UPDATE there SET coins = coins + 1 WHERE TRUE; COMMIT");
            }
        });
        try {
            for (int i = 0; i < 3; i++) {
                Path zip = scratch.resolve(i + ".zip");
                live.get(Backup.class).writeTo(Files.newOutputStream(zip));
                try (TestWarehouse restored = new TestWarehouse(Zips.extract(zip), 0)) {
                    assertThat(restored.run("SELECT here.coins + there.coins, a FROM here, there, outside")
                                    .lines())
                            .containsExactly("100 | 7");
                }
            }
        } finally {
            stop.set(true);
            mover.join();
        }
    }
}
