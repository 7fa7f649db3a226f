package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;

import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** Calls to a server, each test with an empty dataset {@code wire}. JSON is written with single quotes. */
abstract class ApiTest {
    static final String DATASET = PROJECT + "/datasets/wire";
    static final String TABLES = DATASET + "/tables";

    /** Not the shared one, since these tests move its clock. */
    private static final TestServer SERVER = new TestServer();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(SERVER::close));
    }

    final TestServer server = SERVER;

    @BeforeEach
    void createDataset() {
        sql("DROP SCHEMA IF EXISTS wire CASCADE; CREATE SCHEMA wire");
    }

    Reply call(String method, String path, String body, String... headers) {
        return server.call(method, path, body.replace('\'', '"'), headers);
    }

    JsonNode get(String path) {
        return server.call("GET", path, null).ok();
    }

    /** The rows, each as its values with spaces between. */
    List<String> sql(String text) {
        return rows(server.query(text).ok());
    }

    static List<String> rows(JsonNode page) {
        return page.path("rows")
                .valueStream()
                .map(row -> row.get("f")
                        .valueStream()
                        .map(cell -> cell.get("v").asString("NULL"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    /** Runs a job to its end, and returns its error's message, which is empty if it succeeded. */
    String job(String configuration) {
        String id = call("POST", PROJECT + "/jobs", "{'configuration': " + configuration + "}")
                .ok()
                .at("/jobReference/jobId")
                .asString();
        server.call("GET", PROJECT + "/queries/" + id + "?maxResults=0&timeoutMs=100000", null);
        return get(PROJECT + "/jobs/" + id).at("/status/errorResult/message").asString("");
    }

    static String table(String name) {
        return "{'projectId': 'my-project', 'datasetId': 'wire', 'tableId': '" + name + "'}";
    }
}
