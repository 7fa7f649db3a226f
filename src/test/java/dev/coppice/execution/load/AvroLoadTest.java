package dev.coppice.execution.load;

import static com.google.common.primitives.Bytes.concat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.coppice.metadata.Column;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.Snappy;

class AvroLoadTest extends TransferFixture {
    private static final String LOGICAL = "enable_logical_types = true";
    private static final String ID = "{'name': 'id', 'type': 'long'}";

    private static String json(String fields) {
        return ("{'type': 'record', 'name': 'Row', 'fields': [" + fields + "]}").replace('\'', '"');
    }

    private static String field(String type) {
        return "{'name': 'c', 'type': " + type + "}";
    }

    /** A block for each row, which is in Avro's JSON encoding. */
    private static byte[] file(String fields, String codec, String... rows) throws IOException {
        Schema schema = new Schema.Parser().parse(json(fields));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            file.setCodec(CodecFactory.fromString(codec)).create(schema, bytes);
            for (String row : rows) {
                file.append(new GenericDatumReader<>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, row.replace('\'', '"'))));
                file.sync();
            }
        }
        return bytes.toByteArray();
    }

    private void write(String name, String fields, String... rows) throws IOException {
        put(name, file(fields, "null", rows));
    }

    private static byte[] longs(long... values) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (long value : values) {
            EncoderFactory.get().directBinaryEncoder(bytes, null).writeLong(value);
        }
        return bytes.toByteArray();
    }

    /** A header, then a block of any content. */
    private static byte[] withBlock(String fields, String codec, long rows, long size, byte[] content)
            throws IOException {
        byte[] header = file(fields, codec);
        byte[] marker = Arrays.copyOfRange(header, header.length - 16, header.length);
        return concat(header, longs(rows, size), content, marker);
    }

    private void assertRefused(byte[] file, String cause) {
        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT 7 AS id");
        put("a.avro", file);
        assertThatThrownBy(() -> load("a.avro")).hasMessageContainingAll("gs://b/a.avro", cause);
        assertThat(rows()).containsExactly("7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'boolean'                                               | true        | BOOL      | true
            'int'                                                   | -5          | INT64     | -5
            'float'                                                 | 1.5         | FLOAT64   | 1.5
            'string'                                                | 'é'         | STRING    | "é"
            {'type': 'fixed', 'name': 'F', 'size': 2}               | 'ab'        | BYTES     | b"ab"
            {'type': 'enum', 'name': 'E', 'symbols': ['A', 'B']}    | 'B'         | STRING    | "B"
            {'type': 'string', 'sqlType': 'JSON'}                   | '[1, 2]'    | JSON      | JSON '[1,2]'
            {'type': 'string', 'logicalType': 'datetime'}           | '2020'      | STRING    | "2020"
            {'type': 'int', 'logicalType': 'date'}                  | -1          | DATE      | DATE '1969-12-31'
            {'type': 'int', 'logicalType': 'time-millis'}           | 1001        | TIME      | TIME '00:00:01.001'
            {'type': 'int', 'logicalType': 'time-micros'}           | 2           | TIME      | TIME '00:00:00.000002'
            {'type': 'long', 'logicalType': 'time-micros'}          | 1           | TIME      | TIME '00:00:00.000001'
            {'type': 'long', 'logicalType': 'timestamp-millis'}     | -1          | TIMESTAMP | TIMESTAMP '1969-12-31 23:59:59.999+00'
            {'type': 'long', 'logicalType': 'local-timestamp-micros'} | 1000000   | DATETIME  | DATETIME '1970-01-01 00:00:01'
            {'type': 'long', 'logicalType': 'timestamp-nanos'}      | 5           | INT64     | 5
            {'type': 'bytes', 'logicalType': 'decimal', 'precision': 4, 'scale': 2} | 'ÿ8' | NUMERIC | NUMERIC '-2'
            ['null', 'long']                                        | {'long': 1} | INT64     | 1
            {'type': 'array', 'items': ['null', 'int']}             | [{'int': 1}] | ARRAY<INT64> | [1]
            {'type': 'map', 'values': {'type': 'array', 'items': 'int'}} | {'k': [1, 2]} | ARRAY<STRUCT<key STRING, value ARRAY<INT64>>> | [("k", [1, 2])]
            ['int', 'null', 'string']                               | {'string': 'x'} | STRUCT<int_value INT64, string_value STRING> | (NULL, "x")
            ['int', 'null', 'string']                               | null        | STRUCT<int_value INT64, string_value STRING> | NULL
            """)
    void typesMapAsInBigQuery(String type, String value, String expectedType, String literal) throws IOException {
        write("a.avro", field(type), "{'c': " + value + "}");
        load("a.avro", LOGICAL);
        assertThat(columns()).isEqualTo("c " + expectedType);
        assertThat(rows("SELECT TO_JSON_STRING(c) = TO_JSON_STRING(CAST(" + literal + " AS " + expectedType
                        + ")) FROM t"))
                .containsExactly("true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type': 'int', 'logicalType': 'date'}              | 2932897             | row 1, column c: The value is outside the years 1 to 9999
            {'type': 'long', 'logicalType': 'timestamp-millis'} | 9223372036854775807 | row 1, column c: The value is outside the years 1 to 9999
            {'type': 'int', 'logicalType': 'time-millis'}       | 86400000            | outside the day
            {'type': 'string', 'sqlType': 'JSON'}               | '{'                 | row 1, column c
            {'type': 'array', 'items': ['null', 'int']}         | [null]              | An array cannot have a null element
            {'type': 'array', 'items': {'type': 'array', 'items': 'int'}} | []        | column c: Its type, an array of arrays or of maps, is not supported
            {'type': 'bytes', 'logicalType': 'decimal', 'precision': 12, 'scale': 10} | 'a' | NUMERIC cannot hold '0.0000000097' exactly
            {'type': 'bytes', 'logicalType': 'decimal', 'precision': 2000000000, 'scale': 2000000000} | 'a' | is not supported
            'null'                                              | null                | has no field that holds values
            """)
    void whatATableCannotHoldIsRefused(String type, String value, String message) throws IOException {
        write("a.avro", field(type), "{'c': " + value + "}");
        assertThatThrownBy(() -> load("a.avro", LOGICAL)).hasMessageContainingAll("gs://b/a.avro", message);
    }

    @Test
    void logicalTypesAreIgnoredUnlessAskedForOrInTheSchema() throws IOException {
        write("a.avro", field("{'type': 'int', 'logicalType': 'date'}"), "{'c': 1}");
        load("a.avro");
        assertThat(rows()).containsExactly("1");
        loadInto("OVERWRITE t (c DATE)", "a.avro");
        assertThat(rows("SELECT STRING(c) FROM t")).containsExactly("\"1970-01-02\"");
        assertThatThrownBy(() -> loadInto("OVERWRITE t (c BOOL)", "a.avro"))
                .hasMessageContaining("gs://b/a.avro, column c: Its type, date, does not match BOOL");
    }

    @Test
    void modesAndDocsAreKeptAndNullFieldsIgnored() throws IOException {
        write(
                "a.avro",
                """
                {'name': 'id', 'type': 'long', 'doc': 'The key'},
                {'name': 'none', 'type': {'type': 'array', 'items': 'null'}},
                {'name': 'r', 'type': ['null', {'type': 'record', 'name': 'R', 'doc': 'A part', 'fields': [
                  {'name': 'void', 'type': 'null'}, {'name': 'x', 'type': 'int'}]}]}""",
                "{'id': 1, 'none': [null, null], 'r': {'R': {'void': null, 'x': 2}}}",
                "{'id': 3, 'none': [], 'r': null}");
        load("a.avro");
        List<Column> columns = warehouse.table("t").schema().columns();
        assertThat(columns)
                .map(column -> column.name() + " " + column.required() + " " + column.description())
                .containsExactly("id true The key", "r false A part");
        assertThat(columns.get(1).fields()).singleElement().matches(Column::required);
        assertThat(rows("SELECT id, r.x FROM t")).containsExactly("1, 2", "3, NULL");
    }

    @Test
    void filesOfDifferentSchemasAreWidenedAndGetTheLastOnesDefaults() throws IOException {
        String part = "{'name': 'r', 'type': ['null', {'type': 'record', 'name': 'R', 'fields': [" + ID + "%s]}]}";
        write(
                "d=1/a.avro",
                "{'name': 'old', 'type': 'int'}, {'name': 'N', 'type': 'double'}, " + part.formatted(""),
                "{'old': 9, 'N': 0.5, 'r': {'R': {'id': 1}}}",
                "{'old': 8, 'N': 1.5, 'r': null}");
        write(
                "d=2/a.avro",
                "{'name': 'n', 'type': 'int'}, {'name': 'tag', 'type': 'string', 'default': 'none'}, "
                        + part.formatted(", {'name': 'y', 'type': 'int', 'default': 5}"),
                "{'n': 2, 'tag': 'x', 'r': {'R': {'id': 3, 'y': 4}}}");
        String hive = "hive_partition_uri_prefix = 'gs://b'";
        load("*.avro", hive);
        assertThat(columns()).isEqualTo("n FLOAT64, tag STRING, r STRUCT<id INT64, y INT64>, old INT64, d INT64");
        assertThat(rows("SELECT n, tag, r.y, old, d FROM t ORDER BY n"))
                .containsExactly("0.5, \"none\", 5, 9, 1", "1.5, \"none\", NULL, 8, 1", "2.0, \"x\", 4, NULL, 2");
        warehouse.run(
                "CREATE EXTERNAL TABLE e WITH PARTITION COLUMNS OPTIONS (uris = ['gs://b/*.avro'], " + hive + ")");
        assertThat(rows("SELECT tag, COUNT(*) FROM e WHERE d = 1 GROUP BY tag")).containsExactly("\"none\", 2");
        assertThat(rows("SELECT COUNT(*) FROM e")).containsExactly("3");
    }

    @Test
    void aRecursiveFieldKeepsItsFirstLevel() throws IOException {
        String fields = "{'name': 'kids', 'type': {'type': 'map', 'values': {'type': 'array', 'items': 'Row'}}}, "
                + "{'name': 'next', 'type': ['null', 'Row']}, {'name': 's', 'type': 'string'}, {'name': 'f', 'type': 'float'}";
        String node = "{'kids': {'k': [%s]}, 'next': %s, 's': '%s', 'f': 1}";
        String leaf = node.formatted("", "null", "leaf");
        String deep = node.formatted(leaf + "," + leaf, "{'Row': " + leaf + "}", "deep");
        write(
                "a.avro",
                fields,
                node.formatted(leaf, "{'Row': " + node.formatted(deep, "{'Row': " + deep + "}", "b") + "}", "a"),
                leaf);

        assertThat(load("a.avro")).singleElement().asString().contains("'Row' holds itself");

        assertThat(columns()).contains("next STRUCT<kids ARRAY<STRUCT<key STRING>>, s STRING, f FLOAT64>");
        assertThat(rows("SELECT s, next.s, kids[0].value[SAFE_OFFSET(0)].s FROM t ORDER BY 1"))
                .containsExactly("\"a\", \"b\", \"leaf\"", "\"leaf\", NULL, NULL");
        assertRefused(withBlock(field("'Row'") + ", " + ID, "null", 1, 1, longs(1)), "nested more than 1000 deep");
    }

    @Test
    void aRecursiveRecordCanBeUsedAgainOutsideItself() throws IOException {
        String b = "{'type': 'record', 'name': 'B', 'fields': [{'name': 'a', 'type': ['null', 'A']}]}";
        String a = "{'type': 'record', 'name': 'A', 'fields': [" + ID + ", {'name': 'b', 'type': " + b + "}]}";
        String value = "{'id': 1, 'b': {'a': null}}";
        write(
                "a.avro",
                field(a) + ", {'name': 'd', 'type': 'B'}",
                "{'c': " + value + ", 'd': {'a': {'A': " + value + "}}}");

        load("a.avro");

        assertThat(rows("SELECT c.id, d.a.id FROM t")).containsExactly("1, 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ['null', 'int', 'string']                            | 'x'      | {"int_value":null,"string_value":"x"}
            'bytes'                                              | 'ÿ'      | "/w=="
            'float'                                              | 2        | 2
            {'type': 'enum', 'name': 'E', 'symbols': ['A', 'B']} | 'B'      | "B"
            {'type': 'map', 'values': {'type': 'array', 'items': 'boolean'}} | {'k': [true]} | [{"key":"k","value":[true]}]
            {'type': 'record', 'name': 'R', 'fields': [{'name': 'x', 'type': 'int', 'default': 4}]} | {} | {"x":4}
            """)
    void aDefaultOfAnyTypeStandsIn(String type, String value, String json) throws IOException {
        write("a.avro", ID, "{'id': 1}");
        put("b.avro", header(type + ", 'default': " + value));

        load("*.avro");

        assertThat(warehouse.run("SELECT TO_JSON_STRING(c) FROM t").rows()).containsExactly(List.of(json));
    }

    @Test
    void defaultsCannotBeEndlessOrOfAnotherType() throws IOException {
        String nested = "'int', 'default': 1";
        for (int level = 0; level < 12; level++) {
            nested = "{'type': 'array', 'items': {'type': 'record', 'name': 'L" + level + "', 'fields': ["
                    + field(nested) + "]}}, 'default': [" + "{}, ".repeat(20) + "{}]";
        }
        write("a.avro", ID, "{'id': 1}");

        put("b.avro", header(nested));
        assertThatThrownBy(() -> load("*.avro")).hasMessageContaining("defaults are too large");
        put("b.avro", header("'int', 'default': 'x'"));
        assertThatThrownBy(() -> load("*.avro")).hasMessageContaining("column c, whose default is not valid");
    }

    @Test
    void aReferenceFileGivesTheSchemaAndDefaultsButNoRows() throws IOException {
        write("in/a.avro", ID + ", " + field("'int'"), "{'id': 1, 'c': 2}");
        write("schema.avro", ID + ", {'name': 'tag', 'type': 'string', 'default': 'none'}", "{'id': 9, 'tag': ''}");
        String reference = "reference_file_schema_uri = 'gs://b/schema.avro'";

        assertThat(load("in/*.avro", reference)).singleElement().asString().contains("The column c of");
        loadInto("INTO t", "in/*.avro", reference);
        warehouse.run("CREATE EXTERNAL TABLE e OPTIONS (uris = ['gs://b/in/*.avro'], " + reference + ")");

        assertThat(rows("SELECT * FROM t UNION ALL SELECT * FROM e")).hasSize(3).containsOnly("1, \"none\"");
        assertThatThrownBy(() -> load("in/*.avro", reference.replace("schema.", "*.")))
                .hasMessageContaining("reference_file_schema_uri");
        assertThatThrownBy(() -> load("in/*.avro", reference, "format = 'CSV'"))
                .hasMessageContaining("only for Parquet, Avro and ORC");
    }

    @Test
    void aReferenceFileServesParquetToo() {
        String export = "EXPORT DATA OPTIONS (uri = 'gs://b/%s*.parquet', format = 'PARQUET') AS SELECT %s";
        warehouse.run(export.formatted("a", "1 AS id, 'x' AS old") + ";" + export.formatted("b", "2 AS id, 3 AS c"));

        load("*.parquet", "reference_file_schema_uri = 'gs://b/a000000000000.parquet'");

        assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("1, \"x\"", "2, NULL");
    }

    @Test
    void aTablesColumnsKeepTheirTypesAndModes() throws IOException {
        warehouse.run("CREATE TABLE t (id NUMERIC, c STRING NOT NULL)");
        write("a.avro", field("['null', 'string']") + ", " + ID, "{'c': {'string': 'x'}, 'id': -3}");
        write("b.avro", field("['null', 'string']"), "{'c': {'string': 'y'}}", "{'c': null}");
        loadInto("INTO t", "a.avro");
        assertThatThrownBy(() -> loadInto("INTO t", "b.avro"))
                .hasMessageContaining("gs://b/b.avro, row 2, column c: Required field c cannot be null");
        assertThat(rows("SELECT CAST(id AS STRING), c FROM t")).containsExactly("\"-3\", \"x\"");
        assertThat(loadInto("OVERWRITE t (id INT64)", "a.avro"))
                .containsExactly("The column c of gs://b/a.avro is not in the schema, and is left out.");
    }

    @Test
    void anAvroFileIsNotTakenForText() throws IOException {
        write("a.csv", ID, "{'id': 1}");
        assertThatThrownBy(() -> load("a.csv"))
                .hasMessageContaining("gs://b/a.csv is an Avro file. Set the format to AVRO.");
    }

    @Test
    void anExportKeepsNamesThatAvroForbids() {
        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/*.avro', format = 'AVRO') AS SELECT 1 AS `größe %`");
        load("*.avro");
        assertThat(columns()).isEqualTo("größe % INT64");
    }

    @Test
    void anExportRefusesANullElementAndOrc() {
        String export = "EXPORT DATA OPTIONS (uri = 'gs://b/*', format = '%s') AS SELECT [1, NULL] AS a";
        assertThatThrownBy(() -> warehouse.run(export.formatted("AVRO"))).hasMessageContaining("null element");
        assertThatThrownBy(() -> warehouse.run(export.formatted("ORC"))).hasMessageContaining("not a valid value");
        assertThat(bucket).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
    void aCutInsideABlockIsNoEnd(String codec) throws IOException {
        byte[] whole = file(ID, codec, "{'id': 1}", "{'id': 2}");
        put("a.avro", whole);
        load("a.avro");
        assertThat(rows()).containsExactly("1", "2");
        int firstEnd = file(ID, codec, "{'id': 1}").length;
        for (int length : List.of(20, firstEnd + 1, firstEnd + 2, whole.length - 16, whole.length - 1)) {
            assertRefused(Arrays.copyOf(whole, length), "is damaged: it ends in the middle");
        }
    }

    @Test
    void anEmptyBlockIsNoEnd() throws IOException {
        byte[] start = withBlock(ID, "null", 0, 0, new byte[0]);
        byte[] marker = Arrays.copyOfRange(start, start.length - 16, start.length);
        put("a.avro", concat(start, longs(1, 1, 5), marker));
        load("a.avro");
        assertThat(rows()).containsExactly("5");
    }

    @Test
    void declaredSizesAreNotBelieved() throws IOException {
        long huge = 2_000_000_000;
        assertRefused("id\n1\n".getBytes(StandardCharsets.UTF_8), "is not an Avro data file");
        assertRefused(concat(DataFileConstants.MAGIC, longs(1, huge)), "a header declares");
        assertRefused(withBlock(ID, "null", 1, huge, longs(1)), "a block declares 2000000000 bytes");
        assertRefused(withBlock(ID, "null", huge, 1, longs(1)), "declares 2000000000 rows");
        assertRefused(withBlock(ID, "null", 1, 2, longs(1, 2)), "bytes left after its last row");
        assertRefused(withBlock(ID, "null", 1, 0, longs(1)), "does not end with the file's marker");
        assertRefused(withBlock(ID, "bzip2", 1, 1, longs(1)), "compressed with 'bzip2', which is not supported");
        assertRefused(withBlock(field("'string'"), "null", 1, 5, longs(huge)), "a value declares 2000000000 bytes");
        assertRefused(withBlock(field("['null', 'int']"), "null", 1, 1, longs(2)), "has the value 2");
        assertRefused(withBlock(field("'string'"), "null", 1, 2, new byte[] {2, -1}), "not valid UTF-8");
    }

    @Test
    void aFewBytesCannotFillTheMemory() throws IOException {
        String array = field("{'type': 'array', 'items': %s}");
        assertRefused(withBlock(array.formatted("'int'"), "null", 1, 6, longs(2_000_000_000, 0)), "2000000000 items");

        put("a.avro", withBlock(array.formatted("'null'") + ", " + ID, "null", 1, 12, longs(Long.MAX_VALUE, 0, 4)));
        load("a.avro");
        assertThat(rows()).containsExactly("4");

        String wide = IntStream.range(0, 1000)
                .mapToObj(i -> "{'name': 'f" + i + "', 'type': 'int'}")
                .collect(Collectors.joining(", ", "['null', {'type': 'record', 'name': 'W', 'fields': [", "]}]"));
        byte[] nulls = Arrays.copyOf(longs(1_000_000), 1_000_004);
        assertRefused(withBlock(array.formatted(wide), "null", 1, nulls.length, nulls), "a row that is larger than");

        byte[] zeros = Zstd.compress(new byte[65 << 20]);
        assertRefused(withBlock(ID, "zstandard", 1, zeros.length, zeros), "decompresses to more than");
        byte[] snapped = concat(Snappy.compress(new byte[65 << 20]), new byte[4]);
        assertRefused(withBlock(ID, "snappy", 1, snapped.length, snapped), "decompresses to more than");
    }

    @Test
    void aSchemaCannotBeEndless() throws IOException {
        String deep = "'int'";
        String doubling = "'int'";
        for (int level = 0; level < 70; level++) {
            String start = "{'type': 'record', 'name': 'L" + level + "', 'fields': [";
            deep = start + field(deep) + "]}";
            if (level < 40) {
                String again = level == 0 ? "int" : "L" + (level - 1);
                doubling = start + field(doubling) + ", {'name': 'd', 'type': '" + again + "'}]}";
            }
        }
        assertRefused(file(field(deep), "null"), "nested more than 64 deep");
        assertRefused(file(field(doubling), "null"), "more than 10000 fields");
        String chain = IntStream.range(1, 30_000)
                .mapToObj(
                        i -> "{'type':'record','name':'L%d','fields':[{'name':'c','type':'L%d'}]}".formatted(i, i - 1))
                .collect(Collectors.joining(",", "[{'type':'fixed','name':'L0','size':1},", "]"));
        assertRefused(header(chain), "nested more than 64 deep");
        assertRefused(header("'Unknown'"), "a type that it has not defined");
    }

    /** Of a file with one field, whose type the library has not seen. */
    private static byte[] header(String type) throws IOException {
        byte[] key = DataFileConstants.SCHEMA.getBytes(StandardCharsets.UTF_8);
        byte[] schema = json(field(type)).getBytes(StandardCharsets.UTF_8);
        return concat(DataFileConstants.MAGIC, longs(1, key.length), key, longs(schema.length), schema, new byte[17]);
    }
}
