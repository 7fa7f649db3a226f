package dev.coppice.api;

import dev.coppice.job.Jobs;
import dev.coppice.job.record.JobFilter;
import dev.coppice.job.record.JobId;
import dev.coppice.job.record.JobState;
import dev.coppice.model.ProjectId;
import dev.coppice.model.User;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping(Wire.ROOT + "/jobs")
final class JobsApi {
    private final Jobs jobs;
    private final JobResources resources;

    JobsApi(Jobs jobs, JobResources resources) {
        this.jobs = jobs;
        this.resources = resources;
    }

    record Listing(
            @Nullable Boolean allUsers,
            @Nullable Long minCreationTime,
            @Nullable Long maxCreationTime,
            @Nullable String parentJobId,
            @Nullable List<String> stateFilter) {

        JobFilter filterFor(User user) {
            return new JobFilter(
                    Boolean.TRUE.equals(allUsers) ? null : user.name(),
                    parentJobId,
                    stateFilter == null
                            ? Set.of()
                            : stateFilter.stream()
                                    .map(state -> Wire.choice(JobState.class, "stateFilter", state))
                                    .collect(Collectors.toSet()),
                    Set.of(),
                    false,
                    "",
                    minCreationTime == null ? JobFilter.ALL.from() : Instant.ofEpochMilli(minCreationTime),
                    maxCreationTime == null
                            ? JobFilter.ALL.to()
                            : Instant.ofEpochMilli(maxCreationTime).plusNanos(999_999));
        }
    }

    @PostMapping
    ObjectNode insert(User user, ProjectId project, @RequestBody JsonNode job) {
        return resources.insert(user, project, job);
    }

    @GetMapping
    ObjectNode list(User user, ProjectId project, Listing listing, ListPage page) {
        return page.of("jobList", "jobs", jobs.list(user, project, listing.filterFor(user)), job -> {
            ObjectNode item = resources.describe(job).put("state", job.state().name());
            return job.failure() == null ? item : item.set("errorResult", item.at("/status/errorResult"));
        });
    }

    @GetMapping("/{job}")
    ObjectNode get(User user, JobId job) {
        return resources.describe(jobs.get(user, job).record());
    }

    @PostMapping("/{job}/cancel")
    ObjectNode cancel(User user, JobId job) {
        return Wire.resource("jobCancelResponse")
                .set("job", resources.describe(jobs.cancel(user, job).record()));
    }
}
