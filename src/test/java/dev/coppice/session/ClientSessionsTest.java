package dev.coppice.session;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.execution.result.TableData;
import dev.coppice.history.Effect.TransactionState;
import dev.coppice.history.JobId;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A client session's life, its limits, and who may use it. */
class ClientSessionsTest {
    private static final String ENDED = "has expired and is no longer available";
    private static final String FOREVER =
            "WITH n AS (SELECT * FROM UNNEST(GENERATE_ARRAY(1, 99999)) i) SELECT COUNTIF(a.i * b.i = c.i) FROM n a, n b, n c";

    private static TestWarehouse warehouse;

    private Client client;

    private record Client(User user, String id) {
        static Client of(User user) {
            Job first = warehouse
                    .get(Jobs.class)
                    .query(
                            JobOptions.of(user, PROJECT).withConnection(ConnectionProperties.NEW_SESSION),
                            TestWarehouse.request("SELECT 1"));
            return new Client(user, first.join().submission().sessionId());
        }

        Job start(String sql) {
            return warehouse
                    .get(Jobs.class)
                    .query(
                            JobOptions.of(user, PROJECT).withConnection(ConnectionProperties.inSession(id)),
                            TestWarehouse.request(sql));
        }

        Answer run(String sql) {
            return warehouse.answerOf(user, start(sql));
        }

        void fails(String sql, String message) {
            assertThatThrownBy(() -> run(sql)).hasMessageContaining(message);
        }
    }

