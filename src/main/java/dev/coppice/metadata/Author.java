package dev.coppice.metadata;

import dev.coppice.common.id.ProjectId;
import org.jspecify.annotations.Nullable;

/**
 * Says who made a change, and in which job.
 *
 * @param job null for a request that is no job, and for the server's own work
 */
public record Author(String user, @Nullable Job job) {
    /** No account can have this name. */
    public static final Author SERVER = new Author("(Coppice)", null);

    public record Job(ProjectId project, String id) {}
}
