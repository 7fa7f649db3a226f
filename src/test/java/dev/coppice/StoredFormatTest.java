package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.stream.WriteStreams;
import dev.coppice.history.Failure;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.metadata.EngineKind;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Zips;
import dev.coppice.type.ScalarType;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.QuerySettings;
import dev.coppice.workspace.SavedQueries;
import dev.coppice.workspace.SavedQuery;
import dev.coppice.workspace.Stars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A data directory of each released format opens whole. Never regenerate one: migrate it. */
class StoredFormatTest {
    private static final Path FORMATS = Path.of("src/test/resources/formats");

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void opens(int version) throws IOException {
        try (TestWarehouse warehouse = new TestWarehouse(Zips.extract(FORMATS.resolve(version + ".zip")), 0)) {
            Stream<JobRecord> history =
                    warehouse.get(JobHistory.class).listWithChildren(TestWarehouse.PROJECT, JobFilter.ALL);
            assertThat(history.map(job -> job.report().statementType()))
                    .contains("SCRIPT", "INSERT", "CREATE_VIEW", "EXPORT_DATA");
            for (SqlCase each : SqlCase.parse(Files.readAllLines(FORMATS.resolve(version + ".sqltest")))) {
                assertThat(each.check(warehouse)).as(each.sql()).isEmpty();
            }
            assertThat(warehouse
                            .get(PolicyService.class)
                            .get(User.ADMIN, TestWarehouse.DATASET.table("plain"))
                            .grants())
                    .containsExactly(Grant.toUser(Role.DATA_VIEWER, "reader"));
            assertThat(warehouse.get(Accounts.class).signIn("admin", "a long password"))
                    .isPresent();
            assertThat(new SavedQueries(warehouse.get(Database.class), warehouse.clock()).list("admin"))
                    .extracting(SavedQuery::sql)
                    .containsExactly("SELECT 1");
        }
    }

    /**
     * A backup with four streams of d.t: a committed one that took a and b; a finalized pending one with c and d; a
     * buffered one with e, f and g, flushed up to e; and a pending one that was committed with h.
     */
    @Test
    void keepsWriteStreamsAndTheirStagedRows() throws IOException {
        Instant now = Instant.parse("2027-01-01T12:00:00Z");
        try (TestWarehouse warehouse = new TestWarehouse(Zips.extract(FORMATS.resolve("6.zip")), now)) {
            String values = "SELECT STRING_AGG(v, '' ORDER BY v) FROM d.t";
            List<StreamId> ids = warehouse
                    .get(Catalog.class)
                    .snapshot()
                    .streams()
                    .all()
                    .map(WriteStream::id)
                    .toList();
            WriteStreams streams = warehouse.get(WriteStreams.class);
            TableId table = TestWarehouse.DATASET.table("t");
            assertThat(warehouse.run(values).value()).isEqualTo("abeh");

            assertThat(ids.stream().map(id -> streams.finish(User.ADMIN, id))).containsExactly(2L, 2L, 3L, 1L);
            assertThat(streams.commit(User.ADMIN, table, List.of(ids.get(1), ids.get(3)))
                            .refusals())
                    .extracting(StreamException::stream)
                    .containsExactly(ids.get(3));
            streams.commit(User.ADMIN, table, List.of(ids.get(1)));
            streams.flush(User.ADMIN, ids.get(2), 2);
            assertThat(warehouse.run(values).value()).isEqualTo("abcdefgh");
        }
    }

    /** 5.sql says what this holds. */
    @Test
    void keepsThePast() throws IOException {
        Instant now = Instant.parse("2027-01-01T12:00:00Z");
        try (TestWarehouse warehouse = new TestWarehouse(Zips.extract(FORMATS.resolve("5.zip")), now)) {
            for (SqlCase each : SqlCase.parse(Files.readAllLines(FORMATS.resolve("5.sqltest")))) {
                assertThat(each.check(warehouse)).as(each.sql()).isEmpty();
            }
            Snapshot snapshot = warehouse.get(Catalog.class).snapshot();
            Timeline timeline = snapshot.timeline(TestWarehouse.DATASET.table("t"), now);
            assertThat(timeline.at(timeline.earliest()).restrictedColumns()).containsExactly("secret");
            assertThat(timeline.steps().map(step -> step.revision().author()))
                    .hasSize(5)
                    .allMatch(author -> author.user().equals("admin") && author.job() != null);
            assertThat(snapshot.policy(TestWarehouse.PROJECT.dataset("e").table("u"))
                            .grants())
                    .containsExactly(Grant.toUser(Role.DATA_VIEWER, "reader"));
        }
    }

