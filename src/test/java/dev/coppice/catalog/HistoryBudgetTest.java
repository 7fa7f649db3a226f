package dev.coppice.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.commit.AppendFiles;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.commit.ReplacePartitions;
import dev.coppice.catalog.commit.RewriteFiles;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.testing.MovableClock;
import dev.coppice.type.ScalarType;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the catalog keeps of the past, and for how long, by files that are only names. */
class HistoryBudgetTest {
    private static final DatasetId DATASET = new DatasetId("my-project", "d");
    private static final TableId TABLE = DATASET.table("t");
    private static final TableId OTHER = DATASET.table("other");

    private final MovableClock clock = new MovableClock();
    private final List<String> deleted = new ArrayList<>();
    private Database database;
    private Catalog catalog;
    private long shortfall;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = new Database(DataDirectory.create(folder));
        reopen(1000, 10_000);
        catalog.commit(draft -> {
            draft.createProject(DATASET.projectId(), "Mine");
            draft.createDataset(Dataset.of(DATASET), User.ADMIN);
            Stream.of(TABLE, OTHER)
                    .forEach(id -> draft.createTable(
                            Table.of(id, Definition.STORED, Schema.of(List.of(Column.of(0, "n", ScalarType.INT64))))));
        });
    }

    @AfterEach
    void close() {
        database.close();
    }

    private void reopen(long bytes, long weight) {
        catalog = new Catalog(database, clock, new HistoryBudget(bytes, weight, () -> shortfall), files -> {
            files.forEach(file -> deleted.add(file.path()));
            shortfall -= files.stream().mapToLong(DataFile::physicalBytes).sum();
        });
    }

    private DataFile file(String name, long bytes) {
        return new DataFile(name, new PartitionId(0), 1, bytes, bytes, clock.instant(), List.of());
    }

    /** Returns a moment at which the table had that file alone. */
    private Instant overwrite(TableId table, String name, long bytes) {
        catalog.commit(draft ->
                draft.apply(new ReplacePartitions(draft.snapshot().table(table), null, List.of(file(name, bytes)))));
        clock.advance(Duration.ofSeconds(1));
        return clock.instant().minusMillis(500);
    }

    private Timeline timeline() {
        return catalog.snapshot().timeline(TABLE, clock.instant());
    }

    private List<DataFile> filesAt(Instant moment) {
        return timeline().at(moment).table().files().list();
    }

    @Test
    void pastTheBudgetTheOldestOfAllTablesGoesFirstAndTheTableSaysFromWhenItCanBeRead() {
        Instant first = overwrite(TABLE, "a", 400);
        Instant second = overwrite(TABLE, "b", 400);
        overwrite(OTHER, "x", 400);
        catalog.commit(draft -> draft.dropTable(OTHER));
        catalog.trimHistory();
        assertThat(catalog.historyBytes()).isEqualTo(800);
        assertThat(filesAt(first)).extracting(DataFile::path).containsExactly("a");

        overwrite(TABLE, "c", 400);
        catalog.trimHistory();

        assertThat(deleted).containsExactly("a");
        assertThat(filesAt(second)).extracting(DataFile::path).containsExactly("b");
        assertThat(timeline().earliest()).isBetween(first, second);
        assertThatThrownBy(() -> filesAt(first))
                .hasMessageEndingWith("Cannot read before "
                        + timeline().earliest().plusNanos(999_999).toEpochMilli() + ".");
        assertThat(catalog.snapshot().deletions(clock.instant())).hasSize(1);
    }

    @Test
    void onALowDiskThePastGivesWayEvenToAWriteThatBeganBefore() {
        overwrite(TABLE, "a", 100);
        overwrite(TABLE, "b", 100);
        overwrite(TABLE, "c", 100);
        try (Lease writer = catalog.lease()) {
            overwrite(TABLE, "d", 100);
            shortfall = 50;
            catalog.makeRoom();
            assertThat(deleted).containsExactly("a");

            shortfall = 1 << 30;
            catalog.makeRoom();
            assertThat(writer.snapshot().table(TABLE).files().list())
                    .extracting(DataFile::path)
                    .containsExactly("c");
            assertThat(deleted).containsExactly("a", "b");
        }
        assertThat(deleted).containsExactly("a", "b", "c");
    }

    @Test
    void erasedFilesThatAJobStillHoldsDoNotCountAsRoom() {
        overwrite(TABLE, "a", 100);
        overwrite(TABLE, "b", 100);
        overwrite(OTHER, "held", 500);
        try (Lease writer = catalog.lease()) {
            overwrite(OTHER, "x", 1);
            catalog.commit(draft -> new Erasure(draft).historyOf(OTHER));
            shortfall = 50;
            catalog.makeRoom();
            assertThat(deleted).containsExactly("a");
            assertThat(writer.snapshot().table(OTHER).files().physicalBytes()).isEqualTo(500);
        }
    }

    @Test
    void whileABackupRunsNoMoreIsErasedThanWillDoAfterIt() {
        overwrite(TABLE, "a", 100);
        Instant second = overwrite(TABLE, "b", 100);
        overwrite(TABLE, "c", 100);
        Lease backup = catalog.leaseWithPast();
        shortfall = 50;
        catalog.makeRoom();
        catalog.makeRoom();
        assertThat(deleted).isEmpty();
        backup.close();
        assertThat(deleted).containsExactly("a");
        assertThat(filesAt(second)).extracting(DataFile::path).containsExactly("b");
    }

    @Test
    void aPinUnderALeaseFromBeforeAnErasureKeepsNothing() {
        overwrite(TABLE, "a", 100);
        try (Lease reader = catalog.lease()) {
            overwrite(TABLE, "b", 100);
            catalog.erase(draft -> new Erasure(draft).historyOf(TABLE));
            assertThat(catalog.pin(reader.snapshot().table(TABLE).files().list())
                            .holds())
                    .isFalse();
        }
        assertThat(deleted).containsExactly("a");
    }

    @Test
    void aCommitMakesRoomFirst() {
        overwrite(TABLE, "a", 100);
        overwrite(TABLE, "b", 100);
        shortfall = 50;
        catalog.commit(draft -> assertThat(deleted).containsExactly("a"));
    }

    @Test
    void aDeletionThatWasPromisedRoomStays() {
        overwrite(TABLE, "a", 100);
        overwrite(TABLE, "b", 100);
        overwrite(OTHER, "large", 950);
        assertThat(catalog.hasRoomInHistory(950)).isTrue();
        catalog.commit(draft -> draft.dropTable(OTHER));
        catalog.trimHistory();
        assertThat(deleted).containsExactly("a");
    }

    @Test
    void filesThatSomethingElseHasFreeNothingAndOneTrimIsEnough() {
        for (int turn = 0; turn < 20; turn++) {
            overwrite(TABLE, "own" + turn, 50);
            catalog.commit(draft -> draft.replaceTable(draft.snapshot()
                    .table(TABLE)
                    .likeness(TABLE, Definition.STORED)
                    .withFiles(draft.snapshot().table(OTHER).files())));
            if (turn == 0) {
                overwrite(OTHER, "shared", 900);
            }
        }
        shortfall = 260;
        List<Snapshot> trims = new ArrayList<>();
        catalog.watch((before, after) -> trims.add(after));
        catalog.trimHistory();
        assertThat(deleted).containsExactlyInAnyOrder("own0", "own1", "own2", "own3", "own4", "own5");
        assertThat(trims).hasSize(1);
    }

    @Test
    void aBusyTableLosesItsOwnPastAndNotAnothers() {
        reopen(1 << 20, 200);
        Instant early = overwrite(TABLE, "a", 1);
        overwrite(TABLE, "b", 1);
        for (int turn = 0; turn < 150; turn++) {
            overwrite(OTHER, "busy" + turn, 1);
        }
        catalog.trimHistory();

        assertThat(filesAt(early)).extracting(DataFile::path).containsExactly("a");
        assertThat(deleted).contains("busy0").doesNotContain("busy140");
    }

    @Test
    void deletedDatasetsWithNoTablesAreLimitedToo() {
        reopen(1000, 50);
        DatasetId empty = new DatasetId("my-project", "empty");
        for (int turn = 0; turn < 20; turn++) {
            clock.advance(Duration.ofSeconds(1));
            catalog.commit(draft -> draft.createDataset(Dataset.of(empty), User.ADMIN));
            catalog.commit(draft -> draft.dropDataset(empty, false));
        }
        catalog.trimHistory();
        assertThat(catalog.snapshot().deletions(clock.instant())).hasSizeBetween(1, 6);
    }

    @Test
    void theTextOfReplacedViewsCounts() {
        reopen(1000, 1000);
        TableId view = DATASET.table("v");
        Schema schema = catalog.snapshot().table(TABLE).schema();
        for (int turn = 0; turn < 10; turn++) {
            clock.advance(Duration.ofSeconds(1));
            Table next = Table.of(view, new Definition.View("SELECT " + turn + " AS n" + " ".repeat(100_000)), schema);
            catalog.commit(draft -> draft.replaceTable(next));
        }
        catalog.trimHistory();
        assertThat(catalog.snapshot().timeline(view, clock.instant()).steps()).hasSize(2);
    }

    @Test
    void aReaderOfThePastKeepsWhatIsErasedUntilItEnds() {
        overwrite(TABLE, "a", 100);
        overwrite(TABLE, "b", 100);
        Lease reader = catalog.leaseWithPast();
        catalog.commit(draft -> new Erasure(draft).historyOf(TABLE));
        assertThat(deleted).isEmpty();
        reader.close();
        assertThat(deleted).containsExactly("a");
    }

    @Test
    void revisionsThatHoldNoFilesAreLimitedToo() {
        reopen(1000, 50);
        IntStream.range(0, 100).forEach(n -> append(file("f" + n, 1)));
        catalog.trimHistory();
        assertThat(timeline().steps().count()).isBetween(20L, 25L);
        assertThat(deleted).isEmpty();
    }

    @Test
    void aDeletedTableKeepsTheWindowThatItsDatasetHadThen() {
        overwrite(OTHER, "x", 1);
        catalog.commit(draft -> draft.dropTable(OTHER));
        overwrite(TABLE, "a", 1);
        overwrite(TABLE, "b", 1);
        catalog.commit(draft -> draft.updateDataset(
                DATASET, old -> old.withStorage(old.storage().with(StorageOption.MAX_TIME_TRAVEL_HOURS, "48"))));
        clock.advance(Duration.ofHours(49));
        reopen(1000, 10_000);
        catalog.trimHistory();
        assertThat(deleted).containsExactly("a");

        clock.advance(Duration.ofDays(5));
        catalog.trimHistory();
        assertThat(deleted).containsExactly("a", "x");
        assertThat(catalog.snapshot().allHistories()).isEmpty();
    }

    @Test
    void mergingEachSmallInsertIntoALargeFileKeepsFewCopiesAndEveryVersion() {
        reopen(Long.MAX_VALUE, Long.MAX_VALUE);
        overwrite(TABLE, "base", 100_000);
        Map<Instant, Long> rows = new HashMap<>();
        for (int insert = 1; insert <= 300; insert++) {
            append(file("row" + insert, 1000));
            rows.put(clock.instant(), insert + 1L);
            clock.advance(Duration.ofSeconds(1));
            DataFile merged = new DataFile(
                    "merged" + insert, new PartitionId(0), insert + 1, 100_000 + insert, 1, clock.instant(), List.of());
            catalog.commit(draft -> {
                Table table = draft.snapshot().table(TABLE);
                draft.apply(new RewriteFiles(
                        table,
                        List.of(new RewriteFiles.RewriteGroup(table.files().list(), List.of(merged)))));
            });
        }
        reopen(Long.MAX_VALUE, Long.MAX_VALUE);

        assertThat(catalog.historyBytes()).isLessThan(2 * (100_000 + 300 * 1000));
        rows.forEach((moment, count) -> {
            assertThat(timeline().at(moment).table().files().rows()).isEqualTo(count);
            assertThat(filesAt(moment)).extracting(DataFile::path).doesNotContainAnyElementsOf(deleted);
        });
    }

    private void append(DataFile file) {
        catalog.commit(draft -> draft.apply(new AppendFiles(draft.snapshot().table(TABLE), List.of(file))));
    }
}
