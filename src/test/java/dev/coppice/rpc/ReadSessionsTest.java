package dev.coppice.rpc;

import static dev.coppice.rpc.SessionReader.assertFails;
import static dev.coppice.rpc.SessionReader.ids;
import static dev.coppice.rpc.SessionReader.of;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.read.OpenRead;
import dev.coppice.execution.read.ReadRequest;
import dev.coppice.execution.read.ReadSessions;
import dev.coppice.execution.read.WireFormat;
import dev.coppice.execution.result.Results;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import dev.coppice.seed.Reset;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a read session holds, for whom, and for how long. */
class ReadSessionsTest {
    private static final String PASSWORD = "a long password";
    private static final ProjectId PROJECT = ProjectService.FIRST;
    private static final DatasetId DATASET = PROJECT.dataset("d");
    private static final TableId PEOPLE = DATASET.table("people");
    private static final List<Long> AS_STORED =
            LongStream.range(0, 1000).map(n -> 999 - n).boxed().toList();

    private static TestServer server;
    private static ReadSessions reads;
    private static User ada;
    private String token;
    private SessionReader reader;

    @BeforeAll
    static void start() {
        server = new TestServer("--coppice.admin-password=" + PASSWORD, "--coppice.ephemeral");
        reads = server.get(ReadSessions.class);
        ada = join("ada");
    }

