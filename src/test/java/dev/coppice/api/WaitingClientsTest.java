package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WaitingClientsTest extends ApiTest {
    private static final String ENDLESS =
            "LOOP SELECT SUM(a * b * RAND()) FROM UNNEST(GENERATE_ARRAY(1, 9999)) a, UNNEST(GENERATE_ARRAY(1, 9999)) b; END LOOP";
    private static final Executor OWN_THREAD = task -> new Thread(task).start();

    @Test
    void moreClientsThanRequestThreadsLeaveTheServerToOthers() throws InterruptedException {
        String id = call("POST", PROJECT + "/queries", "{'query': '" + ENDLESS + "', 'timeoutMs': 0}")
                .ok()
                .at("/jobReference/jobId")
                .asString();
        String results = PROJECT + "/queries/" + id + "?timeoutMs=200000";
        CountDownLatch toldToAskAgain = new CountDownLatch(150);
        List<CompletableFuture<Void>> clients = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            if (server.call("GET", results, null).status() == 200) {
                                toldToAskAgain.countDown();
                            }
                        },
                        OWN_THREAD))
                .limit(250)
                .toList();
        try {
            assertThat(toldToAskAgain.await(1, TimeUnit.MINUTES)).isTrue();
            assertThat(rows(polled("SELECT 1"))).containsExactly("1");
            assertThat(clients).filteredOn(client -> !client.isDone()).isNotEmpty();
        } finally {
            call("POST", PROJECT + "/jobs/" + id + "/cancel", "{}").ok();
            clients.forEach(CompletableFuture::join);
        }
    }

    private JsonNode polled(String sql) {
        JsonNode reply = server.query(sql).ok();
        while (!reply.get("jobComplete").asBoolean()) {
            reply = get(PROJECT + "/queries/" + reply.at("/jobReference/jobId").asString());
        }
        return reply;
    }
}
