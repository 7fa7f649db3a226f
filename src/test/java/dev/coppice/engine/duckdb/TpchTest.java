package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Tpch;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Coppice gives the answers that a plain DuckDB gives on the same files. */
class TpchTest {
    private static TestWarehouse warehouse;
    private static Connection duck;

    @BeforeAll
    static void load() throws SQLException {
        warehouse = TestWarehouse.fresh();
        Tpch.load(warehouse.get(Catalog.class), warehouse.get(Storage.class), TestWarehouse.DATASET, 0.02);
        duck = DriverManager.getConnection("jdbc:duckdb:");
        Path tables = warehouse.get(DataDirectory.class).tables();
        for (String name : Tpch.tableNames()) {
            String files = warehouse.table(name).files().stream()
                    .map(file -> DuckDbText.path(tables.resolve(file.path())))
                    .collect(Collectors.joining(", "));
            try (Statement statement = duck.createStatement()) {
                statement.execute("CREATE VIEW " + name + " AS FROM read_parquet([" + files + "])");
            }
        }
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, Tpch.QUERIES);
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void query(int number) throws SQLException {
        List<List<Object>> rows = warehouse.run(Tpch.query(number)).rows();
        assertThat(rows).isNotEmpty();
        try (Statement statement = duck.createStatement();
                ResultSet expected = statement.executeQuery(Tpch.query(number))) {
            for (List<Object> row : rows) {
                assertThat(expected.next()).isTrue();
                for (int i = 0; i < row.size(); i++) {
                    if (row.get(i) instanceof Double real) {
                        assertThat(real).isCloseTo(expected.getDouble(i + 1), withinPercentage(1e-9));
                    } else {
                        assertThat(String.valueOf(row.get(i))).isEqualTo(expected.getString(i + 1));
                    }
                }
            }
            assertThat(expected.next()).isFalse();
        }
    }
}
