package dev.coppice.history;

import dev.coppice.common.id.DatasetId;
import dev.coppice.metadata.User;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records who asked for a job and what they asked for.
 *
 * @param owner the {@linkplain User#identity() identity} of the user; where it is absent, their name is
 * @param parentId the script that this is a statement of
 * @param text the SQL, or one line that says what a load, a copy or an export does
 * @param configuration the JSON that an API client sent, to be given back; empty otherwise
 * @param place where in the parent script it is; null too in records from before that was kept
 * @param sessionId the client session that it runs in
 */
public record Submission(
        JobId id,
        @Nullable String parentId,
        String user,
        @Nullable String owner,
        JobType type,
        String text,
        @Nullable DatasetId defaultDataset,
        Map<String, String> labels,
        String configuration,
        @Nullable ScriptPlace place,
        @Nullable String sessionId) {

    public boolean isBy(User someone) {
        return ownerIdentity().equals(someone.identity());
    }

    String ownerIdentity() {
        return owner == null ? user : owner;
    }

    /** With other words in place of all its SQL. */
    Submission withText(String changed) {
        return new Submission(
                id,
                parentId,
                user,
                owner,
                type,
                changed,
                defaultDataset,
                labels,
                configuration,
                place == null ? null : place.withoutText(),
                sessionId);
    }

    /** Its client session, or else its script or itself: what a transaction cannot outlast. */
    String transactionScope() {
        return sessionId != null
                ? sessionId
                : new JobId(id.project(), parentId == null ? id.id() : parentId).toString();
    }

    public Submission inSession(@Nullable String session, Map<String, String> allLabels) {
        return new Submission(
                id, parentId, user, owner, type, text, defaultDataset, allLabels, configuration, place, session);
    }

    public boolean isPartOf(JobId script) {
        return script.id().equals(parentId) && script.project().equals(id.project());
    }
}
