package dev.coppice.storage;

import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.footer.ChunkIndex;
import dev.coppice.storage.footer.Footer;
import dev.coppice.storage.footer.FooterStore;
import dev.coppice.storage.footer.PageChecksums;
import dev.coppice.storage.parquet.FooterChecksum;
import dev.coppice.storage.scan.ScanFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest extends StorageFixture {
    private static final Schema SCHEMA = schema(INT64);

    private DataFile file;

    @BeforeEach
    void writeFile() {
        file = write(SCHEMA, clusteredBy(1), rows(256, i -> list((long) i))).get(0);
    }

    private void assertRefused(String fault) {
        assertThatThrownBy(() -> storage.openExactly(List.of(blocks(file, 1)), SCHEMA.columns()))
                .hasMessageContaining(fault)
                .isInstanceOfSatisfying(
                        DamagedFileException.class, e -> assertThat(e.file()).isEqualTo(file));
    }

    private void overwrite(byte[] bytes, int second) throws IOException {
        Files.setLastModifiedTime(Files.write(pathOf(file), bytes), FileTime.from(second, TimeUnit.SECONDS));
    }

    @Test
    void anyAlteredByteIsNoticedWithOrWithoutARestart() throws IOException {
        byte[] bytes = Files.readAllBytes(pathOf(file));
        for (int at = 0; at < bytes.length; at++) {
            overwrite(bytes, 0);
            storage.openWhole(List.of(file), SCHEMA.columns()).close();
            byte[] altered = bytes.clone();
            altered[at] ^= 1;
            overwrite(altered, 1);

            assertRefused("does not match its checksum");
            restart();
            assertRefused("does not match its checksum");
        }
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aChangeThatKeepsTheModificationTimeIsNoticed() throws IOException, InterruptedException {
        byte[] bytes = Files.readAllBytes(pathOf(file));
        overwrite(bytes, 0);
        storage.openWhole(List.of(file), SCHEMA.columns()).close();
        // The file system's clock moves in ticks.
        Thread.sleep(30);
        bytes[10] ^= 1;
        overwrite(bytes, 0);
        assertThatThrownBy(() -> storage.openWhole(List.of(file), SCHEMA.columns()))
                .isInstanceOf(DamagedFileException.class);
    }

    /** As a failing disk does it, with no trace in the file's times. */
    private void rot(DataFile rotting, int at) throws IOException {
        FooterStore footers = storage.context().footers();
        byte[] bytes = Files.readAllBytes(pathOf(rotting));
        PageChecksums checksums = footers.split(storage.allBlocks(rotting)).checksums();
        bytes[at] ^= 1;
        Files.write(pathOf(rotting), bytes);
        footers.integrity().trust(rotting, footers.stamp(rotting), checksums);
    }

    @Test
    void aSliceNeverHasARottenByte() throws IOException {
        DataFile coded = write(
                        SCHEMA, clusteredBy(1), rows(5000, i -> list(i % 3 * 123_456_789_012L + i % 7 * 1000_000_007L)))
                .get(0);
        byte[] intact = Files.readAllBytes(pathOf(coded));
        ChunkIndex chunk = storage.context().footers().of(coded).chunk(0);
        for (int at = chunk.start(); at < chunk.offset(5); at++) {
            rot(coded, at);
            Throwable refusal = catchThrowable(() -> storage.openExactly(List.of(blocks(coded, 2, 3)), SCHEMA.columns())
                    .close());
            boolean isCopied = at < chunk.offset(0) || (at >= chunk.offset(2) && at < chunk.offset(4));
            assertThat(refusal instanceof DamagedFileException)
                    .as("byte %d", at)
                    .isEqualTo(isCopied);
            Files.write(pathOf(coded), intact);
        }
    }

    @Test
    void rotInWhatIsReadOfAWholeFileIsNoticedAtOnce() throws IOException {
        Schema two = schema(INT64, INT64);
        DataFile wide = write(two, clusteredBy(1), rows(256, i -> list((long) i, i * 7L)))
                .get(0);
        byte[] intact = Files.readAllBytes(pathOf(wide));
        Footer footer = storage.context().footers().of(wide);
        for (int at = footer.chunk(0).start(); at < intact.length; at++) {
            rot(wide, at);
            Throwable refusal = catchThrowable(
                    () -> storage.openWhole(List.of(wide), two.columns().subList(1, 2))
                            .close());
            boolean isRead = at >= footer.chunk(1).start();
            assertThat(refusal instanceof DamagedFileException)
                    .as("byte %d", at)
                    .isEqualTo(isRead);
            assertThat(storage.isAnyKnownDamaged(Stream.of(wide))).isEqualTo(isRead);
            Files.write(pathOf(wide), intact);
            storage.check(List.of(wide));
        }
    }

    @Test
    void aChangeDuringTheReadingIsNoticedEvenIfItIsUndone() throws IOException {
        byte[] bytes = Files.readAllBytes(pathOf(file));
        try (ScanFiles scanFiles = storage.openWhole(List.of(file), SCHEMA.columns())) {
            scanFiles.confirm();
            bytes[10] ^= 1;
            overwrite(bytes, 1);
            assertThatThrownBy(scanFiles::confirm).hasMessageContaining("does not match its checksum");
            bytes[10] ^= 1;
            overwrite(bytes, 2);
            assertThatThrownBy(scanFiles::confirm).hasMessageContaining("while it was read");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aMovedChangeTimeFailsTheReadingOnlyIfTheBytesDiffer(boolean sliced) throws Exception {
        try (ScanFiles scanFiles = sliced
                ? storage.openExactly(List.of(blocks(file, 1)), SCHEMA.columns())
                : storage.openWhole(List.of(file), SCHEMA.columns())) {
            Path read = scanFiles.groups().get(0).files().get(0);
            FileTime modified = Files.getLastModifiedTime(read);
            // The file system's clock moves in ticks.
            Thread.sleep(30);
            Files.setPosixFilePermissions(read, Files.getPosixFilePermissions(read));
            scanFiles.confirm();

            Thread.sleep(30);
            byte[] bytes = Files.readAllBytes(read);
            bytes[10] ^= 1;
            Files.setLastModifiedTime(Files.write(read, bytes), modified);
            assertThatThrownBy(scanFiles::confirm).hasMessageContaining(sliced ? "while it was read" : "checksum");
        }
    }

    @Test
    void aChangeToASliceIsNoticed() throws IOException {
        try (ScanFiles scanFiles = storage.openExactly(List.of(blocks(file, 1)), SCHEMA.columns())) {
            Files.write(scanFiles.groups().get(0).files().get(0), new byte[1]);
            assertThatThrownBy(scanFiles::confirm).hasMessageContaining("while it was read");
        }
    }

    @Test
    void aWorkerChecksItsPagesEachTimeAndTheServerTheTimesAtTheEnd() throws IOException {
        byte[] bytes = Files.readAllBytes(pathOf(file));
        try (SliceTasks sliceTasks = new SliceTasks(storage)) {
            SliceTask sliceTask = sliceTasks
                    .toOpen(List.of(storage.allBlocks(file)), SCHEMA.columns(), false)
                    .get(0);
            sliceTasks.confirming(sliceTask::run);
            bytes[10] ^= 1;
            overwrite(bytes, 1);
            assertThatThrownBy(() -> sliceTasks.confirming(() -> 0)).isInstanceOf(DamagedFileException.class);
            assertThatThrownBy(sliceTask::run).isInstanceOf(DamagedFileException.class);
        }
    }

    @Test
    void aCopyIsExactOrFails() throws IOException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        storage.copy(file, copy);
        assertThat(pathOf(file)).hasBinaryContent(copy.toByteArray());
        rot(file, 10);
        assertThatThrownBy(() -> storage.copy(file, copy)).isInstanceOf(DamagedFileException.class);
    }

    @Test
    void anAlteredFooterIsNotUsedForPruning() throws IOException {
        byte[] bytes = Files.readAllBytes(pathOf(file));
        bytes[bytes.length - FooterChecksum.of(file).tailLength() + 8]++;
        overwrite(bytes, 1);
        restart();

        assertThatThrownBy(() -> storage.statistics(file)).isInstanceOf(DamagedFileException.class);
    }

    @Test
    void aTruncatedFileIsRefused() throws IOException {
        overwrite(Arrays.copyOf(Files.readAllBytes(pathOf(file)), 10), 1);

        assertRefused("has 10 bytes instead of " + file.physicalBytes());
    }

    @Test
    void aMissingFileIsRefusedAndOthersAreNot() throws IOException {
        DataFile other = write(INT64, 7L);
        Files.delete(pathOf(file));

        assertRefused("is missing");
        try (ScanFiles scanFiles = storage.openWhole(List.of(other), SCHEMA.columns())) {
            assertThat(select("a", scanFiles)).containsExactly("7");
        }
    }

    @Test
    void anotherValidFileInItsPlaceIsRefused() throws IOException {
        DataFile other =
                write(SCHEMA, clusteredBy(1), rows(256, i -> list(i + 1L))).get(0);
        overwrite(Files.readAllBytes(pathOf(other)), 1);
        restart();

        assertRefused(file.path());
    }
}
