package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever destroys data or changes who may read it is listed, with who did it. */
class AuditTest {
    private static final String PEOPLE = "Table my-project:d.people";

    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final User editor = team.jobUser("editor");

    @BeforeEach
    void grant() {
        team.grant(editor, Role.DATA_EDITOR, PROJECT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE OR REPLACE TABLE people CLUSTER BY name AS SELECT '' AS name | Replaced %s
            TRUNCATE TABLE people | Truncated %s
            BEGIN TRANSACTION; TRUNCATE TABLE people; COMMIT | Truncated %s
            ALTER TABLE people DROP COLUMN salary | Dropped the column salary of %s
            ALTER TABLE people RENAME TO staff | Renamed %s to staff
            ALTER TABLE people SET OPTIONS (expiration_timestamp = '2999-01-01') | Set the expiration of %s to 2999-01-01T00:00:00Z
            """)
    void aStatementIsListedOnce(String sql, String action) {
        assertThat(listed(() -> team.run(editor, sql))).containsExactly("editor: " + action.formatted(PEOPLE));
    }

    @Test
    void whatDestroysNothingIsNotListed() {
        assertThat(listed(() -> team.run(editor, """
                CREATE TEMP TABLE t (a INT64); TRUNCATE TABLE t; CREATE OR REPLACE TEMP TABLE t (b INT64); DROP TABLE t;
                CREATE SCHEMA mine;
                UPDATE people SET salary = 1 WHERE TRUE;
                ALTER TABLE people ALTER COLUMN salary SET DATA TYPE NUMERIC;
                ALTER TABLE people RENAME COLUMN salary TO pay;
                BEGIN TRANSACTION; TRUNCATE TABLE people; ROLLBACK"""))).isEmpty();
    }

    @Test
    void anOverwriteIsListed() {
        Destination people = Destination.of(Team.PEOPLE, WriteMode.WRITE_TRUNCATE);
        assertThat(listed(() -> warehouse.run(
                        editor, TestWarehouse.request("SELECT 'bo' AS name").withDestination(people))))
                .containsExactly("editor: Overwrote " + PEOPLE, "editor: Dropped the column salary of " + PEOPLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"CREATE OR REPLACE VIEW v.names AS SELECT 1 AS a", "DROP VIEW v.names", "DROP SCHEMA v CASCADE"})
    void theEndOfAnAuthorizationIsListed(String sql) {
        team.run(editor, "CREATE SCHEMA v; CREATE VIEW v.names AS SELECT name FROM d.people");
        team.change(
                DATASET,
                policy -> policy.granting(Grant.toView(PROJECT.dataset("v").table("names"))));
        assertThat(listed(() -> team.run(editor, sql)))
                .hasSize(2)
                .contains(
                        "editor: Revoked roles/bigquery.dataViewer on Dataset my-project:d from view:my-project.v.names, which ended its authorization");
    }

    @Test
    void expiryIsTheServersOwnDoing() {
        try (TestWarehouse own = new TestWarehouse(0)) {
            own.run("""
                    CREATE TABLE brief (a INT64) OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP() + INTERVAL 1 DAY);
                    CREATE TABLE daily PARTITION BY day AS SELECT CURRENT_DATE() AS day;
                    ALTER TABLE daily SET OPTIONS (partition_expiration_days = 1.5)""");
            own.clock().advance(Duration.ofDays(3));
            own.get(DatasetService.class).create(User.ADMIN, Dataset.of(PROJECT.dataset("later")));
            assertThat(lines(own.get(PolicyService.class).audit(User.ADMIN, "", 0, 3)))
                    .containsExactlyInAnyOrder(
                            "admin: Set the partition expiration of Table my-project:d.daily to 1.5 days",
                            "(Coppice): Deleted Table my-project:d.brief, which had expired",
                            "(Coppice): Deleted the expired partitions of Table my-project:d.daily");
        }
    }

    @Test
    void filesAndBucketsAreListed() {
        BucketService files = warehouse.get(BucketService.class);
        String export =
                "EXPORT DATA OPTIONS (uri = 'gs://audited/f/*.csv', format = 'CSV', overwrite = TRUE) AS SELECT 1 AS a";
        String file = "gs://audited/f/000000000000.csv";
        assertThat(listed(() -> {
                    warehouse.run(export + ";" + export);
                    Stream.of(file, "gs://audited/f/", "gs://audited/")
                            .forEach(path -> files.delete(User.ADMIN, BucketPath.parse(path)));
                }))
                .containsExactly(
                        "admin: Deleted the bucket gs://audited/",
                        "admin: Deleted the folder gs://audited/f/",
                        "admin: Deleted the file " + file,
                        "admin: Overwrote the file " + file);
    }

    /** Newest first. */
    private List<String> listed(Runnable action) {
        PolicyService policies = warehouse.get(PolicyService.class);
        int before = policies.audit(User.ADMIN, "", 0, Integer.MAX_VALUE).size();
        action.run();
        List<AuditEntry> all = policies.audit(User.ADMIN, "", 0, Integer.MAX_VALUE);
        return lines(all.subList(0, all.size() - before));
    }

    private static List<String> lines(List<AuditEntry> entries) {
        return entries.stream()
                .map(entry -> entry.user() + ": " + entry.action())
                .toList();
    }
}
