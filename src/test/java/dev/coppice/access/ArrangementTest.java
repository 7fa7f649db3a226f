package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.advisor.Advice;
import dev.coppice.advisor.Advisor;
import dev.coppice.advisor.RecordedQuery;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.TableId;
import dev.coppice.engine.duckdb.cache.ScanCache;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import dev.coppice.sql.plan.Rel;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions and the order of rows are as secret as the columns that they come from. */
class ArrangementTest {
    private static final TableId STAFF = DATASET.table("staff");
    private static final TableId ONE_DAY = DATASET.table("staff$19690721");

    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final TableData data = warehouse.get(TableData.class);
    private final TableService tables = warehouse.get(TableService.class);
    private final User editor = team.jobUser("editor");

    @Test
    void noDecoratorReachesARestrictedPartition() {
        create("PARTITION BY dob", "id");
        TransferJobs transfers = warehouse.get(TransferJobs.class);
        JobOptions options = JobOptions.of(editor, PROJECT);
        Team.assertDenied(() -> tables.get(editor, ONE_DAY));
        Team.assertDenied(() -> tables.delete(editor, ONE_DAY));
        Team.assertDenied(() -> data.preview(editor, ONE_DAY));
        Team.assertDenied(() -> transfers
                .copy(options, List.of(ONE_DAY), Destination.of(DATASET.table("mine"), WriteMode.WRITE_EMPTY))
                .join());
        for (WriteMode mode : WriteMode.values()) {
            Team.assertDenied(() -> warehouse.run(
                    editor, TestWarehouse.request("SELECT 1 AS id").withDestination(Destination.of(ONE_DAY, mode))));
        }
        assertThat(team.run(editor, "SELECT * FROM d.INFORMATION_SCHEMA.PARTITIONS WHERE table_name = 'staff'")
                        .lines())
                .isEmpty();
        team.grant(editor, Role.FINE_GRAINED_READER, STAFF);
        assertThat(tables.get(editor, ONE_DAY).files().rows()).isEqualTo(1);
    }

    @Test
    void aMetadataViewerCannotTryPartitions() {
        create("PARTITION BY dob", "id");
        team.change(STAFF, policy -> Policy.NONE);
        User viewer = team.jobUser("viewer");
        team.grant(viewer, Role.METADATA_VIEWER, DATASET);
        Team.assertDenied(() -> tables.get(viewer, ONE_DAY));
    }

    @Test
    void anotherRestrictedColumnLeavesPartitionsOpen() {
        create("PARTITION BY dob", "id");
        team.change(STAFF, policy -> policy.withRestrictedColumns(Set.of("tags")));
        assertThat(tables.get(editor, ONE_DAY).files().rows()).isEqualTo(1);
    }

    @Test
    void aDamagedFileDoesNotNameItsPartition() throws IOException {
        create("PARTITION BY dob", "id");
        Files.delete(warehouse
                .get(DataDirectory.class)
                .tables()
                .resolve(warehouse.table("staff").files().list().get(0).path()));
        assertThatThrownBy(() -> warehouse.run("SELECT id FROM staff")).hasMessageContaining("19690721");
        assertThatThrownBy(() -> team.run(editor, "SELECT id FROM staff"))
                .hasMessageContaining("cannot be read")
                .hasMessageNotContaining("19690721");
    }

    @Test
    void theAdvisorLeavesSuchATableAlone() {
        create("CLUSTER BY dob", "id");
        team.run(editor, "SELECT id FROM staff WHERE id = 1");
        Team.assertDenied(() -> warehouse.get(Advisor.class).advise(editor, PROJECT, STAFF, ""));
        assertThat(team.run(editor, "SELECT * FROM d.INFORMATION_SCHEMA.LAYOUT_ADVICE WHERE table_name = 'staff'")
                        .lines())
                .isEmpty();
    }

