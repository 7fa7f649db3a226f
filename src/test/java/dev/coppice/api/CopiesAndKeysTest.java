package dev.coppice.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.Ddl;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.ProjectService;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CopiesAndKeysTest extends ApiTest {
    private static final String KEYED = """
            CREATE TABLE wire.parent (id INT64, name STRING, PRIMARY KEY (id) NOT ENFORCED);
            CREATE TABLE wire.child (n INT64, parent INT64 REFERENCES wire.parent (id) NOT ENFORCED)
            """;

    @Test
    void noPartitionExpirationReachesASnapshot() {
        sql("""
                CREATE TABLE wire.t PARTITION BY d OPTIONS (partition_expiration_days = 30) AS SELECT CURRENT_DATE() - 10 AS d;
                ALTER SCHEMA wire SET OPTIONS (default_partition_expiration_days = 1);
                CREATE SNAPSHOT TABLE wire.by_sql CLONE wire.t
                """);
        copy("t", "by_job", "'operationType': 'SNAPSHOT'");
        copy("t", "cloned", "'operationType': 'CLONE'");
        for (String name : List.of("by_sql", "by_job")) {
            assertThat(get(TABLES + "/" + name).get("timePartitioning").has("expirationMs"))
                    .isFalse();
            assertThat(sql("SELECT COUNT(*) FROM wire." + name)).containsExactly("1");
        }
        assertThat(get(TABLES + "/cloned").at("/timePartitioning/expirationMs").asLong())
                .isEqualTo(Duration.ofDays(30).toMillis());
        assertThat(call("PATCH", TABLES + "/by_job", "{'timePartitioning': {'expirationMs': 1}}")
                        .body())
                .contains("A snapshot keeps all its rows");
    }

    @Test
    void everyKindOfCopyKeepsRestrictedColumns() {
        sql(
                "CREATE TABLE wire.t AS SELECT 1 AS id, 'x' AS secret; CREATE TABLE wire.appended LIKE wire.t; CREATE TABLE wire.overwritten (a INT64)");
        server.get(Catalog.class)
                .commit(draft -> draft.updatePolicy(id("t"), policy -> policy.withRestrictedColumns(Set.of("secret"))));
        sql("""
                CREATE TABLE wire.sql_copy COPY wire.t; CREATE TABLE wire.sql_clone CLONE wire.t;
                CREATE SNAPSHOT TABLE wire.sql_snapshot CLONE wire.t; CREATE TABLE wire.sql_restored CLONE wire.sql_snapshot
                """);
        List.of("COPY", "CLONE", "SNAPSHOT").forEach(kind -> copy("t", kind, "'operationType': '" + kind + "'"));
        copy("SNAPSHOT", "restored", "'operationType': 'RESTORE'");
        copy("t", "appended", "'writeDisposition': 'WRITE_APPEND'");
        copy("t", "overwritten", "'writeDisposition': 'WRITE_TRUNCATE'");
        Snapshot catalog = server.get(Catalog.class).snapshot();
        assertThat(catalog.tables(id("t").datasetId()))
                .hasSize(11)
                .allSatisfy(table -> assertThat(catalog.policy(table.id()).restrictedColumns())
                        .containsExactly("secret"));
    }

    @Test
    void restrictionsFollowAPartitionAndAnyOfSeveralSources() {
        sql("""
                CREATE TABLE wire.t PARTITION BY d AS SELECT DATE '2024-01-01' AS d, 'x' AS secret;
                CREATE TABLE wire.open LIKE wire.t; CREATE TABLE wire.shouted (SECRET STRING, D DATE)
                """);
        Catalog catalog = server.get(Catalog.class);
        catalog.commit(draft -> draft.updatePolicy(id("t"), policy -> policy.withRestrictedColumns(Set.of("secret"))));
        copy("t$20240101", "day", "'operationType': 'COPY'");
        copy("t", "shouted", "'writeDisposition': 'WRITE_APPEND'");
        copy("t", "joined", "'sourceTables': [" + table("open") + ", " + table("t") + "]");
        for (String name : List.of("day", "shouted", "joined")) {
            assertThat(catalog.snapshot().policy(id(name)).restrictedColumns())
                    .as(name)
                    .containsExactly("secret");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1.5 AS other", "SELECT 1 AS id, CAST(1 AS STRING) AS name"})
    void aTableThatIsOverwrittenLosesItsKeys(String query) {
        sql(KEYED);
        assertThat(job("{'query': {'query': '" + query + "', 'destinationTable': " + table("parent")
                        + ", 'writeDisposition': 'WRITE_TRUNCATE'}}"))
                .isEmpty();
        assertThat(keys()).isEmpty();
        assertThat(sql("SELECT ddl FROM `region-us`.INFORMATION_SCHEMA.TABLES WHERE table_schema = 'wire'"))
                .hasSize(2);
    }

    @Test
    void aCopyOverATableBringsItsOwnKeys() {
        sql(KEYED + "; CREATE TABLE wire.t (a STRING, b STRING, PRIMARY KEY (b) NOT ENFORCED)");
        copy("parent", "t", "'writeDisposition': 'WRITE_TRUNCATE'");
        assertThat(keys()).containsExactly("child parent", "parent id", "t id");
    }

    @Test
    void aForeignKeyFollowsItsPrimaryKey() {
        sql(KEYED + "; ALTER TABLE wire.parent RENAME COLUMN id TO code; ALTER TABLE wire.parent RENAME TO elder");
        JsonNode key = get(TABLES + "/child").at("/tableConstraints/foreignKeys/0");
        assertThat(key.at("/referencedTable/tableId").asString()).isEqualTo("elder");
        assertThat(key.at("/columnReferences/0/referencedColumn").asString()).isEqualTo("code");
        sql("DROP TABLE wire.elder");
        assertThat(keys()).isEmpty();
    }

    @Test
    void aKeyWhoseColumnIsGoneIsLeftOut() {
        sql(KEYED);
        Table parent = server.get(Catalog.class).snapshot().table(id("parent"));
        Schema rest = parent.schema().dropping(parent.schema().columns().get(0));
        assertThat(Ddl.of(parent.withSchema(rest))).contains("name STRING").doesNotContain("KEY");
    }

    @Test
    void tableConstraintsAreTheKeysOfSql() {
        sql(KEYED);
        String resource = """
                {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'INT64'}, {'name': 'b', 'type': 'INT64'}]},
                 'tableConstraints': {'primaryKey': {'columns': ['a']}, 'foreignKeys': [{'referencedTable': %s,
                   'columnReferences': [{'referencingColumn': 'b', 'referencedColumn': '%s'}]}]}}
                """;
        assertThat(call("POST", TABLES, resource.formatted(table("parent"), "name"))
                        .body())
                .contains("must reference the primary key");
        call("POST", TABLES, resource.formatted(table("parent"), "id")).ok();
        call("PATCH", TABLES + "/t", "{'description': 'x'}").ok();
        assertThat(keys()).contains("t a", "t b");
        call("PATCH", TABLES + "/t", "{'tableConstraints': {'primaryKey': null}}")
                .ok();
        assertThat(keys()).contains("t b").doesNotContain("t a");
    }

    private List<String> keys() {
        return sql("SELECT table_name, column_name FROM wire.INFORMATION_SCHEMA.KEY_COLUMN_USAGE ORDER BY 1, 2");
    }

    private void copy(String from, String to, String more) {
        assertThat(job("{'copy': {'sourceTable': " + table(from) + ", 'destinationTable': " + table(to) + ", " + more
                        + "}}"))
                .isEmpty();
    }

    private static TableId id(String name) {
        return ProjectService.FIRST.dataset("wire").table(name);
    }
}
