package dev.coppice.history;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import java.util.UUID;
import java.util.regex.Pattern;

/** Names a job within its project. It refuses an id that is not 1 to 1,024 letters, digits, underscores and dashes. */
public record JobId(ProjectId project, String id) {
    private static final Pattern VALID = Pattern.compile("[\\w-]{1,1024}");

    public JobId {
        if (!VALID.matcher(id).matches()) {
            throw CoppiceException.invalid("Invalid job ID \"" + id + "\". Job IDs must be alphanumeric (plus "
                    + "underscores and dashes) and must be at most 1024 characters long.");
        }
    }

    public static JobId random(ProjectId project) {
        return new JobId(project, "job_" + UUID.randomUUID().toString().replace("-", ""));
    }

    public String describe() {
        return "Job " + project + ":" + Dataset.DEFAULT_LOCATION + "." + id;
    }
}
