package dev.coppice.execution.stream;

import static dev.coppice.catalog.stream.StreamException.Kind.INVALID_STREAM_STATE;
import static dev.coppice.catalog.stream.StreamException.Kind.INVALID_STREAM_TYPE;
import static dev.coppice.catalog.stream.StreamException.Kind.OFFSET_ALREADY_EXISTS;
import static dev.coppice.catalog.stream.StreamException.Kind.OFFSET_OUT_OF_RANGE;
import static dev.coppice.catalog.stream.StreamException.Kind.STREAM_ALREADY_COMMITTED;
import static dev.coppice.catalog.stream.StreamException.Kind.STREAM_FINALIZED;
import static dev.coppice.catalog.stream.StreamException.Kind.STREAM_NOT_FOUND;
import static dev.coppice.catalog.stream.WriteStream.Kind.BUFFERED;
import static dev.coppice.catalog.stream.WriteStream.Kind.COMMITTED;
import static dev.coppice.catalog.stream.WriteStream.Kind.PENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Threads;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.format.append.BadRows;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class WriteStreamsTest {
    private static int tables;

    @AutoClose
    private static final TestWarehouse WAREHOUSE = new TestWarehouse(0);

    private final TableId table = TestWarehouse.DATASET.table("t" + ++tables);

    @BeforeAll
    static void createDataset() {
        WAREHOUSE.run("CREATE SCHEMA IF NOT EXISTS d");
    }

    @Test
    void offsetsCountEachRowOnceAcrossARestart() {
        run("CREATE TABLE %s (v STRING)");
        StreamId stream = create(COMMITTED);
        assertThat(append(stream, 0L, "a", "b")).isZero();
        WAREHOUSE.restart();

        assertRefused(() -> append(stream, 0L, "a", "b"), OFFSET_ALREADY_EXISTS);
        assertRefused(() -> append(stream, 3L, "d"), OFFSET_OUT_OF_RANGE);
        assertThat(append(stream, null, "c")).isEqualTo(2);
        assertThat(streams().finish(User.ADMIN, stream)).isEqualTo(3);
        assertRefused(() -> append(stream, 3L, "d"), STREAM_FINALIZED);
        assertThat(values()).isEqualTo("abc");
    }

    @Test
    void pendingStreamsJoinTheirTableTogetherAndInItsLayout() {
        run("CREATE TABLE %s (v STRING) PARTITION BY _PARTITIONDATE CLUSTER BY v");
        StreamId first = create(PENDING);
        StreamId second = create(PENDING);
        append(first, 0L, "d");
        append(first, 1L, "a");
        append(second, null, "c", "b");
        streams().finish(User.ADMIN, first);
        assertThat(refusalsOf(first, second)).containsExactly(INVALID_STREAM_STATE);
        List<Path> staged = stagedFiles();
        WAREHOUSE.restart();
        assertThat(values()).isEmpty();

        streams().finish(User.ADMIN, second);
        assertThat(refusalsOf(first, second, first)).isEmpty();
        assertThat(values()).isEqualTo("abcd");
        assertThat(run("SELECT COUNT(_PARTITIONTIME) FROM %s")).isEqualTo(4L);
        assertThat(WAREHOUSE.table(table.table()).files().list()).hasSize(1);
        assertThat(staged).hasSize(3).allSatisfy(file -> assertThat(file).doesNotExist());
        assertThat(refusalsOf(first, create(COMMITTED), StreamId.defaultOf(table), new StreamId(table, "none")))
                .containsExactly(STREAM_ALREADY_COMMITTED, INVALID_STREAM_TYPE, INVALID_STREAM_TYPE, STREAM_NOT_FOUND);
    }

    @Test
    void aFlushMayEndInsideAnAppend() {
        run("CREATE TABLE %s (v STRING) CLUSTER BY v");
        StreamId stream = create(BUFFERED);
        append(stream, 0L, "e", "d", "c");
        append(stream, 3L, "b", "a");
        flush(stream, 0);
        assertThat(values()).isEqualTo("e");
        flush(stream, 3);
        WAREHOUSE.restart();

        assertThat(values()).isEqualTo("bcde");
        assertRefused(() -> flush(stream, 3), OFFSET_ALREADY_EXISTS);
        assertRefused(() -> flush(stream, 5), OFFSET_OUT_OF_RANGE);
        append(stream, 5L, "f");
        flush(stream, 5);
        assertThat(values()).isEqualTo("abcdef");
        assertThat(stagedFiles()).isEmpty();
    }

    @Test
    void stagedRowsFollowAddedAndRenamedColumns() {
        run("CREATE TABLE %s (old STRING)");
        StreamId stream = create(PENDING);
        append(stream, 0L, "a");
        run("ALTER TABLE %1$s RENAME COLUMN old TO v; ALTER TABLE %1$s ADD COLUMN n INT64");
        append(stream, 1L, "b");
        streams().finish(User.ADMIN, stream);

        assertThat(refusalsOf(stream)).isEmpty();
        assertThat(values()).isEqualTo("ab");
    }

    @Test
    void stagedRowsNeverLoseAValue() {
        run("CREATE TABLE %s (n INT64, v STRING)");
        StreamId stream = create(PENDING);
        append(stream, 0L, 7L);
        streams().finish(User.ADMIN, stream);
        run("ALTER TABLE %s DROP COLUMN n");

        assertThat(refusalsOf(stream)).containsExactly(INVALID_STREAM_STATE);
        assertThat(values()).isEmpty();
    }

    @Test
    void aRowOutsideTheDecoratorsPartitionIsNeverAcknowledged() {
        run("CREATE TABLE %s (v DATE) PARTITION BY DATE_TRUNC(v, MONTH)");
        StreamId stream = streams()
                .create(User.ADMIN, table.datasetId().table(table.table() + "$202402"), BUFFERED)
                .id();
        LocalDate last = LocalDate.of(2024, 2, 29);
        assertThatThrownBy(() -> append(stream, 0L, last, last.plusDays(1), null))
                .isInstanceOfSatisfying(
                        BadRows.Found.class, found -> assertThat(found.faults()).containsOnlyKeys(1, 2));
        append(stream, 0L, last);
        flush(stream, 0);
        assertThat(run("SELECT STRING_AGG(STRING(v)) FROM %s")).isEqualTo("2024-02-29");
    }

    @Test
    void anAppendNeverOvertakesOneThatWasReadByAnOlderSchema() {
        Schema newer = new Schema(List.of(), 1);
        Batch rows = new Batch(0, List.of());
        Append other = new Append(User.ADMIN, new StreamId(table, "a"), 0L, newer, rows);
        Append first = new Append(User.ADMIN, new StreamId(table, "b"), 0L, Schema.EMPTY, rows);
        Append second = new Append(User.ADMIN, first.stream(), 1L, newer, rows);
        Append last = new Append(User.ADMIN, other.stream(), 1L, newer, rows);
        assertThat(GroupCommit.grouped(List.of(other, first, second, last)))
                .containsExactly(List.of(other), List.of(first), List.of(second, last));
    }

    @Test
    void concurrentAppendsShareCommitsAndOneBadRowFailsAlone() {
        run("CREATE TABLE %s (v STRING(3))");
        StreamId stream = StreamId.defaultOf(table);
        List<CompletableFuture<Long>> sent = new ArrayList<>();
        // No commit ends meanwhile, so they queue up.
        WAREHOUSE
                .get(Catalog.class)
                .commit(draft ->
                        IntStream.range(0, 200).forEach(n -> sent.add(send(stream, null, n == 77 ? "long" : "x"))));

        assertThatThrownBy(() -> Threads.join(sent.remove(77))).hasMessageContaining("maximum length 3");
        sent.forEach(CompletableFuture::join);
        assertThat(values()).isEqualTo("x".repeat(199));
        assertThat(WAREHOUSE.table(table.table()).version()).isLessThan(15);
    }

    @Test
    void concurrentRetriesOfAnInsertLandOnce() {
        run("CREATE TABLE %s (v STRING)");
        List<StreamingInserts.Row> rows = IntStream.range(0, 8)
                .mapToObj(n -> new StreamingInserts.Row(
                        "id" + n, JsonMapper.shared().createObjectNode().put("v", "" + n)))
                .toList();
        IntStream.range(0, 7)
                .mapToObj(n -> new StreamingInserts.Request(rows.subList(n, 8), 0, false, false))
                .map(request -> CompletableFuture.runAsync(
                        () -> WAREHOUSE.get(StreamingInserts.class).insert(User.ADMIN, table, request),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(values()).isEqualTo("01234567");
    }

    @Test
    void aStreamGoesWithItsTableOrWhenIdle() {
        run("CREATE TABLE %s (v STRING)");
        StreamId orphan = create(PENDING);
        append(orphan, 0L, "a");
        List<Path> staged = new ArrayList<>(stagedFiles());
        run("CREATE OR REPLACE TABLE %s (v STRING)");
        assertRefused(() -> append(orphan, 1L, "b"), STREAM_NOT_FOUND);

        StreamId idle = create(PENDING);
        StreamId buffered = create(BUFFERED);
        append(idle, 0L, "a");
        staged.addAll(stagedFiles());
        WAREHOUSE.clock().advance(Duration.ofDays(4));
        WAREHOUSE.get(Catalog.class).commit(Draft::sweepStreams);

        assertRefused(() -> append(idle, 1L, "b"), STREAM_NOT_FOUND);
        assertThat(staged).isNotEmpty().allSatisfy(file -> assertThat(file).doesNotExist());
        assertThat(append(buffered, 0L, "c")).isZero();
    }

    private static WriteStreams streams() {
        return WAREHOUSE.get(WriteStreams.class);
    }

    private StreamId create(WriteStream.Kind kind) {
        return streams().create(User.ADMIN, table, kind).id();
    }

    private static long append(StreamId stream, Long offset, Object... values) {
        return Threads.join(send(stream, offset, values));
    }

    /** The values are the first column's. */
    private static CompletableFuture<Long> send(StreamId stream, Long offset, Object... values) {
        RowSource rows = (target, defaults) -> new Batch(
                values.length,
                target.schema().columns().stream()
                        .map(column -> column == target.schema().columns().get(0)
                                ? Vector.of(column.type(), Arrays.asList(values))
                                : defaults.of(column, values.length))
                        .toList());
        return streams().append(User.ADMIN, stream, offset, rows);
    }

    private static void flush(StreamId stream, long last) {
        streams().flush(User.ADMIN, stream, last);
    }

    private List<StreamException.Kind> refusalsOf(StreamId... ids) {
        WriteStreams.BatchCommit outcome = streams().commit(User.ADMIN, table, List.of(ids));
        assertThat(outcome.time() == null).isEqualTo(!outcome.refusals().isEmpty());
        return outcome.refusals().stream().map(StreamException::kind).toList();
    }

    private List<Path> stagedFiles() {
        return WAREHOUSE
                .get(Catalog.class)
                .snapshot()
                .streams()
                .all()
                .filter(stream -> stream.id().table().equals(table))
                .flatMap(stream -> stream.staged().before(Long.MAX_VALUE).stream())
                .map(DataFile::path)
                .map(WAREHOUSE.get(DataDirectory.class).tables()::resolve)
                .toList();
    }

    private String values() {
        return (String) run("SELECT IFNULL(STRING_AGG(v, '' ORDER BY v), '') FROM %s");
    }

    private Object run(String sql) {
        return WAREHOUSE
                .run(sql.formatted("d." + table.table()) + (sql.startsWith("SELECT") ? "" : "; SELECT 1"))
                .value();
    }

    private static void assertRefused(ThrowingCallable call, StreamException.Kind kind) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        StreamException.class,
                        refused -> assertThat(refused.kind()).isEqualTo(kind));
    }
}
