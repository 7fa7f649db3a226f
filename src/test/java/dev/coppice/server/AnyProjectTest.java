package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Links;
import dev.coppice.history.JobId;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Without accounts, a client brings its own project ID, and may leave out the API's prefix. */
class AnyProjectTest {
    private final TestServer server = TestServer.shared();

    private Reply query(String project, String sql) {
        return server.call(
                "POST", "/projects/" + project + "/queries", "{\"useLegacySql\": false, \"query\": \"" + sql + "\"}");
    }

    private List<String> listed() {
        return server.call("GET", "/projects?maxResults=1000", null).ok().findValuesAsString("projectId");
    }

    @Test
    void readingRecordsNoProject() {
        assertThat(query("only-read", "SELECT @@project_id")
                        .ok()
                        .at("/rows/0/f/0/v")
                        .asString())
                .isEqualTo("only-read");
        assertThat(query("only-read", "SELECT * FROM `region-us`.INFORMATION_SCHEMA.SCHEMATA")
                        .ok()
                        .path("rows"))
                .isEmpty();
        assertThat(server.call("GET", "/projects/only-read/datasets", null).ok().path("datasets"))
                .isEmpty();
        assertThat(server.call("GET", "/projects/only-read/jobs", null).ok().path("jobs"))
                .hasSize(2);
        assertThat(server.call("GET", "/projects/only-read/datasets/d", null).reason())
                .isEqualTo("notFound");
        assertThat(listed()).doesNotContain("only-read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"test", "p", "Unit_Tests", "example.com:sales"})
    void theFirstDatasetRecordsIt(String project) {
        server.call("POST", "/projects/" + project + "/datasets", "{\"datasetReference\": {\"datasetId\": \"d\"}}")
                .ok();
        String other = project + "-too";
        String sql = "CREATE SCHEMA `%1$s.d`; CREATE TABLE `%1$s.d.t` AS SELECT 7 AS n; SELECT n FROM `%1$s.d.t`";
        assertThat(query(project, sql.formatted(other)).ok().at("/rows/0/f/0/v").asString())
                .isEqualTo("7");
        assertThat(listed()).contains(project, other);
    }

    @Test
    void aProjectMayHaveADomain() {
        String project = "eu.example.com:shop";
        query(project, "CREATE SCHEMA d; CREATE TABLE d.t AS SELECT [7] AS `a:b`; CREATE VIEW d.v AS SELECT * FROM d.t")
                .ok();
        for (String table : List.of("`%s.d.t`", "`%s`.d.v", "`%s`.`d`.`t`", "`%s:d.t`")) {
            assertThat(query("other", "SELECT n FROM " + table.formatted(project) + " AS one, one.`a:b` n")
                            .ok()
                            .at("/rows/0/f/0/v")
                            .asString())
                    .isEqualTo("7");
        }
        assertThat(query("other", "SELECT table_catalog FROM `" + project + ".d.INFORMATION_SCHEMA.TABLES`")
                        .ok()
                        .at("/rows/0/f/0/v")
                        .asString())
                .isEqualTo(project);
        assertThat(DottedNames.parse(project + ".d.t")).isEqualTo(new TableId(project, "d", "t"));
        JobId job = JobId.random(new ProjectId(project));
        assertThat(List.of(job.qualified(), "http://localhost:8080" + Links.job(job)))
                .allSatisfy(
                        text -> assertThat(JobId.parse(text, ProjectId.PUBLIC)).contains(job));
    }

    @Test
    void aDatasetDoesNotPassForAnEmptyProject() {
        assertThat(query("has-sales", "CREATE SCHEMA sales; SELECT * FROM sales.INFORMATION_SCHEMA.JOBS")
                        .body())
                .contains("must be qualified with a region");
    }

    @Test
    void whatIsNoIdIsRefused() {
        assertThat(query("a%20b", "SELECT 1").body()).contains("Invalid project ID");
    }

    @Test
    void aBrowserStillGetsThePage() {
        server.query("CREATE SCHEMA page_or_resource").ok();
        String path = "/projects/my-project/datasets/page_or_resource";
        assertThat(server.call("GET", path, null).ok().path("kind").asString()).isEqualTo("bigquery#dataset");
        assertThat(server.call("GET", path, null, "Accept", "text/html").body()).contains("<html");
    }

    @Test
    void theGuardsHoldWithoutThePrefix() {
        assertThat(server.call("POST", "/projects/test/queries", "{}", "Origin", "http://elsewhere.example")
                        .status())
                .isEqualTo(403);
        assertThat(server.call("GET", "/projects/test/datasets?nonsense=1", null)
                        .status())
                .isEqualTo(server.call("GET", "/bigquery/v2/projects/test/datasets?nonsense=1", null)
                        .status());
    }

    @Test
    void anUploadNeedsNoPrefix() {
        query("uploads", "CREATE SCHEMA d").ok();
        Reply begun = server.call("POST", "/upload/projects/uploads/jobs?uploadType=resumable", """
                {"configuration": {"load": {"autodetect": true,
                 "destinationTable": {"projectId": "uploads", "datasetId": "d", "tableId": "t"}}}}""");
        Reply job = server.call("PUT", begun.headers().firstValue("Location").orElseThrow(), "1\n2\n");
        assertThat(job.ok().at("/jobReference/projectId").asString()).isEqualTo("uploads");
    }
}