    /** 4.sql says what this holds. */
    @Test
    void keepsTagsGrantsAndTheRecordsOfSessions() throws IOException {
        try (TestWarehouse warehouse = new TestWarehouse(Zips.extract(FORMATS.resolve("4.zip")), 0)) {
            Snapshot snapshot = warehouse.get(Catalog.class).snapshot();
            Table kept = warehouse.table("kept");
            assertThat(kept.schema().column("secret").orElseThrow().policyTag()).endsWith("/policyTags/2");
            assertThat(snapshot.policy(kept.id()).grants())
                    .containsExactlyInAnyOrder(
                            new Grant(Role.DATA_VIEWER, "group:team@example.com"),
                            new Grant(Role.DATA_VIEWER, "serviceAccount:etl@example.com"),
                            Grant.toUser(Role.DATA_VIEWER, "reader")
                                    .when(new Grant.Condition("false", "Never", "", "")));
            assertThat(snapshot.datasets(TestWarehouse.PROJECT))
                    .noneMatch(dataset -> dataset.id().isTemporary());

            EditorTab tab = new EditorTabs(warehouse.get(Database.class), warehouse.clock())
                    .open("admin")
                    .get(0);
            List<JobRecord> jobs = warehouse
                    .get(JobHistory.class)
                    .listWithChildren(TestWarehouse.PROJECT, JobFilter.ALL)
                    .toList();
            assertThat(tab.settings().useSession()).isTrue();
            assertThat(jobs.get(0).submission().sessionId()).isNotNull().isEqualTo(tab.sessionId());
            assertThat(jobs)
                    .filteredOn(job -> job.submission().text().contains("RENAME TO") && job.childJobs() == 0)
                    .singleElement()
                    .satisfies(job -> {
                        assertThat(job.submission().place().text()).startsWith("ALTER TABLE");
                        assertThat(job.report().effect().renamed()).isEqualTo(TestWarehouse.DATASET.table("after"));
                    });
        }
    }

    /** 3.sql says what these hold. */
    @ParameterizedTest
    @ValueSource(strings = {"2-full.zip", "3.zip"})
    void keepsWhatUsersMade(String name) throws IOException {
        try (TestWarehouse warehouse = new TestWarehouse(Zips.extract(FORMATS.resolve(name)), 0)) {
            Database database = warehouse.get(Database.class);
            User reader = warehouse
                    .get(Accounts.class)
                    .signIn("reader", "another password")
                    .orElseThrow()
                    .user();
            assertThat(warehouse.get(ApiTokens.class).list(reader))
                    .extracting(ApiTokens.Token::label)
                    .containsExactly("Laptop");
            assertThat(new Stars(database).of("reader"))
                    .containsExactly(TestWarehouse.DATASET.table("plain").toString());
            SavedQuery saved =
                    new SavedQueries(database, warehouse.clock()).list("reader").get(0);
            assertThat(saved.sql()).isEqualTo("SELECT 'é\"\\n'");

            EditorTabs tabs = new EditorTabs(database, warehouse.clock());
            QuerySettings settings = new QuerySettings(
                    false, 30L, 1000L, TestWarehouse.DATASET.table("out"), "WRITE_APPEND", EngineKind.EMBEDDED, false);
            EditorTab tab = tabs.open("reader").get(0);
            assertThat(tab)
                    .isEqualTo(new EditorTab(
                            tab.id(),
                            "reader",
                            "Two",
                            tab.created(),
                            "SELECT 3",
                            null,
                            7,
                            settings,
                            new EditorTab.Saved(saved.id(), null),
                            new EditorTab.Run(TestWarehouse.PROJECT, "job_1"),
                            null,
                            null));
            assertThat(tabs.closed("admin")).extracting(EditorTab::sql).containsExactly("SELECT 4");
            assertThat(tabs.create("reader", "").settings())
                    .isEqualTo(new QuerySettings(false, 30L, 1000L, null, "WRITE_EMPTY", EngineKind.EMBEDDED, false));

            Catalog catalog = warehouse.get(Catalog.class);
            DatasetId dataset = TestWarehouse.PROJECT.dataset("e");
            assertThat(catalog.snapshot().dataset(dataset).defaultPartitionExpiration())
                    .hasDays(3);
            assertThat(catalog.snapshot().dataset(dataset).labelling().labels()).isEqualTo(Map.of("a", "b"));
            assertThat(catalog.snapshot().policy(dataset).grants()).contains(Grant.toUser(Role.DATA_VIEWER, "reader"));
            assertThat(catalog.snapshot().routine(dataset.routine("typed")).returnType())
                    .isEqualTo(ScalarType.STRING);
            assertThat(catalog.audit("", 0, 99))
                    .extracting(AuditEntry::action)
                    .containsSubsequence("Created the API token Laptop", "Added the user reader");
            assertThat(warehouse
                            .get(JobHistory.class)
                            .list(TestWarehouse.PROJECT, JobFilter.ALL)
                            .map(JobRecord::failure)
                            .filter(Objects::nonNull))
                    .extracting(Failure::message)
                    .contains("Unrecognized name: nothing at [1:8]");

            warehouse.run("DROP TABLE d.ranged; DROP SNAPSHOT TABLE d.frozen");
            warehouse.restart();
            warehouse.run("ASSERT (SELECT SUM(n) FROM d.cloned) = 115");
        }
    }
}
