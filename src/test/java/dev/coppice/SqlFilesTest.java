package dev.coppice;

import dev.coppice.testing.SqlCorpus;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every file under {@code src/test/resources/sql}, or those whose paths match {@code -Dsql.files=REGEX}. */
class SqlFilesTest {
    @TestFactory
    List<DynamicTest> files() {
        return SqlCorpus.tests("", cases -> {
            TestWarehouse warehouse = TestWarehouse.fresh();
            SqlCorpus.checkAll(cases, each -> each.check(warehouse));
        });
    }
}
