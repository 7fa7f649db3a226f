package dev.coppice.execution.load;

import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.SqlLiterals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.util.FileSystemUtils;

/** A fresh warehouse with an empty bucket, {@code gs://b}. */
abstract class TransferFixture {
    static final String ANY_DECIMAL = "decimal_target_types = ['NUMERIC', 'BIGNUMERIC']";

    TestWarehouse warehouse;
    Path bucket;

    @BeforeEach
    void emptyTheBucket() throws IOException {
        warehouse = TestWarehouse.fresh();
        bucket = warehouse.get(DataDirectory.class).buckets().resolve("b");
        FileSystemUtils.deleteRecursively(bucket);
        Files.createDirectories(bucket);
    }

    void put(String name, String text) {
        put(name, text.getBytes(StandardCharsets.UTF_8));
    }

    void put(String name, byte[] content) {
        try {
            Files.createDirectories(bucket.resolve(name).getParent());
            Files.write(bucket.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces the table {@code t} with a file of the bucket, and returns the job's notes. */
    List<String> load(String name, String... options) {
        return loadInto("OVERWRITE t", name, options);
    }

    List<String> loadInto(String target, String name, String... options) {
        String more = List.of(options).stream().map(option -> ", " + option).collect(Collectors.joining());
        return warehouse
                .run("LOAD DATA " + target + " FROM FILES (uris = ['gs://b/" + name + "']" + more + ")")
                .job()
                .report()
                .notes();
    }

    String columns() {
        return describe(warehouse.table("t").schema());
    }

    static String describe(Schema schema) {
        return schema.columns().stream()
                .map(column -> column.name() + " " + column.type().sql())
                .collect(Collectors.joining(", "));
    }

    List<String> rows() {
        return rows("SELECT * FROM t");
    }

    /** Each as SQL literals. */
    List<String> rows(String sql) {
        Answer answer = warehouse.run(sql);
        List<Column> columns = answer.schema().columns();
        return answer.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> SqlLiterals.of(columns.get(i).type(), row.get(i)))
                        .collect(Collectors.joining(", ")))
                .toList();
    }
}
