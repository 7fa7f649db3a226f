package dev.coppice.job.record;

import dev.coppice.model.DatasetId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user asked for.
 *
 * @param parentId the script that this is a statement of
 * @param text the SQL, or one line that says what a load, a copy or an export does
 * @param configuration the JSON that an API client sent, to be given back; empty otherwise
 */
public record Submission(
        JobId id,
        @Nullable String parentId,
        String user,
        JobType type,
        String text,
        @Nullable DatasetId defaultDataset,
        Map<String, String> labels,
        String configuration) {

    Submission withText(String changed) {
        return new Submission(id, parentId, user, type, changed, defaultDataset, labels, configuration);
    }
}
