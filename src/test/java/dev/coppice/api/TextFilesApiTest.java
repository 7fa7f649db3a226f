package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.coppice.common.DataDirectory;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import dev.coppice.testing.Zips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Gzipped bodies, options of CSV and streamed values, on the wire. In JSON here, ' stands for ". */
class TextFilesApiTest {
    private static final String UPLOAD = "/upload" + PROJECT + "/jobs?uploadType=";
    private static final String TABLES = PROJECT + "/datasets/texts/tables";
    private static final String LOAD = json(
            "{'configuration': {'load': {'autodetect': true, 'destinationTable': {'datasetId': 'texts', 'tableId': 't'}}}}");

    private final TestServer server = TestServer.shared();

    @BeforeEach
    void emptyTheDataset() {
        server.query("DROP SCHEMA IF EXISTS texts CASCADE; CREATE SCHEMA texts").ok();
    }

    @Test
    void aDamagedGzipBodyIsRefused() {
        assertDamaged(server.send(
                "POST", PROJECT + "/queries", cut(json("{'query': 'SELECT 1'}")), "Content-Encoding", "gzip"));
        String parts = "--b\r\n\r\n" + LOAD + "\r\n--b\r\n\r\nn\n1\n\r\n--b--" + " ".repeat(200_000);
        assertDamaged(server.send(
                "POST",
                UPLOAD + "multipart",
                cut(parts),
                "Content-Encoding",
                "gzip",
                "Content-Type",
                "multipart/related; boundary=b"));
    }

    @Test
    void aDamagedChunkLeavesNoneOfItsBytes() {
        String location = server.call("POST", UPLOAD + "resumable", LOAD)
                .headers()
                .firstValue("Location")
                .orElseThrow();
        assertDamaged(server.send(
                "PUT", location, cut("1\n".repeat(100_000)), "Content-Encoding", "gzip", "Content-Type", "*/*"));
        Reply status = server.send("PUT", location, new byte[0], "Content-Range", "bytes */*", "Content-Type", "*/*");
        assertThat(status.status()).isEqualTo(308);
        assertThat(status.headers().firstValue("Range")).isEmpty();
    }

    @Test
    void anExternalTableKeepsItsListsAndSkipsItsUnitsAndTotals() throws IOException {
        Path bucket = Files.createDirectories(
                server.get(DataDirectory.class).buckets().resolve("texts"));
        Files.writeString(bucket.resolve("a,b.csv"), "s,n\n,kg\n\"N,A\",1\nN,2\nTotal,3\n");
        Reply table = server.call("POST", TABLES, json("""
                {'tableReference': {'datasetId': 'texts', 'tableId': 't'}, 'externalDataConfiguration': {
                  'sourceUris': ['gs://texts/a,b.csv'], 'autodetect': true,
                  'csvOptions': {'nullMarkers': ['N,A'], 'skipRowsAfterHeader': 1, 'skipTrailingRows': 1}}}"""));
        assertThat(table.ok().at("/externalDataConfiguration/csvOptions/nullMarkers"))
                .hasToString("[\"N,A\"]");
        assertThat(values("SELECT FORMAT('%T', (s, n)) FROM texts.t ORDER BY n"))
                .containsExactly("(NULL, 1)", "(\"N\", 2)");
        assertThat(
                        values(
                                "SELECT option_value FROM texts.INFORMATION_SCHEMA.TABLE_OPTIONS WHERE option_name = 'null_markers'"))
                .containsExactly("[\"N,A\"]");
    }

    @Test
    void aStreamedRowLosesNoValue() {
        server.query("CREATE TABLE texts.t (n NUMERIC, j JSON)").ok();
        assertThat(insert("{'json': {'n': 1, 'n': 2}}").status()).isEqualTo(400);
        insert("{'json': {'n': 12345678901234567.89, 'j': 'null'}}, {'json': {'n': 1, 'j': null}}")
                .ok();
        assertThat(values("SELECT FORMAT('%t %t', n, j IS NULL) FROM texts.t ORDER BY n"))
                .containsExactly("1 true", "12345678901234567.89 false");
    }

    private Reply insert(String rows) {
        return server.call("POST", TABLES + "/t/insertAll", json("{'rows': [" + rows + "]}"));
    }

    private List<String> values(String sql) {
        return server.query(sql).ok().path("rows").findValuesAsString("v");
    }

    /** A whole member, and the start of another. */
    private static byte[] cut(String text) {
        return Bytes.concat(Zips.gzip(text), Arrays.copyOf(Zips.gzip("more"), 6));
    }

    private static void assertDamaged(Reply reply) {
        assertThat(reply.status()).as(reply.body()).isEqualTo(400);
        assertThat(reply.body()).contains("damaged or unfinished gzip");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
