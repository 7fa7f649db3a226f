package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.history.Submission;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.resource.ProjectService;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PagingTest extends ApiTest {
    @Test
    void deletingWhatWasListedMissesNothing() {
        List<String> names = List.of("a", "b", "c", "d", "e");
        for (String name : names) {
            sql(
                    "CREATE TABLE wire.%1$s (x INT64); CREATE FUNCTION wire.%1$s() AS (1); CREATE SCHEMA paged_%1$s OPTIONS (labels = [('paged', '')])"
                            .formatted(name));
        }
        assertThat(listed(TABLES + "?", "/tables", "/tableReference/tableId", name -> sql("DROP TABLE wire." + name)))
                .isEqualTo(names);
        assertThat(listed(
                        DATASET + "/routines?",
                        "/routines",
                        "/routineReference/routineId",
                        name -> sql("DROP FUNCTION wire." + name)))
                .isEqualTo(names);
        assertThat(listed(
                        PROJECT + "/datasets?filter=labels.paged&",
                        "/datasets",
                        "/datasetReference/datasetId",
                        name -> sql("DROP SCHEMA " + name)))
                .hasSize(5);
        assertThat(server.call("GET", TABLES + "?pageToken=2", null).body()).contains("Invalid value for pageToken");
    }

    @Test
    void newJobsRepeatNoneThatWereListed() {
        long since = server.clock().instant().toEpochMilli() + 1;
        server.clock().advance(Duration.ofMillis(1));
        List<String> started = Stream.generate(() ->
                        server.query("SELECT 1").ok().at("/jobReference/jobId").asString())
                .limit(5)
                .toList();
        assertThat(listed(
                        PROJECT + "/jobs?minCreationTime=" + since + "&",
                        "/jobs",
                        "/jobReference/jobId",
                        id -> sql("SELECT 2")))
                .containsExactlyElementsOf(Lists.reverse(started));
    }

    @Test
    void statementsOfOneInstantAreEachListedOnce() {
        Instant now = server.clock().instant().truncatedTo(ChronoUnit.MICROS);
        List<String> ids = List.of("tied_c", "tied_a", "tied_e", "tied_b", "tied_d");
        for (String id : ids) {
            Submission child = new Submission(
                    new JobId(ProjectService.FIRST, id),
                    "tied",
                    "someone",
                    null,
                    JobType.QUERY,
                    "SELECT 1",
                    null,
                    Map.of(),
                    "",
                    null,
                    null);
            server.get(JobHistory.class).save(JobRecord.pending(child, now).succeeded(Report.NONE, null, now));
        }
        assertThat(listed(PROJECT + "/jobs?allUsers=true&parentJobId=tied&", "/jobs", "/jobReference/jobId", id -> {}))
                .containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void rowsAreListedAsTheyWereAtTheFirstPage() {
        sql("CREATE TABLE wire.t (n INT64) CLUSTER BY n");
        IntStream.range(0, 6).forEach(n -> sql("INSERT wire.t VALUES (%d), (%d)".formatted(20 - n, n)));
        List<String> all = rows(get(TABLES + "/t/data"));
        JsonNode page = get(TABLES + "/t/data?maxResults=3");
        List<String> seen = new ArrayList<>(rows(page));
        Iterator<Runnable> changes = List.<Runnable>of(
                        () -> {
                            server.clock().advance(Duration.ofSeconds(11));
                            server.get(Maintenance.class).catchUp();
                            assertThat(rows(get(TABLES + "/t/data"))).isNotEqualTo(all);
                        },
                        () -> sql("DELETE wire.t WHERE n < 3"),
                        () -> sql("INSERT wire.t VALUES (-1)"))
                .iterator();
        while (page.has("pageToken")) {
            changes.next().run();
            page = get(TABLES + "/t/data?maxResults=3&pageToken="
                    + page.get("pageToken").asString());
            seen.addAll(rows(page));
        }
        assertThat(seen).hasSize(12).isEqualTo(all);
    }

    @Test
    void theTokenOfATableThatWasReplacedIsRefused() {
        sql("CREATE TABLE wire.t AS SELECT n FROM UNNEST([1, 2, 3]) AS n");
        String token = get(TABLES + "/t/data?maxResults=1").get("pageToken").asString();
        sql("CREATE OR REPLACE TABLE wire.t AS SELECT n FROM UNNEST([4, 5, 6]) AS n");
        assertThat(server.call("GET", TABLES + "/t/data?pageToken=" + token, null)
                        .body())
                .contains("has changed since this pageToken was given");
    }

    private List<String> listed(String path, String items, String name, Consumer<String> afterEach) {
        List<String> names = new ArrayList<>();
        String token = "";
        do {
            JsonNode page = get(path + "maxResults=2&pageToken=" + token);
            page.at(items).valueStream().map(item -> item.at(name).asString()).forEach(afterEach.andThen(names::add));
            token = page.path("nextPageToken").asString("");
        } while (!token.isEmpty() && names.size() < 20);
        return names;
    }
}
