package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RequestIdTest extends ApiTest {
    private final String requestId = UUID.randomUUID().toString();

    @BeforeEach
    void createTable() {
        sql("CREATE TABLE wire.t (n INT64)");
    }

    @Test
    void otherParametersMakeAnotherRequest() {
        assertThat(insert(1, "wire", "")).isNotEqualTo(insert(2, "wire", ""));
        assertThat(sql("SELECT n FROM wire.t ORDER BY n")).containsExactly("1", "2");
    }

    @Test
    void anotherDefaultDatasetMakesAnotherRequest() {
        sql("CREATE SCHEMA wire_other; CREATE TABLE wire_other.t (n INT64)");
        insert(1, "wire", "");
        insert(1, "wire_other", "");
        assertThat(sql("SELECT n FROM wire_other.t")).containsExactly("1");
        sql("DROP SCHEMA wire_other CASCADE");
    }

    @Test
    void retriesHaveOneEffectEvenAtOnceAndWithOtherWaysOfReplying() {
        List<CompletableFuture<String>> retries = Stream.of(
                        "",
                        "",
                        "'maxResults': 1,",
                        "'useLegacySql': false,",
                        "'formatOptions': {'useInt64Timestamp': true},")
                .map(more ->
                        CompletableFuture.supplyAsync(() -> insert(1, "wire", more), task -> new Thread(task).start()))
                .toList();
        assertThat(retries.stream().map(CompletableFuture::join).distinct()).hasSize(1);
        assertThat(sql("SELECT n FROM wire.t")).containsExactly("1");
    }

    @Test
    void aRequestIdLastsForFifteenMinutes() {
        String first = insert(1, "wire", "");
        server.clock().advance(Duration.ofMinutes(14));
        assertThat(insert(1, "wire", "")).isEqualTo(first);
        server.clock().advance(Duration.ofMinutes(2));
        assertThat(insert(1, "wire", "")).isNotEqualTo(first);
    }

    private String insert(int n, String dataset, String more) {
        return call("POST", PROJECT + "/queries", """
                {%s 'query': 'INSERT t VALUES (@n)', 'requestId': '%s', 'timeoutMs': 100000, 'defaultDataset': {'datasetId': '%s'},
                 'queryParameters': [{'name': 'n', 'parameterType': {'type': 'INT64'}, 'parameterValue': {'value': '%d'}}]}
                """.formatted(more, requestId, dataset, n))
                .ok()
                .at("/jobReference/jobId")
                .asString();
    }
}
