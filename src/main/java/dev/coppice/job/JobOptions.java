package dev.coppice.job;

import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.User;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * These say who starts a job, and under which name.
 *
 * @param id null to have one made
 * @param configuration the JSON that an API client sent, to be given back; empty otherwise
 */
public record JobOptions(
        User user,
        ProjectId project,
        @Nullable String id,
        @Nullable Duration timeout,
        Map<String, String> labels,
        String configuration) {

    public static JobOptions of(User user, ProjectId project) {
        return new JobOptions(user, project, null, null, Map.of(), "");
    }

    public JobOptions withId(String chosen) {
        return new JobOptions(user, project, chosen, timeout, labels, configuration);
    }

    public JobOptions withTimeout(@Nullable Duration limit) {
        return new JobOptions(user, project, id, limit, labels, configuration);
    }
}
