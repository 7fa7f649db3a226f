package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.coppice.history.Report;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/** A load on Spark gives the table, and the errors, that it gives embedded. */
class SparkLoadsTest extends SparkFixture {
    private static final String LAYOUT = " PARTITION BY day CLUSTER BY name";

    private Path bucket;

    /** Each file has more rows than detection looks at. */
    @BeforeEach
    void writeFiles() throws IOException {
        bucket = directory().buckets().resolve("b");
        FileSystemUtils.deleteRecursively(bucket);
        Files.createDirectories(bucket);
        for (int file = 0; file < 2; file++) {
            Files.writeString(
                    bucket.resolve(file + ".csv"),
                    IntStream.range(file * 11_000, (file + 1) * 11_000)
                            .mapToObj(n -> n + ",2024-01-0" + (1 + n % 3) + ",\"a,\n" + n % 97 + "\"\n")
                            .collect(Collectors.joining("", "n,day,name\n", "")));
        }
    }

    @Test
    void filesAreReadSideBySideAndArranged() throws IOException {
        assertThat(loadBothWays("", "*.csv", "").notes()).isEmpty();
        loadBothWays(LAYOUT, "*.csv", "");
        assertThat(warehouse.table("there").files().partitions()).hasSize(3);
    }

    @Test
    void aLateRowWidensItsColumnInEveryFile() throws IOException {
        Files.writeString(bucket.resolve("2.csv"), "n,day,name\n1.5,2024-01-01,late\n");
        assertThat(loadBothWays("", "*.csv", "").notes()).anyMatch(note -> note.contains("one Spark task"));
    }

    @Test
    void badRowsAreCountedOverAllFiles() throws IOException {
        Files.writeString(bucket.resolve("00.csv"), "n,day,name\nbad,2024-01-01,x\n");
        Files.writeString(bucket.resolve("2.csv"), "n,day,name\nworse,2024-01-01,x\n");
        String columns = " (n INT64, day DATE, name STRING)";
        String options = ", skip_leading_rows = 1, max_bad_records = ";
        String failing = load("t" + columns, "*.csv", options + 1);

        assertThatThrownBy(() -> onSpark(failing))
                .hasMessageContaining("2.csv, line 2")
                .hasMessage(catchThrowable(() -> embedded(failing)).getMessage());
        assertThat(loadBothWays(columns, "*.csv", options + 2).transferred().badRows())
                .isEqualTo(2);
    }

    @Test
    void otherFormatsLoadToo() throws IOException {
        for (String format : new String[] {"JSON", "PARQUET", "AVRO"}) {
            embedded("EXPORT DATA OPTIONS (uri = 'gs://b/" + format + "/*', format = '" + format + "')"
                    + " AS SELECT CURRENT_DATE() AS day, 'x' AS name, [STRUCT(1.5 AS f)] AS nested");
            loadBothWays("", format + "/*", ", format = '" + format + "'");
        }
    }

    @Test
    void orcLoadsToo() throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<day:date>");
        Location file = FileIO.LOCAL.locate(bucket.resolve("a.orc"));
        try (Writer writer = OrcFile.createWriter(
                file.path(),
                OrcFile.writerOptions(new Configuration(false))
                        .fileSystem(file.io().fileSystem())
                        .setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            batch.size = 1;
            // Early enough to need another calendar.
            ((LongColumnVector) batch.cols[0]).vector[0] = -300_000;
            writer.addRowBatch(batch);
        }
        loadBothWays("", "a.orc", "");
    }

    private Report loadBothWays(String definition, String files, String options) throws IOException {
        embedded("DROP TABLE IF EXISTS here; DROP TABLE IF EXISTS there");
        Report here = embedded(load("here" + definition, files, options)).report();
        Report there = onSpark(load("there" + definition, files, options)).report();

        assertThat(there.transferred()).isEqualTo(here.transferred());
        assertThat(there.notes()).containsAll(here.notes());
        assertThat(warehouse.table("there").schema())
                .isEqualTo(warehouse.table("here").schema());
        assertThat(embedded("SELECT * FROM there AS t ORDER BY TO_JSON_STRING(t)")
                        .rows())
                .isEqualTo(embedded("SELECT * FROM here AS t ORDER BY TO_JSON_STRING(t)")
                        .rows());
        assertNoStrayFiles();
        return there;
    }

    private static String load(String table, String files, String options) {
        return "LOAD DATA INTO " + table + " FROM FILES (uris = ['gs://b/" + files + "']" + options + ")";
    }
}
