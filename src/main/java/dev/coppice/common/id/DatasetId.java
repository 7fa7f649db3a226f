package dev.coppice.common.id;

import com.google.common.hash.Hashing;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Names a dataset within its project, and tells whether it is temporary, anonymous or hidden. */
public record DatasetId(String project, String dataset) implements ResourceId {
    private static final String TEMPORARY = "_script-";
    private static final String SESSION = "_SESSION";
    private static final Pattern TEMPORARY_IN_PATH =
            Pattern.compile("(?<=[.:])" + TEMPORARY + "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final String ANONYMOUS = "_anonymous_";
    private static final Pattern ANONYMOUS_NAME = Pattern.compile(ANONYMOUS + "[0-9a-f]{32}");

    public TableId table(String table) {
        return new TableId(project, dataset, table);
    }

    public RoutineId routine(String routine) {
        return new RoutineId(project, dataset, routine);
    }

    /** A fresh home for a script's temporary tables. No user can give a dataset a name with a dash. */
    public static DatasetId temporary(ProjectId project) {
        return project.dataset(TEMPORARY + UUID.randomUUID());
    }

    @Override
    public boolean isTemporary() {
        return dataset.startsWith(TEMPORARY);
    }

    /** Whether it stands for the temporary dataset of the script or session that names it. */
    public boolean isSessionAlias() {
        return dataset.equalsIgnoreCase(SESSION);
    }

    /** The message with each temporary dataset under the name that its user knows. */
    public static String withSessionAliases(String message) {
        return message.contains(TEMPORARY) ? TEMPORARY_IN_PATH.matcher(message).replaceAll(SESSION) : message;
    }

    /** The home of one account's query results in a project. */
    public static DatasetId anonymous(ProjectId project, String owner) {
        return project.dataset(ANONYMOUS
                + Hashing.sha256().hashUnencodedChars(owner).toString().substring(0, 32));
    }

    @Override
    public boolean isAnonymous() {
        return dataset.startsWith(ANONYMOUS) && ANONYMOUS_NAME.matcher(dataset).matches();
    }

    public boolean isHidden() {
        return dataset.startsWith("_");
    }

    @Override
    public ProjectId projectId() {
        return new ProjectId(project);
    }

    @Override
    public Optional<ResourceId> parent() {
        return Optional.of(projectId());
    }

    @Override
    public String describe() {
        return "Dataset " + project + ":" + dataset;
    }

    @Override
    public String toString() {
        return project + "." + dataset;
    }
}
