package dev.coppice.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.id.ProjectId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobIdTest {
    private static final ProjectId HERE = new ProjectId("here");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "my-shop:US.job_1",
                "my-shop.US.job_1",
                "my-shop:us.job_1",
                "my-shop:job_1",
                " `my-shop:US.job_1` ",
                "Job my-shop:US.job_1.",
                "http://localhost:8080/projects/my-shop/jobs/job_1?view=json",
                "/bigquery/v2/projects/my-shop/jobs/job_1"
            })
    void readsAnIdWithItsProject(String text) {
        assertThat(JobId.parse(text, HERE)).contains(new JobId(new ProjectId("my-shop"), "job_1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"job_1", "US.job_1", "\"job_1\","})
    void readsAnIdWithoutOne(String text) {
        assertThat(JobId.parse(text, HERE)).contains(new JobId(HERE, "job_1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "SELECT 1", "a:EU.job_1"})
    void takesOtherTextForNone(String text) {
        assertThat(JobId.parse(text, HERE)).isEmpty();
    }
}
