package dev.coppice.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.TableFiles;
import dev.coppice.storage.Storage;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SampleTest {
    private static final DatasetId DATASET = ProjectId.PUBLIC.dataset("stackoverflow");

    private static TestWarehouse warehouse;

    @BeforeAll
    static void generate() {
        warehouse = new TestWarehouse(0.005);
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    /** A dollar sign stands for the dataset. */
    private static Answer run(String sql) {
        return warehouse.run(sql.replace("$", "`" + DATASET + "`."));
    }

    private static double number(String sql) {
        return ((Number) run(sql).value()).doubleValue();
    }

    @Test
    void questionsHaveTheRealShape() {
        assertThat(number("SELECT COUNT(*) FROM `bigquery-public-data.samples.stackoverflow_post_questions`"))
                .isEqualTo(115_101);
        assertThat(
                        number(
                                "SELECT COUNT(*) FROM $posts_questions WHERE DATE_TRUNC(DATE(creation_date), MONTH) = '2018-01-01'"))
                .isCloseTo(161_656 * 0.005, within(4.0));
        assertThat(run("SELECT DATE(MIN(creation_date)), DATE(MAX(creation_date)) FROM $posts_questions")
                        .lines())
                .containsExactly("2008-07-31 | 2022-09-25");
        assertThat(number("SELECT AVG(BYTE_LENGTH(title)) FROM $posts_questions"))
                .isCloseTo(54, within(2.0));
        assertThat(percent("answer_count > 0")).isCloseTo(60, within(1.0));
        assertThat(percent("accepted_answer_id IS NOT NULL")).isCloseTo(30, within(1.0));
        assertThat(percent("score = 0")).isCloseTo(67, within(1.0));
        assertThat(percent("EXTRACT(HOUR FROM creation_date) = 14") / percent("EXTRACT(HOUR FROM creation_date) = 1"))
                .isCloseTo(3, within(0.2));
    }

    @Test
    void tagsHaveTheirRealShares() {
        assertThat(percent("tags NOT LIKE '%|%'")).isCloseTo(12, within(0.5));
        assertThat(percent("tags = 'android'")).isCloseTo(0.37, within(0.06));
        Map.of("javascript", 10.7, "java", 7.7, "c#", 5.5, "spring", 1.1)
                .forEach((tag, share) -> assertThat(percent("'" + tag + "' IN UNNEST(SPLIT(tags, '|'))"))
                        .as(tag)
                        .isCloseTo(share, within(0.4)));
    }

    private static double percent(String condition) {
        return number("SELECT 100 * COUNTIF(" + condition + ") / COUNT(*) FROM $posts_questions");
    }

    @Test
    void theTablesAgree() {
        String posts = """
                WITH posts AS (
                  SELECT id, creation_date, comment_count, owner_user_id, last_editor_user_id FROM $posts_questions
                  UNION ALL
                  SELECT id, creation_date, comment_count, owner_user_id, last_editor_user_id FROM $posts_answers)
                """;
        List<String> faults =
                List.of("""
                $posts_questions q FULL JOIN (SELECT parent_id, COUNT(*) n FROM $posts_answers GROUP BY 1) a
                ON q.id = a.parent_id WHERE q.answer_count IS DISTINCT FROM IFNULL(n, 0)""", """
                $posts_questions q LEFT JOIN $posts_answers a ON q.accepted_answer_id = a.id
                WHERE q.accepted_answer_id IS NOT NULL AND a.parent_id IS DISTINCT FROM q.id""", """
                posts FULL JOIN (SELECT post_id, COUNT(*) n, MIN(creation_date) first FROM $comments GROUP BY 1)
                ON id = post_id WHERE comment_count IS DISTINCT FROM IFNULL(n, 0) OR first < creation_date""", """
                (SELECT owner_user_id user_id, creation_date FROM posts
                 UNION ALL SELECT user_id, creation_date FROM $comments UNION ALL SELECT user_id, date FROM $badges) e
                LEFT JOIN $users u ON user_id = u.id WHERE IFNULL(u.creation_date > e.creation_date, TRUE)""", "posts WHERE last_editor_user_id NOT IN (SELECT id FROM $users)", """
                $tags FULL JOIN (SELECT tag, COUNT(*) n FROM $posts_questions, UNNEST(SPLIT(tags, '|')) tag GROUP BY 1)
                ON tag = tag_name WHERE n IS DISTINCT FROM count""", """
                (SELECT id = LAG(id) OVER w OR creation_date < LAG(creation_date) OVER w AS wrong
                 FROM posts WINDOW w AS (ORDER BY id)) WHERE wrong""");

        assertThat(faults)
                .allSatisfy(from -> assertThat(number(posts + "SELECT COUNT(*) FROM " + from))
                        .as(from)
                        .isZero());
    }

    @Test
    void everyTableSaysThatItIsGenerated() {
        assertThat(warehouse.get(Catalog.class).snapshot().allTables())
                .hasSize(7)
                .allMatch(table -> table.options().labelling().description().contains("generated"));
    }

    @Test
    void anInterruptedBuildResumesAndAChangedScaleStartsAgain() {
        try (TestWarehouse own = new TestWarehouse(0)) {
            Catalog catalog = own.get(Catalog.class);
            TableId questions = DATASET.table("posts_questions");
            TableId comments = DATASET.table("comments");
            start(own, 0.001, questions);
            TableFiles first = catalog.snapshot().table(questions).files();

            start(own, 0.001, comments);
            assertThat(catalog.snapshot().table(questions).files()).isSameAs(first);
            assertThat(catalog.snapshot().tables(DATASET))
                    .allMatch(table -> table.files().rows() > 0);

            start(own, 0.0001, questions);
            assertThat(catalog.snapshot().table(questions).files().rows()).isEqualTo(2302);
            assertThatThrownBy(() -> start(own, -1, questions)).hasMessageContaining("must be from 0 to 10");
        }
    }

    /** Runs a build until it has made this table. */
    private static void start(TestWarehouse warehouse, double scale, TableId table) {
        PendingTables pending = new PendingTables();
        Sample sample = new Sample(warehouse.get(Catalog.class), warehouse.get(Storage.class), pending, scale);
        pending.await(table, new Progress());
        sample.close();
        assertThat(sample.status()).isEmpty();
    }
}
