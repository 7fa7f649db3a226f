package dev.coppice.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.HistoryBudget;
import dev.coppice.catalog.Lease;
import dev.coppice.catalog.Pin;
import dev.coppice.catalog.commit.AppendFiles;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.OverwriteFiles;
import dev.coppice.catalog.commit.RewriteFiles;
import dev.coppice.catalog.commit.UnknownOutcomeException;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.testing.MovableClock;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
    private static final DatasetId DATASET = new DatasetId("some-project", "d");
    private static final TableId TABLE = DATASET.table("t");
    private static final TableId COPY = DATASET.table("copy");
    private static final Partitioning DAILY = new Partitioning.ByTime(1, Granularity.DAY);
    private static final Instant NEW_YEAR = Instant.parse("2024-01-01T00:00:00Z");

    private final MovableClock clock = new MovableClock();
    private final List<DataFile> deleted = new ArrayList<>();
    private final DataFile first = file("first", 0);
    private final DataFile second = file("second", 1);

    @TempDir
    Path folder;

    private Database database;
    private Catalog catalog;

    @BeforeEach
    void createTable() {
        clock.set(NEW_YEAR);
        open();
        Type nested = new ArrayType(StructType.of(new StructType.Field("x", ScalarType.JSON)));
        Schema schema = Schema.of(List.of(Column.of(0, "day", ScalarType.DATE), Column.of(0, "nested", nested)));
        catalog.commit(draft -> {
            draft.createProject(DATASET.projectId(), "Some project");
            draft.createDataset(Dataset.of(DATASET), User.ADMIN);
            draft.createTable(Table.of(TABLE, Definition.STORED, schema)
                    .withLayout(new Layout(DAILY, List.of(1)))
                    .withFiles(TableFiles.of(List.of(first, second))));
        });
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void everythingIsThereAfterARestart() {
        Snapshot before = catalog.snapshot();
        reopen();
        Snapshot after = catalog.snapshot();
        assertThat(after.table(TABLE).files().list()).containsExactly(first, second);
        assertThat(after.table(TABLE).withFiles(TableFiles.EMPTY))
                .isEqualTo(before.table(TABLE).withFiles(TableFiles.EMPTY));
        assertThat(after.dataset(DATASET)).isEqualTo(before.dataset(DATASET));
        assertThat(after.policies()).isEqualTo(before.policies());
    }

    @Test
    void anAppendKeepsItsVersionAndTimeAfterARestart() {
        clock.advance(Duration.ofHours(1));
        DataFile third = file("third", 1);
        Table appended = catalog.commit(
                        draft -> draft.apply(new AppendFiles(draft.snapshot().table(TABLE), List.of(third))))
                .table(TABLE);
        reopen();
        Table loaded = catalog.snapshot().table(TABLE);
        assertThat(loaded.modified()).isAfterOrEqualTo(NEW_YEAR.plusSeconds(3600));
        assertThat(loaded.files().list()).containsExactly(first, second, third);
        assertThat(loaded.withFiles(TableFiles.EMPTY)).isEqualTo(appended.withFiles(TableFiles.EMPTY));
    }

    @Test
    void aChangeThatThrowsLeavesNoTrace() {
        assertThatThrownBy(() -> catalog.commit(draft -> {
                    draft.dropTable(TABLE);
                    draft.dropTable(TABLE);
                }))
                .hasMessage("Not found: Table some-project:d.t");
        assertThat(catalog.snapshot().exists(TABLE)).isTrue();
        assertThat(deleted).isEmpty();
    }

    @Test
    void filesOutliveTheirTableWhileAReaderHoldsThem() {
        try (Lease reader = catalog.lease()) {
            catalog.commit(draft -> draft.dropTable(TABLE));
            assertThat(reader.snapshot().table(TABLE).files().rows()).isEqualTo(2);
            assertThat(deleted).isEmpty();
        }
        assertThat(deleted).containsExactly(first, second);
    }

    @Test
    void aPinKeepsItsOwnFilesAndNoOthers() {
        try (Pin pin = catalog.pin(List.of(first))) {
            Pin another = catalog.pin(List.of(first));
            catalog.commit(draft -> draft.dropTable(TABLE));
            another.close();
            catalog.trimHistory();
            assertThat(deleted).containsExactly(second);
            assertThat(pin.holds()).isTrue();
        }
        assertThat(deleted).containsExactly(second, first);
    }

    @Test
    void aPinnedFileGoesAtTheNextStart() {
        catalog.pin(List.of(first));
        catalog.commit(draft -> draft.dropTable(TABLE));
        reopen();
        assertThat(deleted).containsExactly(second, first);
    }

    @Test
    void aPinOfADroppedFileGivesWayToAFullDisk() {
        catalog = new Catalog(database, clock, new HistoryBudget(0, 0, () -> 1), deleted::addAll);
        Pin pin = catalog.pin(List.of(first));
        catalog.makeRoom();
        assertThat(pin.holds()).isTrue();
        catalog.commit(draft -> draft.dropTable(TABLE));
        catalog.makeRoom();
        assertThat(pin.holds()).isFalse();
        pin.close();
        assertThat(deleted).containsExactly(second, first);
    }

    @Test
    void filesThatAStopLeftBehindGoAtTheNextStart() {
        catalog.lease();
        catalog.commit(draft -> draft.dropTable(TABLE));
        reopen();
        assertThat(deleted).containsExactlyInAnyOrder(first, second);
    }

    @Test
    void aCopyMadeFromAnOldSnapshotKeepsItsFiles() {
        try (Lease reader = catalog.lease()) {
            catalog.commit(draft -> draft.dropTable(TABLE));
            catalog.commit(
                    draft -> draft.createTable(reader.snapshot().table(TABLE).withId(COPY)));
        }
        reopen();
        assertThat(deleted).isEmpty();
        catalog.commit(draft -> draft.dropDataset(DATASET, true));
        assertThat(deleted).containsExactly(first, second);
    }

    @Test
    void aRenameKeepsFilesAndGrants() {
        Grant grant = Grant.toUser(Role.DATA_VIEWER, "reader");
        catalog.commit(draft -> draft.updatePolicy(TABLE, policy -> policy.granting(grant)));
        catalog.commit(draft -> draft.renameTable(TABLE, COPY));
        reopen();
        assertThat(catalog.snapshot().table(COPY).files().list()).containsExactly(first, second);
        assertThat(catalog.snapshot().policy(COPY).grants()).containsExactly(grant);
        assertThat(catalog.snapshot().policy(TABLE)).isEqualTo(Policy.NONE);
        assertThat(deleted).isEmpty();
    }

    @Test
    void aFileIsListedForDeletionUntilItsReadersHaveGone() {
        DataFile third = file("third", 0);
        DataFile merged = file("merged", 0);
        try (Lease reader = catalog.lease()) {
            catalog.commit(draft ->
                    draft.apply(new OverwriteFiles(draft.snapshot().table(TABLE), List.of(second), List.of(third))));
            catalog.commit(draft -> draft.renameTable(TABLE, COPY));
            rewrite(COPY, List.of(first, third), merged);
            assertThat(stays()).containsExactlyInAnyOrder("first gone", "second gone", "third gone", "merged");
            catalog.commit(draft -> draft.dropTable(COPY));
            assertThat(stays()).endsWith("merged gone");
            assertThat(reader.snapshot().exists(TABLE)).isTrue();
        }
        assertThat(stays()).isEmpty();
    }

    @Test
    void aFileStaysWhileACopyHasItAndADroppedCopyLeavesNoRow() {
        Table source = catalog.snapshot().table(TABLE);
        for (int copies = 0; copies < 3; copies++) {
            catalog.commit(draft ->
                    draft.replaceTable(source.likeness(COPY, Definition.STORED).withFiles(source.files())));
        }
        catalog.commit(draft -> draft.apply(new OverwriteFiles(source, List.of(first), List.of())));
        reopen();
        assertThat(stays()).containsExactly("second", "first", "second");
        assertThat(deleted).isEmpty();
        catalog.commit(draft -> draft.dropTable(COPY));
        assertThat(stays()).containsExactly("second");
        assertThat(deleted).containsExactly(first);
    }

    @Test
    void filesThatNoTableTookGoAtTheNextStart() {
        DataFile unused = file("unused", 0);
        catalog.lease();
        catalog.commit(draft -> {}, List.of(unused));
        reopen();
        assertThat(deleted).containsExactly(unused);
    }

    @Test
    void filesKeepTheirOrderWhenSomeInTheMiddleAreRewritten() {
        DataFile middle = file("middle", 0);
        DataFile last = file("last", 0);
        DataFile merged = file("merged", 0);
        catalog.commit(draft ->
                draft.apply(new OverwriteFiles(draft.snapshot().table(TABLE), List.of(), List.of(middle, last))));
        catalog.commit(draft -> draft.renameTable(TABLE, COPY));
        rewrite(COPY, List.of(middle), merged);
        reopen();
        assertThat(catalog.snapshot().table(COPY).files().list()).containsExactly(first, merged, last, second);
        assertThat(stays()).containsExactlyInAnyOrder("first", "second", "merged", "last");
    }

    private void rewrite(TableId table, List<DataFile> files, DataFile merged) {
        catalog.commit(draft -> draft.apply(new RewriteFiles(
                draft.snapshot().table(table), List.of(new RewriteFiles.RewriteGroup(files, List.of(merged))))));
    }

    private List<String> stays() {
        return database.sql()
                .sql("SELECT CONCAT(path, NVL2(table_key, '', ' gone')) FROM table_file ORDER BY id")
                .query((row, index) -> row.getString(1))
                .list();
    }

    @Test
    void aPartitionExpiresCountingFromItsEnd() {
        setOptions(TableOptions.NONE.withPartitionExpiration(Duration.ofHours(6)));
        clock.advance(Duration.ofHours(29));
        assertThat(catalog.snapshot().table(TABLE).files().list()).containsExactly(first, second);
        clock.advance(Duration.ofHours(1));
        assertThat(catalog.snapshot().table(TABLE).files().list()).containsExactly(second);
        assertThat(deleted).containsExactly(first);
    }

    @Test
    void aDatasetsDefaultExpirationReachesOnlyNewTables() {
        catalog.commit(draft -> {
            draft.updateDataset(DATASET, dataset -> dataset.withDefaultExpirations(Duration.ofDays(1), null));
            draft.createTable(Table.of(COPY, Definition.STORED, Schema.EMPTY));
        });
        clock.advance(Duration.ofDays(1));
        assertThat(catalog.snapshot().tables(DATASET)).extracting(Table::id).containsExactly(TABLE);
    }

    @Test
    void aFailedCommitDeletesNothingAndTheNextOneStartsFromTheDisk() {
        database.transact(() ->
                database.sql().sql("ALTER TABLE table_file RENAME TO away").update());
        assertThatThrownBy(() -> catalog.commit(draft -> draft.dropTable(TABLE)))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(deleted).isEmpty();
        database.transact(() ->
                database.sql().sql("ALTER TABLE away RENAME TO table_file").update());
        catalog.commit(
                draft -> draft.apply(new OverwriteFiles(draft.snapshot().table(TABLE), List.of(first), List.of())));
        assertThat(deleted).containsExactly(first);
    }

    @Test
    void aBackupAfterACommitOfUnknownOutcomeSeesWhatTheDiskHas() {
        database.close();
        WatchedFiles.stopWatching();
        database = new Database(DataDirectory.create(folder), WatchedFiles.NAME);
        catalog = new Catalog(database, clock, HistoryBudget.NONE, deleted::addAll);
        WatchedFiles.watch(() -> {
            if (StackWalker.getInstance()
                    .walk(calls -> calls.anyMatch(call -> call.getMethodName().equals("force")))) {
                throw new IOException("The sync failed");
            }
        });
        try {
            assertThatThrownBy(() -> catalog.commit(draft -> draft.dropTable(TABLE)))
                    .isInstanceOf(UnknownOutcomeException.class);
        } finally {
            WatchedFiles.stopWatching();
        }
        assertThat(deleted).isEmpty();
        try (Lease lease = catalog.leaseWhile(() -> {})) {
            assertThat(lease.snapshot().findTable(TABLE)).isEmpty();
        }
    }

    @Test
    void whatHasExpiredIsHiddenWhileTheCatalogCannotBeWrittenAndDeletedOnceItCan() {
        database.close();
        WatchedFiles.stopWatching();
        database = new Database(DataDirectory.create(folder), WatchedFiles.NAME);
        catalog = new Catalog(database, clock, HistoryBudget.NONE, deleted::addAll);
        Instant end = NEW_YEAR.plusSeconds(60);
        setOptions(TableOptions.NONE.withExpiration(end));
        WatchedFiles.watch(() -> {
            throw new IOException("Read-only file system");
        });
        try {
            clock.set(end);
            assertThat(catalog.snapshot().findTable(TABLE)).isEmpty();
            try (Lease lease = catalog.lease()) {
                assertThat(lease.snapshot().findTable(TABLE)).isEmpty();
            }
            catalog.dropExpired();
            assertThat(deleted).isEmpty();
        } finally {
            WatchedFiles.stopWatching();
        }
        catalog.dropExpired();
        assertThat(deleted).containsExactlyInAnyOrder(first, second);
        assertThat(catalog.audit("", 0, 9))
                .filteredOn(entry -> entry.action().contains("had expired"))
                .hasSize(1);
    }

    @Test
    void onAFullDiskNothingIsAddedButATableCanBeDropped() throws IOException {
        database.close();
        Path reserve = folder.resolve("reserve");
        AtomicLong room = new AtomicLong(Files.size(reserve));
        File disk = new File(folder.toString()) {
            @Override
            public long getUsableSpace() {
                return Math.max(0, room.get() - reserve.toFile().length());
            }
        };
        WatchedFiles.watch(() -> {
            if (disk.getUsableSpace() == 0 && Files.size(reserve) > 0) {
                throw new IOException("No space left on device");
            }
        });
        Consumer<Draft> add =
                draft -> draft.createDataset(Dataset.of(DATASET.projectId().dataset("e")), User.ADMIN);
        try {
            database = new Database(DataDirectory.create(folder), WatchedFiles.NAME, disk);
            catalog = new Catalog(database, clock, HistoryBudget.NONE, deleted::addAll);
            assertThatThrownBy(() -> catalog.commit(add)).hasMessageContaining("is full");
            catalog.commit(draft -> draft.dropTable(TABLE));
            assertThat(deleted).containsExactlyInAnyOrder(first, second);
            assertThat(database.fault()).isPresent();
            room.set(1L << 30);
            assertThat(database.fault()).isEmpty();
            catalog.commit(add);
        } finally {
            WatchedFiles.stopWatching();
        }
    }

    @Test
    void aReaderThatFreesNothingDoesNotWaitForAWriter() {
        try (Lease old = catalog.lease()) {
            catalog.commit(draft -> draft.dropTable(TABLE));
            catalog.commit(draft -> assertThat(
                            CompletableFuture.runAsync(() -> catalog.lease().close()))
                    .succeedsWithin(Duration.ofSeconds(30)));
            assertThat(old.snapshot().findTable(TABLE)).isPresent();
            assertThat(deleted).isEmpty();
        }
        assertThat(deleted).containsExactly(first, second);
    }

    @Test
    void aNewerFormatIsRefused() {
        database.transact(() -> database.sql().sql("""
                INSERT INTO "flyway_schema_history" VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 0, '', NOW(), 0, TRUE)""").update());
        assertThatThrownBy(this::reopen).hasMessageContaining("has format version 999, which a newer Coppice wrote");
    }

    private void setOptions(TableOptions options) {
        Table table = catalog.snapshot().table(TABLE);
        catalog.commit(new UpdateMetadata(table, table.withOptions(options)));
    }

    private void open() {
        database = new Database(DataDirectory.create(folder));
        catalog = new Catalog(database, clock, HistoryBudget.NONE, deleted::addAll);
    }

    private void reopen() {
        database.close();
        open();
    }

    private static DataFile file(String path, int day) {
        return new DataFile(
                path,
                DAILY.partitionOf(Micros.of(NEW_YEAR.plus(Duration.ofDays(day)))),
                1,
                100,
                8,
                NEW_YEAR,
                List.of(1));
    }
}