    private static User join(String name) {
        server.get(Accounts.class).create(User.ADMIN, name, PASSWORD, false);
        return server.get(Accounts.class).get(User.ADMIN, name);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void fill() {
        run("""
                CREATE SCHEMA d;
                CREATE TABLE d.people CLUSTER BY salary AS
                SELECT id, 5000 - id AS salary, 'hush' AS note FROM UNNEST(GENERATE_ARRAY(0, 999)) AS id;
                GRANT `roles/bigquery.dataViewer` ON SCHEMA d TO 'user:ada'""");
        grantOnProject(Role.JOB_USER);
        token = server.get(ApiTokens.class).create(ada, "test");
        reader = new SessionReader(new StorageClients(server, token));
    }

    @AfterEach
    void reset() {
        reader.close();
        server.get(Reset.class).run(User.ADMIN);
    }

    private static void grantOnProject(Role role) {
        server.get(PolicyService.class)
                .change(User.ADMIN, PROJECT, policy -> policy.withGrants(List.of(Grant.toUser(role, "ada"))));
    }

    private static TableId run(String sql) {
        return run(User.ADMIN, sql);
    }

    private static TableId run(User user, String sql) {
        return server.get(Jobs.class)
                .query(JobOptions.of(user, PROJECT), QueryRequest.of(sql))
                .join()
                .result();
    }

    private static void restrict(String column) {
        server.get(PolicyService.class)
                .change(User.ADMIN, PEOPLE, policy -> policy.withRestrictedColumns(Set.of(column)));
    }

    private static OpenRead create(User user, ProjectId project, TableId table) {
        return reads.create(
                user,
                new ReadRequest(project, table, null, List.of(), "", 100),
                new WireFormat.Arrow(null, false),
                new Progress());
    }

    private static void assertGone(User user, OpenRead session) {
        assertThatThrownBy(() -> reads.get(user, session.id())).hasMessageStartingWith("Not found: Read session");
    }

    @Test
    void itHoldsOneVersionUntilItExpires() {
        Catalog catalog = server.get(Catalog.class);
        Path file = server.get(DataDirectory.class)
                .tables()
                .resolve(catalog.snapshot().table(PEOPLE).files().list().get(0).path());
        ReadSession session = reader.open(of("d.people"));
        run("CREATE OR REPLACE TABLE d.people CLUSTER BY salary AS SELECT 1 AS salary");
        catalog.commit(draft -> new Erasure(draft).all());
        server.clock().advance(Duration.ofHours(6).minusMinutes(1));
        reads.cleanUp();
        assertThat(ids(reader.rows(session))).isEqualTo(AS_STORED);
        server.clock().advance(Duration.ofMinutes(1));
        assertFails(NOT_FOUND, "six hours", () -> reader.rows(session));
        reads.cleanUp();
        assertThat(file).doesNotExist();
    }

    @Test
    void itDoesNotKeepWhatIsErased() {
        Path file = server.get(DataDirectory.class)
                .tables()
                .resolve(server.get(Catalog.class)
                        .snapshot()
                        .table(PEOPLE)
                        .files()
                        .list()
                        .get(0)
                        .path());
        ReadSession session = reader.open(of("d.people"));
        run("DELETE d.people WHERE id = 7");
        ReadSession later = reader.open(of("d.people"));
        server.get(ErasureService.class).eraseHistory(User.ADMIN, PEOPLE);

        assertThat(file).doesNotExist();
        assertFails(NOT_FOUND, "no longer kept", () -> reader.rows(session));
        assertThat(reader.rows(later)).hasSize(999);
    }

    @Test
    void rightsAreCheckedAtEachRead() {
        grantOnProject(Role.valueOf("roles/bigquery.readSessionUser"));
        ReadSession session = reader.open(of("d.people"));
        assertThat(reader.rows(session)).hasSize(1000);
        grantOnProject(Role.METADATA_VIEWER);
        assertFails(PERMISSION_DENIED, "bigquery.readsessions.create", () -> reader.rows(session));
        assertFails(PERMISSION_DENIED, "bigquery.readsessions.create", () -> reader.open(of("d.people")));
        grantOnProject(Role.JOB_USER);
        run("REVOKE `roles/bigquery.dataViewer` ON SCHEMA d FROM 'user:ada'");
        assertFails(PERMISSION_DENIED, "d.people", () -> reader.rows(session));
        run("DROP SCHEMA d CASCADE");
        assertFails(NOT_FOUND, "Read session", () -> reader.rows(session));
    }

    @Test
    void aRestrictedColumnIsNeitherReadNorTested() {
        ReadSession earlier = reader.open(of("d.people", "note = 'hush'", "id"));
        restrict("note");
        assertFails(PERMISSION_DENIED, "people.note", () -> reader.rows(earlier));
        for (ReadSession.Builder asked : List.of(
                of("d.people"), of("d.people", "", "NOTE"), of("d.people", "note > 'z'", "id"), of("d.people@0"))) {
            assertFails(PERMISSION_DENIED, "people.note", () -> reader.open(asked));
        }
        assertThat(ids(reader.rows(of("d.people", "", "id")))).isEqualTo(AS_STORED);
        run("ALTER TABLE d.people DROP COLUMN note");
        assertThatThrownBy(() -> reader.rows(earlier)).hasMessageMatching(".*(PERMISSION_DENIED|NOT_FOUND).*");
    }

    @Test
    void aPolicyTagClosesItsColumnInOpenSessionsAndInThePast() {
        ReadSession earlier = reader.open(of("d.people"));
        String schema = """
                {"schema": {"fields": [{"name": "id", "type": "INT64"}, {"name": "salary", "type": "INT64"},
                  {"name": "note", "type": "STRING",
                   "policyTags": {"names": ["projects/my-project/locations/us/taxonomies/1/policyTags/2"]}}]}}""";
        User admin = server.get(Accounts.class).get(User.ADMIN, User.ADMIN.name());
        String bearer = "Bearer " + server.get(ApiTokens.class).create(admin, "test");
        server.call("PATCH", TestServer.PROJECT + "/datasets/d/tables/people", schema, "Authorization", bearer)
                .ok();
        assertFails(PERMISSION_DENIED, "people.note", () -> reader.rows(earlier));
        assertFails(PERMISSION_DENIED, "people.note", () -> reader.open(of("d.people@0", "note = ''", "id")));
        assertThat(ids(reader.rows(of("d.people", "", "id")))).isEqualTo(AS_STORED);
    }

    @Test
    void nothingShowsTheOrderOfARestrictedColumn() {
        ReadSession earlier = reader.open(of("d.people", "", "id"));
        restrict("salary");
        assertFails(PERMISSION_DENIED, "people.salary", () -> reader.rows(earlier));
        ReadSession session = reader.open(of("d.people", "id > 899", "id"), 5);
        assertThat(session.getStreamsList()).hasSize(1);
        assertThat(session.getEstimatedRowCount()).isEqualTo(100);
        assertThat(session.getEstimatedTotalBytesScanned()).isEqualTo(800);
        assertThat(ids(reader.rows(session))).hasSize(100).isSorted();
        ReadSession.Builder sampled = of("d.people@0", "", "id");
        sampled.getReadOptionsBuilder().setSamplePercentage(50);
        // Rows, and not blocks: each run of neighbours in salary has some, and lacks some.
        assertThat(ids(reader.rows(sampled)).stream().map(id -> id / 100).distinct())
                .hasSize(10);
    }

    @Test
    void aResultIsItsOwnersWhileItLasts() {
        TableId own = run(ada, "SELECT note FROM d.people");
        TableId others = run("SELECT note FROM d.people");
        assertFails(PERMISSION_DENIED, "another user", () -> reader.open(of(others.dataset() + "." + others.table())));
        ReadSession session = reader.open(of(own.dataset() + "." + own.table()));
        restrict("note");
        assertFails(PERMISSION_DENIED, "people.note", () -> reader.rows(session));
        restrict("id");
        assertThat(reader.rows(session)).hasSize(1000);
        server.get(Results.class).clear();
        assertFails(NOT_FOUND, "Run the query again", () -> reader.rows(session));
    }

    @Test
    void aClientSessionsTableCanBeRead() {
        String body =
                "{\"query\": \"CREATE TEMP TABLE mine AS SELECT 7 AS id, note FROM d.people LIMIT 1\", \"createSession\": true}";
        server.call("POST", TestServer.PROJECT + "/queries", body, "Authorization", "Bearer " + token)
                .ok();
        ReadSession session = reader.open(of("_SESSION.mine"));
        assertThat(ids(reader.rows(session))).containsExactly(7L);
        restrict("note");
        assertFails(PERMISSION_DENIED, "people.note", () -> reader.rows(session));
    }

    @Test
    void itGoesWithItsUserItsProjectOrAReset() {
        User bob = join("bob");
        server.get(Accounts.class).update(User.ADMIN, "bob", null, true);
        OpenRead bobs = create(bob, PROJECT, PEOPLE);
        server.get(Accounts.class).remove(User.ADMIN, "bob");
        assertGone(bob, bobs);

        ProjectId other = new ProjectId("other-project");
        server.get(ProjectService.class).create(User.ADMIN, other, "");
        run("CREATE SCHEMA `other-project`.d; CREATE TABLE `other-project`.d.t AS SELECT 1 AS id");
        OpenRead kept = create(User.ADMIN, PROJECT, PEOPLE);
        List<OpenRead> ended = List.of(
                create(User.ADMIN, other, PEOPLE),
                create(User.ADMIN, PROJECT, other.dataset("d").table("t")));
        server.get(ProjectService.class).shutDown(User.ADMIN, other);
        ended.forEach(session -> assertGone(User.ADMIN, session));
        assertThat(reads.get(User.ADMIN, kept.id())).isSameAs(kept);
        server.get(Reset.class).run(User.ADMIN);
        assertGone(User.ADMIN, kept);
    }

    @Test
    void newSessionsPushOutTheirUsersLongestUnused() {
        OpenRead others = create(User.ADMIN, PROJECT, PEOPLE);
        OpenRead used = create(ada, PROJECT, PEOPLE);
        OpenRead unused = create(ada, PROJECT, PEOPLE);
        for (int i = 0; i < 2000; i++) {
            create(ada, PROJECT, PEOPLE);
            assertThat(reads.get(ada, used.id())).isSameAs(used);
        }
        assertGone(ada, unused);
        assertThat(reads.get(User.ADMIN, others.id())).isSameAs(others);
    }

    @Test
    void aStalledReaderHoldsUpNoOtherAndStopsWhenItsRightsGo() {
        run("CREATE TABLE d.large AS SELECT id, REPEAT('x', 40) AS pad FROM UNNEST(GENERATE_ARRAY(1, 300000)) AS id");
        ReadSession session = reader.client.createReadSession(
                "projects/my-project", of("d.large").build(), 1);
        ReadRowsRequest request = ReadRowsRequest.newBuilder()
                .setReadStream(session.getStreams(0).getName())
                .build();
        List<Iterator<ReadRowsResponse>> stalled = new ArrayList<>();
        // More of them than there are threads to read with.
        for (int i = 0; i < Math.min(9, 2 * Runtime.getRuntime().availableProcessors() + 1); i++) {
            stalled.add(
                    BigQueryReadGrpc.newBlockingStub(reader.clients.channel()).readRows(request));
            stalled.get(i).next();
        }
        assertThat(reader.rows(of("d.people"))).hasSize(1000);
        run("REVOKE `roles/bigquery.dataViewer` ON SCHEMA d FROM 'user:ada'");
        assertThatThrownBy(() -> stalled.get(0).forEachRemaining(rows -> {})).hasMessageContaining("PERMISSION_DENIED");
    }
}
