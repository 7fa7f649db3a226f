package dev.coppice.server;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.ReplacePartitions;
import dev.coppice.catalog.commit.UnknownOutcomeException;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Links;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.JobId;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.JobRunner;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.testing.Browserless;
import dev.coppice.testing.TestServer;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Work under way follows its user's account, and a later account of the same name inherits nothing. */
class ChangedAccountsTest {
    private static final String PASSWORD = "a long password";
    private static final TableId KEPT = DATASET.table("kept");
    private static TestServer server;
    private static Accounts accounts;
    private static Jobs jobs;

    @BeforeAll
    static void start() {
        server = new TestServer("--coppice.admin-password=" + PASSWORD);
        accounts = server.get(Accounts.class);
        jobs = server.get(Jobs.class);
        start(User.ADMIN, "CREATE SCHEMA d; CREATE TABLE d.kept AS SELECT 1 AS a")
                .join();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aRemovalCancelsRunningAndQueuedJobs() {
        User leaver = add("leaver", true);
        CountDownLatch release = new CountDownLatch(1);
        List<Job> started = Stream.generate(() ->
                        jobs.start(JobOptions.of(leaver, PROJECT), JobType.COPY, "", (session, children) -> {
                            Uninterruptibles.awaitUninterruptibly(release);
                            session.commit(draft -> draft.dropTable(KEPT));
                            return Outcome.of(Report.NONE);
                        }))
                .limit(JobRunner.MAX_RUNNING + 1)
                .toList();
        accounts.remove(User.ADMIN, "leaver");
        release.countDown();
        assertThat(started).allSatisfy(job -> assertThatThrownBy(job::join).hasMessageContaining("removed"));
        assertKept();
    }

    @Test
    void aDemotedAdminsScriptStopsAtItsNextStatement() {
        User demoted = add("demoted", true);
        grant("demoted", Role.JOB_USER);
        start(
                        User.ADMIN,
                        "CREATE TABLE d.gate (a INT64); GRANT `roles/bigquery.dataViewer` ON TABLE d.gate TO 'user:demoted'")
                .join();
        Job script =
                start(demoted, "WHILE NOT EXISTS (SELECT 1 FROM d.gate) DO SELECT 1; END WHILE; DROP TABLE d.kept");
        accounts.update(User.ADMIN, "demoted", null, false);
        start(User.ADMIN, "INSERT d.gate VALUES (1)").join();
        assertThatThrownBy(script::join).hasMessageContaining("bigquery.tables.delete denied");
        assertKept();
    }

    @Test
    void aTransactionDoesNotCommitWhatItsUserMayNoLongerDo() {
        User editor = add("editor", false);
        grant("editor", Role.DATA_EDITOR);
        try (Session session = server.get(Sessions.class).open(editor, PROJECT, null, new Progress())) {
            session.transactions().begin();
            session.authorize(Permission.TABLES_UPDATE_DATA, KEPT);
            session.commit(new ReplacePartitions(session.snapshot().table(KEPT), null, List.of()));
            session.refresh();
            server.get(PolicyService.class)
                    .change(User.ADMIN, PROJECT, policy -> policy.revoking(grant -> grant.reaches("editor")));
            assertThatThrownBy(session.transactions()::commit).hasMessageStartingWith("Access Denied");
        }
        assertKept();
    }

    @Test
    void aNewAccountOfAnOldNameInheritsNothing() throws IOException {
        User first = add("twice", false);
        grant("twice", Role.JOB_USER);
        String request = "{\"query\": \"SELECT GENERATE_UUID()\", \"useLegacySql\": false, \"requestId\": \"same\"}";
        JsonNode old = server.call("POST", TestServer.PROJECT + "/queries", request, tokenOf(first))
                .ok();
        String job = old.at("/jobReference/jobId").asString();
        Upload upload = server.get(Uploads.class).receive(first, "a.csv", InputStream.nullInputStream());
        accounts.remove(User.ADMIN, "twice");

        User second = add("twice", false);
        grant("twice", Role.JOB_USER);
        String[] token = tokenOf(second);
        assertThat(server.call("GET", TestServer.PROJECT + "/jobs", null, token)
                        .ok()
                        .toString())
                .doesNotContain(job);
        assertThat(server.call("GET", TestServer.PROJECT + "/jobs/" + job, null, token)
                        .status())
                .isEqualTo(403);
        assertThat(server.query("SELECT job_id FROM `region-us`.INFORMATION_SCHEMA.JOBS_BY_USER", token)
                        .ok()
                        .toString())
                .doesNotContain(job);
        assertThat(server.call("POST", TestServer.PROJECT + "/queries", request, token)
                        .ok()
                        .at("/rows"))
                .isNotEqualTo(old.at("/rows"));
        assertThatThrownBy(() -> server.get(Uploads.class).get(second, upload.id()))
                .hasMessageStartingWith("Not found");
        assertThatThrownBy(() -> start(first, "SELECT 1")).hasMessageContaining("has been removed");
        assertThat(jobs.get(User.ADMIN, new JobId(PROJECT, job))
                        .record()
                        .submission()
                        .user())
                .isEqualTo("twice");
    }

    @Test
    void aDatasetPassesToWhoeverRemovesItsLastOwner() {
        User owner = add("owner", false);
        grant("owner", Role.USER);
        start(owner, "CREATE SCHEMA orphan; GRANT `roles/bigquery.dataOwner` ON SCHEMA orphan TO 'user:nobody'")
                .join();
        accounts.remove(User.ADMIN, "owner");
        assertThat(server.get(PolicyService.class)
                        .get(User.ADMIN, PROJECT.dataset("orphan"))
                        .grants())
                .contains(Grant.toUser(Role.DATA_OWNER, "admin"))
                .noneMatch(grant -> grant.reaches("owner"));
    }

    @Test
    void anAdminsResetEndsTokensAndAUsersOwnChangeDoesNot() {
        User user = add("reset", true);
        String[] token = tokenOf(user);
        accounts.changeOwnPassword(user, PASSWORD, "another password");
        assertThat(server.query("SELECT 1", token).status()).isEqualTo(200);
        accounts.update(User.ADMIN, "reset", PASSWORD, true);
        assertThat(server.query("SELECT 1", token).status()).isEqualTo(401);
    }

    @Test
    void anAccountDoesNotChangeWithoutItsAuditEntry() {
        Database database = server.get(Database.class);
        database.transact(() -> database.sql()
                .sql("ALTER TABLE audit ADD CONSTRAINT refusal CHECK (action NOT LIKE '%unlisted%')")
                .update());
        assertThatThrownBy(() -> add("unlisted", true)).isInstanceOf(UnknownOutcomeException.class);
        assertThat(database.sql()
                        .sql("SELECT name FROM account")
                        .query(String.class)
                        .list())
                .contains("admin")
                .doesNotContain("unlisted");
    }

    @Test
    void theConsoleShowsNoPartitionOfARestrictedColumn() {
        start(
                        User.ADMIN,
                        "CREATE TABLE d.staff PARTITION BY dob OPTIONS (require_partition_filter = TRUE) AS SELECT 1 AS id, DATE '1969-07-21' AS dob;"
                                + "CREATE TABLE d.open_staff PARTITION BY dob AS SELECT 1 AS id, DATE '1969-07-21' AS dob")
                .join();
        add("reader", false);
        grant("reader", Role.DATA_VIEWER);
        grant("reader", Role.JOB_USER);
        add("viewer", false);
        grant("viewer", Role.METADATA_VIEWER);
        assertThat(pagesOf("viewer")).noneMatch(page -> page.contains("19690721") || page.contains("1969-07-21"));
        assertThat(pagesOf("reader")).allMatch(page -> page.contains("19690721") || page.contains("1969-07-21"));
        Stream.of("staff", "open_staff")
                .forEach(name -> server.get(PolicyService.class)
                        .change(
                                User.ADMIN,
                                DATASET.table(name),
                                policy -> policy.withRestrictedColumns(Set.of("dob"))));
        assertThat(pagesOf("reader")).noneMatch(page -> page.contains("19690721") || page.contains("1969-07-21"));
    }

    /** Storage, Pruning, and the Query button's text. */
    private static List<String> pagesOf(String name) {
        Browserless visitor = new Browserless(server);
        visitor.signIn(name, PASSWORD);
        String table = Links.of(DATASET.table("staff"));
        visitor.post(table + "/query");
        List<EditorTab> tabs = new EditorTabs(server.get(Database.class), server.clock()).open(name);
        return List.of(
                visitor.get(table + "/storage").body(),
                visitor.post("/pruning", "sql", "SELECT id FROM d.open_staff").body(),
                tabs.get(tabs.size() - 1).sql());
    }

    private static User add(String name, boolean admin) {
        accounts.create(User.ADMIN, name, PASSWORD, admin);
        return accounts.get(User.ADMIN, name);
    }

    private static void grant(String name, Role role) {
        server.get(PolicyService.class)
                .change(User.ADMIN, PROJECT, policy -> policy.granting(Grant.toUser(role, name)));
    }

    private static String[] tokenOf(User user) {
        return new String[] {
            "Authorization", "Bearer " + server.get(ApiTokens.class).create(user, "test")
        };
    }

    private static Job start(User user, String sql) {
        return jobs.query(JobOptions.of(user, PROJECT), QueryRequest.of(sql));
    }

    private static void assertKept() {
        assertThat(server.get(Catalog.class).snapshot().table(KEPT).files().rows())
                .isEqualTo(1);
    }
}
