package dev.coppice.metadata;

import com.google.common.collect.Sets;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bundles permissions as BigQuery's predefined roles do, and says which resources each role applies to. */
public enum Role {
    METADATA_VIEWER(
            "bigquery.metadataViewer",
            "Metadata Viewer",
            null,
            Permission.DATASETS_GET,
            Permission.TABLES_LIST,
            Permission.TABLES_GET,
            Permission.ROUTINES_GET),
    DATA_VIEWER("bigquery.dataViewer", "Data Viewer", METADATA_VIEWER, Permission.TABLES_GET_DATA),
    DATA_EDITOR(
            "bigquery.dataEditor",
            "Data Editor",
            DATA_VIEWER,
            Permission.DATASETS_CREATE,
            Permission.TABLES_CREATE,
            Permission.TABLES_UPDATE,
            Permission.TABLES_UPDATE_DATA,
            Permission.TABLES_DELETE,
            Permission.ROUTINES_UPDATE),
    DATA_OWNER(
            "bigquery.dataOwner",
            "Data Owner",
            DATA_EDITOR,
            Permission.DATASETS_UPDATE,
            Permission.DATASETS_DELETE,
            Permission.TABLES_SET_POLICY),
    JOB_USER("bigquery.jobUser", "Job User", null, Permission.JOBS_CREATE),
    USER(
            "bigquery.user",
            "User",
            JOB_USER,
            Permission.DATASETS_CREATE,
            Permission.DATASETS_GET,
            Permission.TABLES_LIST),
    RESOURCE_VIEWER("bigquery.resourceViewer", "Resource Viewer", null, Permission.JOBS_LIST_ALL),
    FINE_GRAINED_READER(
            "datacatalog.categoryFineGrainedReader", "Fine-Grained Reader", null, Permission.RESTRICTED_COLUMNS_GET),
    ADMIN("bigquery.admin", "Admin", null, Permission.values());

    private final String id;
    private final String title;
    private final Set<Permission> permissions;

    Role(String id, String title, @Nullable Role extended, Permission... more) {
        this.id = "roles/" + id;
        this.title = title;
        this.permissions =
                Sets.immutableEnumSet(Sets.union(extended == null ? Set.of() : extended.permissions, Set.of(more)));
    }

    /** The role with this id, or with one of the older names that datasets' access lists use. */
    public static Role named(String id) {
        return switch (id) {
            case "READER" -> DATA_VIEWER;
            case "WRITER" -> DATA_EDITOR;
            case "OWNER" -> DATA_OWNER;
            default ->
                Arrays.stream(values())
                        .filter(role -> role.id.equals(id))
                        .findFirst()
                        .orElseThrow(() -> CoppiceException.invalid("Role " + id + " is not supported"));
        };
    }

    /** Such as {@code roles/bigquery.dataViewer}. */
    public String id() {
        return id;
    }

    public String title() {
        return title;
    }

    /** Jobs belong to projects, so a role that is only about them means nothing further down. */
    public boolean appliesTo(ResourceId resource) {
        return resource instanceof ProjectId || (this != JOB_USER && this != RESOURCE_VIEWER);
    }

    public boolean has(Permission permission) {
        return permissions.contains(permission);
    }
}
