package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.advisor.Advisor;
import dev.coppice.job.JobOptions;
import dev.coppice.job.resource.Rows;
import dev.coppice.job.resource.TableData;
import dev.coppice.job.resource.Tables;
import dev.coppice.job.transfer.Transfers;
import dev.coppice.job.write.Destination;
import dev.coppice.job.write.WriteMode;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.Layout;
import dev.coppice.model.Policy;
import dev.coppice.model.Role;
import dev.coppice.model.TableId;
import dev.coppice.model.User;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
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
    private final Tables tables = warehouse.get(Tables.class);
    private final User editor = team.jobUser("editor");

    @Test
    void noDecoratorReachesARestrictedPartition() {
        create("PARTITION BY dob", "id");
        Transfers transfers = warehouse.get(Transfers.class);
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

    /** Two tables that differ only in their secret must look the same. */
    @ParameterizedTest
    @ValueSource(strings = {"PARTITION BY dob", "CLUSTER BY dob"})
    void theOrderOfRowsTellsNothing(String layout) {
        create(layout, "id");
        List<String> rising = everyOrder();
        create(layout, "-id");
        assertThat(everyOrder()).isEqualTo(rising);
    }

    @Test
    void filesKeepTheirSecretOrderWhenTheClusteringGoesAndTheColumnIsRenamed() {
        create("CLUSTER BY dob", "-id");
        Team.assertDenied(() -> tables.update(editor, STAFF, table -> table.withLayout(Layout.PLAIN)));
        tables.update(User.ADMIN, STAFF, table -> table.withLayout(Layout.PLAIN));
        warehouse.run("ALTER TABLE staff RENAME COLUMN dob TO born");
        assertThat(team.run(editor, "SELECT id FROM staff").lines()).containsExactly("0", "1", "2", "3", "4");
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
                        "SELECT ARRAY(SELECT id FROM staff)",
                        "SELECT id, ROW_NUMBER() OVER () FROM staff ORDER BY id",
                        "SELECT id FROM staff JOIN UNNEST([0, 1, 2, 3, 4]) AS wanted ON id = wanted",
                        "SELECT id FROM staff UNION ALL SELECT 9",
                        "SELECT (SELECT id FROM staff WHERE id > least LIMIT 1) FROM UNNEST([0]) AS least",
                        "CREATE TEMP TABLE mine AS SELECT id FROM staff; SELECT * FROM mine")
                .forEach(sql -> seen.add(sql + team.run(editor, sql).lines()));
        try (Rows rows = data.preview(editor, STAFF)) {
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
