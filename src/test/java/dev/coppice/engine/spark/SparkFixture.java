package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.EngineKind;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A fresh warehouse that prefers the real cluster. */
abstract class SparkFixture {
    TestWarehouse warehouse;

    @BeforeEach
    void openWarehouse() {
        warehouse = TestCluster.warehouse();
    }

    /** Fails unless it really ran there. */
    Answer onSpark(String sql) {
        Answer answer = warehouse.run(EngineKind.SPARK, sql);
        assertThat(answer.report().placement().engine())
                .as(answer.report().placement().reason())
                .isEqualTo(EngineKind.SPARK);
        return answer;
    }

    Answer embedded(String sql) {
        return warehouse.run(EngineKind.EMBEDDED, sql);
    }

    DataDirectory directory() {
        return warehouse.get(DataDirectory.class);
    }

    /** The tables' folder has exactly the catalog's files, and no staging directory is left anywhere. */
    void assertNoStrayFiles() throws IOException {
        Path tables = directory().tables();
        try (Stream<Path> files = Files.walk(tables)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> tables.relativize(file).toString()))
                    .containsExactlyInAnyOrderElementsOf(
                            warehouse.get(Catalog.class).referencedPaths());
        }
        assertThat(tables).isDirectoryNotContaining("glob:**.workshop");
        assertThat(directory().scratch()).isDirectoryNotContaining("glob:**.workshop");
    }
}
