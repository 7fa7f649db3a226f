package dev.coppice.storage;

import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.file.Disk;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Fails each step of a write in turn, and interrupts writes as a crash would. */
class FaultTest extends StorageFixture {
    private static final Schema SCHEMA = schema(INT64, INT64);
    private static final Layout LAYOUT = new Layout(new Partitioning.ByRange(1, 0, 3, 1), List.of(2));
    private static final List<List<Object>> ROWS = rows(3000, i -> list((long) i % 3, (long) -i));
    private static final int SPILLING = 1 << 16;

    /** Fails the chosen step, and if it is dead, every step after. */
    private static final class FailingDisk extends Disk {
        final Set<Path> synced = ConcurrentHashMap.newKeySet();
        private final AtomicInteger stepsLeft;
        private final boolean dies;

        FailingDisk(int step, boolean dies) {
            this.stepsLeft = new AtomicInteger(step);
            this.dies = dies;
        }

        boolean hasFailed() {
            return stepsLeft.get() < 0;
        }

        private void step() throws IOException {
            int left = stepsLeft.getAndDecrement();
            if (left == 0 || dies && left < 0) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public void createFolder(Path folder) throws IOException {
            step();
            super.createFolder(folder);
        }

        @Override
        public OutputStream create(Path file) throws IOException {
            step();
            return new FilterOutputStream(super.create(file)) {
                @Override
                public void write(byte[] bytes, int from, int length) throws IOException {
                    out.write(bytes, from, length / 2);
                    step();
                    out.write(bytes, from + length / 2, length - length / 2);
                }
            };
        }

        @Override
        public void rename(Path from, Path to) throws IOException {
            step();
            super.rename(from, to);
        }

        @Override
        public void syncFile(Path file) throws IOException {
            step();
            synced.add(file);
        }

        @Override
        public void syncFolder(Path folder) throws IOException {
            step();
            synced.add(folder);
        }

        @Override
        public void delete(Path path) throws IOException {
            if (dies) {
                step();
            }
            super.delete(path);
        }
    }

    @Test
    void aFailedStepGivesAClearErrorAndLeavesOnlyWhatWasThere() throws IOException {
        DataFile old = write(INT64, 7L);
        List<Path> before = leftOnDisk();
        int step = 0;
        for (; ; step++) {
            FailingDisk disk = new FailingDisk(step, false);
            restartWith(disk, SPILLING);
            Throwable failure = catchThrowable(() -> write(SCHEMA, LAYOUT, ROWS));
            if (!disk.hasFailed()) {
                assertThat(failure).isNull();
                break;
            }
            assertThat(failure)
                    .isInstanceOf(CoppiceException.class)
                    .hasMessage("Could not write to the data directory: No space left on device");
            assertThat(leftOnDisk()).isEqualTo(before);
        }
        assertThat(step).isGreaterThan(12);
        assertThat(select("a", List.of(old))).containsExactly("7");
    }

    @Test
    void afterADeathAtAnyStepRecoveryLeavesTheWholeWriteOrNothing() throws IOException {
        for (int step = 0; ; step++) {
            FailingDisk disk = new FailingDisk(step, true);
            restartWith(disk, SPILLING);
            List<DataFile> committed = new ArrayList<>();
            catchThrowable(() -> committed.addAll(write(SCHEMA, LAYOUT, ROWS)));

            restart();
            storage.recover(committed.stream().map(DataFile::path).collect(Collectors.toSet()));

            if (!committed.isEmpty()) {
                assertThat(select("count(*)", committed)).containsExactly("3000");
                storage.delete(committed);
            }
            assertThat(leftOnDisk()).isEmpty();
            if (!disk.hasFailed()) {
                return;
            }
        }
    }

    @Test
    void filesAndTheFoldersThatLeadToThemAreSyncedButScratchIsNot() {
        FailingDisk disk = new FailingDisk(Integer.MAX_VALUE, false);
        restartWith(disk, SPILLING);
        storage.scratch().begin().add(SCHEMA, LAYOUT, stream(SCHEMA, ROWS), new Progress());

        List<Path> files =
                write(SCHEMA, LAYOUT, ROWS).stream().map(this::pathOf).toList();

        assertThat(disk.synced)
                .hasSize(5)
                .containsAll(files)
                .contains(files.get(0).getParent(), directory.tables());
    }

    @Test
    void recoveryWithoutACatalogDeletesNoFinishedWrite() {
        List<DataFile> files = write(SCHEMA, LAYOUT, ROWS);

        storage.recover(Set.of());

        assertThat(select("count(*)", files)).containsExactly("3000");
    }

    @Test
    void anUnknownOutcomeIsSettledByTheCatalogAtTheNextStart() {
        List<DataFile> files;
        try (PendingWrite write = storage.begin()) {
            files = write.add(SCHEMA, LAYOUT, stream(SCHEMA, ROWS), new Progress());
            write.leavePending();
        }
        assertThat(files).map(this::pathOf).allMatch(Files::exists);

        storage.recover(Set.of(files.get(0).path()));
        storage.recover(Set.of());

        assertThat(files).map(file -> Files.exists(pathOf(file))).containsExactly(true, false, false);
    }

    @Test
    void aSliceThatCannotBeWrittenLeavesNothing() throws IOException {
        List<DataFile> files = write(SCHEMA, LAYOUT, ROWS);
        List<Path> before = leftOnDisk();
        restartWith(new FailingDisk(1, false), SPILLING);

        assertThatThrownBy(() -> storage.openExactly(List.of(blocks(files.get(0), 0)), SCHEMA.columns()))
                .hasMessageContaining("No space left on device");
        assertThat(leftOnDisk()).isEqualTo(before);
    }
}
