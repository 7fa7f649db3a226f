package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.FilePreview;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.job.JobOptions;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads and external tables whose schemas were edited after detection. */
class ColumnMappingTest extends TransferFixture {
    private TableId target;

    @BeforeEach
    void putFiles() {
        put("named.csv", "id,qty,price\n1,2,3.5\n");
        put("bare.csv", "1,2,3.5\n");
        put("f.json", "{\"id\": 1, \"qty\": 2, \"price\": 3.5}\n");
        export("f", "SELECT 1 AS id, 2 AS qty, 3.5 AS price");
    }

    private void export(String name, String query) {
        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/" + name + "*.parquet', format = 'PARQUET') AS " + query);
    }

    /** @param sources as in {@code cost=price}, where {@code #2} is the detected column at that place */
    private FileInput edit(String file, String columns, String sources) {
        warehouse.run("CREATE OR REPLACE TABLE edited (" + columns + ")");
        Table edited = warehouse.table("edited");
        target = edited.id().datasetId().table("t");
        FileInput input = FileInput.of(
                new FileSource(List.of("gs://b/" + file), Map.of("enable_list_inference", "true")), Schema.EMPTY);
        Schema detected = transfers().preview(User.ADMIN, input).schema();
        Map<String, String> byField = new HashMap<>();
        for (String pair : sources.split(" ", -1)) {
            String[] sides = pair.split("=", 2);
            byField.put(
                    sides[0],
                    sides[1].startsWith("#")
                            ? detected.column(Integer.parseInt(sides[1].substring(1)))
                                    .name()
                            : sides[1]);
        }
        return input.mappedBy(ColumnMapping.of(detected, edited.schema(), byField));
    }

    private TransferJobs transfers() {
        return warehouse.get(TransferJobs.class);
    }

    private JobOptions options() {
        return JobOptions.of(User.ADMIN, target.projectId());
    }

    private void append(FileInput input) {
        transfers()
                .load(options(), input, Destination.of(target, WriteMode.WRITE_APPEND))
                .join();
    }

    private void defineExternal(FileInput input) {
        Table table = Table.of(target, new Definition.External(input.source()), Schema.EMPTY);
        warehouse
                .get(TableService.class)
                .create(
                        User.ADMIN,
                        warehouse.get(ExternalFiles.class).define(User.ADMIN, table, input.mapping(), new Progress()));
    }

    @ParameterizedTest
    @CsvSource({"named.csv", "bare.csv", "f.json", "f0*.parquet"})
    void fieldsKeepTheirColumns(String file) {
        FileInput input = edit(file, "qty FLOAT64, note STRING, n NUMERIC", "qty=#3 n=#1");
        FilePreview preview = transfers().preview(User.ADMIN, input);
        append(input);
        assertThat(columns()).isEqualTo("qty FLOAT64, note STRING, n NUMERIC").isEqualTo(describe(preview.schema()));
        assertThat(rows()).containsExactly("3.5, NULL, NUMERIC \"1\"");
        assertThat(preview.rows()).isEqualTo(warehouse.run("SELECT * FROM t").rows());
        assertThat(preview.notes())
                .anyMatch(note -> note.contains("left out"))
                .anyMatch(note -> note.endsWith("NULL: note."));
    }

    @ParameterizedTest
    @CsvSource({"named.csv", "bare.csv", "f.json", "f0*.parquet"})
    void anAppendTakesTheTablesOrderAndTypes(String file) {
        warehouse.run("CREATE TABLE t (cost FLOAT64, qty INT64, n NUMERIC)");
        append(edit(file, "n INT64, cost FLOAT64", "n=#1 cost=#3"));
        assertThat(rows()).containsExactly("3.5, NULL, NUMERIC \"1\"");
    }

    @ParameterizedTest
    @CsvSource({"nested.json", "nested0*.parquet"})
    void fieldsInsideRecordsAreMappedToo(String file) {
        put("nested.json", "{\"items\": [{\"a\": 1, \"b\": 2, \"c\": 3}]}\n");
        export("nested", "SELECT [STRUCT(1 AS a, 2 AS b, 3 AS c)] AS items");
        append(edit(file, "lines ARRAY<STRUCT<z FLOAT64, a INT64, added BOOL>>", "lines=items lines.z=items.c"));
        assertThat(rows("SELECT z, a, added FROM t, t.lines")).containsExactly("3.0, 1, NULL");
    }

    @Test
    void aTypeThatWasLeftAloneStillWidens() {
        put("late.csv", "1,2\n".repeat(12_000));
        FileInput input = edit("late.csv", "code INT64", "code=#2");
        put("late.csv", "1,2\n".repeat(12_000) + "x,007\n");
        append(input);
        assertThat(rows("SELECT MIN(code) FROM t")).containsExactly("\"007\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            named.csv   | price FLOAT64, note STRING, id STRING     | id=#1                | 3.5, NULL, "1"
            named.csv   | qty INT64, id INT64                       | qty=#1 id=#2         | 1, 2
            bare.csv    | a INT64, b INT64, c FLOAT64, note STRING  | a=#1 b=#2 c=#3       | 1, 2, 3.5, NULL
            f.json      | id INT64, price FLOAT64, note STRING      | id=#1                | 1, 3.5, NULL
            f0*.parquet | id INT64, price FLOAT64, note STRING      | id=#1                | 1, 3.5, NULL
            """)
    void anExternalTableReadsWhatALoadWould(String file, String columns, String sources, String row) {
        defineExternal(edit(file, columns, sources));
        assertThat(rows()).containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource({
        "named.csv, only at the end",
        "bare.csv, only at the end",
        "f.json, cannot rename",
        "f0*.parquet, cannot rename"
    })
    void anExternalTableRefusesWhatItCannotKeep(String file, String message) {
        FileInput input = edit(file, "id INT64, cost FLOAT64", "id=#1 cost=#3");
        assertThatThrownBy(() -> defineExternal(input)).hasMessageContainingAll(message, "native table");
    }

    @Test
    void refusesFieldsThatCannotBeFilled() {
        assertThatThrownBy(() -> edit("named.csv", "id INT64, note STRING NOT NULL", "id=#1"))
                .hasMessageContaining("note is not in the file");
        assertThatThrownBy(() -> edit("named.csv", "a INT64, b INT64", "a=#1 b=#1"))
                .hasMessageContaining("b cannot read id");
    }
}
