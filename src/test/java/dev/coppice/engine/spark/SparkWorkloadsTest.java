package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.storage.Storage;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Tpch;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Whole workloads run on Spark, and give the embedded engine's answers. */
class SparkWorkloadsTest extends SparkFixture {
    private static final String QUESTIONS = "`bigquery-public-data.stackoverflow.posts_questions`";
    private static final String COLUMNS =
            "id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count, view_count";

    @TestFactory
    Stream<DynamicTest> tpch() {
        Tpch.load(warehouse.get(Catalog.class), warehouse.get(Storage.class), TestWarehouse.DATASET, 0.01);
        return IntStream.rangeClosed(1, Tpch.QUERIES)
                .mapToObj(number -> DynamicTest.dynamicTest("query " + number, () -> compare(Tpch.query(number))));
    }

    @Test
    void codelab() {
        try (TestWarehouse withSample = new TestWarehouse(0.005, TestWarehouse.preferring(TestCluster.remote()))) {
            warehouse = withSample;
            compare("SELECT EXTRACT(YEAR FROM creation_date) AS year, COUNT(*) AS posts FROM " + QUESTIONS
                    + " GROUP BY year ORDER BY posts DESC LIMIT 10");
            long plain = bytesWith("");
            long partitioned = bytesWith("PARTITION BY DATE(creation_date)");
            long clustered = bytesWith("PARTITION BY DATE(creation_date) CLUSTER BY tags");

            assertThat(partitioned).isLessThan(plain / 10).isGreaterThanOrEqualTo(clustered);
        }
    }

    /** Builds the codelab's table on each engine, and gives the bytes that its query processes on both. */
    private long bytesWith(String layout) {
        String build = "CREATE TABLE questions " + layout + " AS SELECT " + COLUMNS + ", tags FROM " + QUESTIONS
                + " WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01'";
        String query = "SELECT " + COLUMNS
                + " FROM questions WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = 'android'";
        embedded(build);
        Answer expected = embedded(query);
        embedded("DROP TABLE questions");
        onSpark(build);
        Answer actual = onSpark(query);
        embedded("DROP TABLE questions");

        assertThat(actual.lines()).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected.lines());
        assertThat(actual.figures().bytesProcessed())
                .isEqualTo(expected.figures().bytesProcessed());
        return actual.figures().bytesProcessed();
    }

    /** A sum of floats depends a little on the order of its terms. */
    private void compare(String sql) {
        List<List<Object>> expected = embedded(sql).rows();
        assertThat(onSpark(sql).rows())
                .isNotEmpty()
                .usingRecursiveComparison()
                .withEqualsForType((left, right) -> Math.abs(left - right) <= 1e-11 * Math.abs(right), Double.class)
                .isEqualTo(expected);
    }
}
