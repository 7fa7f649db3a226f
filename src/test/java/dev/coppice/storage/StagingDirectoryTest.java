package dev.coppice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingDirectoryTest {
    private static final Schema SCHEMA = Schema.of(List.of(Column.of(0, "n", ScalarType.INT64)));

    private DataDirectory directory;
    private Storage storage;

    @BeforeEach
    void open(@TempDir Path root) {
        directory = DataDirectory.create(root);
        storage = new Storage(directory, Clock.systemUTC());
    }

    @Test
    void onlyTheReportedFilesAreKeptAndTheyAreOneRun() throws IOException {
        PendingWrite write = storage.begin();
        List<DataFile> files = write.gather(staging -> {
            task(staging, 2);
            return List.of(task(staging, 1), task(staging, 2));
        });
        write.keep();

        assertThat(files)
                .map(file -> storage.statistics(file).bounds(SCHEMA.column(1)).min())
                .containsExactly(1L, 2L);
        assertThat(Storage.wereWrittenTogether(files.get(0), files.get(1))).isTrue();
        assertThat(paths())
                .containsExactlyInAnyOrder(files.get(0).path(), files.get(1).path());
    }

    @Test
    void aTaskThatOutlivesItsJobLeavesNothing() {
        List<Storage> late = new ArrayList<>();
        storage.begin().gather(staging -> {
            late.add(staging.storage());
            return List.of();
        });

        assertThatThrownBy(() -> write(late.get(0), 1)).hasMessageContaining("Could not write");
        assertThat(directory.tables()).isEmptyDirectory();
    }

    @Test
    void theStartAfterACrashClearsStagingsAndWhatWasNotCommitted() throws IOException {
        task(StagingDirectory.open(storage.context(), true), 1);
        storage.begin().gather(staging -> List.of(task(staging, 2)));
        String committed = storage.begin()
                .gather(staging -> List.of(task(staging, 3)))
                .get(0)
                .path();

        storage.recover(Set.of(committed));
        assertThat(paths()).containsExactly(committed);
    }

    private static DataFile task(StagingDirectory staging, long value) {
        return write(staging.storage(), value);
    }

    private static DataFile write(Storage storage, long value) {
        RowStream rows = RowStream.of(SCHEMA.types(), List.of(List.of(value)));
        return storage.begin().add(SCHEMA, Layout.PLAIN, rows, new Progress()).get(0);
    }

    private List<String> paths() throws IOException {
        try (Stream<Path> files = Files.walk(directory.tables())) {
            return files.filter(Files::isRegularFile)
                    .map(file -> directory.tables().relativize(file).toString())
                    .toList();
        }
    }
}
