package dev.coppice.job;

import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.User;
import dev.coppice.session.ConnectionProperties;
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
        String configuration,
        ConnectionProperties connection) {

    public static JobOptions of(User user, ProjectId project) {
        return new JobOptions(user, project, null, null, Map.of(), "", ConnectionProperties.NONE);
    }

    public JobOptions withId(String chosen) {
        return new JobOptions(user, project, chosen, timeout, labels, configuration, connection);
    }

    public JobOptions withTimeout(@Nullable Duration limit) {
        return new JobOptions(user, project, id, limit, labels, configuration, connection);
    }

    public JobOptions withConnection(ConnectionProperties changed) {
        return new JobOptions(user, project, id, timeout, labels, configuration, changed);
    }
}
