package dev.coppice.engine.duckdb.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.history.Placement;
import dev.coppice.testing.SqlCorpus;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The SQL files again, with every table in the scan cache before each case. {@code -Dsql.files=.} runs them all. */
class CachedSqlFilesTest {
    private static final TestWarehouse WAREHOUSE = new TestWarehouse(0);
    private static int served;

    @TestFactory
    List<DynamicTest> files() {
        return SqlCorpus.tests("pruning|traps|types|layout|ddl|money", cases -> {
            WAREHOUSE.reset();
            SqlCorpus.checkAll(cases, each -> {
                ScanCache cache = WAREHOUSE.get(ScanCache.class);
                cache.sweep();
                WAREHOUSE.get(Catalog.class).snapshot().allTables().forEach(cache::fill);
                return each.check(WAREHOUSE, answer -> {
                    Placement placement = answer.report().placement();
                    served += placement != null && placement.reason().contains("scan cache") ? 1 : 0;
                    return Optional.empty();
                });
            });
        });
    }

    @AfterAll
    static void close() {
        WAREHOUSE.close();
        assertThat(served).isPositive();
    }
}
