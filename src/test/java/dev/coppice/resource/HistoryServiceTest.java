package dev.coppice.resource;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.access.Accounts;
import dev.coppice.catalog.Backup;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Zips;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HistoryServiceTest {
    private static final TableId TABLE = DATASET.table("t");
    private static final User EDITOR = new User("editor", false);

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final HistoryService histories = warehouse.get(HistoryService.class);
    private final DeletionService deletions = warehouse.get(DeletionService.class);
    private final ErasureService erasures = warehouse.get(ErasureService.class);
    private final Catalog catalog = warehouse.get(Catalog.class);

    private Instant now() {
        return warehouse.clock().instant();
    }

    private UUID lastDeletion() {
        return deletions
                .deletions(User.ADMIN, PROJECT)
                .findFirst()
                .orElseThrow()
                .id();
    }

    private List<Path> paths() {
        return warehouse.table("t").files().stream()
                .map(file -> warehouse.get(DataDirectory.class).tables().resolve(file.path()))
                .toList();
    }

    private void grant(ResourceId resource, Role role) {
        catalog.commit(draft -> draft.updatePolicy(resource, policy -> policy.granting(Grant.toUser(role, "editor"))));
    }

    private void restrict(String column) {
        catalog.commit(draft -> draft.updatePolicy(TABLE, policy -> policy.restricting(column, true)));
    }

    @Test
    void aRestoreBringsBackColumnsAndLayoutAsANewVersionThatCanBeUndoneToo() {
        warehouse.run("CREATE TABLE t CLUSTER BY a AS SELECT 1 AS a, 'x' AS b, 2 AS c");
        Instant first = now();
        warehouse.run("ALTER TABLE t DROP COLUMN b; ALTER TABLE t ADD COLUMN d INT64; UPDATE t SET d = 4 WHERE TRUE");
        Instant second = now();

        histories.restore(User.ADMIN, TABLE, first);
        warehouse.run("ALTER TABLE t ADD COLUMN e STRING");
        assertThat(warehouse.run("SELECT * FROM t").lines()).containsExactly("1 | x | 2 | NULL");
        assertThat(warehouse.table("t").schema().column("e").orElseThrow().id()).isEqualTo(5);

        warehouse.run("CREATE OR REPLACE TABLE t CLUSTER BY a AS SELECT 'other' AS a");
        histories.restore(User.ADMIN, TABLE, second);
        assertThat(warehouse.run("SELECT * FROM t").lines()).containsExactly("1 | 2 | 4");
    }

    @Test
    void aRestoreUndoesAMistakenPartitionExpiration() {
        warehouse.run("CREATE TABLE t PARTITION BY day AS SELECT DATE '2020-01-01' AS day");
        Instant before = now();
        warehouse.run("ALTER TABLE t SET OPTIONS (partition_expiration_days = 1)");
        assertThat(warehouse.run("SELECT * FROM t").rows()).isEmpty();

        histories.restore(User.ADMIN, TABLE, before);
        assertThat(warehouse.run("SELECT * FROM t").lines()).containsExactly("2020-01-01");
    }

    @Test
    void aRestoreOpensNoColumn() {
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a, 2 AS b, 3 AS c");
        Instant before = now();
        warehouse.run("ALTER TABLE t RENAME COLUMN b TO pay");
        restrict("pay");
        restrict("c");
        warehouse.run("ALTER TABLE t DROP COLUMN c");
        grant(DATASET, Role.DATA_EDITOR);

        assertThatThrownBy(() -> histories.restore(EDITOR, TABLE, before)).hasMessageContaining("fine-grained");
        histories.restore(User.ADMIN, TABLE, before);

        assertThat(catalog.snapshot().policy(TABLE).restrictedColumns()).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void aViewsFormerQueryGoesThroughTheRulesForANewOne() {
        TableId view = DATASET.table("v");
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a, 2 AS b; CREATE VIEW v AS SELECT * FROM d.t");
        Instant before = now();
        warehouse.run("CREATE OR REPLACE VIEW v AS SELECT 0 AS n; ALTER TABLE t DROP COLUMN b");
        catalog.commit(draft -> draft.updatePolicy(DATASET, policy -> policy.granting(Grant.toView(view))));

        warehouse.run("ALTER TABLE t RENAME TO away");
        assertThatThrownBy(() -> histories.restore(User.ADMIN, view, before)).hasMessageContaining("Not found");
        warehouse.run("ALTER TABLE away RENAME TO t");

        assertThat(histories.preview(User.ADMIN, view, before).endsAuthorization())
                .isTrue();
        assertThat(catalog.snapshot().isAuthorized(view)).isTrue();
        histories.restore(User.ADMIN, view, before);
        assertThat(catalog.snapshot().isAuthorized(view)).isFalse();
        assertThat(warehouse.table("v").schema().columns())
                .extracting(Column::name)
                .containsExactly("a");
        assertThat(warehouse.run("SELECT * FROM v").lines()).containsExactly("1");
    }

    @Test
    void aViewIsNotRestoredToReadItselfOrWhatItsEditorMayNot() {
        TableId view = DATASET.table("v");
        warehouse.run("CREATE VIEW w AS SELECT 1 AS a; CREATE VIEW v AS SELECT a FROM d.w");
        Instant before = now();
        warehouse.run("CREATE OR REPLACE VIEW v AS SELECT 2 AS a");
        grant(view, Role.DATA_EDITOR);
        assertThatThrownBy(() -> histories.restore(EDITOR, view, before)).hasMessageContaining("Access Denied");

        warehouse.run("CREATE OR REPLACE VIEW w AS SELECT a FROM d.v");
        assertThatThrownBy(() -> histories.restore(User.ADMIN, view, before)).hasMessageContaining("itself");
    }

    @Test
    void erasingWhatWasNotKeptIsAuditedToo() {
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a");
        erasures.deleteAndErase(User.ADMIN, TABLE, () -> {
            warehouse.run("DROP TABLE t");
            catalog.commit(draft -> new Erasure(draft).all());
        });
        assertThat(catalog.audit("Erased", 0, 1))
                .extracting(AuditEntry::action)
                .containsExactly("Erased Table my-project:d.t");
    }

    @Test
    void anExpiredTableComesBackUnderAnotherNameWithItsGrantsAndItsHistory() {
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a; INSERT t VALUES (2)");
        grant(TABLE, Role.DATA_VIEWER);
        warehouse.run("ALTER TABLE t SET OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP())");
        warehouse.run("CREATE TABLE t AS SELECT 'new' AS a");
        UUID deletion = lastDeletion();

        assertThatThrownBy(() -> deletions.undelete(User.ADMIN, PROJECT, deletion, null))
                .hasMessageContaining("Already Exists");
        deletions.undelete(User.ADMIN, PROJECT, deletion, "old");

        assertThat(warehouse.run("SELECT SUM(a) FROM old").value()).isEqualTo(3L);
        assertThat(histories
                        .timeline(EDITOR, DATASET.table("old"))
                        .steps()
                        .map(step -> step.revision().kind()))
                .containsExactly(
                        Revision.Kind.UNDELETE,
                        Revision.Kind.DELETE,
                        Revision.Kind.ALTER,
                        Revision.Kind.APPEND,
                        Revision.Kind.CREATE);
        assertThatThrownBy(() -> deletions.undelete(User.ADMIN, PROJECT, deletion, "again"))
                .hasMessageContaining("restored or erased already");
    }

    @Test
    void theOwnerOfANewDatasetOfTheSameNameSeesNothingOfTheOld() {
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a; DROP TABLE t");
        UUID table = lastDeletion();
        warehouse.run("DROP SCHEMA d CASCADE");
        catalog.commit(draft -> draft.createDataset(Dataset.of(DATASET), EDITOR));

        assertThat(deletions.deletions(EDITOR, PROJECT)).isEmpty();
        assertThatThrownBy(() -> deletions.undelete(EDITOR, PROJECT, table, null))
                .hasMessageContaining("Not found");
    }

    @Test
    void aRestoredDatasetAuthorizesNoView() {
        warehouse.run(
                "CREATE TABLE t AS SELECT 1 AS a; CREATE FUNCTION d.f() AS (7); CREATE VIEW v AS SELECT * FROM d.t");
        catalog.commit(
                draft -> draft.updatePolicy(DATASET, policy -> policy.granting(Grant.toView(DATASET.table("v")))));
        warehouse.run("DROP SCHEMA d CASCADE");

        deletions.undelete(User.ADMIN, PROJECT, lastDeletion(), null);

        assertThat(warehouse.run("SELECT a + d.f() FROM v").value()).isEqualTo(8L);
        assertThat(catalog.snapshot().isAuthorized(DATASET.table("v"))).isFalse();
    }

    @Test
    void erasingFreesTheFilesAtOnceIsAuditedAndTakesAnAdmin() {
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a");
        List<Path> first = paths();
        warehouse.run("UPDATE t SET a = 2 WHERE TRUE");
        List<Path> second = paths();
        grant(DATASET, Role.DATA_OWNER);
        assertThatThrownBy(() -> erasures.eraseHistory(EDITOR, TABLE)).hasMessageContaining("Access Denied");

        erasures.eraseHistory(User.ADMIN, TABLE);
        assertThat(first).noneMatch(Files::exists);

        warehouse.run("DROP TABLE t; DROP SCHEMA d");
        assertThat(second).allMatch(Files::exists);
        erasures.erase(User.ADMIN, PROJECT, lastDeletion());
        assertThat(second).noneMatch(Files::exists);
        assertThat(catalog.audit("Erased", 0, 2))
                .extracting(AuditEntry::action)
                .containsExactly("Erased Dataset my-project:d", "Erased the history of Table my-project:d.t");
    }

    @Test
    void thePastSurvivesABackupAndNeitherARemovedAccountsGrantsNorAShutDown() throws IOException {
        Path zip = Files.createTempFile("backup", ".zip");
        try (TestWarehouse own = new TestWarehouse(0);
                OutputStream out = Files.newOutputStream(zip)) {
            own.get(Accounts.class).ensureAdmin("a long password");
            own.get(Accounts.class).create(User.ADMIN, "editor", "a long password", false);
            own.run("CREATE TABLE t AS SELECT 1 AS a; GRANT `roles/bigquery.dataViewer` ON TABLE t TO 'user:editor'");
            own.run("DROP SCHEMA d CASCADE");
            own.get(Accounts.class).remove(User.ADMIN, "editor");
            own.get(Backup.class).writeTo(out);
        }
        try (TestWarehouse copy = new TestWarehouse(Zips.extract(zip), 0)) {
            DeletionService service = copy.get(DeletionService.class);
            Deletion deletion =
                    service.deletions(User.ADMIN, PROJECT).findFirst().orElseThrow();
            service.undelete(User.ADMIN, PROJECT, deletion.id(), null);
            assertThat(copy.run("SELECT a FROM t").value()).isEqualTo(1L);
            assertThat(copy.get(Catalog.class).snapshot().policy(TABLE).grants())
                    .isEmpty();

            copy.run("DROP TABLE t");
            copy.get(ProjectService.class).shutDown(User.ADMIN, PROJECT);
            assertThat(copy.get(DataDirectory.class).tables()).isEmptyDirectory();
        } finally {
            Files.delete(zip);
        }
    }
}
