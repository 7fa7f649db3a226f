package dev.coppice.storage;

import static dev.coppice.model.ScalarType.INT64;
import static dev.coppice.model.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.model.DataFile;
import dev.coppice.model.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
