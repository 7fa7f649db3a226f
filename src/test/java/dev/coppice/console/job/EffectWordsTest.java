package dev.coppice.console.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.history.JobRecord;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EffectWordsTest {
    private static final String ROLLED_BACK =
            "This statement's transaction was rolled back, so it changed nothing in t.";

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Jobs jobs = warehouse.get(Jobs.class);

    @BeforeEach
    void createTable() {
        warehouse.run("CREATE TABLE t AS SELECT n FROM UNNEST([1, 2, 3]) n");
    }

    private List<String> effectsOf(Job script) {
        return jobs.children(User.ADMIN, script.record().id()).stream()
                .filter(statement -> statement.report().effect() != null)
                .map(EffectWords::of)
                .toList();
    }

    private List<String> effectsOf(String script) {
        Job job = warehouse.start(script);
        job.await(Duration.ofMinutes(1));
        return effectsOf(job);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BEGIN TRANSACTION; DELETE t WHERE TRUE; ROLLBACK",
                "BEGIN TRANSACTION; INSERT t VALUES (4)",
                "BEGIN TRANSACTION; UPDATE t SET n = 0 WHERE TRUE; SELECT 1 / 0; COMMIT",
                "BEGIN TRANSACTION; TRUNCATE TABLE t; RETURN; COMMIT",
                "BEGIN TRANSACTION; EXECUTE IMMEDIATE 'DELETE t WHERE TRUE'; ROLLBACK; BEGIN TRANSACTION; COMMIT",
                "BEGIN BEGIN TRANSACTION; MERGE t USING (SELECT 1) ON FALSE WHEN NOT MATCHED THEN INSERT VALUES (4);"
                        + " SELECT 1 / 0; EXCEPTION WHEN ERROR THEN ROLLBACK; END"
            })
    void claimsNoChangeThatWasRolledBack(String script) {
        assertThat(effectsOf(script)).containsExactly(ROLLED_BACK);
    }

    @Test
    void tellsEachTransactionsEndApart() {
        assertThat(effectsOf("""
                        BEGIN TRANSACTION; INSERT t VALUES (4); COMMIT;
                        BEGIN TRANSACTION; DELETE t WHERE TRUE; ROLLBACK;
                        DELETE t WHERE n = 1"""))
                .containsExactly(
                        "This statement added 1 row to t.", ROLLED_BACK, "This statement removed 1 row from t.");
    }

    @Test
    void followsATransactionUntilItIsCancelled() {
        Job script = warehouse.start("BEGIN TRANSACTION; DELETE t WHERE TRUE; LOOP ASSERT TRUE; END LOOP; COMMIT");
        while (script.await(Duration.ofMillis(10)).childJobs() < 3) {
            assertThat(script.record().failure()).isNull();
        }
        List<String> meanwhile = effectsOf(script);
        jobs.cancel(User.ADMIN, script.record().id()).await(Duration.ofMinutes(1));
        assertThat(meanwhile)
                .containsExactly(
                        "This statement removed 3 rows from t, which holds only if its transaction is committed.");
        assertThat(effectsOf(script)).containsExactly(ROLLED_BACK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CREATE TABLE IF NOT EXISTS t AS SELECT 1 AS n     | did nothing, since t already existed
            CREATE SCHEMA IF NOT EXISTS d                     | did nothing, since d already existed
            DROP VIEW IF EXISTS v                             | did nothing, since there was no view named v
            ALTER TABLE IF EXISTS u ADD COLUMN m INT64        | did nothing, since there was no table named u
            ALTER TABLE t ADD COLUMN IF NOT EXISTS n INT64    | found nothing to change in the table named t
            ALTER TABLE t DROP COLUMN IF EXISTS m             | found nothing to change in the table named t
            ALTER TABLE t ADD COLUMN IF NOT EXISTS m INT64    | altered the table named t
            ALTER TABLE t RENAME TO u                         | altered the table named t
            ALTER SCHEMA d SET OPTIONS (description = NULL)   | found nothing to change in the dataset named d
            ALTER SCHEMA d SET OPTIONS (description = 'new')  | altered the dataset named d
            GRANT `roles/bigquery.dataViewer` ON TABLE t TO 'user:ann'    | changed who may use the table named t
            REVOKE `roles/bigquery.dataViewer` ON TABLE t FROM 'user:ann' | found nothing to change in the table named t
            DELETE t WHERE n > 3                              | removed 0 rows from t
            """)
    void saysWhatAStatementDid(String sql, String words) {
        assertThat(EffectWords.of(warehouse.run(sql).job())).isEqualTo("This statement " + words + ".");
    }

    @Test
    void notesRowsThatExpireAsTheyAreWritten() {
        warehouse.run("CREATE TABLE p (day DATE) PARTITION BY day OPTIONS (partition_expiration_days = 9)");
        JobRecord job = warehouse
                .run("INSERT p VALUES ('2001-01-01'), ('2001-01-02'), ('2150-01-01')")
                .job();
        assertThat(job.report().notes()).singleElement().asString().contains("does not keep 2 of the rows");
        assertThat(warehouse.run("SELECT * FROM p").rows()).hasSize(1);
    }

    @Test
    void notesRowsThatANewTableLosesToItsDatasetsDefault() {
        warehouse.run("CREATE TABLE p (day DATE) PARTITION BY day");
        warehouse.run("ALTER SCHEMA d SET OPTIONS (default_partition_expiration_days = 9)");
        String rows = " SELECT DATE '2001-01-01' AS day";
        assertThat(warehouse.run("INSERT p" + rows).job().report().notes()).isEmpty();
        JobRecord job = warehouse
                .run("CREATE OR REPLACE TABLE p PARTITION BY day AS" + rows)
                .job();
        assertThat(job.report().notes()).singleElement().asString().contains("does not keep 1 of the rows");
        assertThat(warehouse.run("SELECT * FROM p").rows()).isEmpty();
    }
}
