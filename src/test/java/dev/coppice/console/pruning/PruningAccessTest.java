package dev.coppice.console.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.access.Access;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Visitor;
import dev.coppice.console.editor.QueryText;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.ui.ExtendedModelMap;
import org.springframework.ui.Model;

/** The map's bounds are a table's values, so only those who may read them see them. */
class PruningAccessTest {
    private static final TableId PEOPLE = TestWarehouse.DATASET.table("people");
    private static final TableId VIEW = TestWarehouse.DATASET.table("ages");

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final User reader = new User("reader", false);

    @BeforeEach
    void createASecret() {
        warehouse.run("CREATE TABLE people CLUSTER BY name AS SELECT 'secret' AS name, 36 AS age");
        warehouse.run("CREATE VIEW ages AS SELECT age FROM d.people WHERE name <> 'nobody'");
        grant(TestWarehouse.PROJECT, Grant.toUser(Role.JOB_USER, reader.name()));
    }

    @Test
    void anAuthorizedViewHidesItsTables() {
        grant(VIEW, Grant.toUser(Role.DATA_VIEWER, reader.name()));
        grant(TestWarehouse.DATASET, Grant.toView(VIEW));

        assertThat(maps(User.ADMIN, "SELECT * FROM d.ages"))
                .singleElement()
                .asString()
                .contains("secret");
        assertThat(maps(reader, "SELECT * FROM d.ages")).isEmpty();
    }

    @Test
    void aRestrictedClusteringColumnStaysHidden() {
        grant(PEOPLE, Grant.toUser(Role.DATA_VIEWER, reader.name()));
        warehouse
                .get(PolicyService.class)
                .change(User.ADMIN, PEOPLE, policy -> policy.withRestrictedColumns(Set.of("name")));

        assertThat(maps(reader, "SELECT age FROM d.people WHERE age > 1")).isEmpty();
    }

    @Test
    void aJobOverThePastIsExplainedInItsUsersWords() {
        String made = "'" + warehouse.table("people").modified() + "'";
        warehouse.run("""
                ALTER TABLE people SET OPTIONS (enable_change_history = TRUE);
                UPDATE people SET age = 37 WHERE TRUE;
                DELETE people WHERE TRUE""");
        for (String source :
                List.of("people FOR SYSTEM_TIME AS OF " + made, "APPENDS(TABLE people)", "CHANGES(TABLE people)")) {
            JobId job = warehouse
                    .run("SELECT age FROM " + source + " WHERE age > 1")
                    .job()
                    .id();
            Model model = new ExtendedModelMap();
            controller().ofJob(visitor(User.ADMIN), job, model);

            assertThat(model.asMap()).as(source).containsEntry("ran", true).doesNotContainKey("remark");
            assertThat(mapsIn(model))
                    .isNotEmpty()
                    .noneMatch(map -> map.contains("$"))
                    .anyMatch(map -> map.contains("age > 1"));
        }
    }

    private void grant(ResourceId resource, Grant grant) {
        warehouse.get(PolicyService.class).change(User.ADMIN, resource, policy -> policy.granting(grant));
    }

    private List<String> maps(User user, String sql) {
        Model model = new ExtendedModelMap();
        controller().ofText(visitor(user), new QueryText(sql, null, null), null, model);
        return mapsIn(model);
    }

    private PruningController controller() {
        return new PruningController(warehouse.get(Jobs.class), warehouse.get(QueryPlanner.class));
    }

    private Visitor visitor(User user) {
        return new Visitor(new Access(user, warehouse.get(Catalog.class).snapshot()), TestWarehouse.PROJECT);
    }

    private static List<String> mapsIn(Model model) {
        return ((List<?>) model.getAttribute("scans"))
                .stream()
                        .map(ScanView.class::cast)
                        .filter(ScanView::showsMap)
                        .map(ScanView::map)
                        .toList();
    }
}