    @Test
    void theAdvisorShowsOthersQueriesButNotWhatTheirScriptsBuilt() {
        create("CLUSTER BY id", "id");
        team.grant(editor, Role.RESOURCE_VIEWER, PROJECT);
        warehouse.run("SELECT tags FROM staff WHERE id = 2");
        warehouse.run("EXECUTE IMMEDIATE FORMAT('SELECT tags FROM staff WHERE id < %d', (SELECT salary FROM people))");
        Advice advice =
                warehouse.get(Advisor.class).advise(editor, PROJECT, STAFF, "").orElseThrow();
        assertThat(advice.queries())
                .extracting(RecordedQuery::sql)
                .contains("SELECT tags FROM staff WHERE id = 2")
                .noneMatch(sql -> sql.contains("123456"));
    }

    /** Two tables that differ only in their secret must look the same. */
    @ParameterizedTest
    @ValueSource(strings = {"PARTITION BY dob", "CLUSTER BY dob"})
    void theOrderOfRowsTellsNothing(String layout) {
        create(layout, "id");
        List<String> rising = everyOrder();
        create(layout, "-id");
        assertThat(everyOrder()).isEqualTo(rising);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARTITION BY dob", "CLUSTER BY dob"})
    void theScanCacheTellsNoMore(String layout) {
        create(layout, "id");
        List<String> uncached = everyOrder();
        create(layout, "-id");
        warehouse.get(ScanCache.class).fill(warehouse.table("staff"));
        assertThat(team.run(editor, "SELECT SUM(id) FROM staff")
                        .report()
                        .placement()
                        .reason())
                .contains("scan cache");
        assertThat(everyOrder()).isEqualTo(uncached);
        team.assertDenied(editor, "SELECT dob FROM staff");
    }

    @Test
    void filesKeepTheirSecretOrderWhenTheClusteringGoesAndTheColumnIsRenamed() {
        create("CLUSTER BY dob", "-id");
        Team.assertDenied(() -> tables.update(editor, STAFF, table -> table.withLayout(Layout.PLAIN)));
        tables.update(User.ADMIN, STAFF, table -> table.withLayout(Layout.PLAIN));
        warehouse.run("ALTER TABLE staff RENAME COLUMN dob TO born");
        assertThat(team.run(editor, "SELECT id FROM staff").lines()).containsExactly("0", "1", "2", "3", "4");
    }

    @Test
    void anEditorCannotHaveRestrictedPartitionsExpire() {
        create("PARTITION BY dob", "id");
        team.assertDenied(editor, "ALTER TABLE staff SET OPTIONS (partition_expiration_days = 30)");
        Team.assertDenied(() -> tables.update(
                editor,
                STAFF,
                table -> table.withOptions(table.options().withPartitionExpiration(Duration.ofDays(30)))));
        warehouse.run("ALTER TABLE staff SET OPTIONS (partition_expiration_days = 90000)");
        team.run(editor, "ALTER TABLE staff SET OPTIONS (description = 'Ours'); ALTER TABLE staff DROP COLUMN tags");
        assertThat(team.run(editor, "SELECT COUNT(*) FROM staff").value()).isEqualTo(5L);
    }

    @Test
    void anEditorCannotDropTheColumnThatFilesAreStillSortedBy() {
        create("CLUSTER BY dob", "-id");
        tables.update(User.ADMIN, STAFF, table -> table.withLayout(Layout.PLAIN));
        team.assertDenied(editor, "ALTER TABLE staff DROP COLUMN dob");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM staff WHERE ERROR(FORMAT('row %d', id))",
                "SELECT COUNT(*) FROM staff WHERE id < 9 AND CAST(FORMAT('row %d', id) AS INT64) = 1",
                "SELECT SUM(CAST(FORMAT('row %d', id) AS INT64)) FROM staff",
                "SELECT id FROM staff ORDER BY CAST(FORMAT('row %d', id) AS INT64), id"
            })
    void anErrorDoesNotNameTheFirstStoredRow(String sql) {
        create("CLUSTER BY dob", "-id");
        assertThatThrownBy(() -> team.run(editor, sql)).hasMessageContaining("row 0");
    }