    @BeforeAll
    static void open() {
        warehouse = new TestWarehouse(0);
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    @BeforeEach
    void createTableAndSession() {
        sessions().endAll();
        warehouse.reset();
        warehouse.run("CREATE TABLE t AS SELECT 1 AS a");
        client = Client.of(User.ADMIN);
    }

    @Test
    void expiryRollsBackAndFreesEverything() throws IOException {
        List<Path> before = tableFiles();
        client.run("CREATE TEMP TABLE scratch AS SELECT 1 AS a; BEGIN TRANSACTION");
        JobId update = client.run("UPDATE t SET a = 2 WHERE TRUE").job().id();
        assertThat(stateOf(update)).isEqualTo(TransactionState.OPEN);
        assertThat(tableFiles()).hasSizeGreaterThan(before.size());

        leaveAlone(Duration.ofHours(24));

        client.fails("COMMIT", ENDED);
        assertThat(tableFiles()).isSubsetOf(before);
        assertThat(stateOf(update)).isEqualTo(TransactionState.ROLLED_BACK);
        assertThat(temporaryDatasets()).isEmpty();
        assertThat(warehouse
                        .run("UPDATE t SET a = a + 10 WHERE TRUE; SELECT a FROM t")
                        .value())
                .isEqualTo(11L);
    }

    @Test
    void timeStandsStillInATransaction() {
        Object began =
                client.run("BEGIN TRANSACTION; SELECT CURRENT_TIMESTAMP()").value();
        leaveAlone(Duration.ofMinutes(1));

        assertThat(client.run("SELECT CURRENT_TIMESTAMP()").value()).isEqualTo(began);
        assertThat(client.run("COMMIT; SELECT CURRENT_TIMESTAMP()").value()).isNotEqualTo(began);
    }

    @Test
    void useKeepsItForSevenDaysAtMost() {
        for (int day = 0; day < 7; day++) {
            leaveAlone(Duration.ofHours(23));
            client.run("SELECT 1");
        }
        leaveAlone(Duration.ofHours(7));
        client.fails("SELECT 1", ENDED);
    }

    @Test
    void anIdleTransactionGivesWayAndThenCannotCommit() {
        client.run("BEGIN TRANSACTION; UPDATE t SET a = 2 WHERE TRUE");
        Job waiting = warehouse.start("INSERT t VALUES (0); DELETE t WHERE a = 0");

        leaveAlone(Duration.ofMinutes(5));
        waiting.join();

        client.fails("COMMIT", "Transaction is aborted due to concurrent update");
        client.run("ROLLBACK");
        assertThat(client.run("SELECT a FROM t").value()).isEqualTo(1L);
    }

    @Test
    void anIdleTransactionThatNobodyMetTakesItsLocksBack() {
        client.run("BEGIN TRANSACTION; UPDATE t SET a = 2 WHERE TRUE");
        leaveAlone(Duration.ofHours(1));
        client.run("SELECT 1");

        Client.of(User.ADMIN).fails("BEGIN TRANSACTION; DELETE t WHERE TRUE", "Transaction is aborted");
        client.run("COMMIT");
        assertThat(warehouse.run("SELECT a FROM t").value()).isEqualTo(2L);
    }

    @Test
    void anIdleTransactionLetsItsTableBeReclustered() {
        warehouse.run("CREATE TABLE c CLUSTER BY a AS SELECT a FROM UNNEST([1, 100]) a");
        client.run("""
                FOR n IN (SELECT n FROM UNNEST(GENERATE_ARRAY(2, 9)) n) DO INSERT c VALUES (n.n), (100); END FOR;
                BEGIN TRANSACTION;
                INSERT c VALUES (10);
                DELETE c WHERE a = 100""");
        leaveAlone(Duration.ofMinutes(5));
        warehouse.get(Maintenance.class).catchUp();
        assertThat(warehouse.table("c").files().list()).hasSizeLessThan(9);

        client.run("COMMIT");
        assertThat(warehouse.run("SELECT COUNT(*), SUM(a) FROM c").lines()).containsExactly("10 | 55");
    }

    @Test
    void oneJobRunsAtATimeAndCancellingItKeepsTheSession() {
        client.run("BEGIN TRANSACTION; INSERT t VALUES (2)");
        Job slow = client.start(FOREVER);
        client.fails("SELECT 1", "Concurrent jobs in the same session are not allowed");

        warehouse.get(Jobs.class).cancel(User.ADMIN, slow.record().id());
        assertThatThrownBy(slow::join).hasMessageContaining("cancelled");

        client.run("COMMIT");
        assertThat(warehouse.run("SELECT SUM(a) FROM t").value()).isEqualTo(3L);
    }

    @Test
    void abortingItStopsItsJob() {
        client.run("BEGIN TRANSACTION; CREATE TEMP TABLE scratch (a INT64); DELETE t WHERE TRUE");
        Job slow = client.start(FOREVER);

        warehouse.run("CALL BQ.ABORT_SESSION('" + client.id + "')");

        assertThatThrownBy(slow::join).hasMessageContaining("Its session was terminated");
        assertThat(temporaryDatasets()).isEmpty();
        assertThat(warehouse.run("DELETE t WHERE TRUE").report().rowCounts().deleted())
                .isEqualTo(1);
        assertThatThrownBy(() -> warehouse.run("CALL BQ.ABORT_SESSION()"))
                .hasMessageContaining("must be called in a session");
    }

    @Test
    void abortingItFromInsideCommitsNoPartOfItsTransaction() {
        client.fails(
                "BEGIN TRANSACTION; DELETE t WHERE TRUE; CALL BQ.ABORT_SESSION(); INSERT t VALUES (2); COMMIT", ENDED);
        Client.of(User.ADMIN).run("BEGIN TRANSACTION; DELETE t WHERE TRUE; CALL BQ.ABORT_SESSION()");

        assertThat(warehouse
                        .run("UPDATE t SET a = a + 10 WHERE TRUE; SELECT a FROM t")
                        .lines())
                .containsExactly("11");
    }

    @Test
    void errorsCallItsDatasetSession() {
        client.run("CREATE TEMP TABLE scratch (a INT64)");

        client.fails("SELECT * FROM _SESSION.other", "Not found: Table my-project:_SESSION.other");
        client.fails("CREATE TEMP TABLE scratch (a INT64)", "Already Exists: Table my-project:_SESSION.scratch");
        client.fails("INSERT scratch (b) VALUES (1)", "not present in table my-project._SESSION.scratch");
        client.fails("CREATE SCHEMA _session", "reserved for temporary tables");
    }

    @Test
    void aFailedScriptKeepsWhatItDidButNotItsBlocksVariables() {
        client.fails(
                "DECLARE x INT64 DEFAULT 1; BEGIN DECLARE y INT64; SET x = 2; SELECT 1 / 0; END", "division by zero");

        assertThat(client.run("SELECT x").value()).isEqualTo(2L);
        client.fails("SELECT y", "Unrecognized name: y");
        client.fails("DECLARE x STRING", "x");
        assertThat(client.run("SELECT x").value()).isEqualTo(2L);
    }

    @Test
    void aRestartEndsIt() {
        client.run("CREATE TEMP TABLE scratch (a INT64); BEGIN TRANSACTION");
        JobId insert = client.run("INSERT t VALUES (2)").job().id();

        warehouse.restart();

        client.fails("COMMIT", ENDED);
        assertThat(stateOf(insert)).isEqualTo(TransactionState.ROLLED_BACK);
        assertThat(temporaryDatasets()).isEmpty();
        assertThat(warehouse.run("SELECT a FROM t").value()).isEqualTo(1L);
    }

    @Test
    void theCacheNeverCrossesSessionsOrStates() {
        Client other = Client.of(User.ADMIN);
        assertThat(warehouse.run("SELECT a FROM t").value()).isEqualTo(1L);
        client.run("CREATE TEMP TABLE t AS SELECT 2 AS a; CREATE TEMP FUNCTION f() AS (2)");
        other.run("DECLARE x INT64 DEFAULT 3; CREATE TEMP TABLE t AS SELECT 3 AS a; CREATE TEMP FUNCTION f() AS (3)");

        for (String sql : List.of("SELECT a FROM t", "SELECT f()")) {
            assertThat(client.run(sql).value()).isEqualTo(2L);
            assertThat(other.run(sql).value()).isEqualTo(3L);
        }
        other.run("SELECT x");
        other.run(
                "SET x = 4; CREATE OR REPLACE TEMP FUNCTION f() AS (4); BEGIN TRANSACTION; UPDATE t SET a = 4 WHERE TRUE");
        assertThat(other.run("SELECT a FROM t").value()).isEqualTo(4L);
        other.run("ROLLBACK; UPDATE t SET a = 5 WHERE TRUE");
        assertThat(other.run("SELECT a FROM t").value()).isEqualTo(5L);
        assertThat(other.run("SELECT x").value()).isEqualTo(4L);
        assertThat(other.run("SELECT f()").value()).isEqualTo(4L);
    }

    @Test
    void onlyItsOwnerUsesIt() {
        Client ada = Client.of(user("ada", Role.JOB_USER));
        User bob = user("bob", Role.JOB_USER);
        grant(bob, Role.DATA_OWNER, PROJECT);
        ada.run("CREATE TEMP TABLE scratch AS SELECT 1 AS a");
        DatasetId home = temporaryDatasets().get(0);

        for (User other : List.of(bob, User.ADMIN)) {
            new Client(other, ada.id).fails("SELECT 1", "Access Denied");
            assertThatThrownBy(() -> warehouse.get(TableData.class).open(other, home.table("scratch")))
                    .hasMessageMatching("(Access Denied|Not found).*");
        }
        assertThat(Client.of(bob)
                        .run("SELECT DISTINCT user_email FROM INFORMATION_SCHEMA.SESSIONS_BY_USER")
                        .lines())
                .containsExactly("bob");
        Client.of(bob).fails("SELECT * FROM INFORMATION_SCHEMA.SESSIONS_BY_PROJECT", "bigquery.jobs.listAll");
        String abort = "CALL BQ.ABORT_SESSION('" + ada.id + "')";
        Client.of(bob).fails(abort, "bigquery.jobs.update");
        client.run(abort);
        ada.fails("SELECT 1", ENDED);
    }

    @Test
    void whatItReadIsClosedWithItsSource() {
        Client ada = Client.of(user("ada", Role.JOB_USER));
        grant(ada.user, Role.DATA_VIEWER, DATASET.table("t"));
        ada.run("CREATE TEMP TABLE scratch AS SELECT a FROM t");

        warehouse.get(PolicyService.class).change(User.ADMIN, DATASET.table("t"), policy -> Policy.NONE);

        ada.fails("SELECT a FROM scratch", "Access Denied");
        ada.run("DROP TABLE scratch");
        assertThat(ada.run("SELECT 1").value()).isEqualTo(1L);
    }

    @Test
    void aVariableIsClosedWithItsSource() {
        Client ada = Client.of(user("ada", Role.JOB_USER));
        grant(ada.user, Role.DATA_VIEWER, DATASET.table("t"));
        ada.run("DECLARE x INT64 DEFAULT (SELECT a FROM t)");
        ada.run("ASSERT x = 1");

        warehouse.get(PolicyService.class).change(User.ADMIN, DATASET.table("t"), policy -> Policy.NONE);

        ada.fails("ASSERT x = 1", "Access Denied");
        ada.fails("SELECT ERROR(CAST(x AS STRING))", "Access Denied");
    }

    @Test
    void sessionsAndTheirVariablesAreLimited() {
        for (int i = 0; i < 10; i++) {
            client.run("DECLARE v" + i + " STRING DEFAULT REPEAT('x', 1000000)");
        }
        client.fails("DECLARE last STRING DEFAULT REPEAT('x', 1000000)", "in one session");

        Sessions shared = warehouse.get(Sessions.class);
        for (int i = 1; i < ClientSessions.MAX_PER_USER; i++) {
            shared.claim(User.ADMIN, PROJECT, ConnectionProperties.NEW_SESSION, new Progress())
                    .release();
        }
        assertThatThrownBy(() -> Client.of(User.ADMIN)).hasMessageContaining("A user may have 1000 sessions");
        client.run("CALL BQ.ABORT_SESSION()");
        assertThat(Client.of(User.ADMIN).run("SELECT 1").value()).isEqualTo(1L);
    }

    private static ClientSessions sessions() {
        return warehouse.get(Sessions.class).clients();
    }

    private static List<Path> tableFiles() throws IOException {
        try (Stream<Path> files = Files.walk(warehouse.get(DataDirectory.class).tables())) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static void leaveAlone(Duration time) {
        warehouse.clock().advance(time);
        sessions().sweep();
    }

    private static TransactionState stateOf(JobId job) {
        return warehouse
                .get(Jobs.class)
                .get(User.ADMIN, job)
                .record()
                .report()
                .effect()
                .transaction();
    }

    private static List<DatasetId> temporaryDatasets() {
        return warehouse.get(Catalog.class).snapshot().datasets(PROJECT).stream()
                .map(Dataset::id)
                .filter(DatasetId::isTemporary)
                .toList();
    }

    private static User user(String name, Role role) {
        User user = new User(name, false);
        grant(user, role, PROJECT);
        return user;
    }

    private static void grant(User user, Role role, ResourceId resource) {
        warehouse
                .get(PolicyService.class)
                .change(User.ADMIN, resource, policy -> policy.granting(Grant.toUser(role, user.name())));
    }

    @Test
    void anAuthorizationThatComesDuringATransactionCoversNeitherAnOldTextNorAZone() {
        warehouse.run("""
                CREATE SCHEMA closed; CREATE SCHEMA open;
                CREATE TABLE closed.visits AS SELECT TIMESTAMP '2023-12-31 20:00:00+00' AS seen;
                CREATE VIEW open.narrowed AS SELECT * FROM closed.visits;
                CREATE VIEW open.recent AS SELECT * FROM closed.visits WHERE seen >= '2024-01-01'""");
        User reader = new User("reader", false);
        PolicyService policies = warehouse.get(PolicyService.class);
        policies.change(User.ADMIN, PROJECT, policy -> policy.granting(Grant.toUser(Role.JOB_USER, "reader")));
        policies.change(
                User.ADMIN,
                PROJECT.dataset("open"),
                policy -> policy.granting(Grant.toUser(Role.DATA_VIEWER, "reader")));
        Client early = Client.of(reader);
        early.run("BEGIN TRANSACTION");

        warehouse.run("CREATE OR REPLACE VIEW open.narrowed AS SELECT * FROM closed.visits WHERE FALSE");
        for (String view : List.of("narrowed", "recent")) {
            policies.change(
                    User.ADMIN,
                    PROJECT.dataset("closed"),
                    policy ->
                            policy.granting(Grant.toView(PROJECT.dataset("open").table(view))));
        }
        early.fails("SELECT * FROM open.narrowed", "Access Denied");
        assertThat(early.run("SET @@time_zone = 'Asia/Tokyo'; SELECT COUNT(*) FROM open.recent")
                        .lines())
                .containsExactly("0");
        early.run("ROLLBACK");
        assertThat(early.run("SELECT COUNT(*) FROM open.narrowed").lines()).containsExactly("0");
    }
}
