package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.engine.duckdb.ValueSql;
import dev.coppice.metadata.Column;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other people's files, which are not part of the project. Where they lie beside it, each is checked against DuckDB. */
class PublicFilesTest extends TransferFixture {
    private static final Path DATA = Path.of("../shared/data");
    private static final Map<String, String> REFUSED = Map.of(
            "byte_stream_split_extended.gzip.parquet", "FLOAT16 in the encoding BYTE_STREAM_SPLIT",
            "map_no_value.parquet", "MAP without values",
            "int96_from_spark.parquet", "row 6, column a: The value is outside the years",
            "nested_structs.rust.parquet", "column ul_observation_date.min: The value is outside the years");

    @BeforeEach
    void needTheFiles() {
        assumeTrue(Files.isDirectory(DATA), "The public files are not in " + DATA);
    }

    private String copy(Path file) throws IOException {
        String name = file.getFileName().toString();
        put(name, Files.readAllBytes(file));
        return name;
    }

    @Test
    void postsLoadPartitionedAndClustered() throws IOException {
        loadInto(
                "INTO t PARTITION BY DATE(CreationDate) CLUSTER BY PostTypeId",
                copy(DATA.resolve("travel-posts.csv.gz")));
        assertThat(warehouse.table("t").files().rows()).isEqualTo(72_181);
        assertThat(warehouse.table("t").files().partitions()).hasSize(2260);
        String sql =
                "SELECT COUNT(*), SUM(ViewCount) FROM t WHERE PostTypeId = 1 AND CreationDate >= '2016-01-01' AND CreationDate < '2016-02-01'";
        assertThat(warehouse.dryRun(sql).report().figures().partitions()).isEqualTo(31);
        assertThat(rows(sql)).containsExactly("426, 545021");
    }

    @ParameterizedTest
    @CsvSource({
        "travel-posts.csv.gz, ''",
        "seattle-weather.csv, ''",
        "nycflights13-weather.csv, ''",
        "nycflights13-weather.csv, NA"
    })
    void csvHasTheValuesThatDuckDbReads(String name, String nullMarker) throws IOException {
        load(copy(DATA.resolve(name)), "null_marker = '" + nullMarker + "'");
        assertSameAs("read_csv(" + DuckDbText.path(bucket.resolve(name)) + ", sample_size = -1, nullstr = '"
                + nullMarker + "')");
    }

    @Test
    void jsonHasTheValuesThatDuckDbReads() throws IOException {
        String name = copy(DATA.resolve("earthquakes.jsonl"));
        load(name);
        assertSameAs(
                "read_json(" + DuckDbText.path(bucket.resolve(name)) + ", sample_size = -1)",
                warehouse.table("t").schema().columns());
    }

    @Test
    void parquetHasTheValuesThatDuckDbReadsOrIsRefusedByName() throws IOException {
        try (Stream<Path> files = Files.list(DATA.resolve("parquet-testing"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".parquet")).toList()) {
                String name = copy(file);
                if (REFUSED.containsKey(name)) {
                    assertThatThrownBy(() -> load(name)).hasMessageContaining(REFUSED.get(name));
                } else {
                    load(name);
                    assertSameAs("read_parquet(" + DuckDbText.path(bucket.resolve(name)) + ")");
                }
            }
        }
    }

    @Test
    void nestedParquetKeepsItsNulls() throws IOException {
        load(copy(DATA.resolve("parquet-testing/nullable.impala.parquet")));
        assertThat(rows("SELECT int_array, int_map FROM t WHERE id = 2"))
                .containsExactly(
                        "STRUCT([STRUCT(NULL), STRUCT(1), STRUCT(2), STRUCT(NULL), STRUCT(3), STRUCT(NULL)]), STRUCT([(\"k1\", 2), (\"k2\", NULL)])");
        load(copy(DATA.resolve("parquet-testing/old_list_structure.parquet")), "enable_list_inference = true");
        assertThat(rows()).containsExactly("[STRUCT([1, 2]), STRUCT([3, 4])]");
    }

    /** Lists and maps have another shape in DuckDB, so only the scalar columns are compared. */
    private void assertSameAs(String reader) {
        assertSameAs(
                reader,
                warehouse.table("t").schema().columns().stream()
                        .filter(column -> column.type() instanceof ScalarType)
                        .toList());
    }

    private void assertSameAs(String reader, List<Column> columns) {
        String theirs = columns.stream()
                .map(column -> ", " + ValueSql.convert("c" + column.id(), column.type()))
                .collect(Collectors.joining());
        String aliases = warehouse.table("t").schema().columns().stream()
                .map(column -> "c" + column.id())
                .collect(Collectors.joining(", "));
        String ours =
                columns.stream().map(column -> ", `" + column.name() + "`").collect(Collectors.joining());
        List<Type> types = Stream.concat(
                        Stream.of(ScalarType.BOOL), columns.stream().map(Column::type))
                .toList();
        assertThat(warehouse.run("SELECT TRUE" + ours + " FROM t").rows())
                .as(reader)
                .isEqualTo(warehouse
                        .get(DuckDb.class)
                        .query(
                                "SELECT true" + theirs + " FROM " + reader + " t(" + aliases + ")",
                                types,
                                new Progress())
                        .toList());
    }
}
