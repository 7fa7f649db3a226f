package dev.coppice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.model.Column;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.DataFile;
import dev.coppice.model.Layout;
import dev.coppice.model.Progress;
import dev.coppice.model.RowStream;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Schema;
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

class WorkshopTest {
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
        Write write = storage.begin();
        List<DataFile> files = write.gather(workshop -> {
            task(workshop, 2);
            return List.of(task(workshop, 1), task(workshop, 2));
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
        storage.begin().gather(workshop -> {
            late.add(workshop.storage());
            return List.of();
        });

        assertThatThrownBy(() -> write(late.get(0), 1)).hasMessageContaining("Could not write");
        assertThat(directory.tables()).isEmptyDirectory();
    }

    @Test
    void theStartAfterACrashClearsWorkshopsAndWhatWasNotCommitted() throws IOException {
        task(Workshop.open(storage.context(), true), 1);
        storage.begin().gather(workshop -> List.of(task(workshop, 2)));
        String committed = storage.begin()
                .gather(workshop -> List.of(task(workshop, 3)))
                .get(0)
                .path();

        storage.recover(Set.of(committed));
        assertThat(paths()).containsExactly(committed);
    }

    private static DataFile task(Workshop workshop, long value) {
        return write(workshop.storage(), value);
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
