package dev.coppice.execution.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.Figures;
import dev.coppice.history.JobRecord;
import dev.coppice.history.Report;
import dev.coppice.history.RowCounts;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.User;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What statements do to files, jobs and estimates. Their answers are tested in SQL files. */
class StatementsTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Jobs jobs = warehouse.get(Jobs.class);

    @BeforeEach
    void createTenDays() {
        warehouse.run(
                "CREATE TABLE t PARTITION BY day CLUSTER BY id AS SELECT DATE '2024-01-01' + MOD(id, 10) AS day, id,"
                        + " 0 AS hits FROM UNNEST(GENERATE_ARRAY(0, 9999)) AS id");
    }

    @Test
    void aChangeRewritesOnlyTheFilesThatHoldItsRowsAndKeepsThemSorted() {
        List<DataFile> before = files();
        warehouse.run("UPDATE t SET id = 20000 - id WHERE id + 0 IN (3, 13)");

        assertThat(files())
                .hasSize(10)
                .filteredOn(file -> !before.contains(file))
                .singleElement()
                .satisfies(file -> {
                    assertThat(file.rows()).isEqualTo(1000);
                    assertThat(file.sortedBy())
                            .isEqualTo(warehouse.table("t").layout().clustering());
                });
    }

    @Test
    void aChangeOfNoRowsMakesNoNewVersion() {
        long version = warehouse.table("t").version();
        warehouse.run("DELETE t WHERE id + 0 < 0");
        assertThat(warehouse.table("t").version()).isEqualTo(version);
    }

    @Test
    void deletingWholePartitionsReadsNothing() {
        Answer answer = warehouse.run("DELETE t WHERE day < '2024-01-04'");
        assertThat(answer.figures()).isEqualTo(Figures.NONE);
        assertThat(answer.report().rowCounts()).isEqualTo(new RowCounts(0, 0, 3000));
    }

    @Test
    void alteringAndCopyingWriteNoFile() {
        List<DataFile> before = files();
        warehouse.run(
                "ALTER TABLE t ADD COLUMN note STRING, RENAME COLUMN hits TO views; ALTER TABLE t DROP COLUMN views;"
                        + "CREATE TABLE copied COPY t; CREATE TABLE cloned CLONE t; CREATE SNAPSHOT TABLE frozen CLONE t;"
                        + "ALTER TABLE t RENAME TO moved");
        for (String name : List.of("moved", "copied", "cloned", "frozen")) {
            assertThat(warehouse.table(name).files().list()).isEqualTo(before);
        }
    }

    @Test
    void mergeCountsEachKindOfChange() {
        Answer answer = warehouse.run(
                "MERGE t USING UNNEST([-3, -2, -1, 0, 1, 2]) AS n ON id = n WHEN MATCHED AND n = 0 THEN DELETE"
                        + " WHEN MATCHED THEN UPDATE SET hits = 1 WHEN NOT MATCHED THEN INSERT (id) VALUES (n)");
        assertThat(answer.report().rowCounts()).isEqualTo(new RowCounts(3, 2, 1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE u AS SELECT id FROM t WHERE day = '2024-01-02'",
                "INSERT t SELECT * FROM t WHERE id < 500",
                "UPDATE t SET hits = 1 WHERE day > '2024-01-08' AND id < 900",
                "DELETE t WHERE hits = 0 AND id > 9000",
                "MERGE t USING (SELECT id FROM t WHERE id < 10) AS s ON t.id = s.id WHEN MATCHED THEN DELETE",
                "ASSERT (SELECT SUM(hits) FROM t) = 0",
                "DECLARE first DATE DEFAULT DATE '2024-01-01' + 1; IF first > '2024-01-01' THEN SELECT id FROM t WHERE day = first; END IF",
                "CREATE VIEW v AS SELECT id FROM d.t; CREATE TEMP TABLE kept (n INT64); SELECT * FROM v, kept"
            })
    void aDryRunChangesNothingAndGivesTheRunsFigure(String sql) {
        Snapshot before = warehouse.get(Catalog.class).snapshot();
        Report estimate = warehouse.dryRun(sql).report();
        assertThat(warehouse.get(Catalog.class).snapshot()).isSameAs(before);

        Report run = warehouse.run(sql).report();
        assertThat(estimate.statementType()).isEqualTo(run.statementType());
        assertThat(estimate.figures().bytesProcessed())
                .isPositive()
                .isEqualTo(run.figures().bytesProcessed());
    }

    @Test
    void aDryRunKnowsWhatTheScriptCreatesAndSaysWhereItStops() {
        assertThatThrownBy(() -> warehouse.dryRun("CREATE TABLE u AS SELECT 1 AS a;\nSELECT b FROM u"))
                .hasMessageContainingAll("Unrecognized name: b", "[2:8]");
        assertThat(warehouse
                        .dryRun("CREATE TABLE u AS SELECT 1 AS a; SELECT a FROM u")
                        .report()
                        .notes())
                .singleElement()
                .asString()
                .contains("only the rows that they hold now");
        assertThat(warehouse
                        .dryRun("SELECT 1;\nLOOP SELECT 1 / 0; END LOOP")
                        .report()
                        .notes())
                .singleElement()
                .asString()
                .contains("from line 2");
    }

    @Test
    void eachStatementOfAScriptIsAChildJobWithItsOwnResult() {
        Answer answer = warehouse.run(
                "DECLARE n INT64 DEFAULT 1; SET n = (SELECT MAX(id) FROM t); SELECT n; DELETE t WHERE id = n; SELECT 2");
        List<JobRecord> children = jobs.children(User.ADMIN, answer.job().id());

        assertThat(answer.report().statementType()).isEqualTo("SCRIPT");
        assertThat(children)
                .extracting(child -> child.report().statementType())
                .containsExactly("SELECT", "SELECT", "DELETE", "SELECT");
        assertThat(warehouse
                        .run("SELECT * FROM "
                                + Names.quote(children.get(1).result().toString()))
                        .value())
                .isEqualTo(9999L);
        assertThat(children.stream()
                        .mapToLong(child -> child.report().figures().bytesProcessed())
                        .sum())
                .isEqualTo(answer.figures().bytesProcessed());
    }

    @Test
    void theLimitOnBytesBilledStopsAScriptBeforeTheStatementThatWouldPassIt() {
        QueryRequest request = TestWarehouse.request(
                        "BEGIN DELETE t WHERE id = 1; DELETE t WHERE id = 2; EXCEPTION WHEN ERROR THEN END")
                .withMaximumBytesBilled(15L << 20);
        assertThatThrownBy(() -> warehouse.run(User.ADMIN, request))
                .hasMessageContaining("exceeded limit for bytes billed");
        assertThat(warehouse.table("t").files().rows()).isEqualTo(9999);
    }

    @Test
    void aRunawayLoopStopsWhenCancelledAndItsTransactionIsRolledBack() {
        Job job = startWaiting(
                "BEGIN TRANSACTION; TRUNCATE TABLE t; LOOP BEGIN SELECT 1 / 0; EXCEPTION WHEN ERROR THEN END; END LOOP");
        jobs.cancel(User.ADMIN, job.record().id());

        assertThat(job.await(Duration.ofSeconds(10)).failure().reason()).isEqualTo(Reason.STOPPED);
        assertThat(warehouse.table("t").files().rows()).isEqualTo(10_000);
    }

    /** Returns once the script's first two statements have ended. */
    private Job startWaiting(String script) {
        Job job = jobs.query(JobOptions.of(User.ADMIN, TestWarehouse.PROJECT), TestWarehouse.request(script));
        while (job.await(Duration.ofMillis(2)).childJobs() < 3) {
            assertThat(job.record().failure()).isNull();
        }
        return job;
    }

    private List<DataFile> files() {
        return warehouse.table("t").files().list();
    }
}
