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
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.LocalDisk;
import dev.coppice.storage.file.Location;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.junit.jupiter.api.Test;

/** Fails each step of a write in turn, and interrupts writes as a crash would. */
class FaultTest extends StorageFixture {
    private static final Schema SCHEMA = schema(INT64, INT64);
    private static final Layout LAYOUT = new Layout(new Partitioning.ByRange(1, 0, 3, 1), List.of(2));
    private static final List<List<Object>> ROWS = rows(3000, i -> list((long) i % 3, (long) -i));
    private static final int SPILLING = 1 << 16;

    /** Fails the chosen step of the file system or the disk, and if it is dead, every step after. */
    private static final class FailingFileSystem extends FilterFileSystem {
        final Set<Path> synced = ConcurrentHashMap.newKeySet();
        boolean unreadable;
        private final AtomicInteger stepsLeft;
        private final boolean dies;

        FailingFileSystem(int step, boolean dies) {
            super(FileIO.LOCAL.fileSystem());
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

        FileIO io() {
            return new FileIO(this, new LocalDisk() {
                @Override
                public void createFolder(Location folder) throws IOException {
                    step();
                    super.createFolder(folder);
                }

                @Override
                public void syncFile(Location file) throws IOException {
                    step();
                    synced.add(file.localPath());
                }

                @Override
                public void syncFolder(Location folder) throws IOException {
                    step();
                    synced.add(folder.localPath());
                }
            });
        }

        @Override
        public FSDataOutputStream createNonRecursive(
                org.apache.hadoop.fs.Path file,
                FsPermission permission,
                EnumSet<CreateFlag> flags,
                int bufferSize,
                short replication,
                long blockSize,
                Progressable progress)
                throws IOException {
            step();
            OutputStream whole = fs.createNonRecursive(file, permission, flags, 1, replication, blockSize, progress);
            OutputStream torn = new FilterOutputStream(whole) {
                @Override
                public void write(byte[] bytes, int from, int length) throws IOException {
                    out.write(bytes, from, length / 2);
                    step();
                    out.write(bytes, from + length / 2, length - length / 2);
                }
            };
            return new FSDataOutputStream(new BufferedOutputStream(torn, bufferSize), null);
        }

        @Override
        public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
            if (unreadable) {
                throw new IOException("Input/output error");
            }
            return super.open(file, bufferSize);
        }

        @Override
        public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to) throws IOException {
            step();
            return super.rename(from, to);
        }

        @Override
        public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
            if (dies) {
                step();
            }
            return super.delete(path, recursive);
        }
    }

    @Test
    void aFileThatCannotBeOpenedIsNotCalledMissing() {
        DataFile file = write(INT64, 7L);
        FailingFileSystem disk = new FailingFileSystem(Integer.MAX_VALUE, false);
        disk.unreadable = true;
        restartWith(disk.io(), SPILLING);

        assertThatThrownBy(() -> storage.statistics(file)).hasMessageEndingWith("cannot be read: Input/output error");
    }

    @Test
    void aFailedStepGivesAClearErrorAndLeavesOnlyWhatWasThere() throws IOException {
        DataFile old = write(INT64, 7L);
        List<Path> before = leftOnDisk();
        int step = 0;
        for (; ; step++) {
            FailingFileSystem disk = new FailingFileSystem(step, false);
            restartWith(disk.io(), SPILLING);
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
            FailingFileSystem disk = new FailingFileSystem(step, true);
            restartWith(disk.io(), SPILLING);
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
        FailingFileSystem disk = new FailingFileSystem(Integer.MAX_VALUE, false);
        restartWith(disk.io(), SPILLING);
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
    void aWriteMakesRoomBeforeEachOfItsFiles() {
        AtomicInteger calls = new AtomicInteger();
        try (PendingWrite write = storage.begin(calls::incrementAndGet)) {
            List<DataFile> files = write.add(SCHEMA, LAYOUT, stream(SCHEMA, ROWS), new Progress());
            assertThat(calls).hasValueGreaterThan(files.size());
        }
    }

    @Test
    void aSliceThatCannotBeWrittenLeavesNothing() throws IOException {
        List<DataFile> files = write(SCHEMA, LAYOUT, ROWS);
        List<Path> before = leftOnDisk();
        restartWith(new FailingFileSystem(1, false).io(), SPILLING);

        assertThatThrownBy(() -> storage.openExactly(List.of(blocks(files.get(0), 0)), SCHEMA.columns()))
                .hasMessageContaining("No space left on device");
        assertThat(leftOnDisk()).isEqualTo(before);
    }
}
