package dev.coppice.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer.Reply;
import org.junit.jupiter.api.Test;

/** The replies that Flyway's BigQuery support depends on. */
class FlywayRepliesTest extends ApiTest {
    @Test
    void aMissingDatasetIsToldFromAnEmptyOne() {
        assertThat(sql("SELECT COUNT(table_name) FROM `wire`.INFORMATION_SCHEMA.TABLES"))
                .containsExactly("0");
        assertThat(sql("SELECT COUNT(routine_name) FROM `wire`.INFORMATION_SCHEMA.ROUTINES"))
                .containsExactly("0");
        Reply missing = server.query("SELECT COUNT(table_name) FROM `absent`.INFORMATION_SCHEMA.TABLES");
        assertThat(missing.status()).isEqualTo(404);
        assertThat(missing.body()).contains("NOT_FOUND");
    }

    @Test
    void aDatasetHasASize() {
        sql("CREATE TABLE wire.t AS SELECT n FROM UNNEST([1, 2]) n");
        assertThat(sql("SELECT SUM(size_bytes) FROM wire.__TABLES__")).containsExactly("16");
    }

    @Test
    void aRowOfTheHistoryServesAsALockThatExpires() {
        sql(
                "CREATE TABLE wire.history (`version` STRING, `description` STRING NOT NULL, `installed_on` TIMESTAMP, `user` STRING)");
        assertThat(affected("INSERT wire.history VALUES ('a', 'lock', CURRENT_TIMESTAMP(), SESSION_USER())"))
                .isOne();
        assertThat(affected("UPDATE wire.history SET installed_on = CURRENT_TIMESTAMP() WHERE version = 'a'"))
                .isOne();
        String expire =
                " DELETE FROM wire.history WHERE DESCRIPTION = 'lock' AND installed_on < TIMESTAMP '%s-01-01 00:00:00.001'";
        assertThat(affected(expire.formatted(2000))).isZero();
        assertThat(affected(expire.formatted(9000))).isOne();
    }

    @Test
    void eachKindOfObjectIsListedByTheTypeThatSaysHowToDropIt() {
        sql("""
                CREATE TABLE wire.t (a INT64); CREATE VIEW wire.v AS SELECT 1 AS a;
                CREATE SNAPSHOT TABLE wire.s CLONE wire.t; CREATE TABLE wire.c CLONE wire.t;
                CREATE FUNCTION wire.f() AS (1); CREATE PROCEDURE wire.p() BEGIN SELECT 1; END""");
        String objects = """
                SELECT table_name, table_type FROM wire.INFORMATION_SCHEMA.TABLES
                UNION ALL SELECT routine_name, routine_type FROM wire.INFORMATION_SCHEMA.ROUTINES""";
        assertThat(sql(objects))
                .containsExactlyInAnyOrder(
                        "t BASE TABLE", "v VIEW", "s SNAPSHOT", "c CLONE", "f FUNCTION", "p PROCEDURE");
        sql("""
                DROP TABLE wire.t; DROP SNAPSHOT TABLE wire.s; DROP TABLE wire.c; DROP VIEW wire.v;
                DROP FUNCTION wire.f; DROP PROCEDURE wire.p""");
        assertThat(sql(objects)).isEmpty();
    }

    private long affected(String statement) {
        return server.query(statement).ok().get("numDmlAffectedRows").asLong();
    }
}
