package dev.coppice.console.past;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Links;
import dev.coppice.console.Pagination;
import dev.coppice.execution.QueryRequest;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.HistoryService;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.Browserless;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestoreDialogsTest {
    private static final ProjectId PROJECT = new ProjectId("restore-dialogs");
    private static final DatasetId DATASET = PROJECT.dataset("d");
    private static final TableId TABLE = DATASET.table("t");

    private final TestServer server = TestServer.shared();
    private final HistoryService histories = server.get(HistoryService.class);
    private final DeletionService deletions = server.get(DeletionService.class);
    private final Browserless console = new Browserless(server);

    @BeforeEach
    void createTable() {
        server.get(ProjectService.class).create(User.ADMIN, PROJECT, "Restore dialogs");
        run("CREATE SCHEMA d; CREATE TABLE d.t AS SELECT a FROM UNNEST([1, 2, 3]) AS a");
        console.get("/");
    }

    @AfterEach
    void shutDown() {
        server.get(ProjectService.class).shutDown(User.ADMIN, PROJECT);
    }

    @Test
    void aRestoreAsksAgainOnceTheTableHasChanged() {
        String at = snapshot().table(TABLE).modified().toString();
        run("DELETE d.t WHERE a > 1");
        String url = Links.of(TABLE) + "/restore";
        String consent = field("consent", get(Links.with(url, "at", at)));
        run("INSERT d.t VALUES (9)");

        assertThat(post(url, "at", at, "consent", consent))
                .contains("This has changed meanwhile", "and the 1 change after it", "Rows: from 2 to 3");
        assertThat(snapshot().table(TABLE).files().rows()).isEqualTo(2);

        consent = field("consent", get(Links.with(url, "at", at)));
        assertThat(post(url, "at", at, "consent", consent)).contains("Restored t.");
        assertThat(snapshot().table(TABLE).files().rows()).isEqualTo(3);
        assertThat(post(url, "at", at, "consent", consent)).contains("This has changed meanwhile");
    }

    @Test
    void aRestoreSaysWhatItDoesNotUndo() {
        String at = snapshot().table(TABLE).modified().toString();
        run("""
                ALTER TABLE d.t SET OPTIONS (expiration_timestamp = TIMESTAMP '2999-01-01');
                ALTER TABLE d.t RENAME TO u""");
        String url = Links.of(DATASET.table("u"));
        assertThat(get(url + "?tab=history"))
                .contains("Rename back", "RENAME TO `t`")
                .doesNotContain("Undo: Renamed");
        assertThat(get(Links.with(url + "/restore", "at", at)))
                .contains("would change nothing", "To call it t again", "It still expires at 2999-01-01")
                .doesNotContain("This undoes");

        run("DELETE d.u WHERE a = 1");
        assertThat(get(Links.with(url + "/restore", "at", at))).contains("This undoes", "It still expires");
    }

    @Test
    void aViewShowsItsFormerQueryAndGetsItBack() {
        run("CREATE VIEW d.v AS SELECT a FROM d.t WHERE a < 3");
        TableId view = DATASET.table("v");
        Table former = snapshot().table(view);
        run("CREATE OR REPLACE VIEW d.v AS SELECT 1 AS oops");
        assertThat(get(Links.of(view) + "?tab=history"))
                .contains("Undo: Replaced the view", "WHERE a &lt; 3")
                .doesNotContain("Query this version", "Inserted");

        String url = Links.of(view) + "/restore";
        String at = former.modified().toString();
        String dialog = get(Links.with(url, "at", at));
        assertThat(dialog).contains("WHERE a &lt; 3").doesNotContain("Rows:");
        assertThat(post(url, "at", at, "consent", field("consent", dialog))).contains("Restored v.");
        assertThat(snapshot().table(view).definition()).isEqualTo(former.definition());
    }

    @Test
    void aTableWaitsForItsDatasetAndTakesAnotherName() {
        run("DROP TABLE d.t");
        Deletion table = newest();
        run("CREATE TABLE d.t (b STRING); DROP SCHEMA d CASCADE");
        String restoreTable = DeletedItem.urlOf(table) + "/restore";
        String restoreDataset = DeletedItem.urlOf(newest()) + "/restore";
        assertThat(get(restoreTable)).contains("must come back first", restoreDataset);

        run("CREATE SCHEMA d");
        assertThat(get(restoreTable)).contains("There is another dataset named");
        assertThat(post(restoreDataset)).contains("Already Exists");

        run("DROP SCHEMA d");
        assertThat(post(restoreDataset, "then", table.id().toString())).contains(restoreTable);
        assertThat(field("name", get(restoreTable))).isEqualTo("t_restored");
        assertThat(post(restoreTable)).contains("under another name");
        assertThat(post(restoreTable, "name", "t_restored")).contains("Restored t_restored.");
        assertThat(snapshot().table(DATASET.table("t_restored")).files().rows()).isEqualTo(3);
        assertThat(post(restoreTable, "name", "twice")).contains("restored or erased already");
    }

    @Test
    void theListFiltersAndPages() {
        run("CREATE SCHEMA other; CREATE VIEW other.v AS SELECT 1 AS a; DROP VIEW other.v; DROP TABLE d.t");
        assertThat(get(Links.deleted(PROJECT))).contains("Restore other.v", "Restore d.t", "3 rows", "1 – 2 of 2");
        assertThat(get(Links.deleted(PROJECT) + "?in=d&page=9"))
                .contains("Restore d.t")
                .doesNotContain("other.v");
        assertThat(get(Links.deleted(PROJECT) + "?filter=R.V"))
                .contains("Restore other.v")
                .doesNotContain("Restore d.t");

        server.get(Catalog.class)
                .commit(draft -> IntStream.rangeClosed(0, Pagination.SIZE).forEach(number -> {
                    TableId id = DATASET.table("many" + number);
                    draft.createTable(Table.of(id, Definition.STORED, Schema.EMPTY));
                    draft.dropTable(id);
                }));
        String filtered = Links.deleted(PROJECT) + "?in=d&filter=many";
        assertThat(get(filtered))
                .contains("1 – 100 of 101", "Restore d.many100", "in=d&amp;filter=many&amp;page=2")
                .doesNotContain("Restore d.many0");
        assertThat(get(filtered + "&page=2"))
                .contains("101 – 101 of 101", "Restore d.many0")
                .doesNotContain("Restore d.many1", "Restore d.t");
    }

    @Test
    void anErasedHistoryStartsFromThePresent() {
        run("DELETE d.t WHERE a = 1");
        assertThat(histories.bytes(User.ADMIN, TABLE)).isPositive();
        String erase = Links.of(TABLE) + "/erase-history";
        String stale = field("consent", get(erase));
        run("UPDATE d.t SET a = 0 WHERE TRUE");
        assertThat(post(erase, "confirmation", "t", "consent", stale)).contains("changed meanwhile", "3 changes");
        assertThat(post(erase, "confirmation", "t", "consent", field("consent", get(erase))))
                .contains("Erased the history of t.");
        assertThat(get(Links.of(TABLE) + "?tab=history")).contains("No changes since then", "nothing older is kept");
        assertThat(get(Links.of(TABLE) + "?tab=details")).contains("Time travel physical bytes</dt><dd>0 B");
        assertThat(snapshot().table(TABLE).files().rows()).isEqualTo(2);

        run(
                "FOR each IN (SELECT * FROM UNNEST(GENERATE_ARRAY(0, %d))) DO ALTER TABLE d.t SET OPTIONS (description = 'x'); END FOR"
                        .formatted(HistoryPage.SIZE));
        assertThat(get(Links.of(TABLE) + "?tab=history"))
                .contains(">Oldest<", ">Current<")
                .doesNotContain("The oldest version");
        assertThat(get(Links.of(TABLE) + "?tab=history&from=" + Instant.EPOCH))
                .contains(">Newest<", "The oldest version")
                .doesNotContain(">Current<");
    }

    @Test
    void aShorterWindowIsAskedAbout() {
        DatasetId id = PROJECT.dataset("brief");
        post(Links.of(PROJECT) + "/datasets", "name", "brief", "location", "US", "windowHours", "72");
        assertThat(get(Links.of(id))).contains("Time travel window</dt><dd>3 days");
        String details = Links.of(id) + "/details";
        assertThat(post(details, "was.windowHours", "72", "windowHours", "48")).contains("more than 2 days old");
        assertThat(post(details, "was.windowHours", "72", "windowHours", "96")).contains("Saved");
        assertThat(snapshot().dataset(id).timeTravelWindow()).hasDays(4);
    }

    @Test
    void undoIsNotOfferedForWhatTheBudgetCannotKeep() {
        try (TestServer small = new TestServer("--coppice.history-budget=10B")) {
            small.query("CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 1 AS a").ok();
            Browserless visitor = new Browserless(small);
            visitor.get("/");
            String url = Links.of(ProjectService.FIRST.dataset("d").table("t")) + "/delete";
            String dialog = visitor.get(url).body();
            assertThat(dialog).contains("no room to keep it").doesNotContain("It can be restored");
            Reply reply = visitor.post(url, "confirmation", "t", "consent", field("consent", dialog));
            assertThat(reply.headers().firstValue("HX-Trigger").orElseThrow())
                    .contains("Deleted t.")
                    .doesNotContain("/restore");
        }
    }

    private Snapshot snapshot() {
        return server.get(Catalog.class).snapshot();
    }

    private Deletion newest() {
        return deletions.deletions(User.ADMIN, PROJECT).findFirst().orElseThrow();
    }

    private void run(String sql) {
        server.get(Jobs.class)
                .query(JobOptions.of(User.ADMIN, PROJECT), QueryRequest.of(sql))
                .join();
    }

    private String get(String url) {
        return console.get(url, "HX-Request", "true").body();
    }

    /** Gives the headers, which have the notice, the question or the redirect. */
    private String post(String url, String... fields) {
        return console.call("POST", url, Browserless.form(fields), "HX-Request", "true")
                .headers()
                .map()
                .toString();
    }

    private static String field(String name, String html) {
        return Pattern.compile("name=\"" + name + "\" value=\"([^\"]*)\"")
                .matcher(html)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
