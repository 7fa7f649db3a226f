package dev.coppice.access;

import static dev.coppice.access.Team.PEOPLE;
import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.Position;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.ScriptOptions;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.result.JobRows;
import dev.coppice.execution.result.RowOrder;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import dev.coppice.session.Parameters;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's rows can be read only while their user could still read what the job did. */
class OldRowsTest {
    private static final DatasetId SHARED = PROJECT.dataset("shared");
    private static final TableId VIEW = SHARED.table("pay");

    private final Map<TableId, JobRecord> jobsByResult = new HashMap<>();
    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final TableData data = warehouse.get(TableData.class);
    private final User reader = team.jobUser("reader");

    @BeforeEach
    void shareViews() {
        warehouse.run("""
                CREATE SCHEMA shared;
                CREATE VIEW shared.pay AS SELECT name, salary FROM d.people;
                CREATE VIEW shared.outer_pay AS SELECT * FROM shared.pay;
                CREATE TABLE FUNCTION shared.all_pay() AS SELECT * FROM shared.outer_pay""");
        team.grant(reader, Role.DATA_VIEWER, SHARED);
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
    }

    static List<String> waysToSalaries() {
        return List.of(
                "SELECT salary FROM shared.pay",
                "SELECT name FROM shared.outer_pay WHERE salary > 5",
                "SELECT salary FROM shared.all_pay()",
                "CREATE TEMP TABLE t AS SELECT salary FROM shared.pay; SELECT * FROM t",
                "DECLARE s DEFAULT (SELECT MAX(salary) FROM shared.pay); SELECT s",
                "FOR r IN (SELECT salary FROM shared.pay) DO EXECUTE IMMEDIATE FORMAT('SELECT %d', r.salary); END FOR",
                "BEGIN SELECT ERROR(CAST(salary AS STRING)) FROM shared.pay; EXCEPTION WHEN ERROR THEN SELECT @@error.message; END");
    }

    @ParameterizedTest
    @MethodSource("waysToSalaries")
    void aRestrictionClosesThemUntilItIsLifted(String sql) {
        TableId result = resultOf(sql);
        TableId second = resultOf("SELECT * FROM `" + result + "`");
        TableId names = resultOf("SELECT name FROM shared.pay");
        restrict(PEOPLE, "salary");
        assertClosed(result);
        assertClosed(second);
        assertOpen(names);
        restrict(PEOPLE);
        assertOpen(result);
    }

    @ParameterizedTest
    @MethodSource("waysToSalaries")
    void theEndOfAnAuthorizationClosesThem(String sql) {
        TableId result = resultOf(sql);
        warehouse.run("CREATE OR REPLACE VIEW shared.pay AS SELECT '' AS name, 0 AS salary");
        assertClosed(result);
    }

    @Test
    void aScriptsStatementThatReadNothingClosedStaysOpen() {
        TableId result = resultOf("SELECT salary FROM shared.pay; SELECT name FROM shared.pay");
        restrict(PEOPLE, "salary");
        assertOpen(result);
    }

    @Test
    void aTemporaryTableIsForItsScriptAloneAndClosesWithItsSource() {
        User colleague = team.jobUser("colleague");
        team.grant(colleague, Role.DATA_EDITOR, PROJECT);
        warehouse.run("CREATE TABLE shared.gate (a INT64)");
        Job script = warehouse.get(Jobs.class).query(JobOptions.of(reader, PROJECT), TestWarehouse.request("""
        CREATE TEMP TABLE t AS SELECT salary FROM shared.pay;
        WHILE NOT EXISTS (SELECT 1 FROM shared.gate) DO SELECT 1; END WHILE;
        SELECT ERROR(CAST(salary AS STRING)) FROM t"""));
        while (script.record().childJobs() < 2 && script.record().ended() == null) {
            script.await(Duration.ofMillis(10));
        }
        TableId temporary = warehouse
                .get(Catalog.class)
                .snapshot()
                .allTables()
                .map(Table::id)
                .filter(TableId::isTemporary)
                .findFirst()
                .orElseThrow();
        try {
            Team.assertDenied(() -> data.open(colleague, temporary));
            Team.assertDenied(() -> warehouse.get(TableService.class).delete(colleague, temporary));
            restrict(PEOPLE, "salary");
            assertThatThrownBy(() -> data.open(reader, temporary)).hasMessageStartingWith("Not found");
        } finally {
            warehouse.run("INSERT shared.gate VALUES (1)");
        }
        Team.assertDenied(script::join);
    }