    @Test
    void anOldResultClosesOnlyIfItShowsTheOrder() {
        create("CLUSTER BY dob", "-id");
        team.change(STAFF, policy -> Policy.NONE);
        List<TableId> showing = resultsOf("SELECT id FROM staff", "SELECT ARRAY_AGG(id) FROM staff");
        List<TableId> blind = resultsOf(
                "SELECT SUM(id), COUNT(*) FROM staff WHERE id > 1",
                "SELECT id FROM staff ORDER BY id DESC LIMIT 2",
                "SELECT id, COUNT(*) FROM staff GROUP BY id ORDER BY id",
                "SELECT id AS k, COUNT(*) AS n FROM staff GROUP BY 1 HAVING n > 0 ORDER BY 1");
        team.change(STAFF, policy -> policy.withRestrictedColumns(Set.of("dob")));
        showing.forEach(result -> Team.assertDenied(() -> data.open(editor, result)));
        for (TableId result : blind) {
            try (TableRows rows = data.open(editor, result)) {
                assertThat(rows.readAll().toList()).isNotEmpty();
            }
        }
    }

    @Test
    void anAggregateThatIgnoresOrderIsNotSorted() {
        create("CLUSTER BY dob", "id");
        Rel plan = warehouse
                .get(Jobs.class)
                .dryRun(editor, PROJECT, TestWarehouse.request("SELECT SUM(id), MAX(id) FROM staff WHERE id > 1"))
                .pruning()
                .plan();
        assertThat(plan.nodes()).noneMatch(Rel.Sort.class::isInstance);
    }

    private List<TableId> resultsOf(String... queries) {
        return Stream.of(queries)
                .map(sql -> team.run(editor, sql).job().result())
                .toList();
    }

    private List<String> everyOrder() {
        List<String> seen = new ArrayList<>();
        Stream.of(
                        "SELECT id FROM staff",
                        "SELECT tags FROM staff",
                        "SELECT id FROM staff LIMIT 1",
                        "SELECT id FROM staff ORDER BY id > 100 LIMIT 2",
                        "SELECT id FROM `d.staf*`",
                        "SELECT id FROM staff TABLESAMPLE SYSTEM (100 PERCENT)",
                        "SELECT ARRAY_AGG(id), STRING_AGG(CAST(id AS STRING)), ANY_VALUE(id) FROM staff",
                        "SELECT DISTINCT id FROM staff",
                        "SELECT ARRAY_AGG(id) FROM (SELECT id FROM staff LIMIT 3 OFFSET 1)",
                        "SELECT id, 1, 'a', COUNT(*) FROM staff GROUP BY id LIMIT 3",
                        "SELECT id, COUNT(*) AS n FROM staff GROUP BY id ORDER BY n",
                        "SELECT id FROM staff WHERE MOD(id, 2) = 0 AND id IN (SELECT id FROM staff LIMIT 3)",
                        "SELECT SUM(CASE id WHEN 0 THEN 1e16 WHEN 1 THEN -1e16 WHEN 2 THEN 1 ELSE 0 END) FROM staff",
                        "SELECT ARRAY(SELECT id FROM staff)",
                        "SELECT id, ROW_NUMBER() OVER () FROM staff ORDER BY id",
                        "SELECT id FROM staff JOIN UNNEST([0, 1, 2, 3, 4]) AS wanted ON id = wanted",
                        "SELECT id FROM staff UNION ALL SELECT 9",
                        "SELECT (SELECT id FROM staff WHERE id > least LIMIT 1) FROM UNNEST([0]) AS least",
                        "CREATE TEMP TABLE mine AS SELECT id FROM staff; SELECT * FROM mine")
                .forEach(sql -> seen.add(sql + team.run(editor, sql).lines()));
        try (TableRows rows = data.preview(editor, STAFF)) {
            assertThat(rows.readAll().toList()).hasSize(5);
            seen.add(rows.read(0, 2).toList() + " " + rows.read(2, 10).toList());
        }
        return seen;
    }

    private void create(String layout, String days) {
        warehouse.run("CREATE OR REPLACE TABLE staff " + layout + " AS SELECT id, [id] AS tags, DATE '1969-07-21' + "
                + days + " AS dob FROM UNNEST([3, 0, 4, 1, 2]) AS id");
        team.grant(editor, Role.DATA_EDITOR, DATASET);
        team.change(STAFF, policy -> policy.withRestrictedColumns(Set.of("dob")));
    }
}
