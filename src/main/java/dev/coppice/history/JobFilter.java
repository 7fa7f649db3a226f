package dev.coppice.history;

import com.google.common.base.Strings;
import dev.coppice.common.Names;
import dev.coppice.metadata.User;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Selects which of a project's jobs to list. An empty set, or empty text, lets all through.
 *
 * @param user only this user's, or with null everyone's
 * @param parentId only this script's statements, or with null only jobs that users submitted
 * @param text part of the job's id, its session's or its SQL, in any letter case
 */
public record JobFilter(
        @Nullable User user,
        @Nullable String parentId,
        Set<JobState> states,
        Set<JobType> types,
        boolean onlyFailed,
        String text,
        Instant from,
        Instant to) {

    public static final JobFilter ALL = new JobFilter(
            null, null, Set.of(), Set.of(), false, "", Instant.EPOCH, Instant.parse("9999-12-31T00:00:00Z"));

    public JobFilter ofUser(User owner) {
        return new JobFilter(owner, parentId, states, types, onlyFailed, text, from, to);
    }

    public JobFilter ofParent(String id) {
        return new JobFilter(user, id, states, types, onlyFailed, text, from, to);
    }

    /** The tests that the database makes, for a job that is not in it yet. */
    boolean selects(JobRecord job) {
        return (user == null || user.identity().equals(job.submission().ownerIdentity()))
                && !job.created().isBefore(from)
                && !job.created().isAfter(to);
    }

    /** The tests that the database does not make. */
    boolean passes(JobRecord job) {
        return (states.isEmpty() || states.contains(job.state()))
                && (types.isEmpty() || types.contains(job.submission().type()))
                && (!onlyFailed || job.failure() != null)
                && (text.isEmpty()
                        || Names.fold(String.join(
                                        " ",
                                        job.id().id(),
                                        Strings.nullToEmpty(job.submission().sessionId()),
                                        job.submission().text()))
                                .contains(Names.fold(text)));
    }
}
