package dev.coppice.api;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.type.Micros;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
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
    private static final String LIST = "jobList";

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

        /** @param latest when the last job of the page before was created */
        JobFilter filterFor(User user, Instant latest) {
            return new JobFilter(
                    Boolean.TRUE.equals(allUsers) ? null : user,
                    Strings.emptyToNull(parentJobId),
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
                            ? latest
                            : Comparators.min(
                                    latest,
                                    Instant.ofEpochMilli(maxCreationTime).plusNanos(999_999)));
        }
    }

    @PostMapping
    ObjectNode insert(User user, ProjectId project, @RequestBody JsonNode job) {
        return resources.insert(user, project, job);
    }

    @GetMapping
    ObjectNode list(User user, ProjectId project, Listing listing, ListPage page) {
        JobFilter filter = listing.filterFor(user, createdAt(page.after(LIST)));
        return page.of(LIST, "jobs", jobs.list(user, project, filter), JobsApi::keyOf, job -> {
            ObjectNode item = resources.describe(job).put("state", job.state().name());
            return job.failure() == null ? item : item.set("errorResult", item.at("/status/errorResult"));
        });
    }

    /** Keys rise as the list goes back in time. */
    private static String keyOf(JobRecord job) {
        return (Long.MAX_VALUE - Micros.of(job.created())) + " " + job.id().id();
    }

    private static Instant createdAt(String key) {
        Long time = Longs.tryParse(key.split(" ", 2)[0]);
        return time == null ? JobFilter.ALL.to() : Micros.toInstant(Long.MAX_VALUE - time);
    }

    @GetMapping("/{job}")
    ObjectNode get(User user, JobId job) {
        return resources.describe(jobs.get(user, job).record());
    }

    @DeleteMapping("/{job}/delete")
    ObjectNode delete(User user, JobId job) {
        jobs.delete(user, job);
        return Wire.object();
    }

    @PostMapping("/{job}/cancel")
    ObjectNode cancel(User user, JobId job) {
        return Wire.resource("jobCancelResponse")
                .set("job", resources.describe(jobs.cancel(user, job).record()));
    }
}
