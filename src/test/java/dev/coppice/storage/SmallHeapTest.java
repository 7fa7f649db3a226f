package dev.coppice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.TableFiles;
import dev.coppice.testing.ChildJvm;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters two tables at once, which together are several times the heap, in a JVM of their own. */
class SmallHeapTest {
    private static final int HEAP_MEGABYTES = Integer.getInteger("heap.megabytes", 160);
    private static final int ROW_BYTES = 1000;
    private static final int BATCH_ROWS = 1000;

    @Test
    void tablesLargerThanTheHeapAreClustered(@TempDir Path folder) throws IOException, InterruptedException {
        Process process =
                ChildJvm.start(List.of("-Xmx" + HEAP_MEGABYTES + "m"), SmallHeapTest.class, folder.toString());

        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void main(String[] arguments) {
        Storage storage = new Storage(DataDirectory.create(Path.of(arguments[0])), StorageFixture.CLOCK);
        Stream.of(null, new Partitioning.ByRange(1, 0, Integer.MAX_VALUE, Integer.MAX_VALUE / 100))
                .map(partitioning -> CompletableFuture.runAsync(
                        () -> cluster(storage, new Layout(partitioning, List.of(1))), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static void cluster(Storage storage, Layout layout) {
        Schema schema = StorageFixture.schema(ScalarType.INT64, ScalarType.BYTES);
        long batches = 2 * Runtime.getRuntime().maxMemory() / ROW_BYTES / BATCH_ROWS;
        SplittableRandom random = new SplittableRandom(1);
        byte[] noise = new byte[ROW_BYTES * BATCH_ROWS];
        random.nextBytes(noise);
        int[] offsets =
                IntStream.rangeClosed(0, BATCH_ROWS).map(row -> row * ROW_BYTES).toArray();
        Vector payload = new Vector.Binaries(ScalarType.BYTES, noise, offsets, new BitSet());
        AtomicLong left = new AtomicLong(batches);
        RowStream rows = () -> {
            long[] keys = random.longs(BATCH_ROWS, 0, Integer.MAX_VALUE).toArray();
            return left.getAndDecrement() == 0
                    ? null
                    : new Batch(BATCH_ROWS, List.of(new Vector.Longs(ScalarType.INT64, keys, new BitSet()), payload));
        };

        try (PendingWrite write = storage.scratch().begin()) {
            List<DataFile> files = write.add(schema, layout, rows, new Progress());

            assertThat(TableFiles.of(files).rows()).isEqualTo(batches * BATCH_ROWS);
            assertThat(files.stream()
                            .flatMap(file -> storage.statistics(file).blocks().stream())
                            .map(block -> block.bounds(schema.column(1)))
                            .flatMap(bounds -> Stream.of((Long) bounds.min(), (Long) bounds.max())))
                    .isSorted();
        }
    }
}
