package dev.coppice.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Sets;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Bundles permissions as BigQuery's predefined roles do, and says which resources each role applies to. A custom role, or
 * one for a feature that Coppice lacks, is kept under its id and has no permissions.
 *
 * @param name what the catalog and the console's forms call it
 * @param id such as {@code roles/bigquery.dataViewer}
 */
public record Role(@JsonValue String name, String id, String title, Set<Permission> permissions)
        implements Comparable<Role> {
    public static final Role METADATA_VIEWER = predefined(
            "METADATA_VIEWER",
            "bigquery.metadataViewer",
            "Metadata Viewer",
            null,
            Permission.DATASETS_GET,
            Permission.TABLES_LIST,
            Permission.TABLES_GET,
            Permission.ROUTINES_GET);
    public static final Role DATA_VIEWER = predefined(
            "DATA_VIEWER", "bigquery.dataViewer", "Data Viewer", METADATA_VIEWER, Permission.TABLES_GET_DATA);
    public static final Role DATA_EDITOR = predefined(
            "DATA_EDITOR",
            "bigquery.dataEditor",
            "Data Editor",
            DATA_VIEWER,
            Permission.DATASETS_CREATE,
            Permission.TABLES_CREATE,
            Permission.TABLES_UPDATE,
            Permission.TABLES_UPDATE_DATA,
            Permission.TABLES_DELETE,
            Permission.ROUTINES_UPDATE);
    public static final Role DATA_OWNER = predefined(
            "DATA_OWNER",
            "bigquery.dataOwner",
            "Data Owner",
            DATA_EDITOR,
            Permission.DATASETS_UPDATE,
            Permission.DATASETS_DELETE,
            Permission.TABLES_SET_POLICY);
    public static final Role JOB_USER = predefined(
            "JOB_USER", "bigquery.jobUser", "Job User", null, Permission.JOBS_CREATE, Permission.READ_SESSIONS_CREATE);
    public static final Role USER = predefined(
            "USER",
            "bigquery.user",
            "User",
            JOB_USER,
            Permission.DATASETS_CREATE,
            Permission.DATASETS_GET,
            Permission.TABLES_LIST);
    public static final Role RESOURCE_VIEWER =
            predefined("RESOURCE_VIEWER", "bigquery.resourceViewer", "Resource Viewer", null, Permission.JOBS_LIST_ALL);
    public static final Role FINE_GRAINED_READER = predefined(
            "FINE_GRAINED_READER",
            "datacatalog.categoryFineGrainedReader",
            "Fine-Grained Reader",
            null,
            Permission.RESTRICTED_COLUMNS_GET);
    public static final Role ADMIN = predefined("ADMIN", "bigquery.admin", "Admin", null, Permission.values());

    /** A job user needs none, so the console does not offer it. The catalog has always kept it under its id. */
    public static final Role READ_SESSION_USER = predefined(
            "roles/bigquery.readSessionUser",
            "bigquery.readSessionUser",
            "Read Session User",
            null,
            Permission.READ_SESSIONS_CREATE);

    /** The others that have permissions. */
    public static final List<Role> PREDEFINED = List.of(
            METADATA_VIEWER,
            DATA_VIEWER,
            DATA_EDITOR,
            DATA_OWNER,
            JOB_USER,
            USER,
            RESOURCE_VIEWER,
            FINE_GRAINED_READER,
            ADMIN);

    /** Listed, so that a misspelled role is refused rather than kept. */
    private static final Pattern KEPT = Pattern.compile(
            "(projects|organizations)/[\\w.:-]+/roles/[\\w.]+|roles/(viewer|editor|owner)"
                    + "|roles/(bigquery[a-z]+|dataplex|dataform|dlp|iam)\\.\\w+|roles/datacatalog\\.(viewer|admin|tagEditor)"
                    + "|roles/bigquery\\.(connection(User|Admin)|filteredDataViewer|objectRef(Admin|Reader)"
                    + "|resource(Admin|Editor)|routine(Admin|DataEditor|DataViewer|MetadataViewer)|securityAdmin|studio(Admin|User))");

    private static Role predefined(String name, String id, String title, @Nullable Role extended, Permission... more) {
        return new Role(
                name,
                "roles/" + id,
                title,
                Sets.immutableEnumSet(Sets.union(extended == null ? Set.of() : extended.permissions, Set.of(more))));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Role valueOf(String name) {
        return PREDEFINED.stream()
                .filter(role -> role.name.equals(name))
                .findFirst()
                .orElseGet(() -> named(name));
    }

    /** The role with this id, or with one of the older names that datasets' access lists use. */
    public static Role named(String id) {
        return switch (id) {
            case "READER" -> DATA_VIEWER;
            case "WRITER" -> DATA_EDITOR;
            case "OWNER" -> DATA_OWNER;
            case "roles/bigquery.readSessionUser" -> READ_SESSION_USER;
            default ->
                PREDEFINED.stream()
                        .filter(role -> role.id.equals(id))
                        .findFirst()
                        .orElseGet(() -> kept(id));
        };
    }

    private static Role kept(String id) {
        if (!KEPT.matcher(id).matches()) {
            throw CoppiceException.invalid("Role " + id + " is not supported");
        }
        return new Role(id, id, id, Set.of());
    }

    /** Jobs belong to projects, so a role that is only about them means nothing further down. */
    public boolean appliesTo(ResourceId resource) {
        return resource instanceof ProjectId || !(equals(JOB_USER) || equals(RESOURCE_VIEWER));
    }

    public boolean has(Permission permission) {
        return permissions.contains(permission);
    }

    @Override
    public int compareTo(Role other) {
        return Comparator.<Role>comparingInt(PREDEFINED::indexOf)
                .thenComparing(Role::id)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return name;
    }
}
