package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.history.JobHistory;
import dev.coppice.testing.TestServer.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobDeletionTest extends ApiTest {
    private static final String JOBS = PROJECT + "/jobs";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aScriptGoesWithItsStatementsAndNothingElse(boolean written) {
        String other = run("SELECT 1; SELECT 2");
        String script = run("SELECT 'private'; SELECT 2");
        String statement = statementsOf(script).get(0);
        if (written) {
            server.get(JobHistory.class).flush();
        }
        assertThat(delete(statement).body()).contains("Delete its parent job, " + script);

        assertThat(delete(script).ok()).isEmpty();
        server.get(JobHistory.class).flush();
        assertThat(List.of(script, statement))
                .allSatisfy(id -> assertThat(
                                server.call("GET", JOBS + "/" + id, null).status())
                        .isEqualTo(404));
        assertThat(statementsOf(script)).isEmpty();
        assertThat(statementsOf(other)).hasSize(2);
        assertThat(sql("SELECT job_id FROM `region-us`.INFORMATION_SCHEMA.JOBS"))
                .contains(other)
                .doesNotContain(script, statement);
        assertThat(server.get(Catalog.class).auditSize(script)).isOne();
        assertThat(delete(script).status()).isEqualTo(404);
    }

    @Test
    void aRunningJobStays() {
        String id = call(
                        "POST",
                        JOBS,
                        "{'configuration': {'query': {'query': 'LOOP SELECT COUNT(*) FROM UNNEST(GENERATE_ARRAY(1, 99999)) WHERE RAND() < 2; END LOOP'}}}")
                .ok()
                .at("/jobReference/jobId")
                .asString();
        Reply early = delete(id);
        call("POST", JOBS + "/" + id + "/cancel", "{}").ok();
        assertThat(early.body()).contains("cannot be deleted until it is done");
        assertThat(server.call("GET", PROJECT + "/queries/" + id, null).reason())
                .isEqualTo("stopped");
        delete(id).ok();
    }

    private String run(String text) {
        return server.query(text).ok().at("/jobReference/jobId").asString();
    }

    private List<String> statementsOf(String script) {
        return get(JOBS + "?parentJobId=" + script).findValuesAsString("jobId");
    }

    private Reply delete(String id) {
        return server.call("DELETE", JOBS + "/" + id + "/delete?location=US", null);
    }
}