    @Test
    void aRenameDoesNotShakeOffARestriction() {
        team.grant(reader, Role.DATA_VIEWER, DATASET);
        TableId result = resultOf("SELECT salary FROM people");
        warehouse.run("ALTER TABLE people RENAME COLUMN salary TO pay; ALTER TABLE people RENAME TO staff");
        assertOpen(result);
        restrict(DATASET.table("staff"), "pay");
        assertClosed(result);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE people DROP COLUMN salary", "DROP TABLE people", "DROP SCHEMA d CASCADE"})
    void droppingWhatWasRestrictedDoesNotOpenThemAgain(String drop) {
        team.grant(reader, Role.DATA_VIEWER, DATASET);
        TableId result = resultOf("SELECT salary FROM people");
        restrict(PEOPLE, "salary");
        warehouse.run(drop);
        assertThatThrownBy(() -> data.open(reader, result)).hasMessageContaining("results have expired");
    }

    @Test
    void aScriptCanRebuildATableWhoseOwnGrantLetItReadARestrictedColumn() {
        team.grant(reader, Role.DATA_EDITOR, DATASET);
        team.grant(reader, Role.FINE_GRAINED_READER, PEOPLE);
        restrict(PEOPLE, "salary");
        assertThat(team.run(reader, """
                CREATE TEMP TABLE kept AS SELECT * FROM d.people;
                DROP TABLE d.people;
                CREATE TABLE d.people AS SELECT * FROM kept;
                SELECT salary FROM d.people""").value()).isEqualTo(123456L);
    }

    @Test
    void theCacheDoesNotAnswerWithAClosedResult() {
        String names = "SELECT name FROM shared.outer_pay";
        warehouse.run("CREATE TABLE shared.other AS SELECT 1 AS a");
        resultOf("CREATE TEMP TABLE t AS SELECT a FROM shared.other; " + names);
        restrict(SHARED.table("other"), "a");
        assertOpen(resultOf(names));
    }

    @Test
    void droppingOnesOwnTablesClosesNothing() {
        team.grant(reader, Role.USER, PROJECT);
        assertThat(team.run(reader, """
                CREATE SCHEMA mine;
                CREATE TABLE mine.t AS SELECT 7 AS a;
                CREATE TEMP TABLE kept AS SELECT * FROM mine.t;
                DROP SCHEMA mine CASCADE;
                SELECT * FROM kept""").value()).isEqualTo(7L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT d.secret()",
                "CALL d.tell()",
                "SELECT * FROM d.INFORMATION_SCHEMA.COLUMNS",
                "SELECT * FROM d.INFORMATION_SCHEMA.PARTITIONS",
                "SELECT * FROM `d.peo*`"
            })
    void aRevokedGrantClosesRoutinesAndMetadata(String sql) {
        warehouse.run("CREATE FUNCTION secret() AS (42); CREATE PROCEDURE tell() BEGIN SELECT 42; END");
        team.grant(reader, Role.DATA_VIEWER, DATASET);
        TableId result = resultOf(sql);
        warehouse.run("REVOKE `roles/bigquery.dataViewer` ON SCHEMA d FROM 'user:reader'");
        assertClosed(result);
    }

    @Test
    void losingABucketClosesTheRowsOfItsExternalTables() {
        warehouse.run("""
                EXPORT DATA OPTIONS (uri = 'gs://my-project/old-rows/*.csv', format = 'CSV', overwrite = TRUE) AS SELECT 7 AS a;
                CREATE EXTERNAL TABLE shared.outside (a INT64) OPTIONS (format = 'CSV', uris = ['gs://my-project/old-rows/*.csv'])""");
        team.grant(reader, Role.DATA_VIEWER, PROJECT);
        TableId result = resultOf("SELECT * FROM shared.outside");
        team.change(PROJECT, policy -> policy.revoking(grant -> grant.role() == Role.DATA_VIEWER));
        assertClosed(result);
    }

    @Test
    void aTemporaryTableDefinitionNeedsTheBucketForAsLongAsItsRowsLast() {
        warehouse.run(
                "EXPORT DATA OPTIONS (uri = 'gs://my-project/defined/*.csv', overwrite = TRUE, header = TRUE) AS SELECT 7 AS a");
        FileSource files = new FileSource(List.of("gs://my-project/defined/*.csv"), Map.of());
        QueryRequest request = new QueryRequest(
                "SELECT a FROM e",
                null,
                Parameters.EMPTY,
                true,
                null,
                null,
                null,
                ScriptOptions.DEFAULT,
                Position.START,
                Map.of("e", FileInput.of(files, Schema.EMPTY)));
        Team.assertDenied(() -> warehouse.run(reader, request));
        Team.assertDenied(() -> warehouse.get(Jobs.class).dryRun(reader, PROJECT, request));
        team.grant(reader, Role.DATA_VIEWER, PROJECT);
        TableId result = warehouse.run(reader, request).job().result();
        team.change(PROJECT, policy -> policy.revoking(grant -> grant.role() == Role.DATA_VIEWER));
        team.assertDenied(reader, "SELECT * FROM `" + result + "`");
    }

    @Test
    void thoseInADestinationCloseWithItAndSoDoTheirCopies() {
        TableId kept = SHARED.table("kept");
        team.grant(reader, Role.DATA_EDITOR, SHARED);
        Destination destination = Destination.of(kept, WriteMode.WRITE_APPEND);
        JobRecord job = warehouse
                .run(reader, TestWarehouse.request("SELECT * FROM shared.pay").withDestination(destination))
                .job();
        JobRows rows = warehouse.get(Jobs.class).get(reader, job.id()).rows();
        JobResults results = warehouse.get(JobResults.class);
        RowOrder bySalary = new RowOrder(List.of(1), true);
        results.sorted(reader, rows, bySalary).close();
        TableId copy = results.asTable(reader, rows);
        Runnable assertAllClosed = () -> {
            Team.assertDenied(() -> results.open(reader, rows));
            Team.assertDenied(() -> results.sorted(reader, rows, bySalary));
            Team.assertDenied(() -> results.asTable(reader, rows));
            team.assertDenied(reader, "SELECT * FROM `" + copy + "`");
        };

        restrict(kept, "salary");
        assertAllClosed.run();
        restrict(kept);
        assertOpen(results.asTable(reader, rows));
        team.change(
                SHARED,
                policy ->
                        policy.revoking(grant -> grant.role() == Role.DATA_EDITOR || grant.role() == Role.DATA_VIEWER));
        assertAllClosed.run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            people                          | people
            people                          | staff
            people FOR SYSTEM_TIME AS OF %s | people
            people FOR SYSTEM_TIME AS OF %s | staff
            APPENDS(TABLE people)           | staff
            """)
    void aRestrictionFollowsItsColumnThroughANewTypeAndNewNames(String source, String name) {
        team.grant(reader, Role.DATA_VIEWER, DATASET);
        String sql = "SELECT salary FROM "
                + source.formatted("'" + warehouse.table("people").modified() + "'");
        TableId before = resultOf(sql);
        warehouse.run("ALTER TABLE people ALTER COLUMN salary SET DATA TYPE NUMERIC");
        TableId after = resultOf(sql + " WHERE TRUE");
        warehouse.run("ALTER TABLE people RENAME COLUMN salary TO pay");
        if (!name.equals("people")) {
            warehouse.run("ALTER TABLE people RENAME TO " + name);
        }
        warehouse.run("ALTER TABLE " + name + " ADD COLUMN other INT64");
        restrict(DATASET.table(name), "other");
        assertOpen(before);
        restrict(DATASET.table(name), "pay");
        assertClosed(before);
        assertClosed(after);
    }

    private TableId resultOf(String sql) {
        JobRecord job = team.run(reader, sql).job();
        jobsByResult.put(job.result(), job);
        return job.result();
    }

    private void restrict(TableId table, String... columns) {
        team.change(table, policy -> policy.withRestrictedColumns(Set.of(columns)));
    }

    private void assertOpen(TableId result) {
        try (TableRows rows = data.open(reader, result)) {
            assertThat(rows.readAll().toList()).hasSize(1);
        }
    }

    private void assertClosed(TableId result) {
        Team.assertDenied(() -> data.open(reader, result));
        JobRows rows = new JobRows(jobsByResult.get(result), null);
        Team.assertDenied(() -> warehouse.get(JobResults.class).sorted(reader, rows, new RowOrder(List.of(0), true)));
        Team.assertDenied(() -> warehouse.get(TableService.class).get(reader, result));
        team.assertDenied(reader, "SELECT * FROM `" + result + "`");
    }
}
