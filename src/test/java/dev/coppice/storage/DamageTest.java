package dev.coppice.storage;

import static dev.coppice.model.ScalarType.INT64;
import static dev.coppice.model.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.coppice.model.DataFile;
import dev.coppice.model.Layout;
import dev.coppice.model.Progress;
import dev.coppice.model.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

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
        byte[] bytes = Files.readAllBytes(pathOf(rotting));
        bytes[at] ^= 1;
        Files.write(pathOf(rotting), bytes);
        storage.parts().footers().setIntactAt(rotting, Integrity.Stamp.of(pathOf(rotting)));
    }

    @Test
    void aSliceNeverHasARottenByte() throws IOException {
        DataFile coded = write(
                        SCHEMA, clusteredBy(1), rows(5000, i -> list(i % 3 * 123_456_789_012L + i % 7 * 1000_000_007L)))
                .get(0);
        storage.check(List.of(coded));
        Chunk chunk = storage.parts().footers().of(coded).chunk(0);
        for (int at = chunk.start(); at < chunk.offset(5); at++) {
            rot(coded, at);
            Throwable refusal = catchThrowable(() -> storage.openExactly(List.of(blocks(coded, 2, 3)), SCHEMA.columns())
                    .close());
            boolean isCopied = at < chunk.offset(0) || (at >= chunk.offset(2) && at < chunk.offset(4));
            assertThat(refusal instanceof DamagedFileException)
                    .as("byte %d", at)
                    .isEqualTo(isCopied);
            rot(coded, at);
        }
    }

    @Test
    void rotInAFileThatIsReadWholeIsFoundByTheNextCheck() throws IOException {
        DataFile unread = write(INT64, 7L);
        rot(unread, 10);
        rot(file, 10);
        storage.openWhole(List.of(file), SCHEMA.columns()).close();

        assertThat(storage.checkSome(1 << 20)).map(DamagedFileException::file).containsExactly(file);
        assertThatThrownBy(() -> storage.openWhole(List.of(file), SCHEMA.columns()))
                .isInstanceOf(DamagedFileException.class);
        assertThatThrownBy(() -> storage.check(List.of(unread))).isInstanceOf(DamagedFileException.class);
    }

    @Test
    void aDiscardedFileIsForgotten() {
        try (Write write = storage.scratch().begin()) {
            List<DataFile> files =
                    write.add(SCHEMA, Layout.PLAIN, stream(SCHEMA, rows(1, i -> list(1L))), new Progress());
            storage.openWhole(files, SCHEMA.columns()).close();
        }
        assertThat(storage.checkSome(1 << 20)).isEmpty();
    }

    @Test
    void anAlteredFooterIsNotUsedForPruning() throws IOException {
        byte[] bytes = Files.readAllBytes(pathOf(file));
        bytes[bytes.length - Seal.of(file).tailLength() + 8]++;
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
        try (Handoff handoff = storage.openWhole(List.of(other), SCHEMA.columns())) {
            assertThat(select("a", handoff)).containsExactly("7");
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
