package dev.coppice.history;

import com.google.common.base.CharMatcher;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names a job within its project. It refuses an id that is not 1 to 1,024 letters, digits, underscores and dashes. */
public record JobId(ProjectId project, String id) {
    private static final Pattern VALID = Pattern.compile("[\\w-]{1,1024}");
    private static final String PROJECT = "(?:(?![\\w-]+\\.US:)" + Names.DOMAIN + ")?[\\w-]+";

    /** {@code project:US.id}, with a dot for the colon or without either qualifier, or the address of a job's page. */
    private static final Pattern SPELLED = Pattern.compile(
            "(?:job\\s+)?(?:.*/projects/(?=" + PROJECT + "/jobs/))?(?:(?!US[.:])(?<project>" + PROJECT
                    + ")(?:[.:]|/jobs/))?" + "(?:US[.:])?(?<id>[\\w-]{1,1024})(?:[?#/].*)?",
            Pattern.CASE_INSENSITIVE);

    private static final CharMatcher AROUND = CharMatcher.whitespace().or(CharMatcher.anyOf("`'\".,;"));

    public JobId {
        if (!VALID.matcher(id).matches()) {
            throw CoppiceException.invalid("Invalid job ID \"" + id + "\". Job IDs must be alphanumeric (plus "
                    + "underscores and dashes) and must be at most 1024 characters long.");
        }
    }

    public static JobId random(ProjectId project) {
        return of(project, UUID.randomUUID());
    }

    public static JobId of(ProjectId project, UUID uuid) {
        return new JobId(project, "job_" + uuid.toString().replace("-", ""));
    }

    /** Reads an id as people paste it. One that names no project is of the given one. */
    public static Optional<JobId> parse(String text, ProjectId otherwise) {
        Matcher parts = SPELLED.matcher(AROUND.trimFrom(text).replace("%3A", ":"));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String project = parts.group("project");
        return Optional.of(new JobId(project == null ? otherwise : new ProjectId(project), parts.group("id")));
    }

    /** {@code project:US.id}. */
    public String qualified() {
        return project + ":" + Dataset.DEFAULT_LOCATION + "." + id;
    }

    public String describe() {
        return "Job " + qualified();
    }
}
